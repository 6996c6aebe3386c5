//! Where a secret comes from, and what a call puts into files, for the checks that know the real values.

use super::{Scope, Walker};
use crate::host::Host;
use crate::paths;
use crate::value::{self, MOST_SECRETS, Value};
use crate::{Content, Rule};
use model::{Action, Target};
use std::path::Path;

impl Walker<'_> {
    /// As [`secret`](Self::secret), for one whose origin is known.
    pub fn secret_from(&mut self, origin: Content, rule: &'static Rule, subject: Option<&str>, scope: &Scope) -> Value {
        let number = self.secrets.len();
        let mark = self.secret(rule, subject, scope);
        // The last mark is shared by all later secrets.
        if self.secrets.len() > number && number + 1 < MOST_SECRETS {
            self.origins.insert(number, origin);
        }
        mark
    }

    /// The mark of a secret file's contents.
    pub(super) fn secret_file(&mut self, target: &Target, scope: &Scope) -> Value {
        let (rule, shown) = (&paths::SHOWS_SECRET_FILE, target.to_string());
        match target {
            Target::Path(path) if scope.host == Host::Local => {
                self.secret_from(Content::SecretFile(path.clone()), rule, Some(&shown), scope)
            }
            _ => self.secret(rule, Some(&shown), scope),
        }
    }

    /// Where the value comes from, if it is one secret that nothing has rewritten.
    pub fn origin_of(&self, value: &str) -> Option<&Content> {
        self.origins.get(&value::secrets_in(value).next().filter(|_| value::is_opaque(value))?)
    }

    /// The file's text, unless an earlier step of the call may have changed it.
    pub fn unchanged_text(&self, path: &Path) -> Option<String> {
        let mut effects = self.parts.iter().flat_map(|part| &part.effects);
        let is_changed = effects.any(|access| access.action == Action::Write && access.target.reaches(path));
        if is_changed { None } else { self.world.text(path) }
    }

    pub fn note_text_written(&mut self, word: &str, text: &str, scope: &Scope) {
        let origins = value::secrets_in(text).filter_map(|number| self.origins.get(&number).cloned());
        let known = (!text.chars().all(value::is_mark)).then(|| Content::Text(value::shown(text)));
        let contents: Vec<Content> = origins.chain(known).collect();
        contents.into_iter().for_each(|content| self.note_content(word, content, scope));
    }

    pub(super) fn note_file_copied(&mut self, original: &Target, copy: &str, scope: &Scope) {
        let Target::Path(path) = original else { return };
        let is_secret = paths::is_secret_at(&self.machine(scope), original, "");
        self.note_content(
            copy,
            if is_secret { Content::SecretFile(path.clone()) } else { Content::File(path.clone()) },
            scope,
        );
    }

    fn note_content(&mut self, word: &str, content: Content, scope: &Scope) {
        if scope.host == Host::Local && !scope.is_excused {
            let written = (self.target_of(word, scope), content);
            if !self.current.contents.contains(&written) {
                self.current.contents.push(written);
            }
        }
    }
}
