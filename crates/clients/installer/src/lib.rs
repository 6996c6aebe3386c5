//! What installing for any client, and checking the result, have in common.

mod changes;
pub mod exclusions;
mod faults;
pub mod hook_lists;
mod json_file;
mod json_text;
pub mod kept_copy;
pub mod launcher;
pub mod managed;
mod probe;
pub mod programs;
mod scope;

pub use changes::{Changes, remove_empty_folders};
pub use faults::{HookFault, HookFaults, add_registrations};
pub use json_file::JsonFile;
pub use json_text::{Comments, parse_object};
pub use probe::Probe;
pub use programs::Programs;
pub use scope::InstallScope;
