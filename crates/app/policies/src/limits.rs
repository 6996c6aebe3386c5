//! A trusted `pass` is trusted together with the holds and denies that narrowed it then.

use crate::rules::of_checks;
use crate::{Policies, PolicyFile};
use config::Note;
use store::trust::{Limits, Trusted};

/// A project's file by itself, as if all of it were trusted.
pub struct FileLimits(Policies);

impl FileLimits {
    pub fn read(file: &PolicyFile, text: &str) -> Self {
        let mut policies = Policies::default();
        policies.read(&PolicyFile::named(file.path.clone()), text, &Trusted::default);
        Self(policies)
    }

    pub(crate) fn all(&self) -> Vec<String> {
        self.0.judge.limits(&of_checks())
    }

    /// Those of each of these loosening entries.
    pub fn of(&self, entries: &[(&Note, &str)]) -> Limits {
        let limits = |note: &Note| {
            let place = format!("{}:{}", note.file.display(), note.line.unwrap_or_default());
            self.0.judge.limits_of(&place, &of_checks())
        };
        entries.iter().map(|(note, entry)| ((*entry).to_owned(), limits(note))).collect()
    }
}
