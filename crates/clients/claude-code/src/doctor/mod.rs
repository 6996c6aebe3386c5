//! Whether Claude Code would run Interlock's hooks here, proved by running them as it would.

mod managed;
mod registrations;
mod sources;
mod switches;
mod trial;
mod version;

pub use registrations::{check_hooks, may_be_registered};
pub use version::check_version;
