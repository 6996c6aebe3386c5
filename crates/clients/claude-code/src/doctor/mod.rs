//! Whether Claude Code would run Interlock's hooks here, proved by running them as it would.

mod registrations;
mod sources;
mod switches;
mod trial;
mod version;

pub use registrations::check_hooks;
pub use version::check_version;
