use crate::{assert_contains, scratch};
use scratch::Scratch;
use serde_json::{Value, json};

fn record(scratch: &Scratch, id: &str, folder: &str, branch: &str, command: &str) {
    let call = json!({ "type": "tool_use", "id": id, "name": "Bash", "input": { "command": command } });
    scratch.append_row(
        &json!({ "type": "assistant", "cwd": folder, "gitBranch": branch, "message": { "content": [call] } }),
    );
}

fn replay(scratch: &Scratch, arguments: &str) -> Value {
    scratch.interlock(&format!("replay ../.claude/projects --json {arguments}")).succeeded().json()
}

#[test]
fn calls_are_judged_where_they_were_made_and_counted_by_rule() {
    let scratch = scratch();
    record(&scratch, "1", "/gone/shop", "topic", "git push");
    record(&scratch, "2", "/gone/shop/web", "topic", "rm -rf ../target");
    record(&scratch, "3", "/gone/shop", "main", "make test && git push");
    let resumed = scratch.in_session("subagents/agent-1");
    record(&resumed, "3", "/gone/shop", "main", "make test && git push");
    record(&resumed, "4", "/gone/shop", "main", "rm -rf /");
    scratch.write(
        resumed.transcript(),
        &format!("\u{feff}{}\r\n{{\"type\": \"assist", scratch.read(resumed.transcript()).replace('\n', "\r\n")),
    );

    let before = scratch.files("..");
    let report = replay(&scratch, "");
    assert_eq!(
        ["transcripts", "calls", "held", "denied", "skipped"].map(|field| report[field].clone()),
        [2, 4, 1, 1, 1]
    );
    assert_eq!(report["holdsPer100"], 25.0);
    assert_eq!([&report["rules"][1]["rule"], &report["rules"][1]["examples"][0]], ["git.push-protected", "git push"]);
    assert_eq!(scratch.files(".."), before);

    scratch.write("trial.toml", "preset = \"strict\"\n[verdicts]\n\"git.push-protected\" = \"deny\"");
    let tried = replay(&scratch, "--policy trial.toml");
    assert_eq!([&tried["held"], &tried["denied"]], [1, 2]);
}

#[test]
fn what_is_no_transcript_is_named() {
    let scratch = scratch();
    assert_contains(&scratch.interlock("replay").error(), &["found no transcript"]);
    assert_contains(&scratch.interlock("replay missing.jsonl").error(), &["missing.jsonl", "no such file"]);
    assert_contains(&scratch.interlock("replay src/main.rs").error(), &["main.rs", "no line of it"]);
}
