use std::path::{Path, PathBuf};

/// The folders that give a path its meaning, each with its symlinks resolved.
#[derive(Clone, Debug, Default)]
pub struct Places {
    pub home: Option<PathBuf>,
    /// None when the project would be the home folder or above it, which excuse nothing.
    pub project: Option<PathBuf>,
    /// `$TMPDIR`.
    pub temp: Option<PathBuf>,
    /// Where requests and grants are kept.
    pub state: Option<PathBuf>,
    /// The user's own policy file.
    pub user_policy: Option<PathBuf>,
    /// Claude Code's folder for the user.
    pub client_config: Option<PathBuf>,
    /// Where Interlock's binaries are.
    pub binaries: Option<PathBuf>,
}

/// What is at a path, without following a last symlink.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    Missing,
    File,
    Folder,
    Link(PathBuf),
}

/// A read-only view of the machine. Each question costs time, so policies ask only what they need.
/// `None` means "unknown".
pub trait World {
    fn places(&self) -> &Places;

    fn entry(&self, path: &Path) -> Entry;

    /// A small text file, such as a patch.
    fn text(&self, path: &Path) -> Option<String>;

    /// The branch checked out in `folder`.
    fn branch(&self, folder: &Path) -> Option<String>;

    /// The branch that the remote calls its default.
    fn default_branch(&self, folder: &Path, remote: &str) -> Option<String>;

    /// The refspecs that `git push` sends from `branch` when it is given none. Spawns git.
    fn push_refspecs(&self, folder: &Path, remote: Option<&str>, branch: &str) -> Option<Vec<String>>;

    /// The remote to which git's settings push `branch`. Spawns git.
    fn push_remote(&self, folder: &Path, branch: &str) -> Option<String>;

    /// Whether a full name such as `refs/tags/v1` exists.
    fn has_ref(&self, folder: &Path, name: &str) -> bool;

    /// Spawns git.
    fn is_ignored(&self, path: &Path) -> bool;

    /// Whether git has the file as unmerged. Spawns git.
    fn has_conflicts(&self, path: &Path) -> bool;
}
