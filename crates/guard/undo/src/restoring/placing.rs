//! Puts one version in its place.

use crate::version::look;
use crate::{State, Timeline, Version};
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// One name for each folder, so that a second run takes away what a kill left.
pub(crate) const PARTIAL_FILE: &str = ".interlock-restoring";

/// What has to give way to the version, the deepest first. The path itself is listed even if nothing is there.
pub(super) fn in_the_way(version: &Version) -> Vec<PathBuf> {
    let path = &version.path;
    let is_folder = look(path).ok().flatten().is_some_and(|now| now.is_dir());
    let mut found = match version.state {
        State::File { .. } | State::Link(_) if is_folder => {
            WalkDir::new(path).contents_first(true).into_iter().flatten().map(walkdir::DirEntry::into_path).collect()
        }
        _ => vec![path.clone()],
    };
    found.extend(obstacle(path).filter(|_| version.state != State::Absent).map(Path::to_owned));
    found
}

/// A file, or a link that leads to no folder, where the path needs a folder.
fn obstacle(path: &Path) -> Option<&Path> {
    path.ancestors().skip(1).find(|above| above.symlink_metadata().is_ok() && !above.is_dir())
}

/// A read-only folder that is writable until this is dropped. A call can overwrite the files in such a folder.
struct Unlocked {
    folder: File,
    permissions: Permissions,
}

impl Unlocked {
    fn above(path: &Path) -> Option<Self> {
        let folder = File::open(path.ancestors().skip(1).find(|above| above.is_dir())?).ok()?;
        let permissions = folder.metadata().ok()?.permissions();
        if permissions.mode() & 0o200 != 0 {
            return None;
        }
        folder.set_permissions(Permissions::from_mode(permissions.mode() | 0o200)).ok()?;
        Some(Self { folder, permissions })
    }
}

impl Drop for Unlocked {
    fn drop(&mut self) {
        let _ = self.folder.set_permissions(self.permissions.clone());
    }
}

#[derive(PartialEq, Eq)]
pub(super) enum Placed {
    Wholly,
    /// The file's other hard links keep the contents that it had.
    UnderOneName,
}

impl Timeline<'_> {
    /// `is_saved` says whether a path may be removed or replaced.
    pub(super) fn place(&self, version: &Version, is_saved: &dyn Fn(&Path) -> bool) -> io::Result<Placed> {
        let path = &version.path;
        let source = version.state.contents().map(|it| self.objects.verified(it, version.state.size())).transpose()?;
        let in_the_way = in_the_way(version);
        let _unlocked: Vec<Unlocked> = in_the_way.iter().filter_map(|old| Unlocked::above(old)).collect();
        for old in in_the_way {
            let Some(now) = look(&old)? else { continue };
            match version.state {
                State::Folder { .. } if now.is_dir() => {}
                _ if !is_saved(&old) => {
                    return Err(io::Error::other(format!("{} couldn't be saved first", old.display())));
                }
                // One that has gained other files stays.
                State::Absent if now.is_dir() => drop(fs::remove_dir(&old)),
                _ if now.is_dir() => fs::remove_dir(&old)?,
                // The rename replaces it in one step.
                State::File { .. } if old == *path => {}
                _ => fs::remove_file(&old)?,
            }
        }
        let folder = path.parent().unwrap_or(path);
        let placed = match (&version.state, source) {
            (State::Absent, _) => Ok(()),
            (State::Folder { .. }, _) => fs::create_dir_all(path),
            (State::Link(target), _) => {
                fs::create_dir_all(folder).and_then(|()| std::os::unix::fs::symlink(target, path))
            }
            (State::File { mode, .. }, Some(source)) if self.is_still_hard_linked(version) => {
                match write_in_place(&source, path, *mode) {
                    // A program that is running can only be replaced.
                    Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                        return replace(&source, path, *mode).map(|()| Placed::UnderOneName);
                    }
                    written => written,
                }
            }
            (State::File { mode, .. }, Some(source)) => replace(&source, path, *mode),
            (State::File { .. }, None) => Err(io::Error::other("it was never saved")),
        };
        placed.map(|()| Placed::Wholly)
    }

    /// Whether the very file that was saved is at the path, with its other names. A link to any other file is replaced.
    fn is_still_hard_linked(&self, version: &Version) -> bool {
        let now = || self.objects.hard_linked(&look(&version.path).ok()??);
        version.hard_linked.is_some() && version.hard_linked == now()
    }
}

fn replace(source: &Path, path: &Path, mode: u32) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let partial = folder.join(PARTIAL_FILE);
    let _ = fs::remove_file(&partial);
    let copied = fs::copy(source, &partial)
        .and_then(|_| fs::set_permissions(&partial, Permissions::from_mode(mode)))
        .and_then(|()| fs::rename(&partial, path));
    copied.inspect_err(|_| drop(fs::remove_file(&partial)))
}

/// A rename would part the path from the file's other names, and leave those with the wrong contents.
fn write_in_place(source: &Path, path: &Path, mode: u32) -> io::Result<()> {
    // Only its owner can change the mode, and anybody else may be able to write all the same.
    let _ = fs::set_permissions(path, Permissions::from_mode(mode | 0o200));
    let written = File::open(source).and_then(|mut source| io::copy(&mut source, &mut File::create(path)?));
    if path.metadata()?.permissions().mode() & 0o7777 != mode {
        fs::set_permissions(path, Permissions::from_mode(mode))?;
    }
    written.map(drop)
}
