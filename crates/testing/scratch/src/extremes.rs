//! Calls at and past each of the hook's limits.

use crate::{Finished, Scratch};
use serde_json::json;

pub struct Extreme {
    pub payload: String,
    pub verdict: &'static str,
    /// Part of the reason.
    pub cause: &'static str,
}

impl Scratch {
    /// Runs the guard in 1 GiB of memory.
    pub fn send_capped(&self, payload: &str) -> Finished {
        self.run("sh", &["-c", "ulimit -v 1048576; exec pre-tool-use"], payload)
    }

    pub fn extremes(&self) -> Vec<Extreme> {
        let bash = |command: String| self.bash_call(&command).to_string();
        let call = |tool, input| self.call(tool, input).to_string();
        let zeros = |tool| call(tool, json!({ "a": "@" })).replace("\"@\"", &format!("[{}0]", "0,".repeat(16 << 20)));
        let functions: String = (0..30).map(|n| format!("f{n}() {{ f{0}; f{0}; f{0}; }}; ", n + 1)).collect();
        [
            (call("Write", json!({ "file_path": self.path("big.csv"), "content": "1,".repeat(5 << 20) })), "pass", ""),
            (call("Write", json!({ "file_path": "a/".repeat(1 << 20), "content": "" })), "pass", ""),
            (bash(format!("cat > notes.md <<'E'\n{}E", "some (text) with rm -rf /\n".repeat(20_000))), "pass", ""),
            (bash(vec!["true"; 900].join(" && ")), "pass", ""),
            (bash(format!("echo {}", "{a,b,c,d}".repeat(12))), "pass", ""),
            (bash(format!("rm -rf {}", "{a,b,c,d}".repeat(12))), "hold", ""),
            (" ".repeat((64 << 20) + 1), "deny", "larger than 64 MiB"),
            (zeros("mcp__files__save"), "deny", "more than 500000 values"),
            (zeros(claude_code::DIALOG_TOOL), "deny", "more than 500000 values"),
            (call("mcp__db__run", json!({ "sql": ";a".repeat(1 << 19) + ";" })), "hold", ""),
            (bash(format!("echo {}", "x".repeat(1 << 20))), "hold", "longer than 1 MiB"),
            (bash(format!("{}ls{}", "( ".repeat(40), " )".repeat(40))), "hold", "nest"),
            (bash("time ".repeat(200_000)), "hold", "nest"),
            (bash("time -p ".repeat(250)), "hold", "nest"),
            (bash(format!("{}ls", "eval ".repeat(10))), "hold", "more than 8 levels"),
            (bash(format!("echo {}", "{".repeat(200_000))), "hold", "can't be read"),
            (bash(format!("a='{{'; {}eval $a", "a=$a$a; ".repeat(19))), "hold", "far longer than itself"),
            (bash(format!("set -- a; {}rm $@", "set -- \"$@\" \"$@\"; ".repeat(60))), "hold", "can't be read"),
            (bash(format!("a={}; rm {}", "x".repeat(60_000), "$a ".repeat(50_000))), "hold", "can't be read"),
            (bash(functions + "f0"), "hold", "can't be read"),
        ]
        .map(|(payload, verdict, cause)| Extreme { payload, verdict, cause })
        .into()
    }
}
