//! A session that another one starts in a worktree.

use super::table::{self, Agent, shell};
use super::{for_each_agent, install, play, play_headless};
use crate::scratch;
use serde_json::json;

for_each_agent!(a_child_keeps_its_parents_gate: codex = super::table::CODEX, gemini = super::table::GEMINI,
    copilot = super::table::COPILOT, opencode = super::table::OPENCODE, pi = super::table::PI);

fn a_child_keeps_its_parents_gate(agent: &Agent) {
    let scratch = scratch();
    install(&scratch, &format!("--agent {} --user", agent.id));
    scratch.shell("git worktree add -q ../tree");
    scratch.start_workflow("triage plan");
    scratch.in_session("lead").session_start("startup").succeeded();
    let mut child = scratch.clone();
    child.project = scratch.home.join("tree");
    let flags = [agent.no_prompts, agent.trusting].concat();
    let scenario = json!({ "args": flags, "env": { "INTERLOCK_PARENT_SESSION": "lead" } });
    play(&child, agent, &[("write", shell("echo x > src/new.rs"))], scenario).shows("write", "during step `plan`");
}

for_each_agent!(a_parent_is_known_by_its_shells_variables: codex = super::table::CODEX,
    copilot = super::table::COPILOT, opencode = super::table::OPENCODE, pi = super::table::PI);

/// The child is played by its hooks, with the variables that the parent's shell had.
fn a_parent_is_known_by_its_shells_variables(agent: &Agent) {
    let scratch = scratch();
    install(&scratch, &format!("--agent {} --user", agent.id));
    scratch.shell("mkdir target; git worktree add -q ../tree");
    scratch.start_workflow("triage plan");
    play_headless(&scratch, agent, &[("note", shell("env | grep _SESSION_ID= > target/variables"))]);
    let mut child = scratch.in_folder("../tree").in_session("child");
    for (name, value) in scratch.read("target/variables").lines().filter_map(|line| line.split_once('=')) {
        child = child.with(name, value);
    }
    child.session_start("startup").succeeded();
    assert_eq!(child.bash("echo x > src/new.rs").verdict(), "deny");
}
