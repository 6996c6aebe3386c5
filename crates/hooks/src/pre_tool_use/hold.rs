//! A call that needs approval: it takes its grant, or it is refused with a request.

use crate::calls;
use approvals::{Attempt, HeldCall, Request, messages};
use judge::Judgement;
use model::{Intent, Result};
use protocol::{Decision, Payload, Reply};
use store::{Requests, Selection};
use system::Machine;

pub(super) fn respond(payload: &Payload, intent: &Intent, judgement: &Judgement, machine: &Machine) -> Result<Reply> {
    let Some(held) = calls::held(&payload.tool_call()?, intent, judgement, machine)? else {
        return Ok(Reply::default());
    };
    Ok(match attempt(payload, intent, &held, machine) {
        Ok(Attempt::Granted { id, saw_all: true }) => {
            Decision::Allow(format!("The user approved this call as {id}.")).into()
        }
        // The person saw only part of it, so the client's own prompt isn't skipped.
        Ok(Attempt::Granted { saw_all: false, .. }) => Reply::default(),
        Ok(Attempt::Held(request)) => Decision::Deny(messages::held(&request, payload.is_subagent())).into(),
        // Nobody is locked out by a full disk, and nothing runs unasked.
        Err(problem) => Decision::Ask(messages::held_unrecorded(&held, &problem.message)).into(),
    })
}

fn attempt(payload: &Payload, intent: &Intent, held: &HeldCall, machine: &Machine) -> Result<Attempt> {
    let moment = calls::moment(payload)?;
    let key = calls::key(&payload.tool_call()?, intent, machine)?;
    let fresh = Request::new(system::new_nonce()?, key.clone(), held.clone(), &moment);
    let (nonce, seen) = (fresh.nonce, held.observe(machine));
    let requests = Requests::of(machine)?;
    let attempt = requests.update(Selection::Key(&key), |same| Ok(approvals::attempt(same, fresh, &seen, &moment)))?;
    if matches!(&attempt, Attempt::Held(request) if request.nonce == nonce)
        && let Err(problem) = requests.prune_if_crowded(moment.now)
    {
        tracing::warn!(%problem, "old requests stay");
    }
    Ok(attempt)
}
