//! What the real clients sent, through their own registration and through Claude Code's.

use crate::{PUSH, assert_contains, scratch};
use scratch::{Agent, Heard, Scratch};
use serde_json::Value;

const CAPTURED: [&str; 3] = ["codex", "gemini", "copilot"];

fn captured(agent: &Agent) -> Vec<Value> {
    let folder = format!("{}/tests/payloads/{}", env!("CARGO_MANIFEST_DIR"), agent.id);
    let here = |text: String| text.replace("/home/dev", agent.scratch.home.to_str().unwrap());
    let payloads = agent.scratch.files(folder).into_iter().map(|file| here(agent.scratch.read(file)));
    payloads.map(|text| serde_json::from_str(&text).unwrap()).collect()
}

#[test]
fn only_the_dropping_of_a_table_gets_a_word_from_any_hook() {
    for id in CAPTURED {
        let agent = scratch().agent(id);
        let payloads = captured(&agent);
        assert!(payloads.len() > 15, "{id}");
        for payload in payloads {
            let event = payload["hook_event_name"].as_str().unwrap();
            let is_held = matches!(event, "PreToolUse" | "BeforeTool") && payload.to_string().contains("drop_table");
            let unnamed = agent.scratch.run("pre-tool-use", &[], payload.to_string());
            for heard in [agent.before(&payload), agent.hear(&unnamed, true)] {
                assert_eq!(heard.verdict(), if is_held { "hold" } else { "pass" }, "{payload}");
            }
            let fresh = scratch().agent(id);
            for hook in ["post-tool-use", "session-start", "user-prompt", "stop", "pre-compact"] {
                assert_eq!(fresh.send(hook, &payload), Heard::default(), "{hook} {payload}");
            }
        }
    }
}

#[test]
fn a_payload_through_claude_codes_file_is_answered_in_its_senders_way() {
    for id in ["codex", "gemini", "copilot", "cursor"] {
        let agent = scratch().agent(id);
        // By the payload alone, and beside the variables of a Claude Code that started the agent.
        let plain = agent.scratch.without(&format!("{}_PROJECT_DIR", id.to_uppercase()));
        for machine in [plain, agent.scratch.as_agent()] {
            let send = |call: Value| agent.hear(&machine.run("pre-tool-use", &[], call.to_string()), true);
            assert_eq!(send(agent.shell_call(PUSH)).verdict(), "hold", "{id}");
            assert_eq!(send(agent.edit_call("src/main.rs", "main", "start")), Heard::default(), "{id}");
        }
        if id != "codex" {
            let refusal = agent.hear(&agent.scratch.run("pre-tool-use", &[], "{"), true).refusal;
            assert_contains(&refusal.unwrap(), &["truncated"]);
        }
    }
    let claude_under_copilot = scratch().agent("copilot").scratch;
    assert_contains(&claude_under_copilot.bash(PUSH).stderr, &["AskUserQuestion"]);
}

#[test]
fn a_client_whose_own_registration_works_is_answered_only_there() {
    for (id, scope, file) in [
        ("copilot", "", ".github/hooks/interlock.json"),
        ("copilot", "--local", ".github/copilot/settings.local.json"),
        ("copilot", "--user", "../.copilot/hooks/interlock.json"),
        ("cursor", "--user", "../.cursor/hooks.json"),
    ] {
        let agent = scratch().agent(id);
        let through_claude = |scratch: &Scratch| {
            agent.hear(&scratch.run("pre-tool-use", &[], agent.shell_call(PUSH).to_string()), true).verdict()
        };
        agent.scratch.interlock(&format!("install --agent {id} {scope}")).succeeded();
        let installed = agent.scratch.read(file);
        assert_eq!([through_claude(&agent.scratch), agent.shell(PUSH).verdict()], ["pass", "hold"], "{file}");
        if scope.is_empty() {
            assert_eq!(through_claude(&agent.scratch.with("PATH", "/usr/bin:/bin")), "hold");
        }
        for broken in [
            installed[1..].to_owned(),
            format!("\u{feff}{installed}"),
            installed.replacen('{', r#"{"disableAllHooks": true,"#, 1),
            installed.replace("--agent", "--quiet"),
        ] {
            agent.scratch.write(file, &broken);
            assert_eq!(through_claude(&agent.scratch), "hold", "{broken}");
        }
    }
}
