//! A `[[rule]]` of the user's own, and what it matches.

use crate::{Finding, Rule};
use model::paths::{in_lower_case, matches_glob};
use model::text::one_line;
use model::{Access, Action, Entry, Verdict, World};
use std::path::Path;

/// What the dialog says about a call that one of the user's rules holds.
pub const USER_RULE: Rule = Rule {
    id: "policy.rule",
    why: "matches a rule of the policy",
    scope: "not known to Interlock; the policy asks for approval",
    rollback: "not known to Interlock",
    preflight: "check that the call is needed as it stands",
    is_fixed: true,
    holds: &["what a `[[rule]]` holds or denies"],
    passes: &["anything else"],
    ..Rule::HOLD
};

#[derive(Clone, Debug)]
pub(crate) struct UserRule {
    pub subject: Subject,
    pub verdict: Verdict,
    pub reason: Option<String>,
    pub origin: String,
    pub is_managed: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Subject {
    /// A glob for the program, and for each word that must follow it.
    Command {
        program: String,
        words: Vec<String>,
    },
    /// A glob, in lower case.
    Tool(String),
    Path {
        glob: String,
        on: AccessKind,
    },
}

/// Which accesses a path rule covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AccessKind {
    Write,
    Read,
    Any,
}

impl UserRule {
    pub fn finding(&self) -> Finding {
        let reason = self.reason.as_ref().map(|reason| format!(": {}", one_line(reason, 200))).unwrap_or_default();
        let why = format!("{}{reason}", USER_RULE.why);
        Finding::new(&USER_RULE, self.verdict, why, Some(self.origin.clone()))
    }

    pub fn matches_access(&self, access: &Access, world: &dyn World) -> bool {
        let Subject::Path { glob, on } = &self.subject else { return false };
        if *on == if access.action.changes() { AccessKind::Read } else { AccessKind::Write } {
            return false;
        }
        let places = world.places();
        let (anchor, roots, glob) = match (glob.strip_prefix("~/"), glob.strip_prefix('/')) {
            (Some(glob), _) => (Anchor::Home, [places.home.as_deref(), None], glob),
            (_, Some(glob)) if means_project(glob, world) => {
                (Anchor::Project, [places.project.as_deref(), Some(Path::new("/"))], glob)
            }
            (_, Some(glob)) => (Anchor::Machine, [Some(Path::new("/")), None], glob),
            _ => (Anchor::Project, [places.project.as_deref(), None], glob.as_str()),
        };
        let protects = self.verdict > Verdict::Pass;
        // A path is protected in any letter case, since macOS finds it under all, but excused only as it is spelled.
        let cased = |path: &Path| if protects { in_lower_case(path) } else { path.to_owned() };
        let target = access.target.spelled();
        let (spelled, glob) = (cased(&target), cased(Path::new(glob)));
        let below = |root: &Path| spelled.strip_prefix(cased(root)).ok();
        let takes_folder = access.action == Action::MoveAway || (access.action == Action::Delete && access.recursive);
        // Deleting `db` deletes `db/migrations/**`. A `pass` for the latter says nothing about the former.
        let is_reached = |path: &Path| reaches(path, &glob, takes_folder && protects);
        if roots.into_iter().flatten().find_map(below).is_some_and(is_reached) {
            return true;
        }
        // `HOME` and the working directory are the user's to choose, so a managed rule can't rest on them.
        let is_root = |folder: &Path| below(folder).is_some_and(is_reached) && anchor.could_be(folder, world);
        self.is_managed && protects && target.ancestors().any(is_root)
    }
}

/// What a path rule's glob starts at.
#[derive(Clone, Copy)]
enum Anchor {
    Home,
    Project,
    Machine,
}

impl Anchor {
    /// Whether the folder is anybody's home, or any checkout.
    fn could_be(self, folder: &Path, world: &dyn World) -> bool {
        match self {
            Self::Home => matches_glob("/{root,var/root,home/*,var/home/*,users/*}", &in_lower_case(folder)),
            Self::Project => world.entry(&folder.join(".git")) != Entry::Missing,
            Self::Machine => false,
        }
    }
}

/// Whether the glob matches the path or a folder above it. With `takes_contents`, something inside it will do too.
fn reaches(path: &Path, glob: &Path, takes_contents: bool) -> bool {
    let matches_above = |glob: &Path, path: &Path| {
        path.ancestors().any(|above| !above.as_os_str().is_empty() && matches_glob(&glob.to_string_lossy(), above))
    };
    matches_above(glob, path) || (takes_contents && matches_above(path, glob))
}

impl Subject {
    pub fn matches_tool(&self, tool: &str) -> bool {
        matches!(self, Self::Tool(glob) if fast_glob::glob_match(glob, tool.to_lowercase()))
    }

    /// The globs for the words after `program`, if this is a rule for it.
    pub fn words_for(&self, program: &str) -> Option<&[String]> {
        match self {
            Self::Command { program: glob, words } if matches_word(glob, program) => Some(words),
            _ => None,
        }
    }
}

/// In `.gitignore` and in Claude Code's permissions, a leading `/` is the project's root. But `/var/**` shouldn't
/// catch a project's own `var`.
fn means_project(glob: &str, world: &dyn World) -> bool {
    let first = glob.split('/').next().unwrap_or(glob);
    (first == glob || !first.contains(['*', '?', '[', '{']))
        && world.entry(&Path::new("/").join(first)) == Entry::Missing
}

/// In a word, unlike in a path, `*` also matches `/`.
pub(crate) fn matches_word(glob: &str, word: &str) -> bool {
    glob == word
        || (glob.contains(['*', '?', '[', '{'])
            && fast_glob::glob_match(glob.replace('/', "\0"), word.replace('/', "\0")))
}
