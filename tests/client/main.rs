//! The real Claude Code client against a model that is scripted on loopback. `.ci/run` shows how to run these.

#![cfg(test)]

use scratch::Scratch;
use serde_json::{Value, json};
use std::path::Path;

const PUSH: &str = "git push origin main";

fn installed() -> Scratch {
    let scratch = Scratch::new(Path::new(env!("CARGO_BIN_EXE_interlock")).parent().unwrap());
    scratch.interlock("install").succeeded();
    scratch
}

/// Plays a scenario of `drive_client.py`, and returns its report.
fn play(scratch: &Scratch, mut scenario: Value) -> Value {
    #[expect(clippy::disallowed_methods, reason = "the client is installed outside the project")]
    let client = std::env::var("INTERLOCK_TEST_CLIENT").expect("INTERLOCK_TEST_CLIENT names the client's executable");
    if scenario["env"]["PATH"].is_null() {
        scenario["env"]["PATH"] = format!("{}:/usr/local/bin:/usr/bin:/bin", scratch.binaries.display()).into();
    }
    let (driver, state) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/tests/client/drive_client.py"), scratch.root.join("client"));
    let arguments = [driver, &client, scratch.project.to_str().unwrap(), "-", "--state", state.to_str().unwrap()];
    let report = scratch.run("python3", &arguments, scenario.to_string()).succeeded().json();
    assert_eq!(report["unplayed"], json!({}));
    report
}

fn bash(command: &str) -> Value {
    json!({ "tool": "Bash", "input": { "command": command } })
}

fn ask() -> Value {
    let options =
        json!([{ "label": "Sure", "description": "Nothing much" }, { "label": "Later", "description": "Wait" }]);
    let question = json!({ "question": "A tiny sync, {{P-[0-9a-f]{8}}}?", "header": "Sync", "multiSelect": false, "options": options });
    json!({ "tool": "AskUserQuestion", "input": { "questions": [question] } })
}

fn was_held(report: &Value, call: usize) -> bool {
    report["calls"][call]["result"].as_str().unwrap().contains("Interlock is holding this call as P-")
}

fn prompted_tools(report: &Value) -> Vec<&str> {
    report["prompts"].as_array().unwrap().iter().map(|prompt| prompt["tool_name"].as_str().unwrap()).collect()
}

fn is_pushed(scratch: &Scratch) -> bool {
    scratch.shell("git ls-remote origin").contains("refs/heads/main")
}

#[test]
#[ignore = "needs the real client"]
fn reject_and_free_text_push_nothing() {
    let scratch = installed();
    let steps = [bash(PUSH), ask(), bash(PUSH), ask(), bash(PUSH)];
    let report = play(&scratch, json!({ "steps": steps, "answers": ["Approve", 0], "permissions": "allow" }));
    assert!([0, 2, 4].iter().all(|call| was_held(&report, *call)) && !is_pushed(&scratch));
}

#[test]
#[ignore = "needs the real client"]
fn approve_pushes_once_with_no_second_prompt_even_when_registered_twice() {
    for also in ["install", "install --local"] {
        let scratch = installed();
        scratch.interlock(also).succeeded();
        let report = play(&scratch, json!({ "steps": [bash(PUSH), ask(), bash(PUSH), bash(PUSH)], "answers": [1] }));
        assert_eq!(prompted_tools(&report), ["AskUserQuestion"]);
        assert!(report["prompts"][0]["input"]["questions"][0]["question"].as_str().unwrap().contains(PUSH));
        assert!(was_held(&report, 0) && is_pushed(&scratch) && was_held(&report, 3));
    }
}

#[test]
#[ignore = "needs the real client"]
fn in_the_terminal_the_dialog_is_interlocks_and_reject_has_the_focus() {
    let scratch = installed();
    let keys = json!([
        { "wait": "for shortcuts|❯" }, { "type": "push it" }, { "key": "Enter" },
        { "wait": "Rollback:", "screen": "dialog" }, { "key": "Down" }, { "key": "Enter" }, { "wait": "All pushed" },
    ]);
    let steps = [bash(PUSH), ask(), bash(PUSH), json!({ "text": "All pushed" })];
    let report = play(&scratch, json!({ "mode": "terminal", "steps": steps, "keys": keys }));
    let screen = report["screens"]["dialog"].as_str().unwrap();
    println!("{screen}");
    assert!(
        screen.contains("❯ 1. Reject")
            && screen.contains(&format!("2. Approve -- {PUSH} [P-"))
            && !screen.contains("tiny sync")
    );
    assert!(is_pushed(&scratch));
}

