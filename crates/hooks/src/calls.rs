//! A tool call in the terms of the approval loop.

use approvals::{Fingerprint, HeldCall, Moment};
use judge::Judgement;
use model::paths::{self, LastLink};
use model::text::shorten;
use model::{Intent, Result, Verdict, World};
use protocol::{Payload, ToolCall};
use system::Machine;

/// Of a file's contents or an MCP call's arguments, a request keeps this much to show. Its key covers them all.
const LONGEST_INPUT_SHOWN: usize = 100_000;

pub(crate) fn moment(payload: &Payload) -> Result<Moment> {
    let tool_use = payload.tool_use_id.as_ref().map(|id| Fingerprint::of([id]));
    Ok(Moment { session: payload.session()?, tool_use, now: system::now() })
}

/// What a grant matches: the tool, the whole command, its directory and the sandbox; or another tool's whole input.
pub(crate) fn key(call: &ToolCall, intent: &Intent, machine: &Machine) -> Result<Fingerprint> {
    let (folder, tokens) = match intent {
        Intent::Shell { command } => {
            let canonical = shell::canonical(command);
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
        _ => shorten(&format!("{} {}", call.name, call.input_text()?), LONGEST_INPUT_SHOWN),
    };
    let held = judgement.parts.iter().filter(|part| part.verdict() > Verdict::Pass);
    let text_of = |part: &judge::Part| {
        command.get(part.span.clone()).filter(|text| !text.is_empty()).map_or(part.words.join(" "), Into::into)
    };
    let whys = [finding]
        .into_iter()
        .chain(judgement.objections().map(|(_, finding)| finding))
        .map(|finding| finding.why.clone());
    let rule = finding.rule;
    Ok(Some(HeldCall {
        tool: call.name.to_owned(),
        folder: machine.folder.clone(),
        project: machine.project.root.clone(),
        held_parts: distinct(held.clone().map(|part| shorten(&text_of(part), 2_000))),
        words: gravest.words.iter().take(64).map(|word| shorten(word, 200)).collect(),
        verb: shorten(&gravest.verb, 60),
        family: gravest.family.unwrap_or("other").to_owned(),
        rule: rule.id.to_owned(),
        whys: distinct(whys),
        risk: rule.risk,
        scope: rule.scope.to_owned(),
        rollback: rule.rollback.to_owned(),
        preflight: rule.preflight.to_owned(),
        instead: rule.instead.map(Into::into),
        is_single: judgement.is_single(),
        disables_sandbox: call.disables_sandbox(),
        witnesses: distinct(held.flat_map(|part| part.witnesses.iter().cloned())),
        command,
    }))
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
