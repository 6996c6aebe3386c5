//! `interlock install --managed` and `uninstall --managed`.

use crate::agents::{Agent, AgentFlag};
use crate::install::report;
use crate::report::Report;
use claude_code::install::managed::{self, DROP_IN, DropIn};
use model::{Problem, Result};
use system::{Machine, files};

const SCOPE: &str = "managed";

/// Whoever may not write the drop-in gets it printed, to hand to an administrator or a deployment tool.
pub(crate) fn install(agents: &AgentFlag, only_prints: bool, machine: &Machine) -> Result<Report> {
    require_claude_code(agents)?;
    let mut drop_in = DropIn::new(machine)?;
    if !only_prints {
        match drop_in.write() {
            Ok(changes) => return Ok(report(&changes, SCOPE)),
            Err(problem) if files::user_id() == 0 => return Err(problem.help("`--print` prints the file instead")),
            Err(problem) => drop_in.warnings.push(format!(
                "nothing is installed: {}. Run this as root, or have what it prints saved as {DROP_IN}",
                problem.message
            )),
        }
    }
    // With or without `--json`, stdout is the file itself.
    Ok(Report { warnings: drop_in.warnings, ..Report::new(format!("{:#}", drop_in.settings), drop_in.settings) })
}

pub(crate) fn uninstall(agents: &AgentFlag) -> Result<Report> {
    require_claude_code(agents)?;
    Ok(report(&managed::uninstall()?, SCOPE))
}

fn require_claude_code(agents: &AgentFlag) -> Result<()> {
    if agents.chosen(|_| true).iter().all(|agent| matches!(agent, Agent::ClaudeCode)) {
        return Ok(());
    }
    Err(Problem::new("`--managed` is for Claude Code alone").help(
        "the managed policy also binds another agent, once its user runs `interlock install --user --agent NAME`",
    ))
}
