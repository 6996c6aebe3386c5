//! Writes that replace a secret file. Whether one loses anything depends on the disk, and on the steps before it.

use super::{Scope, Walker};
use crate::Part;
use crate::host::Host;
use crate::paths::{self, Zone, could_hold};
use model::paths::LastLink;
use model::{Access, Action, Entry, Target, Witness};
use std::path::Path;

impl Walker<'_> {
    /// Judges a write that loses all that `target` holds. `word` is how the command spells it.
    pub(super) fn check_replacement(&mut self, target: &Target, word: &str, scope: &Scope) {
        let Target::Path(path) = target else { return };
        // In text that isn't reached, as after `[ -f .env ] ||`, the file is safe.
        if self.route.is_off_route || !self.holds_secrets(target, word, scope) {
            return;
        }
        if self.machine(scope).zone(target) != Zone::Temp && !self.parts.iter().any(|part| copies(part, path)) {
            self.report(&paths::REPLACES_SECRET, Some(&target.to_string()), scope);
            self.current.witnesses.push(Witness::Contents(path.clone()));
        }
    }

    /// Whether `word` names a secret file that is there, with something in it.
    pub fn finds_secrets(&self, word: &str, scope: &Scope) -> bool {
        let target = self.machine(scope).locate(&scope.absolute(word), LastLink::Follow);
        self.holds_secrets(&target, word, scope)
    }

    fn holds_secrets(&self, target: &Target, word: &str, scope: &Scope) -> bool {
        let Target::Path(path) = target else { return false };
        scope.host == Host::Local
            && paths::is_secret_at(&self.machine(scope), target, &scope.absolute(word))
            && self.world.entry(path) == Entry::File
            && !self.history.removed.iter().any(|(removed, _)| could_hold(removed, path))
            && self.world.text(path).is_none_or(|text| !text.trim().is_empty())
    }
}

/// Whether the part reads the file into another, as `cp .env .env.old` and `grep -v KEY .env > new` do.
fn copies(part: &Part, file: &Path) -> bool {
    let is_of_file = |access: &Access| matches!(&access.target, Target::Path(path) if path == file);
    part.effects.iter().any(|access| access.action == Action::Read && is_of_file(access))
        && part.effects.iter().any(|access| access.action == Action::Write && !is_of_file(access))
}
