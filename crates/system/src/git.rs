//! git. Its files are read where that is safe, since starting it costs more than the whole hook.

use crate::files;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub(crate) struct GitFolders {
    /// Holds this checkout's HEAD.
    own: PathBuf,
    /// Holds the refs.
    pub shared: PathBuf,
}

fn line_of(path: &Path) -> Option<String> {
    Some(files::read(path).ok()??.trim().to_owned())
}

impl GitFolders {
    pub fn of(root: &Path) -> Option<Self> {
        let marker = root.join(".git");
        let own = if marker.is_dir() { marker } else { root.join(line_of(&marker)?.strip_prefix("gitdir: ")?) };
        let shared = line_of(&own.join("commondir")).map_or(own.clone(), |relative| own.join(relative));
        Some(Self { own, shared })
    }

    fn above(folder: &Path) -> Option<Self> {
        folder.ancestors().find_map(Self::of)
    }

    /// Refs are then in binary tables, which only git reads.
    fn has_reftable(&self) -> bool {
        self.shared.join("reftable").is_dir()
    }

    fn symbolic_ref(&self, folder: &Path, name: &str) -> Option<String> {
        if self.has_reftable() {
            return run(folder, ["symbolic-ref", "--quiet", name]).map(|target| target.trim().to_owned());
        }
        let home = if name == "HEAD" { &self.own } else { &self.shared };
        line_of(&home.join(name))?.strip_prefix("ref: ").map(Into::into)
    }
}

/// What git prints, if it succeeds.
fn run<S: AsRef<OsStr>>(folder: &Path, words: impl IntoIterator<Item = S>) -> Option<String> {
    let folder = folder.ancestors().find(|folder| folder.is_dir())?;
    let mut git = Command::new("git");
    // A repository's own fsmonitor setting names a program to run.
    git.args(["-c", "core.fsmonitor=false"]).args(words).current_dir(folder).stdin(Stdio::null()).stderr(Stdio::null());
    tracing::debug!(?git, "starting");
    let output = git.output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

pub(crate) fn branch(folder: &Path) -> Option<String> {
    GitFolders::above(folder)?.symbolic_ref(folder, "HEAD")?.strip_prefix("refs/heads/").map(Into::into)
}

pub(crate) fn default_branch(folder: &Path, remote: &str) -> Option<String> {
    let prefix = format!("refs/remotes/{remote}/");
    GitFolders::above(folder)?.symbolic_ref(folder, &format!("{prefix}HEAD"))?.strip_prefix(&prefix).map(Into::into)
}

pub(crate) fn has_ref(folder: &Path, name: &str) -> bool {
    GitFolders::above(folder).is_some_and(|folders| {
        if folders.has_reftable() {
            return run(folder, ["show-ref", "--verify", "--quiet", name]).is_some();
        }
        let packed = || std::fs::read_to_string(folders.shared.join("packed-refs")).unwrap_or_default();
        folders.shared.join(name).is_file() || packed().contains(&format!(" {name}\n"))
    })
}

/// Asks git for its settings, which includes and the user's own files add to.
pub(crate) fn push_refspecs(folder: &Path, remote: Option<&str>, branch: &str) -> Option<Vec<String>> {
    let listing = run(folder, ["config", "--null", "--list"])?;
    let settings: Vec<(&str, &str)> = listing.split('\0').filter_map(|setting| setting.split_once('\n')).collect();
    let all = |key: &str| -> Vec<String> {
        settings.iter().filter(|(name, _)| *name == key).map(|(_, value)| (*value).into()).collect()
    };
    let last = |key: &str| all(key).pop();

    let configured = || {
        last(&format!("branch.{branch}.pushremote"))
            .or(last("remote.pushdefault"))
            .or(last(&format!("branch.{branch}.remote")))
    };
    let remote = remote.map(Into::into).or_else(configured).unwrap_or_else(|| "origin".into());
    let refspecs = all(&format!("remote.{remote}.push"));
    match last("push.default").as_deref() {
        _ if last(&format!("remote.{remote}.mirror")).as_deref() == Some("true") => None,
        _ if !refspecs.is_empty() => Some(refspecs),
        Some("matching") => None,
        Some("upstream" | "tracking") => {
            Some(vec![last(&format!("branch.{branch}.merge")).unwrap_or_else(|| branch.into())])
        }
        _ => Some(vec![branch.into()]),
    }
}

pub(crate) fn is_ignored(path: &Path) -> bool {
    // `build/` in .gitignore matches a folder that doesn't exist yet only if it is named as one.
    let as_folder = (!path.exists() && path.extension().is_none()).then(|| path.join(""));
    let words = [OsStr::new("check-ignore"), "--".as_ref(), path.as_ref()];
    path.parent()
        .and_then(|folder| run(folder, words.into_iter().chain(as_folder.as_deref().map(Path::as_os_str))))
        .is_some()
}

pub(crate) fn has_conflicts(path: &Path) -> bool {
    let words =
        [OsStr::new("--literal-pathspecs"), "ls-files".as_ref(), "--unmerged".as_ref(), "--".as_ref(), path.as_ref()];
    !path.is_dir() && path.parent().and_then(|folder| run(folder, words)).is_some_and(|entries| !entries.is_empty())
}
