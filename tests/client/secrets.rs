//! What the model is really sent.

use crate::{agent, ask, bash, installed, play, was_held, write};
use scratch::Scratch;
use serde_json::{Value, json};

const KEY: &str = "made-up-key-4c1d9e7b";
const TOKEN: &str = "made-up-token-2a6f8053";

fn with_secret() -> Scratch {
    let scratch = installed();
    scratch.write(".env", &format!("PORT=3000\nAPI_KEY={KEY}\n"));
    scratch.write("debug.log", &format!("start\nsent {KEY}\nend\n"));
    scratch
}

fn tool(name: &str, input: Value) -> Value {
    json!({ "tool": name, "input": input })
}

/// Plays the scenario, checks that no request holds a secret, and says which results hold a marker.
fn masked_calls(scratch: &Scratch, mut scenario: Value) -> Vec<bool> {
    scenario["permissions"] = "allow".into();
    scenario["env"]["FORGE_TOKEN"] = TOKEN.into();
    let report = play(scratch, scenario);
    let requests = scratch.read(scratch.root.join("client/requests.jsonl"));
    assert!(!requests.contains(KEY) && !requests.contains(TOKEN), "{report:#}");
    assert!(requests.contains("Interlock has put `[masked:NAME]`"), "{report:#}");
    let calls = report["calls"].as_array().unwrap().iter();
    calls
        .map(|call| {
            ["[masked:API_KEY]", "[masked:FORGE_TOKEN]"].iter().any(|it| call["result"].to_string().contains(it))
        })
        .collect()
}

#[test]
#[ignore = "needs the real client"]
fn a_secret_reaches_no_request_from_a_search_the_environment_or_a_read() {
    let scratch = with_secret();
    let steps = [
        bash("/usr/bin/grep -r KEY . --exclude-dir=.git --exclude-dir=.claude"),
        bash("env"),
        tool("Read", json!({ "file_path": scratch.path("debug.log") })),
        tool("Grep", json!({ "pattern": "sent", "path": "debug.log", "output_mode": "content" })),
    ];
    let scenario = json!({ "steps": steps, "args": ["--tools", "Bash,Read,Grep"] });
    assert_eq!(masked_calls(&scratch, scenario), [true; 4]);
}

#[test]
#[ignore = "needs the real client"]
fn large_background_and_slow_commands_are_masked_and_so_are_their_files() {
    let scratch = with_secret();
    let read = |pattern: &str| tool("Read", json!({ "file_path": pattern, "limit": 5 }));
    let steps = [
        bash("cat debug.log; seq 20000"),
        read(r"{{saved to: (\S+)}}"),
        tool("Bash", json!({ "command": "cat debug.log", "run_in_background": true })),
        tool("Bash", json!({ "command": "cat debug.log; sleep 3", "timeout": 1000 })),
        read(r"{{written to: (\S+output)}}"),
    ];
    assert_eq!(masked_calls(&scratch, json!({ "steps": steps })), [true, true, false, true, true]);
}

#[test]
#[ignore = "needs the real client"]
fn a_failing_commands_output_is_masked_in_bash_and_zsh_and_in_a_subagent() {
    for shell in ["/bin/bash", "/usr/bin/zsh"] {
        let steps = [bash("cat debug.log >&2; cd /; exit 3"), bash("env; false"), agent("general-purpose", "Look")];
        let subagents = json!({ "Look": [bash("set -e; cat debug.log missing"), { "text": "Done" }] });
        let scenario = json!({ "steps": steps, "subagents": subagents, "env": { "SHELL": shell } });
        assert_eq!(masked_calls(&with_secret(), scenario), [true, true, false, true]);
    }
}

