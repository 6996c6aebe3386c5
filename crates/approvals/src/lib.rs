//! The approval loop: hold, ask, activate, spend. Each step is a pure change to some [`Request`]s.

mod asking;
mod dialog;
mod fingerprint;
mod lookup;
pub mod messages;
mod request;
mod spending;

pub use asking::{Outcome, Showing};
pub use fingerprint::Fingerprint;
pub use lookup::{IdPrefix, prune};
pub use request::{Grant, HeldCall, Moment, Observation, Request, State, Status};
pub use spending::{Attempt, attempt, renew};
