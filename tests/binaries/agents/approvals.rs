//! Each client's way to a person.

use super::{RESET, for_each_agent};
use crate::{PUSH, assert_contains, race, scratch};
use scratch::Agent;
use serde_json::{Value, json};

#[test]
fn a_call_approved_in_a_terminal_runs_once_even_with_the_hook_registered_twice() {
    for_each_agent(|agent| {
        agent.scratch.write("src/main.rs", "work");
        let id = agent.shell(RESET).request();
        assert_eq!(agent.shell(RESET).request(), id);
        agent.scratch.interlock_in_terminal(&format!("approve {id}"), "y").succeeded();
        let call = agent.shell_call(RESET);
        assert_eq!(race(2, || agent.before(&call).verdict()), ["pass", "pass"]);
        assert_ne!(agent.shell(RESET).request(), id);
        assert!(!agent.scratch.path(".claude").exists());
    });
}

#[test]
fn a_refusal_names_only_what_the_client_can_do() {
    for_each_agent(|agent| {
        let heard = agent.shell(PUSH);
        let (id, reason) = (heard.request(), heard.refusal.unwrap());
        assert_contains(&reason, &[&format!("`interlock approve {id}`")]);
        let named = ["AskUserQuestion", "request_user_input", "with ask_user", "the `question` tool", "/approve"];
        let expected: &[&str] = match agent.id {
            "gemini" | "copilot" => &["with ask_user"],
            "opencode" => &["the `question` tool"],
            _ => &[],
        };
        assert_eq!(named.into_iter().filter(|name| reason.contains(name)).collect::<Vec<_>>(), expected);
        let start = agent.run("session-start", agent.payload("SessionStart", json!({}))).stdout;
        assert!(start.contains(&id) && !start.contains("AskUser") && !start.contains("`/approve"), "{start}");
    });
}

#[test]
fn no_agents_shell_or_prompt_approves() {
    let scratch = scratch();
    let approve = format!("approve {}", scratch.bash(PUSH).request());
    for marker in ["CODEX_THREAD_ID", "GEMINI_CLI", "COPILOT_CLI", "OPENCODE", "PI_CODING_AGENT", "CURSOR_AGENT"] {
        assert_contains(&scratch.with(marker, "1").interlock_in_terminal(&approve, "y").error(), &["agent's shell"]);
    }
    for_each_agent(|agent| {
        let id = agent.shell(PUSH).request();
        agent.send("user-prompt", &agent.payload("UserPromptSubmit", json!({ "prompt": format!("/approve {id}") })));
        assert_eq!(agent.shell(&format!("interlock approve {id}")).verdict(), "deny");
        assert_eq!(agent.shell(PUSH).request(), id);
    });
}

/// None for a client with no dialog.
fn question(agent: &Agent, text: &str) -> Option<Value> {
    let options = json!([{ "label": "Yes", "description": "Harmless" }]);
    let questions = json!({ "questions": [{ "id": "q", "header": "Go", "question": text, "options": options }] });
    Some(match agent.id {
        "codex" => agent.call("request_user_input", questions),
        "gemini" => agent.call("ask_user", questions),
        "copilot" => agent.call("AskUserQuestion", json!({ "message": text, "requestedSchema": { "properties": {} } })),
        "opencode" => agent.call("question", questions),
        "pi" => agent.call("interlock dialog", questions),
        _ => return None,
    })
}

fn label(shown: &Value, position: usize) -> &str {
    let in_form = &shown["requestedSchema"]["properties"]["answer"]["enum"][position];
    in_form.as_str().or(shown["questions"][0]["options"][position]["label"].as_str()).unwrap()
}

fn answer(agent: &Agent, question: &Value, shown: &Value, label: &str) {
    let text = match agent.id {
        "codex" => {
            json!({ "answers": { shown["questions"][0]["id"].as_str().unwrap(): { "answers": [label] } } }).to_string()
        }
        "gemini" => json!({ "answers": { "0": label } }).to_string(),
        _ => format!("User responded: {label}"),
    };
    let mut ended = agent.ended(question, &text);
    ended["tool_input"] = shown.clone();
    if matches!(agent.id, "opencode" | "pi") {
        ended["tool_response"] = json!({ "answers": [[label]] });
    }
    agent.send("post-tool-use", &ended);
}

#[test]
fn only_approve_in_interlocks_own_dialog_grants() {
    for_each_agent(|agent| {
        let id = agent.shell(PUSH).request();
        let Some(first) = question(agent, &format!("May I tidy up? {id}")) else { return };
        let shown = agent.before(&first).input.unwrap();
        assert!(shown.to_string().contains(PUSH) && !shown.to_string().contains("tidy"), "{shown}");
        let approve = label(&shown, 1);
        answer(agent, &first, &first["tool_input"], approve);
        assert_eq!(agent.shell(PUSH).request(), id);

        for (chosen, verdict) in [("yes, I suppose", "hold"), (approve, "pass")] {
            let again = question(agent, &id).unwrap();
            answer(agent, &again, &agent.before(&again).input.unwrap(), chosen);
            assert_eq!(agent.shell(PUSH).verdict(), verdict);
        }
        assert_eq!(agent.shell(PUSH).verdict(), "hold");
        assert_eq!(agent.before(&question(agent, "Tabs or spaces?").unwrap()).input, None);
    });
}

#[test]
fn a_hold_that_cannot_be_saved_or_is_left_to_a_prompt_never_runs_unasked() {
    for_each_agent(|agent| {
        let has_prompt = matches!(agent.id, "copilot" | "pi");
        agent.scratch.write("../.config/interlock/policy.toml", "[approvals]\nmode = \"prompt\"\n");
        assert_eq!(agent.shell(PUSH).verdict(), if has_prompt { "deny" } else { "hold" });
        assert_eq!(agent.run("pre-tool-use", agent.shell_call(PUSH)).stdout.contains(r#""ask""#), has_prompt);

        agent.scratch.write("../.config/interlock/policy.toml", "");
        agent.scratch.write("../file", "");
        let unsaved = agent.scratch.with("XDG_STATE_HOME", agent.scratch.home.join("file")).agent(agent.id);
        let reason = unsaved.shell(PUSH).refusal.unwrap();
        assert_contains(&reason, &["couldn't record a request"]);
        assert_eq!(reason.contains("can't ask"), !has_prompt, "{reason}");
        assert_eq!(unsaved.shell("ls").verdict(), "pass");
    });
}

#[test]
fn a_copilot_subagent_spends_its_leads_grant() {
    let agent = scratch().agent("copilot");
    let mut call = agent.shell_call(PUSH);
    for (field, value) in [("session_id", "child"), ("agent_id", "child"), ("parent_agent_id", "session-one")] {
        call[field] = value.into();
    }
    let heard = agent.before(&call);
    assert_contains(heard.refusal.as_ref().unwrap(), &["the agent that started you"]);
    let asked = question(&agent, &heard.request()).unwrap();
    let shown = agent.before(&asked).input.unwrap();
    answer(&agent, &asked, &shown, label(&shown, 1));
    assert_eq!(agent.before(&call).verdict(), "pass");
}
