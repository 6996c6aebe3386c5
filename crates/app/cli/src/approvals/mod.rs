//! `interlock approvals` and `interlock approve`

mod approve;
mod listing;
pub(crate) mod notify;
mod opened;
mod resume;

pub(crate) use approve::ApproveArguments;

use crate::report::Report;
use approvals::{RequestStatus, messages};
use clap::Subcommand;
use listing::described;
use model::Result;
use model::text::one_line;
use opened::Opened;
use system::Machine;

#[derive(Subcommand)]
pub(crate) enum ApprovalsVerb {
    /// List this repository's open requests and unspent grants
    List {
        /// Those of every repository
        #[arg(long)]
        all: bool,
        /// Exit 1 if a request awaits a decision, as CI wants
        #[arg(long)]
        exit_code: bool,
    },
    /// Show one request, and what is at stake
    Show {
        /// 4 or more of its hex digits, with or without `P-`
        id: String,
    },
    /// The same as `interlock approve` (in a terminal only)
    Approve(ApproveArguments),
    /// Reject a request, or revoke its unspent grant
    Reject {
        /// 4 or more of its hex digits, with or without `P-`
        id: String,
    },
    /// Run the notifiers for a request, unless they have run. The hook starts this.
    #[command(hide = true)]
    Notify { id: String },
}

impl ApprovalsVerb {
    pub fn run(self, machine: &Machine) -> Result<Report> {
        match self {
            Self::List { all, exit_code } => listing::list(all, exit_code, machine),
            Self::Show { id } => show(&Opened::find(&id, machine)?, machine),
            Self::Approve(arguments) => arguments.run(machine),
            Self::Reject { id } => reject(&Opened::find(&id, machine)?),
            Self::Notify { id } => notify::run(&Opened::find(&id, machine)?),
        }
    }
}

fn show(opened: &Opened, machine: &Machine) -> Result<Report> {
    let (request, now) = (&opened.request, system::now());
    if request.status(now) == RequestStatus::Expired {
        request.require_pending(now)?;
    }
    if is_foreign_to_agent(opened, machine) {
        let note = "It is another repository's, so only the user is shown its whole text.";
        return Ok(Report::new(format!("{}\n{note}", messages::line(request, None, now)), described(request, now)));
    }
    let seen = opened.observe();
    let report = Report::new(listing::details(request, &seen, now), described(request, now));
    Ok(report.with("command", request.call.command.as_str()).with("stakes", request.call.stakes(&seen)))
}

/// An agent needs a call's secrets only to retry it, which it does in its own session or repository.
fn is_foreign_to_agent(opened: &Opened, machine: &Machine) -> bool {
    let is_own_session = machine.environment.session().ok().flatten().is_some_and(|id| id == opened.request.session);
    machine.environment.is_inside_agent
        && !is_own_session
        && opened.machine.project.repository() != machine.project.repository()
}

fn reject(opened: &Opened) -> Result<Report> {
    let (found, now) = (&opened.request, system::now());
    let rejected = opened.reject()?;
    let revoked = if found.status(now) == RequestStatus::Pending { "" } else { ", and revoked its grant" };
    let text = format!("Rejected {}{revoked}: {}", found.id(), one_line(&found.call.masked_command(), 100));
    Ok(Report::new(text, described(&rejected, now)))
}
