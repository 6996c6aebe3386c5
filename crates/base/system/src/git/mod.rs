//! git. Its files are read where that is safe, since starting it costs more than the whole hook.

mod clones;
mod committed;
mod copies;
mod exchange;
mod settings;
mod switching;
mod tags;

pub(crate) use clones::cloned_from;
pub use committed::committed;
pub(crate) use copies::{drops_others_commits, has_sole_copy};
pub use exchange::exchange;
pub(crate) use settings::settings;
pub(crate) use switching::blocks_switch;
pub(crate) use tags::has_unsent_tags;

use crate::{Deadline, files};
use model::{Problem, Result};
use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

/// For a question whose answer can only lift a hold. The judge has 2 s for a whole command.
const PATIENCE: Duration = Duration::from_millis(1500);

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
        Some(Self::at(own))
    }

    fn at(own: PathBuf) -> Self {
        let shared = line_of(&own.join("commondir")).map_or(own.clone(), |relative| own.join(relative));
        Self { own, shared }
    }

    /// Also for a folder that is itself a repository, as `--git-dir` names one.
    fn above(folder: &Path) -> Option<Self> {
        let is_repository =
            || folder.join("HEAD").is_file() && (folder.join("objects").is_dir() || folder.join("commondir").is_file());
        match Self::of(folder) {
            None if is_repository() => Some(Self::at(folder.to_owned())),
            None => folder.ancestors().skip(1).find_map(Self::of),
            found => found,
        }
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

fn command<S: AsRef<OsStr>>(folder: &Path, words: impl IntoIterator<Item = S>) -> Command {
    let mut git = Command::new("git");
    // With `current_dir`, a static program would start git by a `fork`, which is slower.
    git.arg("-C").arg(folder.ancestors().find(|folder| folder.is_dir()).unwrap_or(folder));
    // A repository's own fsmonitor setting names a program to run, and `status` would otherwise rewrite the index.
    git.args(["-c", "core.fsmonitor=false", "--no-optional-locks"]).args(words);
    git.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    tracing::debug!(?git, "starting");
    git
}

/// What git prints, if it succeeds.
pub fn run<S: AsRef<OsStr>>(folder: &Path, words: impl IntoIterator<Item = S>) -> Option<String> {
    let output = command(folder, words).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The NUL-separated fields that git prints.
pub fn fields<S: AsRef<OsStr>>(
    folder: &Path,
    words: impl IntoIterator<Item = S>,
    deadline: Deadline,
) -> Result<Vec<OsString>> {
    fields_of(command(folder, words), folder, deadline)
}

/// Not generic, so that the code for its thread exists once.
fn fields_of(mut git: Command, folder: &Path, deadline: Deadline) -> Result<Vec<OsString>> {
    let time_left = deadline.check()?;
    let mut git = git.spawn().map_err(files::cannot("start git in", folder))?;
    let (mut stdout, (sender, receiver)) = (git.stdout.take(), mpsc::channel());
    std::thread::spawn(move || {
        let mut printed = Vec::new();
        stdout.as_mut().map(|stdout| stdout.read_to_end(&mut printed));
        sender.send(printed)
    });
    let Ok(printed) = receiver.recv_timeout(time_left) else {
        let _ = git.kill().and_then(|()| git.wait());
        return Err(deadline.missed());
    };
    if !git.wait().is_ok_and(|status| status.success()) {
        return Err(Problem::new("git gave no answer"));
    }
    let fields = printed.split(|byte| *byte == 0).filter(|field| !field.is_empty());
    Ok(fields.map(|field| OsStr::from_bytes(field).to_owned()).collect())
}

/// The checkout that holds `path`.
pub fn root(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| GitFolders::of(folder).is_some())
}

pub fn index_file(root: &Path) -> Option<PathBuf> {
    GitFolders::of(root).map(|folders| folders.own.join("index"))
}

/// The folder that holds the refs and objects of all the repository's worktrees.
pub fn shared_folder(folder: &Path) -> Option<PathBuf> {
    GitFolders::above(folder).map(|folders| files::real_path(&folders.shared))
}

pub fn branch(folder: &Path) -> Option<String> {
    GitFolders::above(folder)?.symbolic_ref(folder, "HEAD")?.strip_prefix("refs/heads/").map(Into::into)
}

pub(crate) fn default_branch(folder: &Path, remote: &str) -> Option<String> {
    let prefix = format!("refs/remotes/{remote}/");
    GitFolders::above(folder)?.symbolic_ref(folder, &format!("{prefix}HEAD"))?.strip_prefix(&prefix).map(Into::into)
}

pub fn has_ref(folder: &Path, name: &str) -> bool {
    GitFolders::above(folder).is_some_and(|folders| {
        if folders.has_reftable() {
            return run(folder, ["show-ref", "--verify", "--quiet", name]).is_some();
        }
        let packed = || std::fs::read_to_string(folders.shared.join("packed-refs")).unwrap_or_default();
        folders.shared.join(name).is_file() || packed().contains(&format!(" {name}\n"))
    })
}

pub(crate) fn refs(folder: &Path) -> Option<Vec<String>> {
    Some(run(folder, ["for-each-ref", "--format=%(refname)"])?.lines().map(Into::into).collect())
}

pub(crate) fn is_ignored(path: &Path) -> bool {
    // `build/` in .gitignore matches a folder that doesn't exist yet only if it is named as one.
    let as_folder = (!path.exists() && path.extension().is_none()).then(|| path.join(""));
    let words = [OsStr::new("check-ignore"), "--".as_ref(), path.as_ref()];
    path.parent()
        .and_then(|folder| run(folder, words.into_iter().chain(as_folder.as_deref().map(Path::as_os_str))))
        .is_some()
}

pub(crate) fn has_edits(folder: &Path, pathspecs: &[String]) -> bool {
    let words = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--"];
    let status = run(folder, words.into_iter().chain(pathspecs.iter().map(String::as_str))).unwrap_or_default();
    status.split_terminator('\0').any(|entry| entry.get(1..2) == Some("M"))
}

pub(crate) fn untracked(folder: &Path, words: &[String]) -> Option<Vec<String>> {
    // With `--no-empty-directory`, git would leave out the ignored files of an untracked folder.
    let listing = ["ls-files", "-z", "--others", "--directory"];
    let paths = fields(folder, listing.into_iter().chain(words.iter().map(String::as_str)), Deadline::after(PATIENCE));
    Some(paths.ok()?.iter().map(|path| path.to_string_lossy().into_owned()).collect())
}

pub(crate) fn has_conflicts(path: &Path) -> bool {
    let words =
        [OsStr::new("--literal-pathspecs"), "ls-files".as_ref(), "--unmerged".as_ref(), "--".as_ref(), path.as_ref()];
    !path.is_dir() && path.parent().and_then(|folder| run(folder, words)).is_some_and(|entries| !entries.is_empty())
}