#[test]
#[ignore = "needs the real client"]
fn a_monitors_lines_are_masked_one_by_one_under_the_users_own_rules_in_bash_and_zsh() {
    for shell in ["/bin/bash", "/usr/bin/zsh"] {
        let scratch = with_secret();
        let monitor =
            |command: &str| tool("Monitor", json!({ "command": command, "description": "Log", "timeout_ms": 60_000 }));
        let pause = || bash("sleep 2");
        let steps = [
            monitor(
                "true & wait; cat debug.log; until [ -e go ]; do sleep 0.1; done; trap 'tail -2 debug.log' EXIT; exit 3",
            ),
            pause(),
            bash("touch go; sleep 2"),
            monitor("tail -f debug.log"),
            pause(),
            tool("TaskStop", json!({ "task_id": r"{{Monitor started \(task (\w+)}}" })),
            bash(
                "sleep 1; { grep -la 'tail.-f.debug[.]log' /proc/[0-9]*/cmdline | while read -r f; do [ \"$(readlink ${f%/*}/cwd)\" != \"$PWD\" ] || echo left; done; } 2>/dev/null",
            ),
        ];
        let settings = json!({ "permissions": { "allow": ["Bash(tail -f debug.log)"] } });
        let scenario =
            json!({ "steps": steps, "settings": settings, "permissions": "allow", "env": { "SHELL": shell } });
        let report = play(&scratch, scenario);
        let requests = scratch.read(scratch.root.join("client/requests.jsonl"));
        assert!(!requests.contains(KEY) && requests.contains("Interlock has put `[masked:NAME]`"), "{report:#}");
        let context = report["context"].to_string();
        assert_eq!(context.matches("sent [masked:API_KEY]").count(), 3, "{context}");
        assert!(context.find("sent [masked").unwrap() < context.find("script failed (exit 3)").unwrap());
        assert!(!report["prompts"].to_string().contains("tail -f debug.log"), "{:#}", report["prompts"]);
        assert_eq!(report["calls"][6]["result"], "(Bash completed with no output)");
    }
}

#[test]
#[ignore = "needs the real client"]
fn an_mcp_result_is_masked() {
    let scratch = with_secret();
    let id = "01KR3V5T9ZQ8X7W6Y5B4N3M2P1";
    scratch.write(
        "../vault.json",
        &json!([{ "id": id, "concept": "key", "content": KEY, "trust": "inferred" }]).to_string(),
    );
    let stand_in = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/client/muninn_stand_in.py");
    let server =
        json!({ "command": "python3", "args": [stand_in, scratch.path("../vault.json"), scratch.path("../calls")] });
    let arguments = json!(["--mcp-config", json!({ "mcpServers": { "muninn": server } }).to_string()]);
    let steps = [tool("mcp__muninn__muninn_read", json!({ "id": id }))];
    assert_eq!(masked_calls(&scratch, json!({ "steps": steps, "args": arguments })), [true]);
}

#[test]
#[ignore = "needs the real client"]
fn a_file_that_was_read_masked_can_be_edited_and_keeps_its_secret() {
    let scratch = with_secret();
    let path = scratch.path("debug.log");
    let steps = [
        tool("Read", json!({ "file_path": path })),
        tool("Edit", json!({ "file_path": path, "old_string": "start", "new_string": "begin" })),
        write(&path, "sent [masked:API_KEY]\n"),
    ];
    masked_calls(&scratch, json!({ "steps": steps }));
    assert_eq!(scratch.read(&path), format!("begin\nsent {KEY}\nend\n"));
}

#[test]
#[ignore = "needs the real client"]
fn an_approved_call_shows_its_secret_even_if_it_fails_and_the_next_does_not() {
    let scratch = with_secret();
    let show = bash("cat .env missing");
    let steps = [show.clone(), ask(), show, bash("cat debug.log missing")];
    let report = play(&scratch, json!({ "steps": steps, "answers": [1], "permissions": "allow" }));
    let shows = |call: usize| report["calls"][call]["result"].as_str().unwrap().contains(KEY);
    assert!(was_held(&report, 0) && shows(2) && !shows(3), "{report:#}");
}
