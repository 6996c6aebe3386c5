//! A way to a failed command's output, which no hook's reply can replace.
//!
//! The client sends a command's output to a file, and reads that once the shell has ended. It also starts each shell
//! with the lines that a session's first hook has left. So a trap can have the file rewritten in between, and neither
//! the command nor its exit status changes.

use crate::{CLIENT, shell_start};
use model::{Problem, Result};
use std::path::{Path, PathBuf};
use system::files;

/// Makes every failing command of this session run `program` with `flag` as it ends.
pub fn set_trap(program: &Path, flag: &str, project: &Path) -> Result<()> {
    let quoted = |text: &str| shlex::try_quote(text).map(String::from).map_err(|error| Problem::new(error.to_string()));
    let (program, project) = (quoted(&program.to_string_lossy())?, quoted(&project.to_string_lossy())?);
    let run = format!("{}={project} {program} {flag} </dev/null", CLIENT.variables.project);
    // Silent under `set -x`, and harmless under `set -e` or once the program is gone.
    let line = format!("trap {} EXIT", quoted(&format!("{{ [ $? -eq 0 ] || {run} || :; }} 2>/dev/null"))?);
    shell_start::add(&line)
}

/// For the trap's program. None if the command has sent its output elsewhere, as `exec > log` does.
pub fn file() -> Option<PathBuf> {
    let path = files::of_stdout()?;
    let is_in_clients_folder = path.ancestors().any(|folder| folder.ends_with(format!("claude-{}", files::user_id())));
    (is_in_clients_folder && path.parent()?.ends_with("tasks") && path.extension()? == "output").then_some(path)
}
