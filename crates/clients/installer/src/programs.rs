//! Where Interlock's programs are.

use crate::InstallScope;
use model::{Problem, Result, World};
use std::path::{Path, PathBuf};
use system::Machine;

/// The folder of this program, which must hold `hooks` too.
pub fn folder<'a>(hooks: &[&str], machine: &'a Machine) -> Result<&'a Path> {
    let folder =
        machine.places().binaries.as_deref().ok_or_else(|| Problem::new("cannot tell where `interlock` is"))?;
    match hooks.iter().find(|name| !folder.join(name).is_file()) {
        None => Ok(folder),
        Some(name) => Err(Problem::new(format!("`{name}` is missing from {}", folder.display()))
            .help("install all of Interlock's programs with `cargo install --locked --path .` in its checkout")),
    }
}

/// The first folder on PATH that has `interlock` and `hooks`.
pub fn on_path<'a>(hooks: &[&str], machine: &'a Machine) -> Option<&'a PathBuf> {
    let has_all = |folder: &&PathBuf| hooks.iter().chain(&["interlock"]).all(|name| folder.join(name).is_file());
    machine.environment.search_path.iter().find(has_all)
}

/// What to tell a user whose PATH lacks the programs, which are in `folder`.
pub fn path_warning(hooks: &[&str], folder: &Path, scope: InstallScope, machine: &Machine) -> Option<String> {
    let consequence = match scope {
        InstallScope::Project => "the hooks won't be found, and guard nothing",
        _ => "the agent can't run `interlock`",
    };
    on_path(hooks, machine).is_none().then(|| format!("add {} to PATH; until then {consequence}", folder.display()))
}
