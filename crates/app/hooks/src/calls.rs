//! A tool call in the terms of the approval loop.

use crate::masking;
use adapter::{Payload, ToolCall};
use approvals::{HeldCall, Moment};
use decide::watchdog;
use judge::Judgement;
use model::paths::{self, LastLink};
use model::text::shorten;
use model::{Action, Call, Fingerprint, Intent, Loss, Result, Verdict, Witness, World};
use shell::{Canonical, Dialect};
use std::path::Path;
use std::time::Duration;
use system::Machine;

const LONGEST_KEYING: Duration = Duration::from_millis(500);

pub(crate) fn moment(payload: &Payload) -> Result<Moment> {
    Ok(Moment { session: payload.session()?, event: event(payload), now: system::now() })
}

/// For spending a grant and renewing it. The event covers the call's text too, since some models reuse their ids.
pub(crate) fn moment_of_run(payload: &Payload) -> Result<Moment> {
    let call = payload.tool_call()?;
    let text = call.command().map_or_else(|| call.input_text(), Ok)?;
    let event = event(payload).map(|event| Fingerprint::of([&event.to_string(), call.name, &text]));
    Ok(Moment { event, ..moment(payload)? })
}

/// The same for both runs of a hook that is registered twice.
pub(crate) fn event(payload: &Payload) -> Option<Fingerprint> {
    payload.call_id.as_ref().map(|id| Fingerprint::of([id].into_iter().chain(&payload.sent_at)))
}

/// The same before and after a call.
pub(crate) fn id(payload: &Payload) -> Option<Fingerprint> {
    payload.call_id.as_ref().map(|id| Fingerprint::of([id]))
}

/// Empty if the client gave no id.
pub(crate) fn event_name(payload: &Payload) -> String {
    id(payload).map(|id| id.to_string()).unwrap_or_default()
}

pub(crate) fn origin(call: &Call, payload: &Payload, machine: &Machine) -> undo::Origin {
    let command = masking::values_to_hide(machine).mask(&call.summary());
    undo::Origin::of_call(&command, payload.session().ok(), event_name(payload), machine)
}

/// What a grant matches: the tool, the whole command, its directory and the sandbox; or another tool's whole input.
pub(crate) fn key(call: &ToolCall, intent: &Intent, machine: &Machine) -> Result<Fingerprint> {
    let (folder, tokens) = match intent {
        Intent::Shell { command } => {
            let canonical = canonical(command, Dialect::of(machine.shell()))?;
            (canonical.folder, canonical.tokens)
        }
        Intent::PowerShell { command } => (None, vec![command.clone()]),
        _ => (None, vec![call.input_text()?]),
    };
    let folder = folder.unwrap_or_default();
    let folder = match folder.strip_prefix("~/").zip(machine.places().home.as_ref()) {
        Some((rest, home)) => home.join(rest),
        None => machine.folder.join(folder),
    };
    // `cd` reads `..` by spelling, before it follows any link.
    let folder = paths::resolve(&paths::fold(&folder), LastLink::Follow, machine);
    let setting = [call.name.to_owned(), folder.to_string_lossy().into_owned(), call.disables_sandbox().to_string()];
    Ok(Fingerprint::of(setting.iter().chain(&tokens)))
}

fn canonical(command: &str, dialect: Dialect) -> Result<Canonical> {
    if !shell::could_be_slow(command) {
        return Ok(shell::canonical(command, dialect));
    }
    let text = command.to_owned();
    let read = watchdog::within(LONGEST_KEYING, move || shell::canonical(&text, dialect))?;
    Ok(read.unwrap_or_else(|| Canonical::verbatim(command)))
}

/// None if the judgement has no objection.
pub(crate) fn held(
    call: &ToolCall,
    intent: &Intent,
    judgement: &Judgement,
    machine: &Machine,
) -> Result<Option<HeldCall>> {
    let Some((gravest, finding)) = judgement.objection() else { return Ok(None) };
    let command = match intent {
        Intent::Shell { command } | Intent::PowerShell { command } => command.clone(),
        _ => format!("{} {}", call.name, call.input_text()?),
    };
    let held = judgement.parts.iter().filter(|part| part.verdict() > Verdict::Pass);
    let own_text = |part: &judge::Part| command.get(part.span.clone()).filter(|it| !it.is_empty()).map(String::from);
    let text_of =
        |part: &judge::Part| part.chain(&command).or_else(|| own_text(part)).unwrap_or_else(|| part.words.join(" "));
    let whys = [finding]
        .into_iter()
        .chain(judgement.objections().map(|(_, finding)| finding))
        .map(|finding| finding.why.clone());
    let rule = finding.rule;
    let known = masking::values_to_hide(machine);
    Ok(Some(HeldCall {
        tool: call.name.to_owned(),
        folder: machine.folder.clone(),
        project: machine.project.root.clone(),
        chain: gravest.chain(&command).map(|chain| shorten(&known.mask(&chain), 2_000)),
        held_parts: distinct(held.clone().map(|part| shorten(&known.mask(&text_of(part)), 2_000))),
        words: gravest.words.iter().take(64).map(|word| shorten(&known.mask(word), 200)).collect(),
        spelling: own_text(gravest).map(|text| shorten(&known.mask(&text), 2_000)),
        verb: shorten(&gravest.verb, 60),
        family: gravest.family.unwrap_or("other").to_owned(),
        rule: rule.id.to_owned(),
        managed: judgement.managed_place(Verdict::Hold).map(Into::into),
        whys: distinct(whys),
        risk: rule.risk,
        scope: rule.scope.to_owned(),
        rollback: undo::rules::rollback(judgement, rule, machine),
        advice: rule.advice.to_owned(),
        instead: rule.instead.map(Into::into),
        is_single: judgement.is_single(),
        disables_sandbox: call.disables_sandbox(),
        witnesses: distinct(
            deletions(judgement)
                .chain([gravest].into_iter().chain(held).flat_map(|part| part.witnesses.clone()))
                .chain(judgement.sources.iter().cloned().map(Witness::Contents))
                .chain(inputs(judgement, machine)),
        ),
        changes_first: judgement.changes_before_hold(),
        repeatable_rules: judgement.repeatable_rules().map(|ids| ids.into_iter().map(Into::into).collect()),
        routine_steps: judgement.routine_steps(machine),
        command: known.mask(&command),
    }))
}

fn deletions(judgement: &Judgement) -> impl Iterator<Item = Witness> {
    judgement.losses().into_iter().filter(|loss| matches!(loss, Loss::Deleted(_))).map(Witness::Loss)
}

/// The project's files that are read on the way to a held part, as in `cat app.yaml | kubectl apply -f -`.
fn inputs(judgement: &Judgement, machine: &Machine) -> impl Iterator<Item = Witness> {
    let up_to_last_held = judgement.parts.iter().rev().skip_while(|part| part.verdict() == Verdict::Pass);
    let reads = up_to_last_held.flat_map(|part| &part.effects).filter(|access| access.action == Action::Read);
    let is_inside =
        |path: &&Path| machine.places().project.as_ref().is_some_and(|root| path.starts_with(root) && path != root);
    reads.filter_map(|access| access.target.base()).filter(is_inside).map(|path| Witness::Contents(path.to_owned()))
}

/// The first different items, since a loop repeats its parts.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    const MOST: usize = 64;
    items.fold(Vec::new(), |mut kept, item| {
        if kept.len() < MOST && !kept.contains(&item) {
            kept.push(item);
        }
        kept
    })
}
