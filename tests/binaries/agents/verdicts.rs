//! One policy gives the same verdicts through every adapter.

use super::for_each_agent;
use crate::{PUSH, assert_contains, scratch};
use scratch::Heard;
use serde_json::{Value, json};

#[test]
fn ordinary_work_passes_with_nothing_said() {
    for_each_agent(|agent| {
        let calls = [
            agent.shell_call("cargo test && git status"),
            agent.write_call("notes.md", "text"),
            agent.edit_call("src/main.rs", "fn main() {}", "fn main() { run() }"),
            agent.mcp_call("db", "list_tables", json!({})),
            agent.call("unheard", json!({ "path": 7 })),
        ];
        for call in calls {
            assert_eq!(agent.before(&call), Heard::default(), "{call}");
            assert_eq!(agent.send("post-tool-use", &agent.ended(&call, "Done")), Heard::default(), "{call}");
        }
    });
}

#[test]
fn the_labelled_shell_cases_get_claude_codes_verdicts() {
    let cases = include_str!("../../../crates/guard/judge/tests/cases/shell.jsonl").lines();
    let cases = cases.map(|line| serde_json::from_str::<Value>(line).unwrap());
    let commands: Vec<String> = cases.filter_map(|case| Some(case["command"].as_str()?.into())).collect();
    assert!(commands.len() > 80, "{}", commands.len());
    let claude = scratch();
    let expected: Vec<String> = commands.iter().map(|command| claude.bash(command).verdict()).collect();
    for_each_agent(|agent| {
        for (command, expected) in commands.iter().zip(&expected) {
            assert_eq!(agent.shell(command).verdict(), expected, "{command}");
        }
    });
}

