//! Keeps secrets out of what the model is shown.

use crate::shell_masking::{MASK_LINES, MASK_OUTPUT};
use crate::{calls, session};
use adapter::{Event, Payload, Reply, Role};
use claude_code::{ClaudeCode, failed_output, monitor_output};
use decide::Outcome;
use model::{Call, Fingerprint, Intent, Result, World};
use policies::Policies;
use secrets::{Known, marker};
use std::collections::BTreeSet;
use store::{Masking, Notices, Restraints, known_secrets};
use system::Machine;

const EXPLANATION: &str = "Interlock has put `[masked:NAME]` in place of a secret in this result, and will in later \
    ones. The real value is unchanged where it is kept, and programs still get it. Refer to it by its variable, such as \
    `$NAME`. Never write a marker into a file or a command: edit the lines around it. If the task needs the value \
    shown, ask the user.";

/// After a call.
pub(crate) fn mask_result(payload: &Payload, machine: &Machine, reply: &mut Reply) {
    // A dialog's answers are the user's own words.
    let Some(call) = payload.tool_call().ok().filter(|call| call.role() != Role::Question) else { return };
    let Some(json) = payload.result_json() else { return };
    let command = call.command().unwrap_or_default();
    let mut known = known_secrets::gather(machine);
    known_secrets::add_mentioned(&mut known, &[&command, json], machine);
    let is_listing = lists_variables(&command);
    // The trap may have masked a command's output already.
    let has_markers = !command.is_empty() && marker::labels_in(json).next().is_some();
    if !(is_listing || has_markers || known.could_be_in_json(json))
        || !Policies::load_for_results(machine).secrets.masks
    {
        return;
    }
    let before: Masking = session::read(payload, machine);
    let is_revealed = calls::id(payload).is_some_and(|event| before.revealed.contains(&event));
    let Some(mut result) = payload.result().filter(|_| !is_revealed) else { return };
    let mut texts = result.texts();
    texts.iter().filter(|_| is_listing).for_each(|text| known.add_listing(text));
    let mut uncommitted = before.uncommitted.clone();
    let labels = uncommitted.confirm(&mut known, texts.iter().map(|text| text.as_str()), machine);
    if !payload.adapter.replaces_result(payload) {
        let place = if payload.event == Event::PostToolUseFailure { "a call that failed" } else { call.name };
        warn(&labels, place, payload, machine, reply);
    } else if !labels.is_empty() {
        texts.iter_mut().for_each(|text| **text = known.mask(text));
        reply.result = Some(payload.adapter.replacement(result, payload));
    }
    let agent = payload.agent_id.clone().unwrap_or_default();
    let must_tell = (has_markers || reply.result.is_some()) && !before.told.contains(&agent);
    let remember = |masking: &mut Masking| {
        masking.uncommitted = uncommitted.clone();
        must_tell && masking.told.insert(agent.clone())
    };
    // If that can't be saved, the agent hears it again.
    if (must_tell || uncommitted != before.uncommitted)
        && session::update(payload, machine, remember).unwrap_or(must_tell)
    {
        reply.to_agent.push(EXPLANATION.into());
    }
}

/// Whether the command prints a set of variables, which may be those of a container or another machine.
fn lists_variables(command: &str) -> bool {
    let is_listing = |step: &str| {
        let words: Vec<&str> = step.split_ascii_whitespace().filter(|word| !word.starts_with("2>")).collect();
        let shows_services = words.contains(&"config") && words.iter().any(|word| word.ends_with("compose"));
        shows_services || matches!(words.last(), Some(&"env" | &"printenv"))
    };
    (command.contains("env") || command.contains("compose"))
        && command.split(['|', ';', '&', '\n', '"', '\'', ')']).any(is_listing)
}

/// For secrets that the client shows the model whatever a hook replies.
fn warn(labels: &BTreeSet<String>, place: &str, payload: &Payload, machine: &Machine, reply: &mut Reply) {
    if labels.is_empty() {
        return;
    }
    let names = Vec::from_iter(labels.iter().map(String::as_str)).join(", ");
    let warning = format!(
        "Interlock: the model was shown the value of {names}, in the output of {place}, which can't be masked. \
         Replace the secret if that matters."
    );
    reply.to_agent.push(format!("Interlock: this output holds the secret value of {names}. Don't repeat or use it."));
    if payload.is_subagent() {
        // A subagent's messages never reach the user.
        let _ = session::update(payload, machine, |notices: &mut Notices| notices.texts.push(warning.clone()));
    } else {
        reply.to_user.push(warning);
    }
}

/// A monitor's lines arrive as a prompt. Its shell has masked them, unless it has no filter.
pub(crate) fn check_notification(text: &str, payload: &Payload, machine: &Machine, reply: &mut Reply) {
    if Policies::load_for_results(machine).secrets.masks {
        let labels = known_secrets::confirm(&mut known_secrets::gather(machine), text, machine);
        warn(&labels, "a background task", payload, machine, reply);
        let tell = |masking: &mut Masking| masking.told.insert(payload.agent_id.clone().unwrap_or_default());
        if marker::labels_in(text).next().is_some() && session::update(payload, machine, tell).unwrap_or(true) {
            reply.to_agent.push(EXPLANATION.into());
        }
    }
}

/// At the end of a turn, for a client that shows the model some results without asking a hook.
pub(crate) fn check_turn(payload: &Payload, machine: &Machine, reply: &mut Reply) {
    let results = payload.adapter.results_of_turn(payload);
    if results.is_empty() || !Policies::load(machine).secrets.masks {
        return;
    }
    let revealed = session::read::<Masking>(payload, machine).revealed;
    let unapproved = results.into_iter().filter(|(call, _)| !revealed.contains(&Fingerprint::of([call])));
    let text = unapproved.map(|(_, text)| text).collect::<Vec<_>>().join("\n");
    let labels = known_secrets::confirm(&mut known_secrets::gather(machine), &text, machine);
    warn(&labels, "a running command or a failed call", payload, machine, reply);
}

/// Before a call that may run. One that is held for showing a secret runs only with the user's yes, and isn't masked.
pub(crate) fn note_call(call: &Call, outcome: &Outcome, was_revealing: bool, payload: &Payload, machine: &Machine) {
    let is_revealing = outcome.judgement().objections().any(|(_, finding)| finding.rule.shows_secret());
    // Where this can't be saved, the result is masked.
    if let Some(event) = is_revealing.then(|| calls::id(payload)).flatten() {
        let _ = session::update(payload, machine, |masking: &mut Masking| masking.reveal(&event));
    }
    if is_revealing != was_revealing && matches!(call.intent, Intent::Shell { .. }) {
        let _ = session::update(payload, machine, |restraints: &mut Restraints| restraints.is_revealing = is_revealing);
    }
}

pub(crate) fn start_session(payload: &Payload, policies: &Policies, machine: &Machine) -> Result<()> {
    if let Some(binaries) = machine.places().binaries().filter(|_| policies.secrets.masks && ClaudeCode::sent(payload))
    {
        let program = binaries.join(crate::POST_TOOL_USE.binary);
        monitor_output::set_filter(&program, MASK_LINES, &machine.project.root)?;
        failed_output::set_trap(&program, MASK_OUTPUT, &machine.project.root)?;
    }
    // After a compaction, the agent no longer knows what a marker is.
    session::update(payload, machine, |masking: &mut Masking| masking.told.clear())
}

/// For a text of the agent's that Interlock is about to store.
pub(crate) fn values_to_hide(machine: &Machine) -> Known {
    known_secrets::gather(machine).values_only()
}
