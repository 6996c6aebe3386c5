//! Undo, the gate, masking and the context nudge on each client.

use super::for_each_agent;
use crate::assert_contains;
use scratch::{Agent, Heard};
use serde_json::{Value, json};

const SECRET: &str = "q8Zr2LmX7vTn4KpW9sYd";

/// Waits for the checkpoint, which a hook would start in the background.
fn checkpoint(agent: &Agent, payload: &Value) {
    agent.scratch.run("post-tool-use", &["--checkpoint", "--agent", agent.id], payload.to_string()).succeeded();
}

#[test]
fn a_deletion_an_overwrite_and_a_patch_are_undone() {
    for_each_agent(|agent| {
        let scratch = &agent.scratch;
        let by_patch = agent.patch_call("*** Delete File: notes.md").map(|call| (call, "rm notes.md"));
        let calls = [
            (agent.shell_call("rm notes.md"), "rm notes.md"),
            (agent.write_call("notes.md", "x"), "echo x > notes.md"),
        ];
        for (round, (call, deed)) in calls.into_iter().chain(by_patch).enumerate() {
            scratch.write("notes.md", &format!("work {round}"));
            assert_eq!(agent.before(&call), Heard::default());
            scratch.shell(deed);
            checkpoint(agent, &agent.ended(&call, "completed with exit code 0"));
            scratch.interlock("undo --last").succeeded();
            assert_eq!(scratch.read("notes.md"), format!("work {round}"));
        }
    });
}

#[test]
fn what_an_unread_program_takes_is_undone_but_not_the_users_earlier_edit() {
    for_each_agent(|agent| {
        let scratch = &agent.scratch;
        scratch.write("notes.md", "work");
        scratch.write("mine.md", "first");
        checkpoint(agent, &agent.payload("UserPromptSubmit", json!({ "prompt": "Go on" })));
        scratch.write("mine.md", "second");
        // Longer than the slack that undo allows a file's time.
        std::thread::sleep(std::time::Duration::from_millis(2_200));
        let call = agent.shell_call("tidy-up");
        agent.before(&call);
        let started = std::time::Instant::now();
        scratch.shell("rm notes.md");
        let mut ended = agent.ended(&call, "completed with exit code 0");
        if matches!(agent.id, "opencode" | "pi" | "cursor") {
            ended["duration_ms"] = json!(started.elapsed().as_millis());
        }
        checkpoint(agent, &ended);
        scratch.interlock("undo --last").succeeded();
        assert_eq!([scratch.read("notes.md"), scratch.read("mine.md")], ["work", "second"]);
    });
}

#[test]
fn a_hook_starts_the_checkpoint_itself() {
    for_each_agent(|agent| {
        agent.scratch.write("notes.md", "work");
        agent.send("user-prompt", &agent.payload("UserPromptSubmit", json!({ "prompt": "Go on" })));
        let has_checkpoint = |_: &u32| {
            std::thread::sleep(std::time::Duration::from_millis(20));
            agent.scratch.files("../.local/state").iter().any(|file| file.ends_with("checkpoint.json"))
        };
        assert!((0..3_000).find(has_checkpoint).is_some());
    });
}

#[test]
fn the_gate_refuses_code_by_file_tool_and_by_shell() {
    for_each_agent(|agent| {
        agent.scratch.start_workflow("triage plan");
        let edit = agent.edit_call("src/main.rs", "fn main() {}", "");
        for call in [edit, agent.write_call("src/new.rs", "text"), agent.shell_call("echo x > src/main.rs")] {
            assert_contains(&agent.before(&call).refusal.unwrap(), &["during step `plan`"]);
        }
        let start = agent.send("session-start", &agent.payload("SessionStart", json!({ "source": "startup" })));
        assert_contains(&start.context.unwrap(), &["plan"]);
    });
}

#[test]
fn a_secret_in_a_result_is_masked_or_on_cursor_reported() {
    for_each_agent(|agent| {
        agent.scratch.write(".env", &format!("API_KEY={SECRET}\n"));
        let ended = agent.ended(&agent.shell_call("./serve"), &format!("started with {SECRET}\n"));
        let finished = agent.run("post-tool-use", &ended);
        assert!(!finished.stdout.contains(SECRET), "{finished:#?}");
        let heard = agent.hear(&finished, false);
        match agent.id {
            "cursor" => assert_contains(&heard.context.unwrap(), &["API_KEY", "Pass this on to the user"]),
            _ => assert_contains(&heard.result.unwrap(), &["started with [masked:API_KEY]"]),
        }
        let copied = agent.write_call("notes.md", &format!("key: {SECRET}"));
        assert_eq!(agent.before(&copied).verdict(), "hold");
    });
}

