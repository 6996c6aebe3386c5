//! `interlock workflow`, `state`, `roadmap` and `phase`: four views of one state file.

use crate::input;
use crate::report::Report;
use clap::Subcommand;
use model::text::one_line;
use model::{Problem, Result};
use serde_json::json;
use std::path::PathBuf;
use store::Checkout;
use system::Machine;
use workflow::{Roadmap, State, Step};

#[derive(Subcommand)]
pub(crate) enum WorkflowVerb {
    /// Create the workflow's state in this checkout, which turns the gate on
    Init,
    /// Go back to idle with no roadmap, keeping the phases' files
    Reset {
        /// Really do it
        #[arg(long)]
        confirm: bool,
    },
}

#[derive(Subcommand)]
pub(crate) enum StateVerb {
    /// Show the step and the phase
    Read,
    /// Move to another step
    Advance {
        #[arg(long, value_name = "STEP")]
        to_step: String,
    },
}

#[derive(Subcommand)]
pub(crate) enum RoadmapVerb {
    /// Replace the roadmap and activate its first phase (steps idle and triage)
    Create {
        /// A JSON list of {"name", "deps"?, "status"?, "complexity"?}; `-` reads stdin
        #[arg(long)]
        file: PathBuf,
    },
    /// List the phases
    Read,
}

#[derive(Subcommand)]
pub(crate) enum PhaseVerb {
    /// Show the active phase and its folder
    Current,
}

impl WorkflowVerb {
    pub fn run(self, machine: &Machine) -> Result<Report> {
        match self {
            Self::Init => {
                let root = machine.require_project()?.to_owned();
                let checkout = Checkout::find(&machine.project).unwrap_or(Checkout { root });
                let done = if checkout.initialise()? { "Created" } else { "Kept the existing" };
                let report = state_report(&checkout.read()?);
                Ok(Report { text: format!("{done} {}\n{}", checkout.state_file().display(), report.text), ..report })
            }
            Self::Reset { confirm: false } => Err(Problem::new("a reset forgets the step and the roadmap")
                .help("run `interlock workflow reset --confirm`")),
            Self::Reset { confirm: true } => {
                Checkout::require(machine)?.reset().map(|()| state_report(&State::default()))
            }
        }
    }
}

impl StateVerb {
    pub fn run(self, machine: &Machine) -> Result<Report> {
        let checkout = Checkout::require(machine)?;
        let state = match self {
            Self::Read => checkout.read()?,
            Self::Advance { to_step } => {
                let step: Step = to_step.parse()?;
                checkout.update(|state| state.advance(step))?
            }
        };
        Ok(state_report(&state))
    }
}

fn state_report(state: &State) -> Report {
    let phase =
        state.active_phase().map_or("none".into(), |phase| format!("{} (of {})", phase.slug, state.total_phases));
    let next: Vec<&str> = state.next_steps().into_iter().map(Step::name).collect();
    Report::new(format!("step:  {}\nphase: {phase}\nnext:  {}", state.pipeline_step, next.join(", ")), json!(state))
}

impl RoadmapVerb {
    pub fn run(self, machine: &Machine) -> Result<Report> {
        let checkout = Checkout::require(machine)?;
        let state = match self {
            Self::Read => checkout.read()?,
            Self::Create { file } => {
                let roadmap = Roadmap::parse(&input::read(&file)?)?;
                checkout.update(|state| state.replace_roadmap(roadmap))?
            }
        };
        let line = |(number, phase): (usize, &workflow::Phase)| {
            format!("{number:02}  {:<11}  {}", phase.status.name(), one_line(&phase.name, 100))
        };
        let lines: Vec<String> = (1..).zip(&state.roadmap.0).map(line).collect();
        let text = if lines.is_empty() {
            "No roadmap yet: run `interlock roadmap create --file FILE`.".into()
        } else {
            lines.join("\n")
        };
        Ok(Report::new(
            text,
            json!({ "currentPhase": state.current_phase, "totalPhases": state.total_phases, "roadmap": state.roadmap }),
        ))
    }
}

impl PhaseVerb {
    pub fn run(self, machine: &Machine) -> Result<Report> {
        let checkout = Checkout::require(machine)?;
        let Some(phase) = checkout.read()?.active_phase() else {
            return Ok(Report::new("No phase is active.", json!({ "active": false })));
        };
        let folder = machine.project.root.join(phase.folder()).to_string_lossy().into_owned();
        let text = format!("phase: {}\ndir:   {folder}", phase.slug);
        Ok(Report::new(
            text,
            json!({ "active": true, "NN": phase.number, "slug": phase.slug, "name": phase.name, "dir": folder }),
        ))
    }
}
