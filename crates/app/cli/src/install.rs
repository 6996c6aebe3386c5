//! `interlock install` and `uninstall`.

use crate::agents::AgentFlag;
use crate::install_managed;
use crate::report::Report;
use clap::Args;
use claude_code::install::{Changes, Extent, InstallScope};
use claude_code::{LOCAL_SETTINGS, PROJECT_SETTINGS};
use model::Result;
use policies::{Policies, PolicyFile};
use serde_json::json;
use std::path::PathBuf;
use system::Machine;

const PROMPT_MODE_TIP: &str = "\ntip: an approval costs the agent two turns. With `mode = \"prompt\"` under `[approvals]` \
    in your policy it costs none, in a client that has a yes/no prompt of its own.";

#[derive(Args)]
pub(crate) struct InstallArguments {
    #[command(flatten)]
    scope: ScopeFlags,
    #[command(flatten)]
    agents: AgentFlag,
    /// Write the hooks, and only the skills that approvals and undo need; later runs keep this choice
    #[arg(long)]
    guard_only: bool,
    /// Write every skill and agent (the default for a first run)
    #[arg(long, conflicts_with_all = ["guard_only", "managed"])]
    full: bool,
    /// With --managed: print the file, and write nothing
    #[arg(long, requires = "managed", conflicts_with_all = ["project", "local", "user"])]
    print: bool,
}

impl InstallArguments {
    fn extent(&self) -> Option<Extent> {
        if self.guard_only { Some(Extent::GuardOnly) } else { self.full.then_some(Extent::Full) }
    }
}

#[derive(Args)]
#[group(multiple = false)]
pub(crate) struct ScopeFlags {
    #[arg(long, help = format!("For everyone who works on this project, in {PROJECT_SETTINGS} (the default)"))]
    project: bool,
    #[arg(long, help = format!("For you in this project, in {LOCAL_SETTINGS}"))]
    local: bool,
    #[arg(long, help = format!("For you in every project, in ~/{PROJECT_SETTINGS}"))]
    user: bool,
    /// For everyone on this machine, in the agent's managed settings; needs root
    #[arg(long)]
    managed: bool,
}

impl ScopeFlags {
    fn scope(&self) -> InstallScope {
        if self.managed {
            InstallScope::Managed
        } else if self.user {
            InstallScope::User
        } else if self.local {
            InstallScope::Local
        } else {
            InstallScope::Project
        }
    }
}

pub(crate) fn install(arguments: &InstallArguments, machine: &Machine) -> Result<Report> {
    if arguments.scope.managed {
        return install_managed::install(&arguments.agents, arguments.print, machine);
    }
    let scope = arguments.scope.scope();
    let mut report = arguments.agents.install(scope, machine, || {
        let policies = Policies::load_files(policy_files(scope, machine), machine);
        claude_code::install::install(scope, arguments.extent(), &policies.agents, machine)
    })?;
    if report.is_success && !Policies::load(machine).approvals.uses_client_prompt {
        report.text += PROMPT_MODE_TIP;
    }
    Ok(report)
}

pub(crate) fn uninstall(flags: &ScopeFlags, agents: &AgentFlag, machine: &Machine) -> Result<Report> {
    agents.uninstall(flags.scope(), machine)
}

/// A user's own agents stay out of what is committed, and a project's out of the other projects.
fn policy_files(scope: InstallScope, machine: &Machine) -> Vec<PolicyFile> {
    let mut files = Vec::new();
    if scope != InstallScope::Project {
        files.push(PolicyFile::managed());
        files.extend(PolicyFile::of_user(machine));
    }
    if scope != InstallScope::User {
        files.push(PolicyFile::of_project(machine));
    }
    files
}

pub(crate) fn report(changes: &Changes, scope: InstallScope) -> Report {
    let shown = |paths: &[PathBuf]| -> Vec<String> { paths.iter().map(|path| path.display().to_string()).collect() };
    let (written, removed) = (shown(&changes.written), shown(&changes.removed));
    let mut lines = vec![changes.headline.clone()];
    lines.extend(written.iter().map(|path| format!("  wrote    {path}")));
    lines.extend(removed.iter().map(|path| format!("  removed  {path}")));
    lines.extend(changes.left.iter().map(|(path, reason)| format!("  left     {} ({reason})", path.display())));
    lines.extend(changes.warnings.iter().map(|warning| format!("warning: {warning}")));
    let left: Vec<_> =
        changes.left.iter().map(|(path, reason)| json!({ "path": path.to_string_lossy(), "reason": reason })).collect();
    let json = json!({
        "scope": scope,
        "settings": changes.settings.to_string_lossy(),
        "written": written,
        "removed": removed,
        "left": left,
        "warnings": changes.warnings,
    });
    Report::new(lines.join("\n"), json)
}
