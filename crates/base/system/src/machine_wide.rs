//! Files that an administrator keeps for every user of the machine.

use crate::files::{self, cannot, real_path};
use model::Result;
use std::fs::{self, Metadata, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

/// Writes a file that everyone can read, whatever the umask.
pub fn write(path: &Path, text: &str) -> Result<()> {
    let new_folders: Vec<&Path> = path.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
    files::write(path, text)?;
    let set_mode = |path: &Path, mode| {
        fs::set_permissions(path, Permissions::from_mode(mode)).map_err(cannot("set the permissions of", path))
    };
    new_folders.into_iter().try_for_each(|folder| set_mode(folder, 0o755))?;
    set_mode(path, 0o644)
}

/// From now on everyone can read the files and folders that this process makes, and only their owner can change them.
pub fn share_new_files() {
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
}

/// The file, or the folder above it, that keeps other users from reading or running it.
pub fn closed_part(path: &Path) -> Option<PathBuf> {
    find_part(path, |found| {
        let needed = if found.is_dir() || found.mode() & 0o100 != 0 { 0o001 } else { 0o004 };
        found.mode() & needed == 0
    })
}

/// The file, or the folder above it, through which somebody other than root can change it.
pub fn changeable_part(path: &Path) -> Option<PathBuf> {
    find_part(path, |found| {
        let is_sticky = found.is_dir() && found.mode() & 0o1000 != 0;
        let writers = if found.gid() == 0 { 0o002 } else { 0o022 };
        found.uid() != 0 || (found.mode() & writers != 0 && !is_sticky)
    })
}

fn find_part(path: &Path, is_at_fault: impl Fn(&Metadata) -> bool) -> Option<PathBuf> {
    let real = real_path(path);
    let mut parts = real.ancestors().chain(path.ancestors());
    parts.find(|part| part.metadata().is_ok_and(|found| is_at_fault(&found))).map(Path::to_owned)
}
