//! What earlier parts of a command did to the machine.

use crate::paths::links::Links;
use crate::value::Value;
use model::Target;
use std::path::{Path, PathBuf};

#[derive(Clone, Default, PartialEq)]
pub(crate) struct History {
    pub whereabouts: Whereabouts,
    /// What was put into files, the latest last.
    pub written: Vec<(Target, Contents)>,
    /// The files whose edits git was told to stop overlooking.
    pub unhidden: Vec<Target>,
    /// What was deleted or moved away, each with the number of folders that were known by then.
    pub removed: Vec<(Target, usize)>,
    /// Each with its repository.
    pub git_steps: Vec<(Option<PathBuf>, GitStep)>,
}

/// A step after which a ref is no longer where the disk says. It names a branch, or None if that may be any.
#[derive(Clone, PartialEq)]
pub(crate) enum GitStep {
    /// What is known of the remotes' branch may have moved, or gone.
    Fetches(Option<String>),
    /// The branch gains commits, or new versions of those that it has.
    Commits(Option<String>),
    /// The branch may lose commits.
    Rewinds(Option<String>),
}

#[derive(Clone, PartialEq)]
pub(crate) enum Contents {
    Text(Value),
    /// What the file has on the disk, and then this.
    AddedTo(Value),
    /// The same as this file has on the disk.
    CopyOf(PathBuf),
}

impl History {
    pub fn contents_of(&self, path: &Path) -> Option<&Contents> {
        let is_it = |target: &Target| matches!(target, Target::Path(written) if written == path);
        self.written.iter().rfind(|(target, _)| is_it(target)).map(|(_, contents)| contents)
    }
}

/// The part that decides where later steps land.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Whereabouts {
    /// Folders that were made, entered or found to exist.
    pub folders: Vec<Target>,
    pub links: Links,
    /// Each checkout in which a branch was switched to, with that branch, if it is known.
    pub branches: Vec<(PathBuf, Option<String>)>,
    pub refs: Vec<RefChange>,
    /// Those that succeeded, and that no later step has outdated.
    pub merges: Vec<Merge>,
    pub git_settings: Vec<SettingChange>,
    pub kube_context: Option<String>,
    pub terraform_workspace: Option<String>,
}

/// All the work of `branch` was taken into another one.
#[derive(Clone, PartialEq)]
pub(crate) struct Merge {
    pub repository: PathBuf,
    pub branch: String,
    pub into: String,
    /// False after `--squash` and `--no-commit`, until the commit.
    pub is_committed: bool,
}

/// A branch or tag that was made or deleted.
#[derive(Clone, PartialEq)]
pub(crate) struct RefChange {
    pub repository: Option<PathBuf>,
    /// In full, as `refs/heads/topic`.
    pub name: String,
    pub kind: RefChangeKind,
}

#[derive(Clone, PartialEq)]
pub(crate) enum RefChangeKind {
    /// `tracks` is what the command says of making `start` the upstream.
    Branch {
        start: Option<String>,
        tracks: Option<bool>,
    },
    Renamed {
        from: Option<String>,
    },
    Tag {
        is_annotated: bool,
    },
    Deleted,
    /// Git deletes it only if it is merged.
    MaybeDeleted,
}

#[derive(Clone, PartialEq)]
pub(crate) struct SettingChange {
    /// None for the user's own settings.
    pub repository: Option<PathBuf>,
    pub key: String,
    /// None unsets it.
    pub value: Option<String>,
    pub keeps_others: bool,
}
