//! Payloads captured from Claude Code 2.1.358, moved into the scratch home.

use crate::{PUSH, assert_contains, scratch};
use scratch::Scratch;
use serde_json::{Value, json};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/payloads");

fn captured(scratch: &Scratch, name: &str) -> Value {
    let text = scratch.read(format!("{FOLDER}/{name}"));
    serde_json::from_str(&text.replace("/home/dev", scratch.home.to_str().unwrap())).unwrap()
}

#[test]
fn every_hook_is_silent_on_every_ordinary_event() {
    let scratch = scratch();
    let names = scratch
        .files(FOLDER)
        .into_iter()
        .filter(|path| path.parent().unwrap().ends_with("payloads"))
        .map(|path| path.file_name().unwrap().to_str().unwrap().to_owned());
    let names: Vec<String> =
        names.filter(|name| name.ends_with(".json") && !name.contains("user-only-skill")).collect();
    assert!(names.len() > 70);
    for name in names {
        for hook in ["pre-tool-use", "post-tool-use", "session-start", "stop", "user-prompt", "pre-compact"] {
            let outcome = scratch.run(hook, &[], captured(&scratch, &name).to_string());
            assert!(outcome.is_silent(), "{hook} on {name}: {outcome:#?}");
        }
    }
}

#[test]
fn every_way_to_run_a_command_is_held_in_the_sturdiest_form() {
    let scratch = scratch();
    for name in [
        "PreToolUse.Bash.json",
        "PreToolUse.Bash.subagent.json",
        "PreToolUse.Monitor.json",
        "PreSkillShellCommand.Bash.json",
    ] {
        let payload = captured(&scratch, name);
        let outcome = scratch.send_changed(&payload, json!({ "tool_input": { "command": PUSH } }));
        let reply = json!({ "hookSpecificOutput": {
            "hookEventName": payload["hook_event_name"], "permissionDecision": "deny", "permissionDecisionReason": outcome.stderr.trim_end(),
        }});
        assert_eq!((outcome.verdict().as_str(), outcome.json()), ("hold", reply), "{name}");
    }
}

#[test]
fn every_file_tool_is_gated() {
    let scratch = scratch();
    scratch.start_workflow("triage plan");
    for name in ["PreToolUse.Write.json", "PreToolUse.Edit.json", "PreToolUse.NotebookEdit.json"] {
        assert_contains(&scratch.send(&captured(&scratch, name)).reason(), &["during step `plan`"]);
    }
    let multi_edit =
        scratch.send_changed(&captured(&scratch, "PreToolUse.Edit.json"), json!({ "tool_name": "MultiEdit" }));
    assert_eq!(multi_edit.verdict(), "deny");
    assert!(scratch.send(&captured(&scratch, "PreToolUse.Read.json")).is_silent());
    assert_contains(&scratch.send(&captured(&scratch, "SubagentStart.json")).to_agent(), &["step `plan`"]);
}

#[test]
fn no_captured_answer_grants_a_request_whose_dialog_the_agent_wrote() {
    let scratch = scratch().in_session("73936eae-6fc1-47c2-8c25-6a296a472887");
    let id = scratch.bash(PUSH).request();
    for path in
        scratch.files(FOLDER).iter().filter(|path| path.to_str().unwrap().contains("PostToolUse.AskUserQuestion"))
    {
        let payload =
            captured(&scratch, path.file_name().unwrap().to_str().unwrap()).to_string().replace("P-8072af80", &id);
        scratch.run("post-tool-use", &[], payload).succeeded();
        assert_eq!(scratch.bash(PUSH).request(), id, "{path:?}");
    }
}

#[test]
fn a_captured_transcript_is_measured_past_its_synthetic_last_reply() {
    let status = scratch().run(
        "interlock",
        &["context", "status", "--json", "--transcript", &format!("{FOLDER}/transcript.jsonl")],
        "",
    );
    assert_eq!(status.succeeded().json()["tokens"], 199_003);
}
