//! Before a tool call: refuse it, hold it, let its grant through, or say nothing.

mod artifacts;
mod hold;
mod questions;
mod snapshot;

use crate::{audit, calls, children, masking, policy_notices, read_cache, repeats, session};
use adapter::{Decision, Payload, Reply};
use approvals::messages;
use context::handoff::rules::{HANDS_OFF, IGNORES_HANDOFF};
use decide::Outcome;
use judge::Finding;
use model::{Call, Intent, Result, Verdict};
use policies::{Policies, Situation};
use restraints::rules::EXCEEDS_LIMITS;
use std::cell::OnceCell;
use store::Restraints;
use store::audit::AuditVerdict;
use system::Machine;

pub(crate) fn respond(payload: &Payload, machine: &Machine) -> Result<Reply> {
    let policies = Policies::load(machine);
    policies.carry_trust_over(machine);
    let (tool, intent) = (payload.tool_call()?.name.to_owned(), payload.tool_call()?.intent()?);
    let subagent = children::caller(&intent, &policies.agents, payload);
    let is_unattended = machine.environment.is_unattended;
    let call = Call { tool, intent, folder: machine.folder.clone(), subagent, is_unattended };
    let restraints = Some(session::read(payload, machine));
    let event = &|| calls::event_name(payload);
    let mut situation = Situation { policies: &policies, machine, restraints, event, saving: OnceCell::new() };
    let mut outcome = decide(&call, &mut situation, payload)?;
    if outcome.verdict() == Verdict::Pass && !snapshot::take(&call, &outcome, &mut situation, payload).is_as_planned {
        // Only trying shows that the disk is full.
        outcome = decide(&call, &mut situation, payload)?;
    }
    tracing::debug!(?outcome);

    let mut reply = match refusal(&call, &outcome, &policies, payload, machine) {
        Some(reason) => Decision::Deny(reason).into(),
        None if outcome.verdict() == Verdict::Hold && repeats::is_approved(&call.intent, payload, machine) => {
            return Ok(Reply::default());
        }
        // A grant is spent last, so that no other policy can waste it.
        None if outcome.verdict() == Verdict::Hold => {
            hold::respond(payload, &call, &outcome, &policies.approvals, machine)?
        }
        None if call.intent == Intent::Question => {
            questions::respond(payload, payload.tool_call()?.questionnaire()?, machine)
        }
        None => pass(&call, &policies, payload, machine)?,
    };
    if !matches!(reply.decision, Some(Decision::Deny(_))) {
        if outcome.verdict() == Verdict::Hold {
            snapshot::take(&call, &outcome, &mut situation, payload).tell(&mut reply);
        }
        if let Some(Decision::Ask(question)) = reply.decision.as_ref().filter(|_| !machine.client().has_prompt) {
            return Ok(Decision::Deny(messages::cannot_ask(question, machine.client())).into());
        }
        let was_revealing = situation.restraints.as_ref().is_some_and(|restraints| restraints.is_revealing);
        masking::note_call(&call, &outcome, was_revealing, payload, machine);
        prepare_to_run(&call, &outcome, payload, machine, &mut reply)?;
        if reply.request.is_some() && !matches!(reply.decision, Some(Decision::Ask(_))) {
            repeats::note_approved(&call.intent, &reply, payload, machine);
        }
    }
    // A subagent's messages never reach the user.
    if call.subagent.is_none() {
        reply.to_user.extend(policy_notices::new_mistakes(payload, &policies, machine).ok().flatten());
    }
    // The process ends now, and freeing these would only run more cold code.
    std::mem::forget((outcome, situation));
    std::mem::forget(policies);
    Ok(reply)
}

fn decide(call: &Call, situation: &mut Situation, payload: &Payload) -> Result<Outcome> {
    let machine = situation.machine;
    let outcome = situation.decide(call)?;
    if outcome.objection().is_none_or(|finding| finding.rule.id != IGNORES_HANDOFF.id) {
        return Ok(outcome);
    }
    let count =
        |restraints: &mut Restraints| restraints.duty.as_mut()?.refuse(&calls::event_name(payload), system::now());
    if let Ok(Some(_)) = session::update(payload, machine, count) {
        return Ok(outcome);
    }
    // A refusal that can't be counted could never lift.
    situation.restraints.iter_mut().for_each(|restraints| restraints.duty = None);
    situation.decide(call)
}

/// The reason for a refusal that no approval lifts. A new subagent takes its place here, as a held call takes its
/// grant, since deciding changes nothing.
fn refusal(
    call: &Call,
    outcome: &Outcome,
    policies: &Policies,
    payload: &Payload,
    machine: &Machine,
) -> Option<String> {
    let note = |finding| audit::note(audit::call(AuditVerdict::Deny, call, finding), payload, machine);
    if let Some(denial) = outcome.denial() {
        note(outcome.objection());
        return Some(denial);
    }
    let most = policies.delegation.max_children.filter(|_| matches!(call.intent, Intent::StartAgent { .. }))?;
    let crowded = Finding::refusal(&EXCEEDS_LIMITS, children::reserve(most, payload, machine).err()?);
    let crowded = policies.attribute(crowded, "delegation.max_concurrent_children");
    note(Some(&crowded));
    Some(format!("{}: {}", crowded.rule.speaker, crowded.as_problem()))
}

fn pass(call: &Call, policies: &Policies, payload: &Payload, machine: &Machine) -> Result<Reply> {
    if policies.approvals.logs_passes {
        audit::note(audit::call(AuditVerdict::Pass, call, None), payload, machine);
    }
    if !policies.context.caches_reads {
        return Ok(Reply::default());
    }
    let unchanged = read_cache::answer(&payload.tool_call()?, payload, machine);
    Ok(Reply { decision: unchanged.map(Decision::Deny), ..Reply::default() })
}

fn prepare_to_run(
    call: &Call,
    outcome: &Outcome,
    payload: &Payload,
    machine: &Machine,
    reply: &mut Reply,
) -> Result<()> {
    let judgement = outcome.judgement();
    artifacts::note_writes(judgement, machine);
    if let Intent::Shell { command } = &call.intent
        && let Some(command) = judgement.with_stops(command)
    {
        reply.input = Some(payload.tool_call()?.with_command(command)?);
    }
    // One approval covers both writing a handoff and launching it.
    let is_approved = matches!(reply.decision, Some(Decision::Allow(_)));
    if is_approved && judgement.objections().any(|(_, finding)| finding.rule.id == HANDS_OFF.id) {
        let _ = session::update(payload, machine, |restraints: &mut Restraints| restraints.may_hand_off = true);
    }
    Ok(())
}