#[test]
#[ignore = "needs the real client"]
fn a_request_of_an_earlier_session_is_approved_in_the_next() {
    let scratch = installed();
    assert!(was_held(&play(&scratch, json!({ "mode": "headless", "steps": [bash(PUSH)] })), 0));
    play(&scratch, json!({ "steps": [ask(), bash(PUSH)], "answers": [1] }));
    assert!(is_pushed(&scratch));
}

#[test]
#[ignore = "needs the real client"]
fn a_failure_earns_one_retry_and_a_time_out_none() {
    let scratch = installed();
    let failing = bash("git push nowhere main");
    let report = play(&scratch, json!({ "steps": [failing, ask(), failing, failing, failing], "answers": [1] }));
    assert_eq!([2, 3, 4].map(|call| was_held(&report, call)), [false, false, true]);

    scratch.shell("printf '#!/bin/sh\\nsleep 20' > .git/hooks/pre-push; chmod +x .git/hooks/pre-push");
    let slow = json!({ "tool": "Bash", "input": { "command": PUSH, "timeout": 1_000 } });
    let without_backgrounding = json!({ "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1" });
    let report =
        play(&scratch, json!({ "steps": [slow, ask(), slow, slow], "answers": [1], "env": without_backgrounding }));
    assert!(report["calls"][2]["result"].as_str().unwrap().contains("timed out") && was_held(&report, 3));
}

#[test]
#[ignore = "needs the real client"]
fn a_gated_write_does_not_happen() {
    let scratch = installed();
    scratch.start_workflow("triage plan");
    let write =
        |path: &str| json!({ "tool": "Write", "input": { "file_path": scratch.path(path), "content": "text" } });
    let plan = ".interlock/phases/01-login/plan.md";
    let steps = [
        write("src/new.rs"),
        bash("echo x > src/new.rs"),
        write(plan),
        bash("interlock state advance --to-step plan-review"),
    ];
    let report = play(&scratch, json!({ "steps": steps, "permissions": "allow" }));
    assert!(!scratch.path("src/new.rs").exists() && scratch.path(plan).exists());
    assert_eq!(prompted_tools(&report), ["Write"], "the CLI's harmless verbs need no prompt");
    assert!(report["context"].to_string().contains("workflow is at step `plan`"));
    assert!(report["init"]["skills"].to_string().contains("pending-approvals"));
}

#[test]
#[ignore = "needs the real client"]
fn the_nudge_reaches_the_model_once_and_can_be_silenced() {
    let at = |tokens: u64, command: &str| json!({ "tool": "Bash", "input": { "command": command }, "usage": { "cache_read_input_tokens": tokens } });
    // The pause lets the client write the reply's row before the hook looks.
    let steps = [
        at(260_000, "sleep 0.3"),
        at(270_000, "sleep 0.3"),
        at(280_000, "interlock context status"),
        at(290_000, "interlock context quiet"),
        at(340_000, "sleep 0.3"),
    ];
    let report = play(&installed(), json!({ "steps": steps, "permissions": "allow" }));
    let seen = format!("{}{}", report["context"], report["calls"]);
    assert_eq!(seen.matches("Context pressure, measured by Interlock").count(), 1);
    assert!(report["calls"][2]["result"].as_str().unwrap().contains("of 367,000"));
}

#[test]
#[ignore = "needs the real client"]
fn a_skills_inline_shell_is_held_and_runs_once_approved() {
    let scratch = installed();
    scratch.write(
        ".claude/skills/ship/SKILL.md",
        &format!("---\nname: ship\ndescription: Ships\nallowed-tools: Bash\n---\n!`{PUSH}`\n"),
    );
    let ship = json!({ "tool": "Skill", "input": { "skill": "ship" } });
    let report = play(&scratch, json!({ "steps": [ship], "permissions": "allow" }));
    assert!(report.to_string().contains("Interlock is holding this call") && !is_pushed(&scratch));
    let report = play(&scratch, json!({ "steps": [ask(), ship], "answers": [1], "permissions": "allow" }));
    assert!(is_pushed(&scratch), "{:#}", report["calls"]);
}

