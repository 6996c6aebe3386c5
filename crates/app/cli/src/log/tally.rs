//! The log's entries, counted in all, by day and by rule.

use judge::Level;
use serde::Serialize;
use std::collections::{BTreeMap, HashSet};
use store::audit::{AuditRecord, AuditVerdict};

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub(super) struct Counts {
    /// The held and the denied together.
    pub interruptions: usize,
    pub held: usize,
    pub denied: usize,
    pub approved: usize,
    pub rejected: usize,
    pub undone: usize,
}

#[derive(Serialize)]
pub(super) struct RuleTally<'a> {
    pub rule: &'a str,
    pub origin: Option<&'a str>,
    #[serde(flatten)]
    pub counts: Counts,
    /// The line under `[verdicts]` that would let the rule's calls pass.
    #[serde(rename = "policyLine")]
    pub policy_line: Option<String>,
    #[serde(skip)]
    requests: HashSet<&'a str>,
}

/// Without the entries that count for nothing, and with one for a call that was undone in several goes.
pub(super) fn countable(entries: &[AuditRecord]) -> Vec<&AuditRecord> {
    let (mut kept, mut undone) = (Vec::new(), HashSet::new());
    for entry in entries {
        match entry.verdict {
            AuditVerdict::Pass | AuditVerdict::Allow => {}
            AuditVerdict::Undo if !undone.insert(entry.call.as_ref().map(ToString::to_string)) => {}
            _ => kept.push(entry),
        }
    }
    kept
}

impl Counts {
    pub fn of<'a>(entries: impl IntoIterator<Item = &'a AuditRecord>) -> Self {
        let mut counts = Self::default();
        entries.into_iter().for_each(|entry| counts.add(entry));
        counts
    }

    fn add(&mut self, entry: &AuditRecord) {
        match entry.verdict {
            AuditVerdict::Hold | AuditVerdict::Ask => self.held += 1,
            AuditVerdict::Deny => self.denied += 1,
            AuditVerdict::Approve => self.approved += 1,
            AuditVerdict::Reject => self.rejected += 1,
            AuditVerdict::Undo => self.undone += 1,
            AuditVerdict::Pass | AuditVerdict::Allow => {}
        }
        self.interruptions = self.held + self.denied;
    }
}

/// In UTC, as the log's times are.
fn day(entry: &AuditRecord) -> jiff::civil::Date {
    let time = jiff::Timestamp::from_millisecond(entry.time as i64).unwrap_or_default();
    jiff::tz::Offset::UTC.to_datetime(time).date()
}

pub(super) fn by_day(entries: &[&AuditRecord]) -> BTreeMap<jiff::civil::Date, Counts> {
    let mut days = BTreeMap::<_, Counts>::new();
    entries.iter().for_each(|entry| days.entry(day(entry)).or_default().add(entry));
    days
}

/// The rule that interrupts most comes first.
pub(super) fn by_rule<'a>(entries: &[&'a AuditRecord]) -> Vec<RuleTally<'a>> {
    let mut rows: Vec<RuleTally> = Vec::new();
    for entry in entries {
        let Some(rule) = entry.rule.as_deref() else { continue };
        let (origin, request) = (entry.origin.as_deref(), entry.request.as_deref());
        // A decision doesn't know where the user's own rule is written, but its request's hold did.
        let is_decision = matches!(entry.verdict, AuditVerdict::Approve | AuditVerdict::Reject);
        let by_request =
            rows.iter().position(|row| is_decision && request.is_some_and(|request| row.requests.contains(request)));
        let position = by_request.or_else(|| rows.iter().position(|row| row.rule == rule && row.origin == origin));
        let position = position.unwrap_or_else(|| {
            let policy_line = can_be_relaxed(rule).then(|| format!("{rule:?} = \"pass\""));
            rows.push(RuleTally { rule, origin, counts: Counts::default(), policy_line, requests: HashSet::new() });
            rows.len() - 1
        });
        if let Some(row) = rows.get_mut(position) {
            row.counts.add(entry);
            row.requests.extend(request);
        }
    }
    rows.sort_by_key(|row| std::cmp::Reverse(row.counts.interruptions));
    rows
}

fn can_be_relaxed(id: &str) -> bool {
    judge::rules().iter().any(|rule| rule.id == id && rule.level != Level::Deny)
}
