//! A `[[rule]]` of the user's own, and what it matches.

use crate::{Finding, Rule};
use model::paths::matches_glob;
use model::text::one_line;
use model::{Access, Action, Places, Verdict};
use std::path::Path;

/// What the dialog says about a call that one of the user's rules holds.
const USER_RULE: Rule = Rule {
    id: "policy.rule",
    why: "matches a rule of the policy",
    scope: "not known to Interlock; the policy asks for approval",
    rollback: "not known to Interlock",
    preflight: "check that the call is needed as it stands",
    ..Rule::HOLD
};

#[derive(Debug)]
pub(super) struct UserRule {
    pub subject: Subject,
    pub verdict: Verdict,
    pub reason: Option<String>,
    pub origin: String,
}

#[derive(Debug)]
pub(super) enum Subject {
    /// A glob for the program, and for each word that must follow it.
    Command(Vec<String>),
    /// A glob, in lower case.
    Tool(String),
    Path {
        glob: String,
        on: On,
    },
}

/// Which accesses a path rule covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum On {
    Write,
    Read,
    Any,
}

impl UserRule {
    pub fn finding(&self) -> Finding {
        let reason = self.reason.as_ref().map(|reason| format!(": {}", one_line(reason, 200))).unwrap_or_default();
        let why = format!("{}{reason}", USER_RULE.why);
        Finding { rule: &USER_RULE, verdict: self.verdict, why, origin: Some(self.origin.clone()) }
    }
}

impl Subject {
    pub fn matches_tool(&self, tool: &str) -> bool {
        matches!(self, Self::Tool(glob) if fast_glob::glob_match(glob, tool.to_lowercase()))
    }

    pub fn matches_command(&self, program: &str, words: &[String]) -> bool {
        let Self::Command(globs) = self else { return false };
        let mut given = [program].into_iter().chain(words.iter().map(String::as_str));
        // A last `*` also matches no word at all, so that `terraform *` covers a bare `terraform`.
        globs.iter().all(|glob| given.next().map_or(glob == "*", |word| matches_word(glob, word)))
    }

    pub fn matches_access(&self, access: &Access, verdict: Verdict, places: &Places) -> bool {
        let Self::Path { glob, on } = self else { return false };
        if *on == if access.action.changes() { On::Read } else { On::Write } {
            return false;
        }
        let (root, glob) = match (glob.strip_prefix("~/"), glob.strip_prefix('/')) {
            (Some(glob), _) => (places.home.as_deref(), glob),
            (_, Some(glob)) => (Some(Path::new("/")), glob),
            _ => (places.project.as_deref(), glob.as_str()),
        };
        let spelled = access.target.spelled();
        let Some(path) = root.and_then(|root| spelled.strip_prefix(root).ok()) else { return false };
        let takes_folder = access.action == Action::MoveAway || (access.action == Action::Delete && access.recursive);
        // Deleting `db` deletes `db/migrations/**`. A `pass` for the latter says nothing about the former.
        let takes_match = takes_folder
            && verdict > Verdict::Pass
            && Path::new(glob)
                .ancestors()
                .any(|above| !above.as_os_str().is_empty() && matches_glob(&path.to_string_lossy(), above));
        takes_match || path.ancestors().any(|path| !path.as_os_str().is_empty() && matches_glob(glob, path))
    }
}

/// In a word, unlike in a path, `*` also matches `/`.
fn matches_word(glob: &str, word: &str) -> bool {
    glob == word
        || (glob.contains(['*', '?', '[', '{'])
            && fast_glob::glob_match(glob.replace('/', "\0"), word.replace('/', "\0")))
}