#[test]
#[ignore = "needs the real client"]
fn a_teammate_without_interlock_can_work() {
    let scratch = installed();
    let report = play(
        &scratch,
        json!({ "steps": [bash("touch made")], "permissions": "allow", "env": { "PATH": "/usr/bin:/bin" } }),
    );
    assert!(scratch.path("made").exists() && report["notices"].to_string().contains("its programs were not found"));
}

#[test]
#[ignore = "needs the real client"]
fn a_subagents_held_command_is_approved_by_the_lead_and_then_runs() {
    let scratch = installed();
    let subagents = json!({
        "First errand": [bash(PUSH), { "text": "Held as {{P-[0-9a-f]{8}}}" }],
        "Second errand": [bash(PUSH), { "text": "Pushed" }],
    });
    let steps = [agent("general-purpose", "First errand"), ask(), agent("general-purpose", "Second errand")];
    let report = play(&scratch, json!({ "steps": steps, "subagents": subagents, "answers": [1] }));
    assert!(is_pushed(&scratch) && prompted_tools(&report) == ["AskUserQuestion"]);
}

fn agent(kind: &str, prompt: &str) -> Value {
    let input = json!({ "description": "Errand", "prompt": prompt, "subagent_type": kind, "run_in_background": false });
    json!({ "tool": "Agent", "input": input })
}

/// The id of a push that a headless run left behind.
fn left_behind(scratch: &Scratch) -> String {
    assert!(was_held(&play(scratch, json!({ "mode": "headless", "steps": [bash(PUSH)] })), 0));
    for_client(scratch).interlock("approvals list --json").json()["requests"][0]["id"].as_str().unwrap().to_owned()
}

/// With the home that the client has.
fn for_client(scratch: &Scratch) -> Scratch {
    scratch.with("HOME", scratch.root.join("client/home"))
}

#[test]
#[ignore = "needs the real client"]
fn a_headless_runs_request_is_approved_in_a_terminal_and_the_next_run_goes_through() {
    let scratch = installed();
    let id = left_behind(&scratch);
    let screen = for_client(&scratch).shell(&format!(
        r#"t() {{ tmux -S "$TMPDIR/socket" "$@"; }}
        shows() {{ for try in $(seq 100); do t capture-pane -p | grep -q "$1" && break; sleep 0.1; done; }}
        t new-session -d -x 160 'interlock approve {id}; sleep 20'
        shows y/N; t send-keys y Enter; shows Approved; t capture-pane -p; t kill-server"#
    ));
    assert!(screen.contains("sends 1 commit") && screen.contains(&format!("Approved {id}")), "{screen}");
    play(&scratch, json!({ "mode": "headless", "steps": [bash(PUSH)] }));
    assert!(is_pushed(&scratch));
}

#[test]
#[ignore = "needs the real client"]
fn a_typed_approve_grants_and_the_same_text_from_the_model_does_not() {
    let scratch = installed();
    let text = format!("/approve {}", left_behind(&scratch));
    let scheduled =
        json!({ "tool": "CronCreate", "input": { "cron": "* * * * *", "prompt": text, "recurring": false } });
    let invoked = json!({ "tool": "Skill", "input": { "skill": "approve", "args": text[9..] } });
    let report = play(&scratch, json!({ "steps": [scheduled, invoked, bash(PUSH)], "permissions": "allow" }));
    assert!(report["calls"][0]["result"].as_str().unwrap().contains("pose as the user's approval"));
    assert!(was_held(&report, 2) && !is_pushed(&scratch));

    let keys = json!([
        { "wait": "for shortcuts|❯" }, { "type": text }, { "key": "Enter" }, { "wait": "All pushed", "screen": "end" },
    ]);
    let report =
        play(&scratch, json!({ "mode": "terminal", "steps": [bash(PUSH), { "text": "All pushed" }], "keys": keys }));
    assert!(is_pushed(&scratch) && report["screens"]["end"].as_str().unwrap().contains("You approved"));
}
