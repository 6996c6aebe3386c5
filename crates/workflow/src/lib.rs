//! The workflow: its steps, its roadmap, and the gate that says what each step may write.

mod artifacts;
mod gate;
mod roadmap;
mod settings;
mod state;
mod step;

pub use gate::Gate;
pub use roadmap::{Phase, PhaseStatus, Roadmap};
pub use settings::Settings;
pub use state::{ActivePhase, State};
pub use step::Step;

/// The workflow's folder in a checkout.
pub const FOLDER: &str = ".interlock";
