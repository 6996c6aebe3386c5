//! The workflow: its flows and roadmap, the gate that says what each step may write, and the evidence that leaves it.

pub mod artifacts;
pub mod checks;
pub mod code;
mod evidence;
mod flow;
mod gate;
mod globs;
mod guidance;
mod moves;
mod oversight;
mod position;
mod preferences;
mod roadmap;
pub mod rules;
mod settings;
mod state;
mod test_files;
pub mod todo;
mod verification;

pub use evidence::{Evidence, Stamp, StepArtifact};
pub use flow::{Content, Ending, FULL, Flow, Flows, IDLE, Step};
pub use gate::Gate;
pub use moves::{Move, Named};
pub use oversight::{Oversight, Reason};
pub use position::{Position, Way};
pub use preferences::Preferences;
pub use roadmap::{Phase, PhaseStatus, Roadmap};
pub use settings::WorkflowSettings;
pub use state::{ActivePhase, State};
pub use verification::Verification;

/// The workflow's folder in a checkout.
pub const FOLDER: &str = ".interlock";
