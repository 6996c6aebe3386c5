use crate::files;
use crate::git::{self, GitFolders};
use model::Client;
use std::path::{Path, PathBuf};

/// A checkout: the nearest folder at or above a directory with `.git`, else with `.interlock`, else that directory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    pub root: PathBuf,
}

impl Project {
    /// `folder` must have its symlinks resolved.
    pub fn containing(folder: &Path) -> Self {
        let nearest_with = |name: &str| folder.ancestors().find(|ancestor| ancestor.join(name).exists());
        Self { root: nearest_with(".git").or_else(|| nearest_with(".interlock")).unwrap_or(folder).to_owned() }
    }

    /// The git folder that all of the repository's worktrees share.
    pub fn shared_git_folder(&self) -> Option<PathBuf> {
        GitFolders::of(&self.root).map(|folders| files::real_path(&folders.shared))
    }

    /// The same for every worktree of one repository.
    pub fn repository(&self) -> PathBuf {
        // So that `git init` doesn't orphan a folder's requests.
        self.shared_git_folder().unwrap_or_else(|| self.root.join(".git"))
    }

    /// Whether it is a checkout of `other`'s repository, or of a clone that was made from that on this machine.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        const MOST_CLONES: usize = 4;
        let wanted = other.repository();
        let lineage = std::iter::successors(Some(self.repository()), |repository| git::cloned_from(repository));
        lineage.take(1 + MOST_CLONES).any(|repository| repository == wanted)
    }

    /// The checkout that the client made this worktree from.
    pub fn origin(&self, client: &Client) -> Option<Self> {
        let inside = Path::new(client.folders.worktrees);
        let worktrees = self.root.ancestors().skip(1).find(|folder| folder.ends_with(inside))?;
        let root = worktrees.ancestors().nth(inside.components().count())?;
        Some(Self { root: root.to_owned() })
    }
}
