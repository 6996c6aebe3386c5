//! Where Interlock's programs are.

use crate::{Changes, InstallScope, kept_copy};
use model::programs::CLI;
use model::{Problem, Result, World};
use std::path::{Path, PathBuf};
use system::{Machine, files};

/// The programs that an install registers.
pub struct Programs<'a> {
    /// Where they stay.
    pub folder: PathBuf,
    /// Where they are now, if that won't last.
    package: Option<PathBuf>,
    hooks: Vec<&'a str>,
}

impl<'a> Programs<'a> {
    /// Those beside this program. Nothing is written.
    pub fn find(hooks: Vec<&'a str>, machine: &Machine) -> Result<Self> {
        let own = folder(&hooks, machine)?;
        if !kept_copy::is_package(&own) {
            return Ok(Self { folder: own, package: None, hooks });
        }
        let kept = kept_copy::folder(machine);
        let folder = kept.ok_or_else(|| Problem::new("HOME is not set, so there is nowhere to keep the programs"))?;
        Ok(Self { folder, package: Some(own), hooks })
    }

    /// None for a file that is committed, and so may hold no machine's path.
    pub fn folder_for(&self, scope: InstallScope) -> Option<&Path> {
        (scope != InstallScope::Project).then_some(&self.folder)
    }

    /// Comes before the hooks are registered, since a running agent starts them at once.
    pub fn put_in_place(&self, machine: &Machine, changes: &mut Changes) -> Result<()> {
        if let Some(package) = &self.package {
            kept_copy::refresh(package, &self.folder, changes)?;
        }
        let kept = kept_copy::folder(machine).filter(|kept| kept.exists());
        kept.map_or(Ok(()), |kept| kept_copy::refresh_link(&kept, machine, changes))
    }

    /// What to tell a user whose PATH lacks them.
    pub fn path_warning(&self, scope: InstallScope, machine: &Machine) -> Option<String> {
        let consequence = if scope == InstallScope::Project && by_search(&self.hooks, machine).is_none() {
            "the hooks won't be found, and guard nothing"
        } else if clis_on_path(machine).next().is_none() {
            "you can't run `interlock`"
        } else {
            return None;
        };
        Some(format!("add {} to PATH; until then {consequence}", self.folder.display()))
    }
}

/// The folder of this program, which must hold `hooks` too.
pub fn folder(hooks: &[&str], machine: &Machine) -> Result<PathBuf> {
    let folder = own_folder(machine).ok_or_else(|| Problem::new("cannot tell where `interlock` is"))?;
    match hooks.iter().find(|name| !folder.join(name).is_file()) {
        None => Ok(folder),
        Some(name) => Err(Problem::new(format!("`{name}` is missing from {}", folder.display()))
            .help("install all of Interlock's programs again, and keep them in one folder")),
    }
}

/// Whether the path is in a package of npm's, or of one of its kin.
pub fn is_npms(path: &Path) -> bool {
    path.iter().any(|name| name == "node_modules")
}

/// macOS names a program by the link that started it.
pub(crate) fn own_folder(machine: &Machine) -> Option<PathBuf> {
    let program = machine.places().binaries()?.join(CLI);
    Some(files::real_path(&program).parent()?.to_owned())
}

/// Each `interlock` on PATH, but for those that `npx` and `npm run` put there for one command.
pub(crate) fn clis_on_path(machine: &Machine) -> impl Iterator<Item = PathBuf> {
    let lasting = machine.environment.search_path.iter().filter(|folder| !folder.ends_with("node_modules/.bin"));
    lasting.map(|folder| folder.join(CLI)).filter(|cli| cli.is_file())
}

/// The folder with `interlock` and `hooks` that a committed registration finds: one on PATH, or else the kept copy.
pub fn by_search(hooks: &[&str], machine: &Machine) -> Option<PathBuf> {
    let has_all = |folder: &PathBuf| hooks.iter().chain(&[CLI]).all(|name| folder.join(name).is_file());
    machine.environment.search_path.iter().cloned().chain(kept_copy::folder(machine)).find(has_all)
}
