//! A call that needs approval: it takes its grant, or it is refused with a request.

use crate::{audit, calls};
use adapter::{Decision, Payload, Reply};
use approvals::{GrantSearch, HeldCall, Request, messages};
use decide::Outcome;
use model::{Call, Checkup, Intent, Result, World};
use std::cell::LazyCell;
use std::process::Command;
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
    let (client, has_notifier) = (machine.client(), !settings.notifiers.is_empty());
    // Nobody would see the client's prompt, and a notice is of no use without a request to approve.
    let is_awaited_elsewhere = has_notifier && call.is_unattended;
    let uses_prompt = settings.uses_client_prompt && client.has_prompt && !is_awaited_elsewhere;
    let attempt = (!uses_prompt).then(|| attempt(payload, intent, &held, machine));
    let may_be_alone = call.is_unattended || !client.tells_if_unattended;
    if let Some(Ok(GrantSearch::Held(request))) = attempt.as_ref().filter(|_| has_notifier && may_be_alone) {
        start_notifying(request, machine);
    }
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
    let (moment, requests) = (calls::moment_of_run(payload)?, Requests::of(machine)?);
    let key = calls::key(&payload.tool_call()?, intent, machine)?;
    let fresh = Request {
        client: Some(machine.client().id.into()),
        session_folder: machine.environment.session_project.clone().or_else(|| payload.cwd.clone()),
        ..Request::new(system::new_nonce()?, key.clone(), held.clone(), &moment)
    };
    let nonce = fresh.nonce;
    // Looking starts git, so it is done only for a grant, and before the lock is taken.
    let seen = LazyCell::new(|| stakes::observe(machine, &held.witnesses, SECOND_LOOK));
    let known = requests.read(if held.repeatable_rules.is_some() { Selection::All } else { Selection::Key(&key) })?;
    if let Some(standing) = known.iter().find(|request| request.stands_for(&moment) && request.covers(&fresh, &seen)) {
        // The person never saw another command's other parts.
        return Ok(GrantSearch::Granted { id: standing.id(), saw_all: held.is_single || standing.key == key });
    }
    let is_awaited = known.iter().any(|request| request.key == key && request.awaits_call(&moment));
    let seen = is_awaited.then(|| seen.as_slice());
    let attempt = requests.update(Selection::Key(&key), |same| Ok(approvals::attempt(same, fresh, seen, &moment)))?;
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

/// The CLI runs the notifiers, after the hook has gone. It also sees to it that they run once, if the hook runs twice.
fn start_notifying(request: &Request, machine: &Machine) {
    let is_due = !request.is_notified && request.session.to_string() != Checkup::SESSION;
    let Some(binaries) = machine.places().binaries().filter(|_| is_due) else { return };
    let mut command = Command::new(binaries.join("interlock"));
    if let Err(problem) = system::detached::start(command.args(["approvals", "notify", &request.nonce.to_string()])) {
        tracing::warn!(%problem, "nobody is notified");
    }
}
