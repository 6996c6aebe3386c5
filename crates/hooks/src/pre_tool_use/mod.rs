//! Before a tool call: refuse it, hold it, let its grant through, or say nothing.

pub(crate) mod assess;
mod errands;
mod hold;
mod questions;
mod snapshot;

use crate::{audit, policy_notices};
use assess::{Assessment, assess};
use model::{Intent, Result, Verdict};
use protocol::{Decision, Payload, Reply};
use std::sync::Arc;
use store::Policies;
use store::audit::{Deed, Entry};
use system::Machine;

pub(crate) fn respond(payload: &Payload, machine: &Machine) -> Result<Reply> {
    let call = payload.tool_call()?;
    let intent = call.intent()?;
    let policies = Arc::new(Policies::load(machine));
    let mut assessment = assess(call.name, &intent, &policies, machine)?;
    assessment.check_contents(&call, machine);
    tracing::debug!(?assessment);

    let entry = |deed| audit::call(deed, call.name, &intent, &assessment.judgement);
    let mut reply = match assessment.verdict() {
        Verdict::Deny if assessment.judgement.verdict() < Verdict::Deny => {
            audit::note(Entry { rule: Some(Entry::GATE.into()), origin: None, ..entry(Deed::Deny) }, payload, machine);
            Decision::Deny(denial(&assessment)).into()
        }
        Verdict::Deny => {
            audit::note(entry(Deed::Deny), payload, machine);
            Decision::Deny(denial(&assessment)).into()
        }
        // A grant is spent last, so that no other policy can waste it.
        Verdict::Hold => hold::respond(payload, &intent, &assessment.judgement, &policies.approvals, machine)?,
        Verdict::Pass if call.is_question() => questions::respond(payload, call.questionnaire()?, machine),
        Verdict::Pass => {
            if policies.approvals.logs_passes {
                audit::note(entry(Deed::Pass), payload, machine);
            }
            Reply::default()
        }
    };
    if !matches!(reply.decision, Some(Decision::Deny(_)))
        && let Intent::Shell { command } = &intent
    {
        snapshot::take(payload, command, &assessment.judgement, machine, &mut reply);
    }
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
