//! Where a clone came from.

use crate::files;
use std::path::{Path, PathBuf};

/// The shared git folder of the repository on this machine that this one was cloned from.
pub(crate) fn cloned_from(repository: &Path) -> Option<PathBuf> {
    let settings = files::read_lossy(&repository.join("config")).ok()??;
    // `git clone` writes the first remote, under any name, and makes a local path absolute.
    let address = settings.lines().find_map(|line| line.trim().strip_prefix("url = "))?.trim_matches('"');
    let source = Path::new(address.strip_prefix("file://").unwrap_or(address));
    (source.is_absolute() && source.is_dir()).then(|| super::shared_folder(source))?
}
