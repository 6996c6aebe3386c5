//! At the start of a session, or of a subagent: the workflow's step, open requests, and what the policy lacks.

use crate::policy_notices;
use crate::process::job;
use approvals::{Request, Status, messages};
use model::Result;
use protocol::{Event, Payload, Reply};
use store::{Gates, Policies, Requests, Selection, Sessions, Snapshots};
use system::Machine;

pub(crate) fn respond(payload: &Payload, machine: &Machine) -> Reply {
    let policies = Policies::load(machine);
    let mut reply = Reply::default();
    reply.to_agent.extend(Gates::of(machine).briefing(&policies.workflow));
    if payload.event == Event::SubagentStart {
        return reply;
    }
    job(&mut reply, |reply| list_requests(payload, machine, reply));
    job(&mut reply, |_| {
        let sessions = Sessions::of(&machine.environment)?;
        if payload.follows_compaction() {
            sessions.update(&payload.session()?, |session| session.pressure.rearm())?;
        }
        Snapshots::of(machine)?.prune(system::now())?;
        sessions.prune()
    });
    let mistakes = policy_notices::new_mistakes(payload, &policies, machine);
    reply.to_user.extend(mistakes.unwrap_or_else(|_| policy_notices::mistakes(&policies)));
    reply.to_user.extend(policy_notices::untrusted(&policies).filter(|_| !payload.follows_compaction()));
    reply
}

fn list_requests(payload: &Payload, machine: &Machine, reply: &mut Reply) -> Result<()> {
    let (requests, now) = (Requests::of(machine)?, system::now());
    if requests.is_unused() {
        return Ok(());
    }
    let all = requests.read(Selection::All)?;
    let pending: Vec<&Request> = all.iter().filter(|request| request.status(now) == Status::Pending).collect();
    if !pending.is_empty() {
        reply.to_agent.push(messages::summary(&pending, &payload.session()?, now));
        reply.to_user.extend((!payload.follows_compaction()).then(|| messages::waiting(&pending, now)));
    }
    requests.prune(now)
}
