//! Which agents `doctor` checks.

use crate::agents::{Agent, AgentFlag};
use model::Checkup;
use std::path::Path;
use system::Machine;

/// Without the flag, those for which Interlock is installed, or else Claude Code.
pub(super) fn check(
    flag: &AgentFlag,
    plugin_dir: Option<&Path>,
    risky_command: &str,
    machine: &Machine,
    checkup: &mut Checkup,
) {
    let mut agents = flag.chosen(|agent| agent.is_on_machine(machine));
    if agents.is_empty() {
        agents = installed(plugin_dir, machine, checkup);
    }
    for agent in agents {
        match agent {
            Agent::ClaudeCode => {
                claude_code::doctor::check_hooks(plugin_dir, risky_command, machine, checkup);
                claude_code::doctor::check_version(checkup);
            }
            Agent::Other(agent) => agent.check(risky_command, machine, checkup),
        }
    }
}

fn installed(plugin_dir: Option<&Path>, machine: &Machine, checkup: &mut Checkup) -> Vec<Agent> {
    let is_installed = |agent: &Agent| match agent {
        Agent::ClaudeCode => claude_code::doctor::may_be_registered(plugin_dir, machine),
        Agent::Other(agent) => !agent.installed_scopes(machine).is_empty(),
    };
    let installed = Agent::all().filter(is_installed);
    // A project may have hooks for a teammate's agent, which nobody here has trusted.
    let is_used = |agent: &Agent| matches!(agent, Agent::ClaudeCode) || agent.is_on_machine(machine);
    let (used, unused): (Vec<Agent>, Vec<Agent>) = installed.partition(is_used);
    if used.is_empty() {
        return if unused.is_empty() { vec![Agent::ClaudeCode] } else { unused };
    }
    for agent in unused {
        checkup.ok(format!("{} isn't on this machine, so its hooks weren't tried", agent.client().name));
    }
    used
}
