//! The workflow's nouns. This file has `interlock workflow`.

pub(crate) mod branch;
pub(crate) mod checks;
pub(crate) mod confidence;
pub(crate) mod phase;
pub(crate) mod preferences;
pub(crate) mod roadmap;
mod settled_checks;
pub(crate) mod state;
pub(crate) mod status;
pub(crate) mod todo;
mod usual_checks;

use crate::report::Report;
use clap::Subcommand;
use model::text::one_line;
use model::{Problem, Result};
use state::Open;
use store::Checkout;
use system::Machine;
use workflow::State;

#[derive(Subcommand)]
pub(crate) enum WorkflowVerb {
    /// Begin a piece of work at a flow's first step, with no init and no roadmap
    Start {
        /// What it is about. An unfinished phase of this name is taken up; else one is added
        title: String,
        /// full (the default), quick, tdd, or one of the policy's
        #[arg(long, value_name = "NAME")]
        flow: Option<String>,
    },
    /// Create the workflow's state in this checkout, in idle, for a roadmap
    Init,
    /// Lift the gate for a hotfix, keeping the step
    Pause,
    /// Put the gate back after a pause
    Resume,
    /// Go back to idle with no roadmap, keeping the phases' files
    Reset {
        /// Really do it
        #[arg(long)]
        confirm: bool,
    },
}

impl WorkflowVerb {
    pub fn run(self, machine: &Machine) -> Result<Report> {
        match self {
            Self::Start { title, flow } => start(&title, flow.as_deref(), machine),
            Self::Init => {
                let open = Open::at(Checkout::to_start(machine)?, machine);
                let done = if open.checkout.initialise(machine)? { "Created" } else { "Kept the existing" };
                let (report, file) = (open.read(state::report)?, open.checkout.state_file());
                Ok(adopted(
                    &open,
                    Report { text: format!("{done} {}\n{}", file.display(), report.text), ..report },
                    machine,
                ))
            }
            Self::Pause => Open::of(machine)?.change("workflow pause", state::report, |state| state.set_paused(true)),
            Self::Resume => {
                Open::of(machine)?.change("workflow resume", state::report, |state| state.set_paused(false))
            }
            Self::Reset { confirm: false } => Err(Problem::new("a reset forgets the step and the roadmap")
                .help("run `interlock workflow reset --confirm`")),
            Self::Reset { confirm: true } => {
                let open = Open::of(machine)?;
                Ok(state::report(&open.checkout.reset(machine)?, &open.settings.flows))
            }
        }
    }
}

fn start(title: &str, flow: Option<&str>, machine: &Machine) -> Result<Report> {
    let open = Open::at(Checkout::to_start(machine)?, machine);
    let flows = &open.settings.flows;
    let flow = flows.find(flow.unwrap_or(flows.default_name()))?;
    open.require_startable(&flow.name)?;
    // Bad input leaves no state behind.
    workflow::Phase::new(title)?;
    open.checkout.initialise(machine)?;
    let before = open.checkout.read()?;
    let start = |state: &mut State| match state.is_idle() || !before.is_idle() {
        true => state.start(title, flow),
        // Nobody has been asked about leaving that one.
        false => Err(Problem::new(format!("another command has just started flow `{}`", state.flow))),
    };
    let mut report = open.change("workflow start", state::report, start)?;
    if let Some(left) =
        before.active_phase().filter(|_| report.json.get("currentPhase") != Some(&before.current_phase.into()))
    {
        report.text += &format!("\nThe phase `{}` is pending again.", one_line(&left.name, 80));
    }
    Ok(open.with_briefing(adopted(&open, report, machine)))
}

/// From now on no other checkout's step gates the session here. The workflow has started, so a failure only warns.
fn adopted(open: &Open, mut report: Report, machine: &Machine) -> Report {
    if machine.named_checkout.is_none()
        && let Err(problem) = open.checkout.adopt(machine)
    {
        report.text += &format!("\nwarning: {}", problem.message);
    }
    report
}
