//! A way to a Monitor's lines, which reach the model as prompts that no hook's reply can change.
//!
//! Rewriting the command would have the user's permission rules judge the new text. But a Monitor's shell starts with
//! the session's lines too, and only it has a socket for its output. The client stops reading when that shell ends, so
//! a filter beside it would lose the last lines: the filter takes the shell's place, and runs its whole script.

use crate::{CLIENT, shell_start};
use model::Result;
use model::text::shell_quoted;
use std::path::Path;
use std::process::Command;

const SCRIPT: &str = "${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-}";
/// Set in the second shell alone, and not exported.
const MARK: &str = "interlock_is_filtered";

/// Makes every Monitor of this session run under `program`, which gets `flag`, the shell and its script.
pub fn set_filter(program: &Path, flag: &str, project: &Path) -> Result<()> {
    let [program, project] = [program, project].map(|path| shell_quoted(&path.to_string_lossy()).into_owned());
    let is_due = format!(r#"[ -S /dev/stdout ] && [ -z "${{{MARK}-}}" ] && [ -n "{SCRIPT}" ] && [ -x {program} ]"#);
    let run = format!(r#"{}={project} exec {program} {flag} "$0" "{MARK}=1; {SCRIPT}""#, CLIENT.variables.project);
    shell_start::add(&format!("if {is_due}; then {run}; fi"))
}

/// For that program: the shell that it is to run.
pub fn shell() -> Option<Command> {
    let mut arguments = std::env::args_os().skip(2);
    let mut shell = Command::new(arguments.next()?);
    shell.arg("-c").arg(arguments.next()?).env_remove(CLIENT.variables.project);
    Some(shell)
}
