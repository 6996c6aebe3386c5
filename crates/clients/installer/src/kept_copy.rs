//! The user's own copy of the programs, for when they came in a package. A package's folder goes with an upgrade, a
//! cleared cache or another version of Node, and the hooks would go with it.

use crate::{Changes, programs};
use model::programs::{ALL, CLI, KEPT_IN};
use model::{Checkup, Health, Result};
use std::fs;
use std::path::{Path, PathBuf};
use system::{Machine, files};

/// From the home folder. Many systems have it on PATH.
const LINK_FOLDER: &str = ".local/bin";

pub fn folder(machine: &Machine) -> Option<PathBuf> {
    Some(machine.environment.home.as_ref()?.join(KEPT_IN))
}

/// Whether the programs in `folder` belong to npm or to a plugin.
pub(crate) fn is_package(folder: &Path) -> bool {
    programs::is_npms(folder) || folder.with_file_name("hooks.json").is_file()
}

fn outdated(package: &Path, kept: &Path) -> Vec<&'static str> {
    let is_same = |name: &&str| {
        let (new, old) = (package.join(name), kept.join(name));
        let facts = |path: &Path| path.metadata().ok().map(|file| (file.len(), file.permissions()));
        facts(&new) == facts(&old) && fs::read(new).ok() == fs::read(old).ok()
    };
    ALL.into_iter().filter(|name| !is_same(name)).collect()
}

/// All are copied before any is renamed into place, so a hook always finds a whole program, and a full disk changes none.
pub(crate) fn refresh(package: &Path, kept: &Path, changes: &mut Changes) -> Result<()> {
    let names = outdated(package, kept);
    if names.is_empty() {
        return Ok(());
    }
    let staging = fs::create_dir_all(kept).and_then(|()| tempfile::tempdir_in(kept));
    let staging = staging.map_err(files::cannot("write in", kept))?;
    for name in &names {
        fs::copy(package.join(name), staging.path().join(name)).map_err(files::cannot("write", &kept.join(name)))?;
    }
    for name in names {
        let program = kept.join(name);
        fs::rename(staging.path().join(name), &program).map_err(files::cannot("write", &program))?;
        changes.written.push(program);
    }
    Ok(())
}

fn link(machine: &Machine) -> Option<PathBuf> {
    Some(machine.environment.home.as_ref()?.join(LINK_FOLDER).join(CLI))
}

fn is_link_to(kept: &Path, link: &Path) -> bool {
    link.read_link().is_ok_and(|target| target == kept.join(CLI))
}

/// `npx` leaves no `interlock` on PATH, so a link stands in. It goes once there is another, whose upgrades it would hide.
pub(crate) fn refresh_link(kept: &Path, machine: &Machine, changes: &mut Changes) -> Result<()> {
    let Some(link) = link(machine) else { return Ok(()) };
    let has_another = programs::clis_on_path(machine).any(|cli| cli != link);
    let is_searched = machine.environment.search_path.iter().any(|folder| folder.join(CLI) == link);
    if has_another && is_link_to(kept, &link) {
        files::remove(&link)?;
        changes.removed.push(link);
    } else if !has_another && is_searched && link.symlink_metadata().is_err() {
        let made = fs::create_dir_all(link.with_file_name(""))
            .and_then(|()| std::os::unix::fs::symlink(kept.join(CLI), &link));
        // Without it, `install` warns about PATH.
        changes.written.extend(made.ok().map(|()| link));
    }
    Ok(())
}

/// Nothing records which projects' hooks run the copy, so `uninstall` names it and leaves it.
pub fn list_as_left(machine: &Machine, changes: &mut Changes) {
    let Some(kept) = folder(machine).filter(|kept| kept.exists()) else { return };
    let link = link(machine).filter(|link| is_link_to(&kept, link));
    changes.left.push((kept, "the programs; delete them once no project or agent has Interlock's hooks"));
    changes.left.extend(link.map(|link| (link, "a link to those programs")));
}

/// Whether the copy has been left behind by an upgrade of the package.
pub fn check(machine: &Machine, checkup: &mut Checkup) {
    let Some(kept) = folder(machine).filter(|kept| kept.exists()) else { return };
    let Some(package) = programs::own_folder(machine).filter(|own| is_package(own)) else { return };
    match outdated(&package, &kept).as_slice() {
        [] => checkup.ok(format!("the programs in {} are this package's", kept.display())),
        names => checkup.add(
            Health::Warning,
            format!("the programs in {} aren't this package's ({})", kept.display(), names.join(", ")),
            "run `interlock install` again, with the flags that you first gave it",
        ),
    }
}
