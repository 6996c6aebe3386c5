//! The line of shell with which a client starts a hook.

use model::programs::KEPT_IN;
use model::text::shell_quoted;
use std::path::{Path, PathBuf};

/// A shell comment that tells Interlock's entries from everyone else's.
pub const MARK: &str = " # interlock";

/// The same for an entry with no shell, as its last argument. The hooks pay it no heed.
pub const MARK_ARGUMENT: &str = "--interlock";

/// A teammate who doesn't have Interlock can still work, and is told this once.
pub const NOT_FOUND: &str = "Interlock is registered here, but its programs were not found, so it guards nothing. Install it, and run: interlock install";

pub const REQUIRED: &str = "Interlock was not found, and INTERLOCK_REQUIRED=1 refuses every call without it. Install Interlock, or unset the variable.";

pub const MANAGED: &str = "The programs of Interlock are missing, and the managed hooks refuse every call without them. Ask your administrator.";

/// Goes on to the next command if the program is missing, and starts no process but the hook. Without a folder it holds
/// no machine's path, and so can be committed.
pub fn start(binary: &str, flags: &str, folder: Option<&Path>) -> String {
    folder.map_or_else(|| by_search(binary, flags), |folder| by_path(binary, flags, folder))
}

fn by_path(binary: &str, flags: &str, folder: &Path) -> String {
    format!(r#"h={}; [ -x "$h" ] && exec "$h"{flags}"#, shell_quoted(&folder.join(binary).to_string_lossy()))
}

/// The program of a command that starts one by its path, however often that has been quoted.
pub fn program_in(command: &str) -> Option<PathBuf> {
    let (quoted, _) = command.split_once("h=")?.1.split_once("; [ -x ")?;
    Some(quoted.replace(['\'', '\\'], "").into())
}

/// A hook's name alone could be anybody's program.
fn by_search(binary: &str, flags: &str) -> String {
    format!(
        r#"IFS=:; for d in $PATH "$HOME/{KEPT_IN}"; do [ -x "$d/interlock" ] && [ -x "$d/{binary}" ] && exec "$d/{binary}"{flags}; done"#
    )
}

/// What follows the guard's launcher. `refusal` is the command that gives the client the reason.
pub fn if_required(refusal: &str) -> String {
    format!(r#"[ "$INTERLOCK_REQUIRED" != 1 ] || {{ {refusal}; exit 2; }}"#)
}
