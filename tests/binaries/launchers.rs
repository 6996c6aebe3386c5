//! The lines of shell with which the agents other than Claude Code start the hooks.

use crate::install_agents::{CODEX, GEMINI, PLACES};
use crate::{PUSH, assert_contains, scratch};
use scratch::{Finished, Scratch};
use serde_json::{Value, json};

fn command_of(scratch: &Scratch, file: &str, event: &str) -> String {
    let item = scratch.read_json(file)["hooks"][event][0].clone();
    let hook = item.pointer("/hooks/0").unwrap_or(&item);
    hook.get("command").or(hook.get("bash")).unwrap().as_str().unwrap().to_owned()
}

/// As Cursor does it: the payload is a here-document at the end of the command.
fn run_with_document(scratch: &Scratch, command: &str, payload: &Value) -> Finished {
    scratch.run("/bin/sh", &["-c", &format!("{command} <<'END'\n{payload}\nEND")], "")
}

#[test]
fn a_teammate_without_interlock_is_told_and_can_work_unless_it_is_required() {
    for (agent, file, [guard, start], pass, notice) in [
        ("codex", CODEX, ["PreToolUse", "SessionStart"], Value::Null, "systemMessage"),
        ("gemini", GEMINI, ["BeforeTool", "SessionStart"], Value::Null, "systemMessage"),
        ("copilot", PLACES[4].2, ["PreToolUse", "SessionStart"], Value::Null, "additionalContext"),
        ("cursor", PLACES[7].2, ["preToolUse", "sessionStart"], json!({ "permission": "allow" }), "additional_context"),
    ] {
        let scratch = scratch();
        scratch.interlock(&format!("install --agent {agent}")).succeeded();
        let teammate = scratch.with("PATH", "/nowhere");
        let run = |who: &Scratch, event: &str| who.run("/bin/bash", &["-c", &command_of(&scratch, file, event)], "{}");
        for event in scratch.read_json(file)["hooks"]
            .as_object()
            .unwrap()
            .keys()
            .filter(|it| ![guard, start].contains(&it.as_str()))
        {
            assert!(run(&teammate, event).is_silent(), "{agent} {event}");
        }
        assert_eq!(run(&teammate, guard).succeeded().json(), pass);
        assert_contains(run(&teammate, start).succeeded().json()[notice].as_str().unwrap(), &["not found"]);
        let refused = run(&teammate.with("INTERLOCK_REQUIRED", "1"), guard);
        assert_eq!(refused.code, Some(2));
        assert_contains(if agent == "copilot" { &refused.stdout } else { &refused.stderr }, &["INTERLOCK_REQUIRED=1"]);
    }
}

#[test]
fn a_payload_that_cursor_appends_reaches_the_hook_and_is_never_run() {
    let scratch = scratch();
    scratch.interlock("install --agent cursor,claude").succeeded();
    let input = json!({ "command": format!("{PUSH}; echo $(echo > ran)") });
    let call = json!({ "hook_event_name": "preToolUse", "conversation_id": "one", "cwd": scratch.project, "tool_name": "Shell", "tool_input": input });
    for (file, event) in [(PLACES[7].2, "preToolUse"), (".claude/settings.json", "PreToolUse")] {
        let command = command_of(&scratch, file, event);
        assert_eq!(run_with_document(&scratch, &command, &call).json()["permission"], "deny", "{file}");
        run_with_document(&scratch.with("PATH", "/nowhere"), &command, &call).succeeded();
        assert!(!scratch.path("ran").exists(), "{file}");
        scratch.interlock("uninstall --agent cursor").succeeded();
    }
}

#[test]
fn programs_in_a_folder_with_an_awkward_name_are_found() {
    let scratch = scratch();
    let folder = scratch.root.join(r#"it's "my" $HOME\ `id`"#);
    std::fs::create_dir(&folder).unwrap();
    for name in ["interlock", "pre-tool-use", "post-tool-use", "session-start", "user-prompt", "stop"] {
        let (built, moved) = (scratch.binaries.join(name), folder.join(name));
        scratch
            .run("sh", &["-c", r#"ln "$0" "$1" || cp "$0" "$1""#, built.to_str().unwrap(), moved.to_str().unwrap()], "")
            .succeeded();
    }
    let agents = "--agent=codex,gemini,copilot,cursor,opencode,pi";
    scratch.run(folder.join("interlock").to_str().unwrap(), &["install", "--user", agents], "").succeeded();
    assert_eq!(scratch.interlock("doctor").stdout.matches("every event's hook answers").count(), 6);
    // Gemini CLI would put the variable's value in its place, even between quotes.
    let names: Vec<_> =
        scratch.read("../.gemini/settings.json").split('$').skip(1).map(|rest| rest[..1].to_owned()).collect();
    assert!(names.iter().all(|first| first == "{" || first == "'"), "{names:?}");
}
