//! Notes the links that a step makes, moves or removes, so that later steps are judged where they land.

use super::{Forecast, Scope, Walker};
use crate::host::Host;
use crate::paths::links::{Link, joined};
use crate::paths::{Machine, could_hold};
use crate::value;
use model::paths::LastLink;
use model::{Entry, Target};
use std::path::{Path, PathBuf};

/// Links that are on their way to a destination, each with its path from there.
pub(crate) type Cargo = Vec<(PathBuf, Link)>;

impl<'w> Walker<'w> {
    /// The machine that the scope is on, with the links that the call has made by now.
    pub fn machine(&self, scope: &Scope) -> Machine<'w> {
        Machine::new(self.world, scope.host).with_links(self.history.whereabouts.links.clone())
    }

    /// The known path on this machine of the name itself, and not of what it may link to.
    fn own_path_of(&self, word: &str, scope: &Scope) -> Option<PathBuf> {
        let last_link = if word.ends_with('/') || word.ends_with("/.") { LastLink::Follow } else { LastLink::Keep };
        match self.machine(scope).locate(&scope.absolute(word), last_link) {
            Target::Path(path) if scope.host == Host::Local => Some(path),
            _ => None,
        }
    }

    fn was_removed(&self, path: &Path) -> bool {
        self.history.removed.iter().any(|(removed, _)| could_hold(removed, path))
    }

    pub fn is_link(&self, word: &str, scope: &Scope) -> bool {
        self.own_path_of(word, scope).is_some_and(|path| matches!(self.machine(scope).entry(&path), Entry::Link(_)))
    }

    /// Whether it is a link on the disk that an earlier step has removed, and that none has made anew.
    pub fn is_removed_link(&self, word: &str, scope: &Scope) -> bool {
        let place = || self.own_path_of(word, scope).filter(|path| self.was_removed(path));
        let is_relinked = |path: &Path| self.history.whereabouts.links.entry(path, self.world).is_some();
        !self.history.removed.is_empty() && place().is_some_and(|it| !is_relinked(&it)) && self.is_link(word, scope)
    }

    /// After `ln` and its kin. `may_replace` says whether the step removes what is in its way.
    pub fn note_link(&mut self, word: &str, link: Link, may_replace: bool, scope: &Scope) {
        let Some(path) = self.own_path_of(word, scope) else { return };
        // If the step fails, later ones reach what is there now, so that is judged too.
        let is_made = match self.machine(scope).entry(&path) {
            Entry::Missing => true,
            _ if may_replace || self.was_removed(&path) => self.attempt(Forecast::MayFail),
            _ => self.attempt(Forecast::LikelyFails),
        };
        if is_made {
            self.history.whereabouts.links.add(path, link);
        }
    }

    /// After a step that deletes or replaces the name itself.
    pub(super) fn forget_links(&mut self, target: &Target) {
        if let Target::Path(path) = target {
            self.history.whereabouts.links.remove(path);
        }
    }

    /// The links that go along when `source`, which leads to `original`, is moved or copied as it is.
    pub fn links_in(&self, source: &str, original: &Target, is_folder: bool, scope: &Scope) -> Cargo {
        let absolute = scope.absolute(source);
        let is_direct = matches!(original, Target::Path(path) if path == Path::new(&absolute));
        if (is_direct && !is_folder) || !value::is_known(&absolute) {
            return Cargo::new();
        }
        let place = if is_direct { Some(absolute.into()) } else { self.own_path_of(source, scope) };
        let Some(place) = place else { return Cargo::new() };
        if !is_direct && let Entry::Link(text) = self.machine(scope).entry(&place) {
            return vec![(PathBuf::new(), Link::To(text))];
        }
        let links = &self.history.whereabouts.links;
        let made = links.below(&place).map(|(inside, link)| (inside.to_owned(), link.clone()));
        is_folder.then(|| (PathBuf::new(), links.carried_by(&place))).into_iter().chain(made).collect()
    }

    pub fn unload_links(&mut self, cargo: Cargo, destination: &str, scope: &Scope) {
        if cargo.is_empty() {
            return;
        }
        let Some(place) = self.own_path_of(destination, scope) else { return };
        for (inside, link) in cargo {
            let path = joined(&place, &inside);
            match link {
                Link::CarriedFrom(_) => self.history.whereabouts.links.add(path, link),
                _ => self.note_link(&path.to_string_lossy(), link, true, scope),
            }
        }
    }

    /// The links that the call has made in the folder `destination`, and that a copy of `source` into it writes
    /// through. Each comes with its counterpart in `source`.
    pub fn links_under_copy(&self, source: &str, destination: &str, scope: &Scope) -> Vec<(String, String)> {
        let links = &self.history.whereabouts.links;
        let Some(folder) = (!links.is_empty()).then(|| self.path_of(destination, scope)).flatten() else {
            return Vec::new();
        };
        let mut found = Vec::new();
        let whole = links.carried_by(&folder);
        let inner = links.below(&folder).filter(|(inside, _)| *inside != Path::new(""));
        for (inside, link) in [(Path::new(""), &whole)].into_iter().chain(inner) {
            let landing = match link {
                Link::To(_) => folder.join(inside),
                Link::ToEachFileIn(original) => original.clone(),
                Link::CarriedFrom(_) => continue,
            };
            let counterpart = joined(Path::new(source), inside).to_string_lossy().into_owned();
            if self.path_of(&counterpart, scope).is_some_and(|path| self.world.entry(&path) != Entry::Missing) {
                found.push((counterpart, landing.to_string_lossy().into_owned()));
            }
        }
        found
    }
}
