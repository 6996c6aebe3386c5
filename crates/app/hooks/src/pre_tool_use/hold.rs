//! A call that needs approval: it takes its grant, or it is refused with a request.

use crate::{audit, calls};
use adapter::{Decision, Payload, Reply};
use approvals::{GrantSearch, HeldCall, Moment, Request, messages};
use decide::Outcome;
use model::{Call, Intent, Result};
use std::time::Duration;
use store::audit::{AuditRecord, AuditVerdict};
use store::{Requests, Selection};
use system::Machine;

/// Longer than the dialog's, so that a grant doesn't lapse for a slow second look.
const SECOND_LOOK: Duration = Duration::from_secs(2);

pub(super) fn respond(
    payload: &Payload,
    call: &Call,
    outcome: &Outcome,
    settings: &approvals::ApprovalSettings,
    machine: &Machine,
) -> Result<Reply> {
    let intent = &call.intent;
    let Some(held) = calls::held(&payload.tool_call()?, intent, outcome.judgement(), machine)? else {
        return Ok(Reply::default());
    };
    let prompt = || messages::prompt(&held, &stakes::observe(machine, &held.witnesses, stakes::GLANCE));
    let attempt = (!settings.uses_client_prompt || !machine.client().has_prompt)
        .then(|| attempt(payload, intent, &held, machine));
    let (deed, id, decision) = match attempt {
        // If the person saw only part of it, the client's own prompt isn't skipped.
        Some(Ok(GrantSearch::Granted { id, saw_all })) => (
            AuditVerdict::Allow,
            Some(id),
            saw_all.then(|| Decision::Allow(format!("The user approved this call as {id}."))),
        ),
        Some(Ok(GrantSearch::Held(request))) => (
            AuditVerdict::Hold,
            Some(request.id()),
            Some(Decision::Deny(messages::held(&request, payload.is_subagent(), machine.client()))),
        ),
        // Nobody is locked out by a full disk, and nothing runs unasked.
        Some(Err(problem)) => (
            AuditVerdict::Ask,
            None,
            Some(Decision::Ask(format!("{}\nIt couldn't record a request: {}", prompt(), problem.message))),
        ),
        None => (AuditVerdict::Ask, None, Some(Decision::Ask(prompt()))),
    };
    audit::note(
        AuditRecord { request: id.map(Into::into), ..audit::call(deed, call, outcome.objection()) },
        payload,
        machine,
    );
    Ok(Reply { decision, request: id, ..Reply::default() })
}

fn attempt(payload: &Payload, intent: &Intent, held: &HeldCall, machine: &Machine) -> Result<GrantSearch> {
    let (moment, requests) = (calls::moment(payload)?, Requests::of(machine)?);
    if let Some(standing) = standing_grant(held, &requests, &moment, machine)? {
        // The person never saw this command's other parts.
        return Ok(GrantSearch::Granted {
            id: standing.id(),
            saw_all: held.is_single || standing.call.command == held.command,
        });
    }
    let key = calls::key(&payload.tool_call()?, intent, machine)?;
    let fresh = Request::new(system::new_nonce()?, key.clone(), held.clone(), &moment);
    let nonce = fresh.nonce;
    // Looking starts git, so it is done before the lock is taken.
    let is_awaited = requests.read(Selection::Key(&key))?.iter().any(|request| request.awaits_call(&moment));
    let seen = is_awaited.then(|| stakes::observe(machine, &held.witnesses, SECOND_LOOK));
    let attempt =
        requests.update(Selection::Key(&key), |same| Ok(approvals::attempt(same, fresh, seen.as_deref(), &moment)))?;
    if let GrantSearch::Held(request) = &attempt {
        if request.nonce == nonce
            && let Err(problem) = requests.prune_if_crowded(moment.now)
        {
            tracing::warn!(%problem, "old requests stay");
        }
        requests.require_room(request)?;
    }
    Ok(attempt)
}

fn standing_grant(held: &HeldCall, requests: &Requests, moment: &Moment, machine: &Machine) -> Result<Option<Request>> {
    if held.repeatable_rules.is_none() {
        return Ok(None);
    }
    let seen = std::cell::LazyCell::new(|| stakes::observe(machine, &held.witnesses, SECOND_LOOK));
    Ok(requests
        .read(Selection::All)?
        .into_iter()
        .find(|request| request.stands_for(moment) && request.covers(held, &seen)))
}
