//! The lines with which the client starts each of a session's shells. Only the session's first hook can leave them.

use model::programs::CLI;
use model::text::shell_quoted;
use model::{Result, SessionId};
use std::path::Path;
use system::{Environment, PARENT_SESSION, files};

pub(crate) fn add(line: &str) -> Result<()> {
    let Some(file) = Environment::client_variable("CLAUDE_ENV_FILE") else { return Ok(()) };
    if files::read(file.as_ref())?.is_some_and(|text| text.contains(line)) {
        return Ok(());
    }
    files::append_line(file.as_ref(), line)
}

/// Lets the agent run the `interlock` in `folder` if its shell finds none, as after `npx` or with another Node.
pub fn offer_cli(folder: &Path) -> Result<()> {
    add(&format!(r#"command -v {CLI} >/dev/null || export PATH="$PATH":{}"#, shell_quoted(&folder.to_string_lossy())))
}

/// Tells a session that the agent starts whose child it is.
pub fn name_parent(session: &SessionId) -> Result<()> {
    add(&format!("export {PARENT_SESSION}={}", shell_quoted(&session.to_string())))
}
