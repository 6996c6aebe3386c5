//! `interlock explain`: the hook's own decision on a command, laid out.

mod words;

pub(crate) use words::{ExplainArguments, with_own_flags_first};

use crate::policy;
use crate::report::Report;
use crate::styled::{CAUTION, FAINT, PLAIN, STRONG, Styled, of_verdict, styled};
use judge::{Finding, Judgement, Part};
use model::text::{one_line, shorten, visible};
use model::{Category, Result, Tier, Verdict};
use policies::{Policies, Situation};
use serde_json::{Value, json};
use std::collections::HashSet;
use system::Machine;
use unicode_width::UnicodeWidthStr;
use workflow::rules::GATE;

/// A part is marked in at most this much of its line, on either side.
const CONTEXT: usize = 50;

pub(crate) fn run(arguments: &ExplainArguments, machine: &Machine) -> Result<Report> {
    let command = arguments.command()?;
    let policies = Policies::load(machine);
    let outcome = Situation::of_command_line(&policies, machine).decide_command(&command)?;
    let judgement = outcome.judgement();
    let mut parts: Vec<&Part> = judgement.parts.iter().filter(|part| !is_empty(part)).collect();
    parts.sort_by_key(|part| part.span.start);

    let objection = judgement.objection().map(|(_, finding)| finding);
    let is_gates = |finding: &&Finding| finding.rule.id == GATE.id;
    let headline = match (outcome.refusals().first(), objection) {
        (Some(refusal), _) if is_gates(&refusal) => format!("the workflow's gate: {}", refusal.as_problem()),
        (Some(refusal), _) => format!("rule {}: {}", refusal.rule.id, refusal.as_problem()),
        (None, Some(finding)) => format!("it {}", finding.why),
        (None, None) => "Interlock has no objection".into(),
    };
    let mut sections =
        vec![styled(of_verdict(outcome.verdict()).bold(), outcome.verdict().to_string()) + ": " + headline];
    // A wrapper shares its span with what it runs, and would seem to contradict that verdict.
    let stopped: HashSet<_> =
        parts.iter().filter(|part| part.verdict() > Verdict::Pass).map(|part| &part.span).collect();
    let shown = parts.iter().filter(|part| part.verdict() > Verdict::Pass || !stopped.contains(&part.span));
    // A script has many steps, of which those matter that change a file or meet a rule.
    let matters = |part: &Part| !part.findings.is_empty() || part.effects.iter().any(|access| access.action.changes());
    let shown = shown.filter(|part| part.links.is_empty() || matters(part));
    sections.extend(shown.map(|part| section(&command, part)));
    sections.extend(policy::warnings(&policies).map(|lines| styled(CAUTION, lines)));
    let json = json!({
        "verdict": outcome.verdict(),
        "rule": objection.map(|finding| finding.rule.id),
        "gate": outcome.refusals().iter().find(is_gates).map(Finding::as_problem),
        "refusals": outcome.refusals().iter().map(refusal).collect::<Vec<_>>(),
        "parts": parts.iter().map(|part| described(&command, part, judgement, machine)).collect::<Vec<_>>(),
        "ignoredPolicy": policy::ignored(&policies),
    });
    Ok(Report::styled(Styled::join(sections, "\n\n"), json))
}

fn refusal(finding: &Finding) -> Value {
    json!({ "rule": finding.rule.id, "message": finding.why, "help": finding.help })
}

/// Such as a plain assignment.
fn is_empty(part: &Part) -> bool {
    part.words.is_empty() && part.effects.is_empty() && part.findings.is_empty()
}

fn section(command: &str, part: &Part) -> Styled {
    let tier = match (part.tier(), part.category) {
        (Tier::T0, _) => "T0, only reads",
        (Tier::T1, Category::Unknown) => "T1, no rule knows this program",
        (Tier::T1, _) => "T1, changes nothing that a rule protects",
        (Tier::T2, _) => "T2, a plan or a dry run",
        (Tier::T3, _) => "T3, can't simply be redone",
    };
    let mut fields = vec![("verdict", part.verdict().to_string()), ("tier", tier.into())];
    let runs = part.chain(command).unwrap_or_else(|| part.words.join(" "));
    fields.extend((!runs.is_empty() && command.get(part.span.clone()) != Some(&runs)).then_some(("runs", runs)));
    fields.extend(part.effects.iter().map(|access| ("effect", access.to_string())));
    let is_idle = |finding: &&Finding| {
        finding.verdict == Verdict::Pass && finding.origin.is_none() && part.verdict() > Verdict::Pass
    };
    for finding in part.findings.iter().filter(|finding| !is_idle(finding)) {
        let origin = finding.whence();
        fields.extend([
            ("rule", format!("{} ({}{origin})", finding.rule.id, finding.verdict)),
            ("why", finding.why.clone()),
        ]);
        fields.extend(
            finding.rule.instead.filter(|_| finding.verdict > Verdict::Pass).map(|safer| ("instead", safer.to_owned())),
        );
    }
    let line = |(label, value): &(&str, String)| {
        let style = if *label == "verdict" { of_verdict(part.verdict()) } else { PLAIN };
        styled(FAINT, format!("  {label:<8} ")) + styled(style, one_line(value, 300))
    };
    marked(command, part) + "\n" + Styled::join(fields.iter().map(line), "\n")
}

/// The part's first line, with carets under the part.
fn marked(command: &str, part: &Part) -> Styled {
    let shown = |text: &str| visible(text).replace('\t', " ");
    let (before, rest) = command.split_at_checked(part.span.start).unwrap_or(("", command));
    let line = rest.lines().next().unwrap_or_default();
    let (own, after) = line.split_at_checked(part.span.len()).unwrap_or((line, ""));
    let before = shown(before.rsplit('\n').next().unwrap_or_default());
    let before = match before.char_indices().nth_back(CONTEXT) {
        Some((start, _)) => format!("…{}", before.split_at(start).1),
        None => before,
    };
    let (own, after) = (shorten(&shown(own), 3 * CONTEXT), shorten(&shown(after), CONTEXT));
    let (indent, carets) = (" ".repeat(before.width()), "^".repeat(own.width().max(1)));
    Styled::from(before) + styled(STRONG, own) + after + "\n" + indent + styled(of_verdict(part.verdict()), carets)
}

fn described(command: &str, part: &Part, judgement: &Judgement, machine: &Machine) -> Value {
    let finding = |finding: &Finding| {
        let rule = finding.rule;
        json!({ "rule": rule.id, "verdict": finding.verdict, "why": finding.why, "scope": rule.scope, "rollback": undo::rules::rollback(judgement, rule, machine), "instead": rule.instead, "origin": finding.origin, "managed": finding.is_managed })
    };
    let effect = |access: &model::Access| json!({ "action": access.action, "path": access.target.to_string(), "recursive": access.recursive });
    let gravest = part.findings.iter().min_by_key(|finding| std::cmp::Reverse(finding.verdict));
    json!({
        "text": command.get(part.span.clone()),
        "start": part.span.start,
        "end": part.span.end,
        "words": part.words,
        "chain": part.chain(command),
        "verdict": part.verdict(),
        "tier": part.tier(),
        "category": part.category,
        "rule": gravest.map(|finding| finding.rule.id),
        "why": gravest.map(|finding| &finding.why),
        "effects": part.effects.iter().map(effect).collect::<Vec<_>>(),
        "findings": part.findings.iter().map(finding).collect::<Vec<_>>(),
    })
}
