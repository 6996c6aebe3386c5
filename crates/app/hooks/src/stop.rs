//! At the end of a turn: requests that nobody asked the user about, files that changed out of turn, the index
//! of sessions, and context pressure.

use crate::process::job;
use crate::{checkpoint, children, index, masking, pressure};
use adapter::{Event, Payload, Reply};
use approvals::{Headline, Request, RequestStatus, messages};
use model::Result;
use policies::Gates;
use store::{Requests, Selection};
use system::Machine;

pub(crate) fn respond(payload: &Payload, machine: &Machine) -> Reply {
    let mut reply = Reply::default();
    children::note(payload, machine);
    if payload.event == Event::SubagentStop {
        return reply;
    }
    // Elsewhere a notice would be lost, so it waits for the next call.
    if payload.adapter.shows_notices() {
        job(&mut reply, |reply| tell_of_unasked(payload, machine, reply));
        checkpoint::pass_on_notices(payload, machine, &mut reply);
    }
    masking::check_turn(payload, machine, &mut reply);
    let changed = Gates::of(machine).changed_out_of_turn();
    reply.to_user.extend(changed.map(|changed| format!("Interlock: {changed}")));
    if let Err(problem) = index::save(payload, machine) {
        tracing::warn!(%problem, "the session isn't in the index");
    }
    pressure::measure(payload, machine, &mut reply);
    reply
}

/// A subagent's refusals are invisible to the user, and an agent may simply move on.
fn tell_of_unasked(payload: &Payload, machine: &Machine, reply: &mut Reply) -> Result<()> {
    let (requests, session, now) = (Requests::of(machine)?, payload.session()?, system::now());
    if !requests.take_news(&session) {
        return Ok(());
    }
    let notice = requests.update(Selection::All, |all| {
        let is_unasked = |request: &&mut Request| {
            request.session == session && !request.user_knows && request.status(now) == RequestStatus::Pending
        };
        let mut unasked = Vec::new();
        for request in all.iter_mut().filter(is_unasked) {
            request.user_knows = true;
            unasked.push(Headline::of(request));
        }
        Ok((!unasked.is_empty()).then(|| messages::waiting(&unasked, now, machine.client())))
    })?;
    reply.to_user.extend(notice);
    Ok(())
}
