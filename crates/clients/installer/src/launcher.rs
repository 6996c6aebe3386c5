//! The line of shell with which a client starts a hook.

use model::text::shell_quoted;
use std::path::Path;

/// A shell comment that tells Interlock's entries from everyone else's.
pub const MARK: &str = " # interlock";

/// A teammate who doesn't have Interlock can still work, and is told this once.
pub const NOT_FOUND: &str = "Interlock is registered here, but its programs were not found, so it guards nothing. Install it and put it on PATH.";

pub const REQUIRED: &str = "Interlock was not found, and INTERLOCK_REQUIRED=1 refuses every call without it. Install Interlock, or unset the variable.";

/// Goes on to the next command if the program is missing. It starts no process but the hook.
pub fn by_path(binary: &str, flags: &str, folder: &Path) -> String {
    format!(r#"h={}; [ -x "$h" ] && exec "$h"{flags}"#, shell_quoted(&folder.join(binary).to_string_lossy()))
}

/// As [`by_path`], with no machine's path, so that it can be committed. A hook's name alone could be anybody's program.
pub fn by_search(binary: &str, flags: &str) -> String {
    format!(
        r#"IFS=:; for d in $PATH; do [ -x "$d/interlock" ] && [ -x "$d/{binary}" ] && exec "$d/{binary}"{flags}; done"#
    )
}

/// What follows the guard's launcher. `refusal` is the command that gives the client the reason.
pub fn if_required(refusal: &str) -> String {
    format!(r#"[ "$INTERLOCK_REQUIRED" != 1 ] || {{ {refusal}; exit 2; }}"#)
}
