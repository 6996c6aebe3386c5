//! What a hook writes to the client.

use adapter::{Event, Output, Reply, ToolResult};
use model::text::{for_prompt, visible};
use serde_json::{Map, json};

/// The client fails open on a reply that it can't use, so a refusal is said three ways and no field is null.
pub(crate) fn write(reply: Reply, event: Event) -> Output {
    if event == Event::PreCompact {
        // The client hands whatever is printed, JSON too, to the summariser.
        let lines = |texts: &[String]| texts.iter().map(|text| for_prompt(text) + "\n").collect();
        return Output { stdout: lines(&reply.to_agent), stderr: lines(&reply.to_user), exit_code: 0 };
    }
    let (refusal, context, notice) = (reply.refusal(), reply.context(), reply.notice());
    let mut specific = Map::new();
    if let Some((name, reason)) = reply.decision.map(|decision| decision.words()) {
        specific.insert("permissionDecision".into(), name.into());
        specific.insert("permissionDecisionReason".into(), reason.into());
    }
    if let Some(input) = reply.input.or(reply.questions.map(|questions| json!(questions))) {
        specific.insert("updatedInput".into(), input);
    }
    if let Some(ToolResult(result)) = reply.result {
        specific.insert("updatedToolOutput".into(), result);
    }
    if let Some(context) = context {
        specific.insert("additionalContext".into(), context.into());
    }

    let mut fields = Map::new();
    if !specific.is_empty() {
        specific.shift_insert(0, "hookEventName".into(), json!(event));
        fields.insert("hookSpecificOutput".into(), specific.into());
    }
    if let Some(notice) = notice {
        fields.insert("systemMessage".into(), notice.into());
    }
    if let Some(reason) = reply.ends_turn {
        fields.insert("continue".into(), false.into());
        fields.insert("stopReason".into(), visible(&reason).into());
    }
    match refusal {
        Some(reason) => Output { stderr: format!("{reason}\n"), exit_code: 2, ..Output::json(fields) },
        None => Output::json(fields),
    }
}
