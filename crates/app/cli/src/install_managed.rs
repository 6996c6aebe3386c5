//! `interlock install --managed`.

use crate::agents::{Agent, AgentFlag};
use crate::install::report;
use crate::report::Report;
use claude_code::install::InstallScope;
use claude_code::install::managed::{DROP_IN, DropIn};
use model::{Problem, Result};
use serde_json::json;
use system::{Machine, files};

const SCOPE: InstallScope = InstallScope::Managed;

pub(crate) fn install(agents: &AgentFlag, only_prints: bool, machine: &Machine) -> Result<Report> {
    match agents.chosen(|_| true).as_slice() {
        [] | [Agent::ClaudeCode] => install_drop_in(only_prints, machine),
        _ if !only_prints => agents.install(SCOPE, machine, || DropIn::new(machine)?.write()),
        [Agent::Other(agent)] => {
            let (text, warnings) = agent.managed_file(machine)?;
            let json = serde_json::from_str(&text).unwrap_or_else(|_| json!({ "script": text }));
            Ok(Report { warnings, ..Report::new(text, json) })
        }
        _ => Err(Problem::new("`--print` prints one agent's file").help("name one, as in `--agent codex`")),
    }
}

/// Whoever may not write the drop-in gets it printed, to hand to an administrator or a deployment tool.
fn install_drop_in(only_prints: bool, machine: &Machine) -> Result<Report> {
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
