//! After a tool call: its secrets are masked, an answer decides its request, a failed approved call earns one retry,
//! and pressure is measured.

use crate::process::job;
use crate::{audit, calls, checkpoint, children, masking, pressure, read_cache, session};
use adapter::{DialogAnswers, Event, Payload, Reply, Role};
use approvals::{DialogResult, IdPrefix, Request, RequestStatus, messages};
use memory::MuninnCall;
use model::{Intent, Result};
use policies::Policies;
use store::audit::{AuditRecord, AuditVerdict};
use store::{Requests, Restraints, Selection};
use system::Machine;

pub(crate) fn respond(payload: &Payload, machine: &Machine) -> Reply {
    let mut reply = Reply::default();
    masking::mask_result(payload, machine, &mut reply);
    if payload.event == Event::PostToolUseFailure || payload.failed_by_itself {
        job(&mut reply, |reply| renew(payload, machine, reply));
    } else if let Some(answers) = payload.answers() {
        job(&mut reply, |reply| decide(payload, &answers, machine, reply));
    } else if let Some(call) = payload
        .tool_call()
        .ok()
        .filter(|call| call.role() == Role::FileRead && Policies::load_for_results(machine).context.caches_reads)
    {
        job(&mut reply, |_| read_cache::note(&call, payload, machine));
    }
    children::note(payload, machine);
    job(&mut reply, |_| note_tier_change(payload, machine));
    checkpoint::pass_on_notices(payload, machine, &mut reply);
    pressure::measure(payload, machine, &mut reply);
    reply
}

fn decide(payload: &Payload, answers: &DialogAnswers, machine: &Machine, reply: &mut Reply) -> Result<()> {
    let ids: Vec<IdPrefix> = answers.texts().flat_map(IdPrefix::mentioned_in).collect();
    let Some(requests) = used_requests(machine).filter(|_| !ids.is_empty()) else { return Ok(()) };
    let moment = calls::moment(payload)?;
    let is_named = |request: &Request| ids.iter().any(|id| id.matches(request));
    let is_pending = |request: &Request| request.status(moment.now) == RequestStatus::Pending;
    let saved = requests.update(Selection::All, |all| {
        let mut answered: Vec<(Request, Option<DialogResult>)> = Vec::new();
        for request in all.iter_mut().filter(|request| is_named(request)) {
            let outcome = request.answer(|dialog| answers.to(dialog), &moment);
            answered.push((request.clone(), outcome));
        }
        Ok(answered)
    });
    if let Err(problem) = &saved {
        for request in requests.read(Selection::All)?.iter().filter(|it| is_named(it) && is_pending(it)) {
            reply.to_agent.push(messages::unrecorded_answer(request, problem, machine.client()));
        }
    }
    for (request, outcome) in saved? {
        let Some(outcome) = outcome else {
            if is_pending(&request) {
                reply.to_agent.push(match requests.require_room(&request) {
                    Ok(()) => messages::foreign_dialog(&request),
                    Err(problem) => messages::unrecorded_answer(&request, &problem, machine.client()),
                });
            }
            continue;
        };
        reply.to_agent.push(messages::answered(&request, outcome, moment.now));
        let (deed, via) = match outcome {
            DialogResult::Approved => (AuditVerdict::Approve, "dialog"),
            DialogResult::ApprovedForSession => (AuditVerdict::Approve, "session"),
            DialogResult::Rejected => (AuditVerdict::Reject, "dialog"),
            DialogResult::Undecided | DialogResult::TooLate => continue,
        };
        reply.request = (deed == AuditVerdict::Approve).then(|| request.id());
        audit::note(AuditRecord::decision(deed, via, &request), payload, machine);
    }
    Ok(())
}

/// Finds the grant by the call that spent it, since working out the call's key would link in the shell parser.
fn renew(payload: &Payload, machine: &Machine, reply: &mut Reply) -> Result<()> {
    let Some(requests) = used_requests(machine).filter(|_| payload.failed_by_itself) else { return Ok(()) };
    let moment = calls::moment_of_run(payload)?;
    let Some(key) = approvals::renew(&mut requests.read(Selection::Recent)?, &moment).map(|it| it.key.clone()) else {
        return Ok(());
    };
    let said =
        requests.update(Selection::Key(&key), |same| Ok(approvals::renew(same, &moment).map(messages::renewed)))?;
    reply.to_agent.extend(said);
    Ok(())
}

fn note_tier_change(payload: &Payload, machine: &Machine) -> Result<()> {
    let Some(call) = payload.tool_call().ok().filter(|call| MuninnCall::of(call.name, &[]).is_some()) else {
        return Ok(());
    };
    let Intent::Mcp { arguments } = call.intent()? else { return Ok(()) };
    session::update(payload, machine, |restraints: &mut Restraints| {
        if let Some((audit, call)) = restraints.audit.as_mut().zip(MuninnCall::of(call.name, &arguments)) {
            audit.note_result(&call, payload.event == Event::PostToolUse);
        }
    })
}

fn used_requests(machine: &Machine) -> Option<Requests> {
    Requests::of(machine).ok().filter(|requests| !requests.is_unused())
}
