//! `interlock log`

mod summary;
mod tally;

use crate::report::Report;
use crate::styled::{BAD, CAUTION, FAINT, GOOD, NOTABLE, PLAIN, Styled, styled};
use model::text::{counted, one_line};
use model::{Problem, Result, Timestamp};
use serde_json::{Value, json};
use store::audit::{AuditLog, AuditRecord, AuditVerdict};
use system::Machine;

/// Each with what else people call it.
const VERDICTS: [(AuditVerdict, &str); 8] = [
    (AuditVerdict::Hold, "hold held"),
    (AuditVerdict::Deny, "deny denied"),
    (AuditVerdict::Ask, "ask asked"),
    (AuditVerdict::Approve, "approve approved"),
    (AuditVerdict::Reject, "reject rejected"),
    (AuditVerdict::Allow, "allow allowed spent"),
    (AuditVerdict::Undo, "undo undone"),
    (AuditVerdict::Pass, "pass passed"),
];

#[derive(clap::Args)]
pub(crate) struct LogArguments {
    /// From this long ago (30m, 2h, 7d), or from a date or time (2026-03-01, 2026-03-01T09:00Z)
    #[arg(long, value_name = "TIME")]
    since: Option<String>,
    /// Up to this time, written as for --since
    #[arg(long, value_name = "TIME")]
    until: Option<String>,
    /// A session's id, or its start
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// A rule's id, or a glob such as `git.*`
    #[arg(long, value_name = "ID")]
    rule: Option<String>,
    /// hold, deny, ask, approve, reject, allow (a spent grant), undo or pass
    #[arg(long)]
    verdict: Option<String>,
    /// Every repository, not only this one
    #[arg(long)]
    all: bool,
    /// Only the newest entries
    #[arg(long, short = 'n', value_name = "COUNT")]
    limit: Option<usize>,
    /// Draw the interruptions per day and by rule, with what came of them and the policy line that would relax each
    #[arg(long)]
    summary: bool,
}

pub(crate) fn run(arguments: &LogArguments, machine: &Machine) -> Result<Report> {
    let (log, now) = (AuditLog::of(machine)?, system::now());
    let since = arguments.since.as_deref().map(|text| moment(text, now)).transpose()?;
    let until = arguments.until.as_deref().map(|text| moment(text, now)).transpose()?;
    let verdict = arguments.verdict.as_deref().map(verdict).transpose()?;
    let rules = arguments.rule.as_deref().map(str::to_lowercase);
    let is_rule = |glob: &str, id: &str| fast_glob::glob_match(glob, id) || id.split('.').next() == Some(glob);
    let (mut entries, unreadable) = log.read(|entry| {
        (arguments.all || entry.repository == log.repository)
            && since.is_none_or(|since| entry.at() >= since)
            && until.is_none_or(|until| entry.at() <= until)
            && verdict.is_none_or(|verdict| entry.verdict == verdict)
            && arguments
                .session
                .as_ref()
                .is_none_or(|start| entry.session.as_ref().is_some_and(|id| id.starts_with(start)))
            && rules.as_ref().is_none_or(|glob| entry.rule.as_ref().is_some_and(|id| is_rule(glob, id)))
    })?;
    entries.drain(..entries.len().saturating_sub(arguments.limit.unwrap_or(usize::MAX)));

    let mut report = if arguments.summary { summary::report(&entries) } else { list(&entries) };
    if unreadable > 0 {
        report.text +=
            &format!("\nwarning: skipped {} that a crash tore or a newer Interlock wrote", counted(unreadable, "line"));
    }
    Ok(report.with("skipped", unreadable))
}

fn verdict(name: &str) -> Result<AuditVerdict> {
    let found = VERDICTS.iter().find(|(_, names)| names.split(' ').any(|known| known.eq_ignore_ascii_case(name)));
    found.map(|(deed, _)| *deed).ok_or_else(|| {
        Problem::new(format!("`{}` is not a verdict", one_line(name, 60)))
            .help("give hold, deny, ask, approve, reject, allow, undo or pass")
    })
}

/// A time with no offset is in UTC, as the log's own are.
fn moment(text: &str, now: Timestamp) -> Result<Timestamp> {
    let ago = || {
        let span: jiff::Span = text.parse().ok()?;
        let milliseconds = span.abs().total(jiff::SpanTotal::from(jiff::Unit::Millisecond).days_are_24_hours()).ok()?;
        Some(now.0.saturating_sub(milliseconds as u64))
    };
    let civil = || jiff::tz::Offset::UTC.to_timestamp(text.parse().ok()?).ok();
    let exact = || text.parse::<jiff::Timestamp>().ok().or_else(civil).map(|time| time.as_millisecond().max(0) as u64);
    ago().or_else(exact).map(Timestamp).ok_or_else(|| {
        Problem::new(format!("`{}` is not a time", one_line(text, 60)))
            .help("write 30m, 2h, 7d, 2026-03-01 or 2026-03-01T09:00Z")
    })
}

fn list(entries: &[AuditRecord]) -> Report {
    let line = |entry: &AuditRecord| {
        let (verdict, request) =
            (format!("{:?}", entry.verdict).to_lowercase(), entry.request.as_deref().unwrap_or("-"));
        let rule = entry.rule.as_deref().unwrap_or("-");
        let style = match entry.verdict {
            AuditVerdict::Hold | AuditVerdict::Ask => CAUTION,
            AuditVerdict::Deny | AuditVerdict::Reject => BAD,
            AuditVerdict::Approve | AuditVerdict::Allow => GOOD,
            AuditVerdict::Undo => NOTABLE,
            AuditVerdict::Pass => PLAIN,
        };
        styled(FAINT, entry.at().utc())
            + styled(style, format!("  {verdict:<7}"))
            + format!("  {request:<10}  {rule:<22}  {}", one_line(&entry.command, 100))
    };
    let described = |entry: &AuditRecord| {
        let AuditRecord { verdict, rule, origin, request, via, tool, command, cwd, repository, session, agent, .. } =
            entry;
        json!({
            "time": entry.at().utc(), "verdict": verdict, "rule": rule, "origin": origin, "request": request, "via": via,
            "tool": tool, "command": command, "cwd": cwd, "repository": repository, "sessionId": session, "agentId": agent,
        })
    };
    let text = if entries.is_empty() { "No entries.".into() } else { Styled::join(entries.iter().map(line), "\n") };
    Report::styled(text, json!({ "entries": entries.iter().map(described).collect::<Vec<Value>>() }))
}
