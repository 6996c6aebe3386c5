//! The approval loop: hold, ask, activate, spend. Each step is a pure change to some [`Request`]s.

mod asking;
mod dialog;
mod grant;
mod headline;
mod lookup;
mod masking;
pub mod messages;
mod request;
mod settings;
mod spending;
mod standing;

pub use asking::{DialogResult, Showing};
pub use grant::Grant;
pub use headline::Headline;
pub use lookup::{IdPrefix, is_crowded, prune};
pub use request::{HeldCall, Moment, Request, RequestState, RequestStatus};
pub use settings::{ApprovalSettings, Notifier};
pub use spending::{GrantSearch, attempt, renew};
pub use standing::SessionScope;
