//! `interlock roadmap`

use super::state::Open;
use crate::input;
use crate::report::Report;
use clap::Subcommand;
use model::Result;
use model::text::one_line;
use serde_json::json;
use std::path::PathBuf;
use system::Machine;
use workflow::{Flows, Phase, Roadmap, State};

#[derive(Subcommand)]
pub(crate) enum RoadmapVerb {
    /// Replace the roadmap and activate its first phase (steps idle and triage)
    Create {
        /// A JSON list of {"name", "deps"?, "status"?, "complexity"?}; `-` reads stdin
        #[arg(long)]
        file: PathBuf,
    },
    /// Append a phase, in any step
    Add {
        name: String,
        /// A phase that must come first; give it once for each
        #[arg(long, visible_alias = "dep", value_name = "PHASE")]
        deps: Vec<String>,
        #[arg(long)]
        complexity: Option<String>,
    },
    /// List the phases
    Read,
}

impl RoadmapVerb {
    pub fn run(self, machine: &Machine) -> Result<Report> {
        let open = Open::of(machine)?;
        match self {
            Self::Read => open.read(report),
            Self::Create { file } => {
                let roadmap = Roadmap::parse(&input::read(&file)?)?;
                open.change("roadmap create", report, |state| state.replace_roadmap(roadmap.clone()))
            }
            Self::Add { name, deps, complexity } => {
                let deps = deps.iter().map(|name| name.trim().into()).collect();
                let phase = Phase { deps, complexity, ..Phase::new(&name)? };
                open.change("roadmap add", report, |state| state.add_phase(phase.clone()))
            }
        }
    }
}

fn report(state: &State, _: &Flows) -> Report {
    let line = |(number, phase): (usize, &Phase)| {
        format!("{number:02}  {:<11}  {}", phase.status.name(), one_line(&phase.name, 100))
    };
    let mut lines: Vec<String> = (1..).zip(&state.roadmap.0).map(line).collect();
    if lines.is_empty() {
        lines.push("No roadmap yet: run `interlock roadmap create --file FILE`.".into());
    }
    let json =
        json!({ "currentPhase": state.current_phase, "totalPhases": state.total_phases, "roadmap": state.roadmap });
    Report::new(lines.join("\n"), json)
}
