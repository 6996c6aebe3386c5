//! At the start of a session, or of a subagent: the workflow's step, the anchor, open requests,
//! and what the policy lacks.

use crate::process::job;
use crate::{children, masking, policy_notices, read_cache, session};
use adapter::{Event, Payload, Reply};
use approvals::messages;
use claude_code::{ClaudeCode, shell_start};
use model::{Result, SessionId, World};
use policies::{Gates, Policies};
use store::{Anchor, Checkout, Requests, Restraints, Session};
use system::{Environment, Machine, PARENT_SESSION};
use undo::Timeline;

/// Keeps all that the agent is told under the client's 10,000 characters.
const ROOM: usize = 8_000;

pub(crate) fn respond(payload: &Payload, machine: &Machine) -> Reply {
    let policies = Policies::load(machine);
    policies.carry_trust_over(machine);
    let mut reply = Reply::default();
    if payload.event != Event::SubagentStart && !payload.follows_compaction {
        job(&mut reply, |_| Checkout::begin_session(&parents(payload), machine));
    }
    reply.to_agent.extend(Gates::of(machine).briefing(&policies.workflow));
    let mode = session::read::<Restraints>(payload, machine).mode();
    reply.to_agent.extend(mode.map(|mode| mode.briefing(&policies.workflow.always_writable())));
    if policies.delegation.max_children.is_some() {
        children::note(payload, machine);
    }
    if payload.event == Event::SubagentStart {
        return reply;
    }
    if payload.follows_compaction {
        job(&mut reply, |reply| recover(payload, machine, reply));
    }
    job(&mut reply, |_| masking::start_session(payload, &policies, machine));
    job(&mut reply, |_| prepare_shell(payload, machine));
    job(&mut reply, |reply| list_requests(payload, machine, reply));
    job(&mut reply, |_| {
        read_cache::forget(payload, machine)?;
        Timeline::of(machine, policies.undo)?.prune_if_due()?;
        store::prune_sessions(&machine.environment)
    });
    let mistakes = policy_notices::new_mistakes(payload, &policies, machine);
    reply.to_user.extend(mistakes.unwrap_or_else(|_| policy_notices::mistakes(&policies)));
    reply.to_user.extend(policy_notices::untrusted(&policies).filter(|_| !payload.follows_compaction));
    reply
}

/// A client hands its hooks the variables that it was started with, and so those of another session's shell.
fn parents(payload: &Payload) -> Vec<SessionId> {
    let variables = others::ALL.into_iter().map(|other| other.client().variables.session).chain([PARENT_SESSION]);
    let ids = variables.filter_map(Environment::client_variable).filter(|id| Some(id) != payload.session_id.as_ref());
    ids.filter_map(|id| id.try_into().ok()).collect()
}

fn prepare_shell(payload: &Payload, machine: &Machine) -> Result<()> {
    if !ClaudeCode::sent(payload) {
        return Ok(());
    }
    machine.places().binaries().as_deref().map_or(Ok(()), shell_start::offer_cli)?;
    payload.session().map_or(Ok(()), |id| shell_start::name_parent(&id))
}

fn recover(payload: &Payload, machine: &Machine, reply: &mut Reply) -> Result<()> {
    let anchor = Anchor::of(&payload.session()?, &machine.environment).take();
    reply
        .to_agent
        .extend(anchor.map(|text| format!("Before the compaction, you saved this anchor. Go on from it.\n{text}")));
    session::update(payload, machine, |session: &mut Session| session.pressure.rearm())
}

fn list_requests(payload: &Payload, machine: &Machine, reply: &mut Reply) -> Result<()> {
    let (requests, now) = (Requests::of(machine)?, system::now());
    if requests.is_unused() {
        return Ok(());
    }
    let list = requests.pending_list(now)?;
    let (is_pruning_due, pending) = (list.is_pruning_due(now), list.open(now));
    if !pending.is_empty() {
        let room = ROOM.saturating_sub(reply.to_agent.iter().map(|text| text.chars().count()).sum());
        reply.to_agent.push(messages::summary(&pending, &payload.session()?, room, now, machine.client()));
        reply.to_user.extend((!payload.follows_compaction).then(|| messages::waiting(&pending, now, machine.client())));
    }
    if is_pruning_due && let Err(problem) = requests.prune(now) {
        tracing::warn!(%problem, "old requests stay");
    }
    Ok(())
}
