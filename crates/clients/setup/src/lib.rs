//! Install, uninstall and doctor for the agents other than Claude Code. Each is a table in `agents/`.

mod agent;
mod agents;
mod config_file;
mod doctor;
mod hook_file;
mod hook_table;
mod install;
mod obstacle;
mod plugin_list;
mod registration;
mod shim_file;

pub use agent::Agent;
pub use agents::AGENTS;
