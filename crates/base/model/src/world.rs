use crate::Client;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The administrator's policy, for everyone on the machine. It is a constant so that no variable can move it.
pub const MANAGED_POLICY: &str = match cfg!(target_os = "macos") {
    true => "/Library/Application Support/Interlock/policy.toml",
    false => "/etc/interlock/policy.toml",
};

/// The folders that give a path its meaning, each with its symlinks resolved.
#[derive(Clone, Debug)]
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
    /// The client that this process serves.
    pub client: &'static Client,
    /// The client's folder for the user.
    pub client_config: Option<PathBuf>,
    /// Finds the folder of Interlock's binaries. Few calls need it, and Linux is slow to tell.
    pub find_binaries: fn() -> Option<PathBuf>,
    /// The plugin that Interlock runs as, if it does.
    pub plugin: Option<PathBuf>,
    /// The files that kubectl reads its contexts from.
    pub kube_configs: Vec<PathBuf>,
}

impl Places {
    pub fn binaries(&self) -> Option<PathBuf> {
        (self.find_binaries)()
    }

    /// Where `install` keeps the programs that came in a package.
    pub fn kept_programs(&self) -> Option<PathBuf> {
        Some(self.home.as_ref()?.join(crate::programs::KEPT_IN))
    }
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

    /// Up to `most` of the names in a folder.
    fn list(&self, folder: &Path, most: usize) -> Vec<(String, Entry)>;

    /// The name of the shell that runs the agent's commands.
    fn shell(&self) -> &str;

    /// A small text file, such as a patch.
    fn text(&self, path: &Path) -> Option<String>;

    /// When the file or folder was last written, after symlinks.
    fn modified(&self, path: &Path) -> Option<SystemTime>;

    /// Where on the `PATH` the program of this name is.
    fn program(&self, name: &str) -> Option<PathBuf>;

    fn has_program(&self, name: &str) -> bool {
        self.program(name).is_some()
    }

    /// A variable of the client's own environment, which the agent's shell inherits.
    fn variable(&self, name: &str) -> Option<String>;

    /// The branch checked out in `folder`.
    fn branch(&self, folder: &Path) -> Option<String>;

    /// The branch that the remote calls its default.
    fn default_branch(&self, folder: &Path, remote: &str) -> Option<String>;

    /// Each of git's keys with its value, in the order in which git reads them. Spawns git.
    fn git_settings(&self, folder: &Path) -> Option<Vec<(String, String)>>;

    /// The full names of the repository's refs. Spawns git.
    fn refs(&self, folder: &Path) -> Option<Vec<String>>;

    /// Whether `commit` reaches an annotated tag that the remote may lack. Spawns git.
    fn has_unsent_tags(&self, folder: &Path, remote: &str, commit: &str) -> bool;

    /// Whether uncommitted changes, or another worktree, would keep git from switching to `commit`. Spawns git.
    fn blocks_switch(&self, folder: &Path, commit: &str) -> bool;

    /// Whether a file among git's `pathspecs` has unstaged changes that are no conflict. Spawns git.
    fn has_edits(&self, folder: &Path, pathspecs: &[String]) -> bool;

    /// Whether a push that moves the remote-tracking ref `tracking` from `old` to `new` may drop a commit of somebody
    /// else's. With no `new`, any commit may go. Spawns git.
    fn drops_others_commits(&self, folder: &Path, tracking: &str, old: &str, new: Option<&str>) -> bool;

    /// Whether `branch` may have work that no other ref has, leaving aside those that match a glob in `unreliable`.
    /// The names are full ones. Spawns git.
    fn has_sole_copy(&self, folder: &Path, branch: &str, unreliable: &[String]) -> bool;

    /// What `git ls-files --others` lists with these words. A whole folder ends in `/`. Spawns git.
    fn untracked(&self, folder: &Path, words: &[String]) -> Option<Vec<String>>;

    /// Whether a full name such as `refs/tags/v1` exists.
    fn has_ref(&self, folder: &Path, name: &str) -> bool;

    /// Spawns git.
    fn is_ignored(&self, path: &Path) -> bool;

    /// Whether git has the file as unmerged. Spawns git.
    fn has_conflicts(&self, path: &Path) -> bool;
}
