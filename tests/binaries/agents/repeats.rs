//! One call that comes to the hooks twice: through two registrations, or as a command and then as its patch.

use super::{RESET, for_each_agent};
use crate::{assert_contains, race, scratch};
use scratch::Agent;
use serde_json::json;

const SECRET: &str = "q8Zr2LmX7vTn4KpW9sYd";
const SWITCH: &str = "*** Add File: .codex/config.toml\n+features.hooks = false";

fn approve(agent: &Agent, command: &str) {
    agent.scratch.interlock_in_terminal(&format!("approve {}", agent.shell(command).request()), "y").succeeded();
}

fn patching(body: &str) -> String {
    format!("apply_patch <<'EOF'\n*** Begin Patch\n{body}\n*** End Patch\nEOF")
}

#[test]
fn an_approved_command_that_the_first_hook_rewrote_passes_the_second_once() {
    for_each_agent(|agent| {
        agent.scratch.write("src/main.rs", "work");
        let command = format!("set -e; cd build; rm -r ./*; {RESET}");
        approve(agent, &command);
        let mut call = agent.shell_call(&command);
        call["tool_input"] = agent.before(&call).input.unwrap();
        assert_eq!(agent.before(&agent.shell_call(call["tool_input"]["command"].as_str().unwrap())).verdict(), "hold");
        assert_eq!([(); 2].map(|()| agent.before(&call).verdict()), ["pass", "hold"]);
    });
}

#[test]
fn a_notice_is_given_once() {
    for id in ["codex", "gemini", "copilot"] {
        let agent = scratch().agent(id);
        agent.scratch.write("src/main.rs", "work");
        approve(&agent, RESET);
        let call = agent.shell_call(RESET);
        let replies = race(2, || agent.run("pre-tool-use", &call).stdout).concat();
        assert_eq!(replies.matches("Interlock saved").count(), 1, "{replies}");
    }
}

#[test]
fn both_hooks_block_a_result_with_a_secret_and_one_gives_it_masked() {
    for id in ["codex", "gemini"] {
        let agent = scratch().agent(id);
        agent.scratch.write(".env", &format!("API_KEY={SECRET}\n"));
        let ended = agent.ended(&agent.shell_call("./serve"), &format!("started with {SECRET}"));
        let results = race(2, || agent.send("post-tool-use", &ended).result.unwrap()).concat();
        assert_eq!(results.matches("started with [masked:API_KEY]").count(), 1, "{results}");
    }
}

#[test]
fn a_patch_in_a_command_is_judged_by_its_files_and_can_be_undone() {
    let agent = scratch().agent("codex");
    for (command, verdict) in [
        (format!("true; {}", patching(SWITCH)), "hold"),
        (format!("applypatch '*** Begin Patch\n{SWITCH}\n*** End Patch'"), "hold"),
        (patching("*** Update File: src/main.rs\n*** Move to: .codex/config.toml"), "hold"),
        (patching("*** Update File: src/main.rs\n@@\n-fn main() {}\n+*** Delete File: .git/HEAD"), "pass"),
    ] {
        assert_eq!(agent.shell(&command).verdict(), verdict, "{command}");
    }
    agent.scratch.write("notes.md", "work");
    assert_eq!(agent.shell(&format!("ls && {}", patching("*** Delete File: notes.md"))).verdict(), "pass");
    agent.scratch.shell("rm notes.md");
    agent.scratch.interlock("undo --last").succeeded();
    assert_eq!(agent.scratch.read("notes.md"), "work");

    agent.scratch.start_workflow("triage plan");
    assert_contains(&agent.shell(&patching("*** Add File: src/new.rs\n+x")).refusal.unwrap(), &["during step `plan`"]);
}

#[test]
fn one_approval_covers_a_command_and_the_patch_that_codex_takes_from_it() {
    let agent = scratch().agent("codex");
    approve(&agent, &patching(SWITCH));
    let (command, mut patch) = (agent.shell_call(&patching(SWITCH)), agent.patch_call(SWITCH).unwrap());
    assert_eq!(agent.before(&command).verdict(), "pass");
    for (parent, verdict) in [(json!("another"), "hold"), (command["tool_use_id"].clone(), "pass")] {
        patch["parent_tool_use_id"] = parent;
        assert_eq!(agent.before(&patch).verdict(), verdict);
    }
}
