//! Interlock's own programs, which are always side by side in one folder.

pub const CLI: &str = "interlock";

pub const ALL: [&str; 7] =
    [CLI, "pre-tool-use", "post-tool-use", "session-start", "stop", "user-prompt", "pre-compact"];

/// From the home folder: where `install` keeps the programs of a package. No variable moves it, since a committed
/// registration has to find it in whatever environment the agent was started.
pub const KEPT_IN: &str = ".local/share/interlock/bin";
