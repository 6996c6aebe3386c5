//! A change to a glob is also a change to each path that the glob matches now, wherever its symlinks lead.

use super::{Change, Scope, Walker};
use crate::host::Host;
use crate::paths::globs::{self, Expander};
use crate::value::{self, UNKNOWN};
use model::Target;
use model::paths::LastLink;

/// For one glob. Reading them takes some 20 ms.
const MOST_NAMES_EACH: usize = 20_000;
pub(super) const MOST_NAMES: usize = 5 * MOST_NAMES_EACH;
/// Of the matches that stay in their folder, no more are judged one by one.
const MOST_PLAIN_MATCHES: usize = 1_000;

impl Walker<'_> {
    /// `pattern` is where the word was found to point, which is judged already.
    pub(super) fn change_matches(&mut self, change: Change, word: &str, pattern: &Target, scope: &Scope) {
        let glob = scope.absolute(word);
        let is_shells = self.shell_globs.iter().any(|known| glob.contains(known.as_str()));
        let is_pattern = is_shells || matches!(pattern, Target::Within { .. });
        if scope.host != Host::Local || !is_pattern || !glob.starts_with('/') {
            return;
        }
        if !self.expanded.insert((self.current.span.start, format!("{change:?} {glob}"))) {
            return;
        }
        let expander = match (is_shells, scope.options.globs_deeply()) {
            (true, true) => Expander::DeepShell,
            (true, false) => Expander::Shell,
            (false, _) => Expander::Program,
        };
        let allowed = self.names_left.min(MOST_NAMES_EACH);
        let mut unused = allowed;
        let found = globs::expand_within(&self.machine(scope), &glob, expander, &mut unused);
        self.names_left -= allowed - unused;
        if found.may_lack_links {
            self.change_path(change, UNKNOWN, scope);
        }
        let machine = self.machine(scope);
        let last_name = glob.rsplit('/').next().filter(|name| name.contains(['*', '?']) || !value::is_known(name));
        let (mut plain_matches, mut outside) = (0, Vec::new());
        for path in &found.paths {
            let stays = |target: &Target| match (pattern, target.base()) {
                (Target::Within { folder, .. }, Some(base)) => base.starts_with(folder),
                _ => false,
            };
            if !stays(&machine.locate(path, change.last_link(path))) {
                // Many files of one folder count for more than each of them does.
                let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
                let is_outside =
                    !stays(&machine.locate(folder, LastLink::Follow)) && matches!(pattern, Target::Within { .. });
                match last_name.filter(|_| is_outside) {
                    Some(name) => outside.push(format!("{folder}/{name}")),
                    None => outside.push(path.clone()),
                }
            } else if value::is_known(&glob) && plain_matches < MOST_PLAIN_MATCHES {
                plain_matches += 1;
                self.change_covered_path(change, path, scope);
            }
        }
        outside.dedup();
        for path in &outside {
            self.change_path(change, path, scope);
        }
    }
}
