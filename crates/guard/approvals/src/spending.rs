//! The two ends of the loop: a call is held, or it takes its grant.

use crate::{Grant, Moment, Request, RequestState, RequestStatus};
use model::{Observation, RequestId};
use std::time::Duration;

/// Both runs of a hook that is registered twice end within the client's time-out.
const SECOND_RUN_WINDOW: Duration = Duration::from_secs(30);

/// Whether a call found a grant to spend.
#[derive(Debug, PartialEq)]
pub enum GrantSearch {
    Granted { id: RequestId, saw_all: bool },
    Held(Box<Request>),
}

impl Request {
    pub fn awaits_call(&self, moment: &Moment) -> bool {
        matches!(&self.state, RequestState::Granted(grant) if grant.serves(&moment.session))
    }
}

/// Spends a grant for the call, or holds it. `requests` are those with the key of `fresh`, which joins them if none of
/// them is pending. `seen` is the world as it is now, which is looked at only if a grant [awaits](Request::awaits_call).
pub fn attempt(
    requests: &mut Vec<Request>,
    mut fresh: Request,
    seen: Option<&[Observation]>,
    moment: &Moment,
) -> GrantSearch {
    for request in requests.iter() {
        if let RequestState::Spent { grant, by: by @ Some(_), at } = &request.state
            && *by == moment.event
            && grant.serves(&moment.session)
            && at.distance(moment.now) < SECOND_RUN_WINDOW
        {
            return GrantSearch::Granted { id: request.id(), saw_all: grant.saw_all };
        }
    }
    for request in requests.iter_mut().filter(|request| request.awaits_call(moment)) {
        let (RequestState::Granted(grant), Some(seen)) = (request.state.clone(), seen) else { continue };
        fresh.last_lapse = grant.lapse(seen, moment.now);
        if fresh.last_lapse.is_none() {
            let saw_all = grant.saw_all;
            let grant = Grant { session: Some(moment.session.clone()), ..grant };
            request.state = RequestState::Spent { grant, by: moment.event.clone(), at: moment.now };
            return GrantSearch::Granted { id: request.id(), saw_all };
        }
        request.state = RequestState::Lapsed;
    }
    let Some(pending) = requests.iter_mut().find(|request| request.status(moment.now) == RequestStatus::Pending) else {
        requests.push(fresh.clone());
        return GrantSearch::Held(Box::new(fresh));
    };
    pending.user_knows &= pending.session == moment.session;
    pending.last_lapse = fresh.last_lapse.or(pending.last_lapse.take());
    // An answer to a dialog about other steps would allow these for the session.
    if pending.call.routine_steps != fresh.call.routine_steps {
        pending.showings.clear();
    }
    (pending.session, pending.client, pending.session_folder) = (fresh.session, fresh.client, fresh.session_folder);
    pending.call = fresh.call;
    GrantSearch::Held(Box::new(pending.clone()))
}

/// After the approved call of this moment failed, renews its grant, once. Returns the request if that is so.
pub fn renew<'a>(requests: &'a mut [Request], moment: &Moment) -> Option<&'a Request> {
    moment.event.as_ref()?;
    for request in requests {
        match &request.state {
            // The hook is registered twice, and its other run has renewed it.
            RequestState::Granted(grant) if grant.renewed_after == moment.event => return Some(request),
            RequestState::Spent { grant, by, .. }
                if *by == moment.event && grant.renewed_after.is_none() && request.call.is_single =>
            {
                let renewed = Grant {
                    at: moment.now,
                    seconds: Grant::LIFE.as_secs(),
                    renewed_after: by.clone(),
                    ..grant.clone()
                };
                request.state = RequestState::Granted(renewed);
                return Some(request);
            }
            _ => {}
        }
    }
    None
}
