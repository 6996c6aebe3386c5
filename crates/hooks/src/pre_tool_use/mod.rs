//! Before a tool call: refuse it, hold it, let its grant through, or say nothing.

pub(crate) mod assess;
mod hold;
mod questions;

use crate::policy_notices;
use assess::{Assessment, assess};
use model::{Result, Verdict};
use protocol::{Decision, Payload, Reply};
use std::sync::Arc;
use store::Policies;
use system::Machine;

pub(crate) fn respond(payload: &Payload, machine: &Machine) -> Result<Reply> {
    let call = payload.tool_call()?;
    let intent = call.intent()?;
    let policies = Arc::new(Policies::load(machine));
    let assessment = assess(call.name, &intent, &policies, machine)?;
    tracing::debug!(?assessment);

    let mut reply = match assessment.verdict() {
        Verdict::Deny => Decision::Deny(denial(&assessment)).into(),
        // A grant is spent last, so that no other policy can waste it.
        Verdict::Hold => hold::respond(payload, &intent, &assessment.judgement, machine)?,
        Verdict::Pass if call.is_question() => questions::respond(payload, call.questionnaire()?, machine),
        Verdict::Pass => Reply::default(),
    };
    // A subagent's messages never reach the user.
    if !payload.is_subagent() {
        reply.to_user.extend(policy_notices::new_mistakes(payload, &policies, machine).ok().flatten());
    }
    Ok(reply)
}

fn denial(assessment: &Assessment) -> String {
    let denied =
        assessment.judgement.objection().map(|(_, finding)| finding).filter(|finding| finding.verdict == Verdict::Deny);
    let Some(finding) = denied else {
        return assessment.gate.iter().map(|refusal| format!("Interlock's workflow: {refusal}")).collect();
    };
    let origin = finding.origin.as_ref().map(|origin| format!(", set at {origin}")).unwrap_or_default();
    let instead = finding.rule.instead.map(|command| format!(" A safer way: `{command}`.")).unwrap_or_default();
    format!(
        "Interlock refused this call: it {}.\nNo approval lifts this (rule {}{origin}). Don't reach the same end another \
         way; tell the user, who can do it themselves if they want it.{instead}",
        finding.why, finding.rule.id,
    )
}
