//! The judge's share of the user's policy: the preset, verdicts by rule id, and the user's own rules.

mod managed;
pub(crate) mod user_rule;

use crate::{Finding, Level, Preset, Rule};
use model::text::excerpt;
use model::{Access, Verdict, World};
use std::sync::Arc;
pub use user_rule::USER_RULE;
use user_rule::{Subject, UserRule};

#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub preset: Preset,
    /// Whether a file names the preset.
    pub(crate) has_preset: bool,
    pub(crate) overrides: Vec<Override>,
    pub(crate) rules: Vec<UserRule>,
    /// The managed file alone, if it holds or denies anything. Its entries are among the others too.
    managed: Option<Arc<Policy>>,
}

/// An entry of `[verdicts]`.
#[derive(Clone, Debug)]
pub(crate) struct Override {
    pub ids: String,
    pub verdict: Verdict,
    pub origin: String,
}

impl Policy {
    pub fn with_preset(preset: Preset) -> Self {
        Self { preset, ..Self::default() }
    }

    /// The verdict that a built-in rule has under this policy.
    pub fn verdict(&self, rule: &'static Rule) -> Verdict {
        self.ruling(rule).verdict
    }

    /// The same, with the entry that it comes from.
    pub fn ruling(&self, rule: &'static Rule) -> Finding {
        let own = self.finding(rule, None, false);
        self.requirement(rule).filter(|required| required.verdict >= own.verdict).unwrap_or(own)
    }

    /// Between explicit entries the stricter wins, and none lifts a built-in deny.
    pub(crate) fn finding(&self, rule: &'static Rule, subject: Option<String>, is_excused: bool) -> Finding {
        let entries = self.overrides.iter().filter(|entry| fast_glob::glob_match(&entry.ids, rule.id));
        let (verdict, origin) = match entries.max_by_key(|entry| entry.verdict) {
            _ if rule.level == Level::Deny => (Verdict::Deny, None),
            _ if rule.is_fixed => (rule.verdict(self.preset), None),
            Some(entry) => (entry.verdict, Some(entry.origin.clone())),
            None if is_excused => (Verdict::Pass, None),
            None => (rule.verdict(self.preset), None),
        };
        let why = subject.map_or(rule.why.to_owned(), |subject| format!("{} ({})", rule.why, excerpt(&subject, 120)));
        Finding::new(rule, verdict, why, origin)
    }

    pub(crate) fn excuses_tool(&self, tool: &str) -> bool {
        self.strictest(|subject| subject.matches_tool(tool)).is_some_and(|finding| finding.verdict == Verdict::Pass)
    }

    pub(crate) fn objection_to_tool(&self, tool: &str) -> Option<Finding> {
        self.strictest(|subject| subject.matches_tool(tool)).filter(|finding| finding.verdict > Verdict::Pass)
    }

    pub(crate) fn entry_for_path(&self, access: &Access, world: &dyn World) -> Option<Finding> {
        let matching = self.rules.iter().filter(|rule| rule.matches_access(access, world));
        matching.max_by_key(|rule| rule.verdict).map(UserRule::finding)
    }

    fn strictest(&self, matches: impl Fn(&Subject) -> bool) -> Option<Finding> {
        self.rules.iter().filter(|rule| matches(&rule.subject)).max_by_key(|rule| rule.verdict).map(UserRule::finding)
    }
}
