//! The holds and denies that narrow a `pass`. Trust in that `pass` rests on them.
//!
//! A limit is named by what it covers and not by its verdict, so a `hold` that becomes a `deny` is the same limit.

use crate::Rule;
use crate::policy::Policy;
use crate::policy::user_rule::{AccessKind, Subject};
use crate::tools;
use fast_glob::glob_match;
use model::Verdict;

/// What an entry is about.
enum Reach<'a> {
    /// The id of a rule that `[verdicts]` names.
    BuiltIn(&'static str),
    Own(&'a Subject),
}

impl Policy {
    /// Every limit that this policy sets. `of_checks` are the rules that it may name beside the tables'.
    pub fn limits(&self, of_checks: &[&'static Rule]) -> Vec<String> {
        self.reaches(of_checks, &|verdict, _| verdict > Verdict::Pass).iter().map(Reach::name).collect()
    }

    /// Those that may narrow the `pass` at `place`, which is its file and line.
    pub fn limits_of(&self, place: &str, of_checks: &[&'static Rule]) -> Vec<String> {
        let passed = self.reaches(of_checks, &|verdict, origin| verdict == Verdict::Pass && origin == place);
        let limits = self.reaches(of_checks, &|verdict, _| verdict > Verdict::Pass);
        limits.iter().filter(|limit| passed.iter().any(|pass| pass.may_meet(limit))).map(Reach::name).collect()
    }

    fn reaches(&self, of_checks: &[&'static Rule], is_wanted: &dyn Fn(Verdict, &str) -> bool) -> Vec<Reach<'_>> {
        let named: Vec<_> = self.overrides.iter().filter(|entry| is_wanted(entry.verdict, &entry.origin)).collect();
        let ids = tools::all_rules().chain(of_checks.iter().copied()).map(|rule| rule.id);
        let mut ids: Vec<&str> = ids.filter(|id| named.iter().any(|entry| glob_match(&entry.ids, id))).collect();
        ids.sort_unstable();
        ids.dedup();
        let own = self.rules.iter().filter(|rule| is_wanted(rule.verdict, &rule.origin));
        ids.into_iter().map(Reach::BuiltIn).chain(own.map(|rule| Reach::Own(&rule.subject))).collect()
    }
}

impl Reach<'_> {
    fn name(&self) -> String {
        match self {
            Self::BuiltIn(id) => (*id).to_owned(),
            Self::Own(Subject::Command { program, words }) => {
                format!("command {program} {}", words.join(" ")).trim_end().to_owned()
            }
            Self::Own(Subject::Tool(glob)) => format!("tool {glob}"),
            Self::Own(Subject::Path { glob, on: AccessKind::Read }) => format!("reading {glob}"),
            Self::Own(Subject::Path { glob, on: AccessKind::Write }) => format!("writing {glob}"),
            Self::Own(Subject::Path { glob, on: AccessKind::Any }) => format!("path {glob}"),
        }
    }

    /// Whether one call may fall under both. A wrong yes costs only a question.
    fn may_meet(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::BuiltIn(one), Self::BuiltIn(other)) => one == other,
            (Self::BuiltIn(id), Self::Own(subject)) | (Self::Own(subject), Self::BuiltIn(id)) => may_bring(subject, id),
            (Self::Own(one), Self::Own(other)) => match (one, other) {
                (Subject::Command { program: one, .. }, Subject::Command { program: other, .. })
                | (Subject::Tool(one), Subject::Tool(other)) => glob_match(one, other) || glob_match(other, one),
                (Subject::Path { glob: one, .. }, Subject::Path { glob: other, .. }) => may_share_paths(one, other),
                (Subject::Path { .. }, Subject::Command { .. }) | (Subject::Command { .. }, Subject::Path { .. }) => {
                    crate::paths::RULES.iter().any(|rule| may_bring(one, rule.id) && may_bring(other, rule.id))
                }
                _ => false,
            },
        }
    }
}

/// Whether a call that the subject matches may come under this built-in rule.
fn may_bring(subject: &Subject, id: &str) -> bool {
    let is_about_paths = crate::paths::RULES.iter().any(|rule| rule.id == id);
    match subject {
        Subject::Path { .. } => is_about_paths,
        Subject::Tool(_) => id.starts_with("mcp."),
        Subject::Command { program, .. } => match tools::find(program) {
            Some((family, tool)) => {
                let works_on_files = tools::works_on_files(family);
                (is_about_paths && works_on_files)
                    || tool.rules.iter().chain(family.reported.iter().copied()).any(|rule| rule.id == id)
            }
            // A script or a glob may stand for any program.
            None => true,
        },
    }
}

/// By the text before each glob's first wildcard. Globs with different anchors may always meet.
fn may_share_paths(one: &str, other: &str) -> bool {
    fn start(glob: &str) -> &str {
        glob.split(['*', '?', '[', '{']).next().unwrap_or_default()
    }
    let anchor = |glob: &str| glob.chars().next().filter(|first| ['/', '~'].contains(first));
    anchor(one) != anchor(other) || start(one).starts_with(start(other)) || start(other).starts_with(start(one))
}
