//! One call can come to the hooks again: through a second registration, or as the patch that a command holds.

use adapter::{Payload, Reply, ToolResult};
use claude_code::ClaudeCode;
use model::{Fingerprint, Intent};
use store::Answer;
use system::Machine;

/// Leaves out what the other run for the same input has said. A refusal always stays.
pub(crate) fn drop_from(reply: &mut Reply, input: &[u8], payload: &Payload, machine: &Machine) {
    let is_new = |what: &str| {
        let said = Fingerprint::of([&String::from_utf8_lossy(input), what]);
        Answer::of(&said, &machine.environment).map_or(true, |answer| answer.give())
    };
    reply.to_user.retain(|notice| is_new(notice));
    if reply.result.is_some() && payload.adapter.joins_results() && !is_new("") {
        reply.result = Some(ToolResult::GIVEN_ELSEWHERE);
    }
}

/// After a grant is spent on a command. It may come again in a form that the grant doesn't match.
pub(crate) fn note_approved(intent: &Intent, reply: &Reply, payload: &Payload, machine: &Machine) {
    if ClaudeCode::sent(payload) || !matches!(intent, Intent::Shell { .. }) {
        return;
    }
    let rewritten = reply.input.as_ref().and_then(|input| as_command(input.get("command")?.as_str()?, payload));
    for form in rewritten.into_iter().chain(payload.call_id.as_deref().and_then(|id| as_patch(id, payload))) {
        let _ = Answer::of(&form, &machine.environment).map(|answer| answer.give());
    }
}

/// Whether this is such a form of a command that has just been let through.
pub(crate) fn is_approved(intent: &Intent, payload: &Payload, machine: &Machine) -> bool {
    let answer = |form: Option<Fingerprint>| Answer::of(&form?, &machine.environment).ok();
    match intent {
        Intent::Shell { command } => answer(as_command(command, payload)).is_some_and(|answer| answer.take()),
        Intent::Files(_) => answer(payload.parent_call_id.as_deref().and_then(|id| as_patch(id, payload)))
            .is_some_and(|answer| answer.is_recent()),
        _ => false,
    }
}

/// A client that runs hooks in turn gives the second the command as the first left it.
fn as_command(command: &str, payload: &Payload) -> Option<Fingerprint> {
    let event = payload.sent_at.as_deref().or(payload.call_id.as_deref())?;
    Some(Fingerprint::of(["command", payload.session_id.as_deref()?, event, command]))
}

/// Codex applies `apply_patch <<EOF` itself, and asks the hooks about the patch too.
fn as_patch(command_id: &str, payload: &Payload) -> Option<Fingerprint> {
    Some(Fingerprint::of(["patch", payload.session_id.as_deref()?, command_id]))
}
