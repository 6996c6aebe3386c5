//! The two ends of the loop: a call is held, or it takes its grant.

use crate::{Grant, Moment, Observation, Request, State, Status};
use model::RequestId;
use std::time::Duration;

/// Both runs of a hook that is registered twice end within the client's time-out.
const TWIN_WINDOW: Duration = Duration::from_secs(30);

#[derive(Debug, PartialEq)]
pub enum Attempt {
    Granted { id: RequestId, saw_all: bool },
    Held(Box<Request>),
}

/// Spends a grant for the call, or holds it. `requests` are those with the key of `fresh`, which joins them if none of
/// them is pending. `seen` is the world as it is now.
pub fn attempt(requests: &mut Vec<Request>, mut fresh: Request, seen: &[Observation], moment: &Moment) -> Attempt {
    for request in requests.iter() {
        if let State::Spent { grant, by: by @ Some(_), at } = &request.state
            && *by == moment.tool_use
            && grant.session == moment.session
            && at.distance(moment.now) < TWIN_WINDOW
        {
            return Attempt::Granted { id: request.id(), saw_all: grant.saw_all };
        }
    }
    for request in requests.iter_mut() {
        let State::Granted(grant) = request.state.clone() else { continue };
        if grant.session != moment.session {
            continue;
        }
        fresh.last_lapse = lapse(&grant, seen, moment);
        if fresh.last_lapse.is_none() {
            let saw_all = grant.saw_all;
            request.state = State::Spent { grant, by: moment.tool_use.clone(), at: moment.now };
            return Attempt::Granted { id: request.id(), saw_all };
        }
        request.state = State::Lapsed;
    }
    let Some(pending) = requests.iter_mut().find(|request| request.status(moment.now) == Status::Pending) else {
        requests.push(fresh.clone());
        return Attempt::Held(Box::new(fresh));
    };
    pending.user_knows &= pending.session == moment.session;
    pending.last_lapse = fresh.last_lapse.or(pending.last_lapse.take());
    (pending.session, pending.call) = (fresh.session, fresh.call);
    Attempt::Held(Box::new(pending.clone()))
}

fn lapse(grant: &Grant, seen: &[Observation], moment: &Moment) -> Option<String> {
    if grant.has_run_out(moment.now) {
        return Some(format!("it wasn't used within {} minutes", Grant::LIFE.as_secs() / 60));
    }
    let appeared = seen.iter().filter(|now| !grant.seen.contains(now));
    let gone = grant.seen.iter().filter(|then| then.value.is_some() && !seen.contains(then));
    appeared.chain(gone).next().map(|changed| format!("{} changed", changed.witness))
}

/// After the approved call of this moment failed, renews its grant, once. Returns the request if that is so.
pub fn renew<'a>(requests: &'a mut [Request], moment: &Moment) -> Option<&'a Request> {
    moment.tool_use.as_ref()?;
    requests.iter_mut().find_map(|request| {
        match &request.state {
            State::Granted(grant) if grant.renewed_after == moment.tool_use => {}
            State::Spent { grant, by, .. }
                if *by == moment.tool_use && grant.renewed_after.is_none() && request.call.is_single =>
            {
                request.state = State::Granted(Grant { at: moment.now, renewed_after: by.clone(), ..grant.clone() });
            }
            _ => return None,
        }
        Some(&*request)
    })
}