#[test]
fn a_masked_result_on_codex_keeps_its_exit_code_and_its_data() {
    let agent = crate::scratch().agent("codex");
    agent.scratch.write(".env", &format!("API_KEY={SECRET}\n"));
    let call = agent.shell_call("./serve");
    for (id, code) in [(&call["tool_use_id"], 3), (&json!("another"), 0)] {
        let item = json!({ "type": "CommandExecution", "id": id, "exit_code": code });
        agent
            .scratch
            .append_row(&json!({ "type": "event_msg", "payload": { "type": "item_completed", "item": item } }));
    }
    let result = |ended: &Value| agent.send("post-tool-use", ended).result.unwrap();
    assert_contains(&result(&agent.ended(&call, SECRET)), &["exited with code 3\n[masked:API_KEY]"]);
    let mut ended = agent.ended(&agent.mcp_call("db", "read", json!({})), "");
    ended["tool_response"] = json!({ "content": [], "structuredContent": { "key": SECRET, "rows": 42 } });
    assert_contains(&result(&ended), &[r#"{"key":"[masked:API_KEY]","rows":42}"#]);
}

#[test]
fn a_secret_that_codex_showed_without_a_hook_is_reported_at_the_end_of_that_turn() {
    let agent = crate::scratch().agent("codex");
    agent.scratch.write(".env", &format!("API_KEY={SECRET}\n"));
    for (output, is_reported) in [(SECRET, true), ("[masked:API_KEY]", false)] {
        agent.scratch.append_row(&json!({ "type": "event_msg", "payload": { "type": "task_started" } }));
        let shown = json!({ "type": "function_call_output", "call_id": "poll", "output": output });
        agent.scratch.append_row(&json!({ "type": "response_item", "payload": shown }));
        let said = agent.run("stop", agent.payload("Stop", json!({}))).stdout;
        assert_eq!(said.contains("was shown the value of API_KEY"), is_reported, "{said}");
    }
}

#[test]
fn news_of_a_loss_outlasts_the_end_of_a_turn_where_nobody_would_hear_it() {
    for id in ["copilot", "cursor"] {
        let agent = crate::scratch().agent(id);
        agent.scratch.write("notes.md", "work");
        checkpoint(&agent, &agent.payload("UserPromptSubmit", json!({ "prompt": "Go on" })));
        let call = agent.shell_call("tidy-up");
        agent.before(&call);
        agent.scratch.shell("rm notes.md");
        checkpoint(&agent, &agent.ended(&call, "completed with exit code 0"));
        agent.send("stop", &agent.payload("Stop", json!({})));
        let next = agent.send("post-tool-use", &agent.ended(&agent.call("glob", json!({})), "none"));
        assert_contains(&next.context.unwrap(), &["removed notes.md"]);
    }
}

/// The event after a call, with this share of what fits before the client compacts in use.
fn filled(agent: &Agent, percent: u64) -> Value {
    let mut ended = agent.ended(&agent.call("glob", json!({})), "none");
    match agent.id {
        "codex" => {
            agent.scratch.append_row(&json!({ "type": "event_msg", "payload": { "type": "token_count", "info": {
            "total_token_usage": { "input_tokens": 9_000_000 },
            "last_token_usage": { "input_tokens": 2_448 * percent },
            "model_context_window": 258_400,
        } } }))
        }
        "gemini" => agent.scratch.append_row(&json!({ "type": "gemini", "tokens": { "input": 5_243 * percent } })),
        "copilot" => {
            let usage = json!({ "inputTokens": 1_024 * percent, "maxPromptTokens": 128_000 });
            let row = json!({ "type": "session.usage_record", "data": { "usage": usage } });
            agent.scratch.write("../.copilot/session-state/session-one/events.jsonl", &format!("{row}\n{{}}\n"));
        }
        _ => (ended["tokens"], ended["token_limit"]) = (json!(1_000 * percent), json!(100_000)),
    }
    ended
}

#[test]
fn the_agent_is_nudged_once_for_each_band_and_again_after_a_compaction() {
    for_each_agent(|agent| {
        if agent.id == "cursor" {
            return;
        }
        for (percent, is_nudged) in [(30, false), (75, true), (80, false), (92, true), (20, false), (71, true)] {
            let context = agent.send("post-tool-use", &filled(agent, percent)).context.unwrap_or_default();
            assert_eq!(context.contains("Context pressure"), is_nudged, "{percent}: {context}");
            assert!(
                !is_nudged || (context.contains(&format!("({percent}%)")) && !context.contains("skill")),
                "{context}"
            );
        }
    });
}

#[test]
fn another_agent_is_not_given_the_figures_of_claude_codes_latest_session() {
    let scratch = crate::scratch();
    scratch.use_tokens(50_000);
    assert_contains(&scratch.with("GEMINI_CLI", "1").interlock("context status").error(), &["Gemini CLI's"]);
}
