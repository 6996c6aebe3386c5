//! Whether `git clean` reaches only what a build, a package manager or a cache makes again.

use crate::paths::globs::{self, Expander};
use crate::pattern::listed;
use crate::table::Run;
use crate::value;
use model::generated::{GENERATED, GENERATED_EXTENSIONS, GENERATED_FILES, OFTEN_GENERATED};
use model::{Category, Entry};
use std::collections::BTreeSet;
use std::path::Path;

/// Such a folder is a build's also if git doesn't ignore it, as long as git tracks nothing in it.
const BUILT: &str = "dist build _build .build target coverage *.egg-info";
/// Each is a question to git.
const MOST_DOUBTFUL: usize = 40;

pub(super) fn takes_only_generated(run: &Run) -> bool {
    let pathspecs = run.after("clean");
    let Some(folder) = run.path(".").filter(|_| run.words.iter().all(|word| value::is_known(word))) else {
        return false;
    };
    // Git would be asked about another repository, or with other ignore rules.
    if run.env("GIT_DIR").is_some() || !super::settings::given(run).is_empty() {
        return false;
    }
    // A project's own `clean` lists all that any of its builds may leave.
    let is_absent = |pathspec: &str| {
        run.walker.is_in_file() && !pathspec.contains(['*', '?', '[', ':']) && run.entry(pathspec) == Entry::Missing
    };
    let names_generated = !pathspecs.is_empty() && pathspecs.iter().all(|it| sounds_generated(it) || is_absent(it));
    // An earlier step may leave files that the disk doesn't show yet.
    let is_settled = run.walker.earlier_parts().iter().all(|part| part.category <= Category::Simulation);
    if !names_generated && !is_settled {
        return false;
    }
    let Some(mut taken) = run.world().untracked(&folder, &listing_words(run, &pathspecs)) else { return false };
    taken.retain(|path| !path.ends_with('/') || !run.world().list(&folder.join(path), 1).is_empty());
    // `out` may hold results, so as a whole it goes only when it is asked for.
    taken.retain(|path| !(names_generated && listed("out/ */out/", path)));
    let doubtful: Option<BTreeSet<&str>> =
        taken.iter().filter(|path| !is_generated(path)).map(|path| doubtful_folder(path)).collect();
    let is_ignored = |path: &&str| run.world().is_ignored(&folder.join(path));
    (names_generated || !taken.is_empty())
        && doubtful.is_some_and(|folders| folders.len() <= MOST_DOUBTFUL && folders.iter().all(is_ignored))
}

/// The words with which `git ls-files --others` lists at least what the clean takes.
fn listing_words(run: &Run, pathspecs: &[String]) -> Vec<String> {
    let mut words = Vec::new();
    words.extend((!run.has("-x")).then(|| "--exclude-standard".to_owned()));
    words.extend(run.has("-X").then(|| "--ignored".to_owned()));
    words.extend(run.values("-e --exclude").iter().map(|pattern| format!("--exclude={pattern}")));
    words.push("--".to_owned());
    for pathspec in pathspecs {
        // A glob may be the shell's to expand, or git's. What git adds to `*/dist` is in a `dist` too.
        let is_glob = pathspec.contains(['*', '?', '[']);
        let expand = || globs::expand(&run.machine(), &run.scope.absolute(pathspec), Expander::Shell).paths;
        let matches = if is_glob { expand() } else { Vec::new() };
        words.extend((matches.is_empty() || !sounds_generated(pathspec)).then(|| pathspec.clone()));
        words.extend(matches);
    }
    words
}

fn sounds_generated(pathspec: &str) -> bool {
    let as_folder = format!("{}/", pathspec.trim_end_matches('/'));
    !pathspec.starts_with(':')
        && !as_folder.contains("/../")
        && (is_generated(pathspec) || is_generated(&as_folder) || doubtful_folder(&as_folder).is_some())
}

/// A folder's path ends in `/`.
fn is_generated(path: &str) -> bool {
    let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
    let is_whole_build = file.is_empty() && folders.rsplit('/').next().is_some_and(|name| listed(BUILT, name));
    let extension = Path::new(file).extension().and_then(|it| it.to_str());
    is_whole_build
        || folders.split('/').any(|name| listed(GENERATED, name))
        || listed(GENERATED_FILES, file)
        || extension.is_some_and(|it| listed(GENERATED_EXTENSIONS, it))
}

/// The innermost folder on the path with a name that people use too. People keep their own files in `tmp`.
fn doubtful_folder(path: &str) -> Option<&str> {
    let is_doubtful = |folder: &&str| {
        let name = folder.rsplit('/').next().unwrap_or(folder);
        (listed(OFTEN_GENERATED, name) || name == "out") && !listed("tmp .tmp temp", name)
    };
    path.rmatch_indices('/').filter_map(|(slash, _)| path.get(..slash)).find(is_doubtful)
}
