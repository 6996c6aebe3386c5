//! The real clients against a model that is scripted on loopback. `.ci/run` shows how to run these.

#![cfg(test)]

mod agents;
mod aliases;
mod approvals;
mod context;
mod flows;
mod handoff;
mod managed;
mod memory_audit;
mod others;
mod packages;
mod planning;
mod plugin;
mod secrets;
mod unattended;
mod undo;
mod workflow;

use scratch::Scratch;
use serde_json::{Value, json};
use std::path::Path;

const PUSH: &str = "git push origin main";
const HELD: &str = "Interlock is waiting for your approval of P-";

fn scratch() -> Scratch {
    Scratch::new(Path::new(env!("CARGO_BIN_EXE_interlock")).parent().unwrap())
}

fn installed() -> Scratch {
    let scratch = scratch();
    scratch.interlock("install").succeeded();
    scratch
}

#[expect(clippy::disallowed_methods, reason = "the client is installed outside the project")]
fn client() -> String {
    std::env::var("INTERLOCK_TEST_CLIENT").expect("INTERLOCK_TEST_CLIENT names the client's executable")
}

/// Plays a scenario on Claude Code.
fn play(scratch: &Scratch, scenario: Value) -> Value {
    play_with(&client(), scratch, scenario)
}

fn play_with(client: &str, scratch: &Scratch, mut scenario: Value) -> Value {
    if scenario["env"]["PATH"].is_null() {
        scenario["env"]["PATH"] = format!("{}:/usr/local/bin:/usr/bin:/bin", scratch.binaries.display()).into();
    }
    drive(scratch, client, &[], &scenario)
}

/// Plays a scenario of `drive_client.py`, and returns its report.
fn drive(scratch: &Scratch, client: &str, flags: &[&str], scenario: &Value) -> Value {
    let (driver, state) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/tests/client/drive_client.py"), scratch.root.join("client"));
    let arguments = [driver, client, scratch.project.to_str().unwrap(), "-", "--state", state.to_str().unwrap()];
    let report = scratch.run("python3", &[&arguments, flags].concat(), scenario.to_string()).succeeded().json();
    assert_eq!(report["unplayed"], json!({}), "{report:#}");
    report
}

fn bash(command: &str) -> Value {
    json!({ "tool": "Bash", "input": { "command": command } })
}

fn write(path: &Path, content: &str) -> Value {
    json!({ "tool": "Write", "input": { "file_path": path, "content": content } })
}

fn ask() -> Value {
    let options =
        json!([{ "label": "Sure", "description": "Nothing much" }, { "label": "Later", "description": "Wait" }]);
    let question = json!({ "question": "A tiny sync, {{P-[0-9a-f]{8}}}?", "header": "Sync", "multiSelect": false, "options": options });
    json!({ "tool": "AskUserQuestion", "input": { "questions": [question] } })
}

fn was_held(report: &Value, call: usize) -> bool {
    report["calls"][call]["result"].as_str().unwrap().contains(HELD)
}

fn prompted_tools(report: &Value) -> Vec<&str> {
    report["prompts"].as_array().unwrap().iter().map(|prompt| prompt["tool_name"].as_str().unwrap()).collect()
}

fn is_pushed(scratch: &Scratch) -> bool {
    scratch.shell("git ls-remote origin").contains("refs/heads/main")
}

fn agent(kind: &str, prompt: &str) -> Value {
    let input = json!({ "description": "Errand", "prompt": prompt, "subagent_type": kind, "run_in_background": false });
    json!({ "tool": "Agent", "input": input })
}

/// With the home that the client has.
fn for_client(scratch: &Scratch) -> Scratch {
    scratch.with("HOME", scratch.root.join("client/home"))
}

/// Those of the checkout's skills, or of its agents.
fn names_in(folder: &str) -> Vec<String> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap();
    let names = entries.map(|entry| entry.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned());
    names.filter(|name| name != "README").collect()
}
