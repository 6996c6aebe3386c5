//! `interlock plan`

mod artifacts;
pub(crate) mod joins;
mod learnings;
mod listing;
mod phase_files;
mod sizing;
mod tasks;

use crate::input;
use crate::report::Report;
use clap::Subcommand;
use model::{Problem, Result};
use planning::artifact::ArtifactKind;
use std::path::{Path, PathBuf};
use system::Machine;

#[derive(Subcommand)]
pub(crate) enum PlanVerb {
    /// Rate a task's risk by its words, and say what research and validators it needs
    Risk(sizing::RiskFlags),
    /// Choose how much of a plan a task needs, and its flow
    Tier(sizing::TierFlags),
    /// Write a scope, research, a design or a plan from its template; in the workflow, the step's own file
    New(artifacts::NewFlags),
    /// List the plans and what led to them, the newest first
    List {
        /// Only one kind: scope, research, design or plan
        kind: Option<ArtifactKind>,
    },
    /// Say whether a phase stops for the user
    Pause(sizing::PauseFlags),
    /// Find the learnings that bear on a task, or add one
    Learnings(learnings::LearningsArguments),
    /// Check an artifact's chain of ids, and a plan's tier and sections; exit 1 on an error
    Check {
        /// Or an artifact's id
        file: PathBuf,
    },
    /// Add a todo for each of a plan's units
    Tasks {
        /// Or a plan's id
        file: PathBuf,
        /// Only list them
        #[arg(long)]
        dry_run: bool,
    },
}

impl PlanVerb {
    pub fn run(self, machine: &Machine) -> Result<Report> {
        match self {
            Self::Risk(flags) => sizing::risk(&flags, machine),
            Self::Tier(flags) => sizing::tier(&flags, machine),
            Self::New(flags) => artifacts::new(flags, machine),
            Self::List { kind } => listing::run(kind, machine),
            Self::Pause(flags) => sizing::pause(&flags),
            Self::Learnings(arguments) => learnings::run(arguments, machine),
            Self::Check { file } => artifacts::check(&file, machine),
            Self::Tasks { file, dry_run } => tasks::run(&file, dry_run, machine),
        }
    }
}

/// `-` is stdin.
fn task(text: &str) -> Result<String> {
    let text = if text == "-" { input::read(Path::new("-"))? } else { text.into() };
    input::words(&text).map_err(|_| Problem::new("the task's text is blank").help("describe the task, in quotes"))
}
