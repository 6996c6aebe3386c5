//! When the guard interrupts, by which rules, and what comes of it.

use super::tally::{self, Counts, RuleTally};
use crate::report::Report;
use crate::styled::{BAD, CAUTION, FAINT, PLAIN, STRONG, Styled, styled};
use jiff::ToSpan;
use jiff::civil::Date;
use model::text::one_line;
use serde::Serialize;
use serde_json::json;
use std::collections::BTreeMap;
use store::audit::AuditRecord;
use unicode_width::UnicodeWidthStr;

const LONGEST_BAR: usize = 20;
const MOST_DAYS: i64 = 31;
const COLUMNS: [&str; 5] = ["held", "denied", "approved", "rejected", "undone"];
/// Different marks, so that the bars can be read without colour.
const HELD_MARK: &str = "█";
const DENIED_MARK: &str = "░";

type ChartRow = (String, Counts);

#[derive(Serialize)]
struct DayTally {
    day: String,
    #[serde(flatten)]
    counts: Counts,
}

pub(super) fn report(entries: &[AuditRecord]) -> Report {
    let entries = tally::countable(entries);
    let (total, days, rules) = (Counts::of(entries.iter().copied()), tally::by_day(&entries), tally::by_rule(&entries));
    let described = |(day, counts): (&Date, &Counts)| DayTally { day: day.to_string(), counts: *counts };
    let json = json!({ "total": total, "days": days.iter().map(described).collect::<Vec<_>>(), "rules": rules });
    if entries.is_empty() {
        return Report::new("No interruptions.", json);
    }

    let mut rule_rows: Vec<ChartRow> = rules.iter().map(|row| (name(row), row.counts)).collect();
    let others = Counts::of(entries.iter().copied().filter(|entry| entry.rule.is_none()));
    rule_rows.extend((others != Counts::default()).then(|| ("(no rule)".into(), others)));
    let width = rule_rows.iter().map(|(name, _)| name.width()).fold("day (UTC) ".len(), usize::max);

    let mut sections = vec![headline(total), chart("day (UTC)", &day_rows(&days), width)];
    if days.len() > recent(&days).count() {
        sections.push(format!("Only the last {MOST_DAYS} days are drawn; `--until` goes further back.").into());
    }
    sections.push(chart("rule", &rule_rows, width));
    let interrupting = rules.iter().filter(|row| row.counts.interruptions > 0);
    let reliefs: String = interrupting.map(|row| format!("\n{}  {}", padded(&name(row), width), relief(row))).collect();
    if !reliefs.is_empty() {
        sections.push(styled(STRONG, "To relax a rule") + reliefs);
    }
    Report::styled(Styled::join(sections, "\n\n"), json)
}

fn headline(Counts { held, denied, approved, rejected, undone, .. }: Counts) -> Styled {
    styled(CAUTION, format!("{HELD_MARK} {held} held"))
        + ", "
        + styled(BAD, format!("{DENIED_MARK} {denied} denied"))
        + format!("; {approved} approved, {rejected} rejected, {undone} undone")
}

fn recent(days: &BTreeMap<Date, Counts>) -> impl Iterator<Item = Date> {
    let before = days.keys().last().and_then(|last| last.checked_sub(MOST_DAYS.days()).ok());
    days.keys().copied().filter(move |day| Some(*day) > before)
}

/// With the quiet days in between, or the chart would hide them.
fn day_rows(days: &BTreeMap<Date, Counts>) -> Vec<ChartRow> {
    let Some((first, last)) = recent(days).next().zip(recent(days).last()) else { return Vec::new() };
    let all = first.series(1.day()).take_while(|day| *day <= last);
    all.map(|day| (day.to_string(), days.get(&day).copied().unwrap_or_default())).collect()
}

fn chart(heading: &str, rows: &[ChartRow], width: usize) -> Styled {
    let most = rows.iter().map(|(_, counts)| counts.interruptions).fold(LONGEST_BAR, usize::max);
    let bar = |mark: &str, count: usize| mark.repeat((count * LONGEST_BAR).div_ceil(most));
    let mut text = styled(STRONG, format!("{}  {}", padded(heading, width), COLUMNS.join("  ")));
    for (name, counts) in rows {
        text += format!("\n{}", padded(name, width));
        let numbers = [counts.held, counts.denied, counts.approved, counts.rejected, counts.undone];
        for (column, number) in COLUMNS.iter().zip(numbers) {
            text += styled(if number == 0 { FAINT } else { PLAIN }, format!(" {number:>0$}", column.len() + 1));
        }
        if counts.interruptions > 0 {
            text += "  ";
            text += styled(CAUTION, bar(HELD_MARK, counts.held)) + styled(BAD, bar(DENIED_MARK, counts.denied));
        }
    }
    text
}

fn name(row: &RuleTally) -> String {
    one_line(row.rule, 60)
}

fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

fn relief(row: &RuleTally) -> String {
    match (row.origin, &row.policy_line) {
        (Some(origin), _) => format!("change the entry at {origin}"),
        (None, Some(line)) => format!("under [verdicts]: {line}"),
        (None, None) if row.rule == workflow::rules::GATE.id => "under [workflow]: always_writable = [\"PATH\"]".into(),
        (None, None) => "no policy lifts it".into(),
    }
}
