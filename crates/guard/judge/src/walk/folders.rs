//! The working folder, and which folders exist by the time a step runs.

use super::forks::{ExitStatus, Forecast};
use super::{Scope, Walker};
use crate::Part;
use crate::host::Host;
use crate::paths::{could_hold, globs};
use crate::pattern::listed;
use crate::value::{UNKNOWN, Value};
use model::paths::{self, LastLink};
use model::{Category, Entry, Target};
use std::path::Path;

impl Walker<'_> {
    /// `cd` and `pushd`.
    pub(super) fn change_folder(&mut self, builtin: &str, operands: &[&str], scope: &mut Scope) {
        let folder = match operands {
            [] => scope.value("HOME"),
            // The step that would have set it has failed.
            ["-"] if scope.value("OLDPWD").is_none() && !self.route.is_first() => {
                self.status = ExitStatus::Failed;
                return;
            }
            ["-"] => scope.value("OLDPWD"),
            [folder] => Some(*folder),
            // Bash refuses this, and zsh replaces a part of the path.
            _ => None,
        };
        let folder = folder.unwrap_or(UNKNOWN).to_owned();
        if !self.attempt(self.forecast_of_folder(&folder, scope)) {
            return;
        }
        if builtin == "pushd" {
            let mut stack = scope.values("DIRSTACK").unwrap_or_default();
            stack.push(Value::derived(scope.folder()));
            scope.set_array("DIRSTACK", stack);
        }
        self.note_folder(&folder, scope);
        scope.enter(&folder);
    }

    /// `popd`. Each call has a new shell, whose stack starts empty.
    pub(super) fn pop_folder(&mut self, scope: &mut Scope) {
        let mut stack = scope.values("DIRSTACK").unwrap_or_default();
        self.status = if stack.is_empty() { ExitStatus::Failed } else { ExitStatus::Succeeded };
        if let Some(folder) = stack.pop() {
            scope.enter(&folder);
        }
        scope.set_array("DIRSTACK", stack);
    }

    /// `test -d out` and its kin, by which a script makes sure of a folder.
    pub fn test(&mut self, words: &[&str], scope: &Scope) {
        // There every condition is worked out.
        if self.is_in_file() {
            return;
        }
        let (is_negated, words) = words.strip_prefix(&["!"]).map_or((false, words), |rest| (true, rest));
        // A secret file is often written only if it is missing, which must not count as replacing it.
        if matches!(words, ["-e" | "-f" | "-r" | "-s", file] if self.finds_secrets(file, scope)) {
            self.status = if is_negated { ExitStatus::Failed } else { ExitStatus::Succeeded };
            return;
        }
        let (folder, says_all) = match words {
            ["-d", folder] => (*folder, true),
            ["-e", path] if !self.is_file(path, scope) => (*path, true),
            ["-f", file] => (file.rsplit_once('/').map_or(".", |(folder, _)| folder), false),
            _ => return,
        };
        let forecast = self.forecast_of_folder(folder, scope);
        if scope.host != Host::Local || (forecast == Forecast::Succeeds && !says_all) {
            return;
        }
        let holds = self.attempt(forecast);
        if holds {
            self.note_folder(folder, scope);
        }
        self.status = if holds == is_negated { ExitStatus::Failed } else { ExitStatus::Succeeded };
    }

    /// `mkdir`, of which `-p` makes the folders above too. Returns whether the folder is new.
    pub fn make_folder(&mut self, word: &str, makes_parents: bool, scope: &Scope) -> bool {
        let known = self.history.whereabouts.folders.len();
        let parent = format!("{word}/..");
        if !self.is_file(word, scope)
            && (makes_parents || self.forecast_of_folder(&parent, scope) == Forecast::Succeeds)
        {
            self.note_folder(word, scope);
        }
        self.history.whereabouts.folders.len() > known
    }

    /// Whether a folder stands at the path by now, as far as can be told.
    pub fn is_folder(&self, word: &str, scope: &Scope) -> bool {
        let target = self.machine(scope).locate(&scope.absolute(word), LastLink::Follow);
        let is_on_disk = matches!(&target, Target::Path(path) if self.machine(scope).entry(path) == Entry::Folder);
        let was_removed = self.history.removed.iter().any(|(removed, _)| *removed == target);
        let was_made = || {
            !self.history.whereabouts.folders.is_empty() && self.forecast_of_folder(word, scope) == Forecast::Succeeds
        };
        scope.host == Host::Local && ((is_on_disk && !was_removed) || was_made())
    }

    /// Whether a file stands at the path, or where it needs a folder.
    fn is_file(&self, word: &str, scope: &Scope) -> bool {
        let Target::Path(path) = self.folder_target(word, scope) else { return false };
        path.ancestors().map(|above| self.world.entry(above)).find(|entry| *entry != Entry::Missing)
            == Some(Entry::File)
    }

    /// `make clean` and its kin remove the usual output folders without naming them.
    fn may_have_been_cleaned(&self, path: &Path) -> bool {
        let cleans =
            |part: &Part| part.category > Category::Simulation && part.words.iter().any(|it| it.ends_with("clean"));
        path.iter().any(|name| listed("target build dist out bin obj", &name.to_string_lossy()))
            && self.parts.iter().any(cleans)
    }

    pub fn note_folder(&mut self, word: &str, scope: &Scope) {
        if self.forecast_of_folder(word, scope) != Forecast::Succeeds {
            let folder = self.folder_target(word, scope);
            self.history.whereabouts.folders.push(folder);
        }
    }

    /// `cd` reads `..` by spelling, before it follows any link.
    fn folder_target(&self, word: &str, scope: &Scope) -> Target {
        let absolute = scope.absolute(word);
        let folded = if absolute.starts_with('/') { paths::fold(Path::new(&absolute)) } else { absolute.into() };
        self.machine(scope).locate(&folded.to_string_lossy(), LastLink::Follow)
    }

    /// Whether a step that needs the folder will find it.
    pub fn forecast_of_folder(&self, word: &str, scope: &Scope) -> Forecast {
        // On another machine no folder excuses anything, so it makes no difference.
        if scope.host != Host::Local || word == "." {
            return Forecast::Succeeds;
        }
        let target = self.folder_target(word, scope);
        let path = target.spelled();
        let takes_it = |(removed, _): &&(Target, usize)| {
            // `build/*` leaves `build` itself.
            let is_only_emptied = matches!(removed, Target::Within { folder, .. } if *folder == path);
            *removed == target || (could_hold(removed, &path) && !is_only_emptied)
        };
        let removal = self.history.removed.iter().rfind(takes_it);
        let mut noted_since = self.history.whereabouts.folders.iter().skip(removal.map_or(0, |(_, known)| *known));
        if noted_since.any(|folder| folder.spelled().starts_with(&path)) {
            return Forecast::Succeeds;
        }
        let is_on_disk = match &target {
            _ if removal.is_some() || self.may_have_been_cleaned(&path) => return Forecast::MayFail,
            Target::Path(path) => self.machine(scope).entry(path) == Entry::Folder,
            Target::Within { pattern, .. } if !pattern.contains(Target::GAP) => {
                let glob = format!("{}{}", path.display(), if word.ends_with('/') { "/" } else { "" });
                let matches = globs::expand(&self.machine(scope), &glob, globs::Expander::Shell).paths;
                let is_folder = |path: &String| self.forecast_of_folder(path, scope) == Forecast::Succeeds;
                let is_plain = |path: &String| !path.contains(['*', '?']);
                !matches.is_empty() && matches.iter().all(|path| is_plain(path) && is_folder(path))
            }
            _ => return Forecast::MayFail,
        };
        match is_on_disk {
            true => Forecast::Succeeds,
            false if self.parts.iter().all(|part| part.category == Category::ReadOnly) => Forecast::LikelyFails,
            false => Forecast::MayFail,
        }
    }
}