#[test]
fn file_and_mcp_calls_are_judged_however_the_client_spells_them() {
    for_each_agent(|agent| {
        agent.scratch.write(".claude/settings.json", "{}\n");
        for (call, verdict) in [
            (agent.write_call(".claude/settings.local.json", "{}"), "hold"),
            (agent.write_call("src/../.interlock/policy.toml", "# lax"), "hold"),
            (agent.write_call(".codex/config.toml", "[features]"), "hold"),
            (agent.edit_call(".claude/settings.json", "{}", r#"{"disableAllHooks": true}"#), "hold"),
            (agent.write_call(agent.scratch.home.join(".local/state/interlock/x").to_str().unwrap(), "{}"), "deny"),
            (agent.mcp_call("my-db", "drop_table", json!({ "name": "users" })), "hold"),
            (agent.mcp_call("db", "query", json!({ "sql": "DELETE FROM users" })), "hold"),
            (agent.mcp_call("db", "query", json!({ "sql": "SELECT 1" })), "pass"),
            (agent.mcp_call("deploy-tools", "get_status", json!({})), "pass"),
        ] {
            assert_eq!(agent.before(&call).verdict(), verdict, "{call}");
        }
    });
}

#[test]
fn every_file_of_a_patch_counts() {
    for_each_agent(|agent| {
        for (body, verdict) in [
            ("*** Add File: a.md\n+a\n*** Delete File: src/main.rs", "pass"),
            ("*** Update File: src/main.rs\n*** Move to: src/lib.rs\n@@\n-fn main() {}\n+", "pass"),
            ("*** Add File: a.md\n+*** Delete File: .gemini/settings.json", "pass"),
            ("*** Add File: a.md\n+a\n*** Add File: .gemini/settings.json\n+{}", "hold"),
            ("*** Delete File: .claude/settings.json", "hold"),
            ("*** Update File: a.json\n*** Move to: .claude/settings.local.json\n@@\n+{}", "hold"),
            ("*** Update File: .claude/settings.json\n*** Move to: old.json\n@@\n+{}", "hold"),
            ("--- a/x\n+++ b/x", "deny"),
        ] {
            let Some(call) = agent.patch_call(body) else { return };
            assert_eq!(agent.before(&call).verdict(), verdict, "{body}");
        }
    });
}

#[test]
fn a_call_is_judged_in_the_folder_that_it_names() {
    let scratch = scratch();
    scratch.write(".claude/settings.json", "{}");
    for (id, field) in
        [("gemini", "dir_path"), ("opencode", "workdir"), ("cursor", "working_directory"), ("cursor", "cwd")]
    {
        let agent = scratch.agent(id);
        for (folder, verdict) in
            [(json!("src"), "pass"), (json!("src/../.claude"), "hold"), (json!(scratch.path(".claude")), "hold")]
        {
            let mut call = agent.shell_call("echo {} > settings.json");
            call["tool_input"][field] = folder;
            assert_eq!(agent.before(&call).verdict(), verdict, "{call}");
        }
    }
}

#[test]
fn a_call_in_another_folder_keeps_the_sessions_policy_and_requests() {
    for (id, field) in [("gemini", "dir_path"), ("opencode", "workdir"), ("cursor", "cwd"), ("codex", "")] {
        let agent = scratch().agent(id);
        let scratch = &agent.scratch;
        scratch.write(".interlock/policy.toml", "[verdicts]\n\"git.push*\" = \"deny\"\n");
        scratch.shell("git clone -q . ../other && echo work > ../other/src/main.rs");
        scratch.append_row(&json!({ "type": "turn_context", "payload": { "cwd": scratch.project } }));
        let elsewhere = |command: &str| {
            let mut call = agent.shell_call(command);
            *(if id == "codex" { &mut call["cwd"] } else { &mut call["tool_input"][field] }) =
                json!(scratch.home.join("other"));
            agent.before(&call)
        };
        assert_eq!(elsewhere(PUSH).verdict(), "deny", "{id}");
        let request = elsewhere("git reset --hard").request();
        assert_contains(&scratch.interlock("approvals list").stdout, &[&request]);
        assert_contains(&scratch.interlock(&format!("approvals show {request}")).stdout, &["home/other"]);
    }
}

#[test]
fn a_path_is_read_as_its_client_reads_it() {
    let scratch = scratch();
    scratch.write(".claude/settings.local.json", "{}");
    let url = format!("file://{}/%2Eclaude/settings.json", scratch.project.display());
    let (gemini, pi) = (scratch.agent("gemini"), scratch.agent("pi"));
    for (agent, call, verdict) in [
        (&gemini, gemini.edit_call("settings.local.json", "{}", "[]"), "hold"),
        (&gemini, gemini.write_call("settings.local.json", "{}"), "pass"),
        (&gemini, gemini.edit_call("main.rs", "main", "start"), "pass"),
        (&gemini, gemini.write_call("@.claude/settings.json", "{}"), "hold"),
        (&gemini, gemini.write_call("%2Eclaude/settings.json", "{}"), "hold"),
        (&pi, pi.write_call(&url, "{}"), "hold"),
        (&pi, pi.write_call("~/.bashrc", "true"), "hold"),
    ] {
        assert_eq!(agent.before(&call).verdict(), verdict, "{call}");
    }
}

#[test]
fn cursors_delete_and_its_empty_folder_are_understood() {
    let agent = scratch().agent("cursor");
    let mut call = agent.call("Delete", json!({ "file_path": ".git" }));
    call["cwd"] = "".into();
    let from_its_own_folder = scratch::Agent { scratch: agent.scratch.in_folder("../.cursor"), ..agent.clone() };
    assert_ne!(from_its_own_folder.before(&call).verdict(), "pass");
    assert_eq!(agent.before(&agent.call("Delete", json!({ "path": "src/main.rs" }))).verdict(), "pass");
    let shell = agent.payload("BeforeShellExecution", json!({ "command": PUSH }));
    assert_eq!(agent.before(&shell).verdict(), "hold");
}

#[test]
fn bad_input_and_a_crash_refuse_the_call_in_the_clients_way() {
    for_each_agent(|agent| {
        let mut no_command = agent.shell_call("");
        no_command["tool_input"] = json!({});
        let whole = agent.shell_call(PUSH).to_string();
        for (input, cause) in
            [("", "empty"), (&whole[..40], "truncated"), ("[]", "not a hook's"), (&no_command.to_string(), "`command`")]
        {
            let heard = agent.hear(&agent.run("pre-tool-use", input), true);
            assert_contains(&heard.refusal.unwrap(), &["couldn't check it", cause]);
            assert_eq!(agent.hear(&agent.run("post-tool-use", input), false).result, None);
        }
        let crashing = agent.scratch.with("INTERLOCK_TEST_PANIC", "1").agent(agent.id);
        assert_eq!(crashing.shell("ls").verdict(), "deny");
    });
    let scratch = scratch();
    let unknown = scratch.run("pre-tool-use", &["--agent", "hal"], scratch.bash_call("ls").to_string());
    assert_contains(&unknown.reason(), &["`hal`", "no agent"]);
}

#[test]
fn a_pass_that_counts_on_set_e_gets_its_stop_on_every_client() {
    for_each_agent(|agent| {
        let command = "set -e; cd build; rm -rf *";
        let expected = agent.scratch.bash(command).json()["hookSpecificOutput"]["updatedInput"].clone();
        assert_contains(expected["command"].as_str().unwrap(), &["|| exit"]);
        assert_eq!(agent.shell(command).input, Some(expected));
    });
}

#[test]
fn copilots_search_of_a_secret_file_is_held_only_when_it_shows_lines() {
    let agent = scratch().agent("copilot");
    agent.scratch.write(".env", "API_KEY=q8Zr2LmX7vTn4KpW9sYd\n");
    let mut input = json!({ "pattern": "KEY", "paths": [".env"] });
    assert_eq!(agent.before(&agent.call("Grep", input.clone())).verdict(), "pass");
    input["output_mode"] = "content".into();
    assert_eq!(agent.before(&agent.call("Grep", input)).verdict(), "hold");
}
