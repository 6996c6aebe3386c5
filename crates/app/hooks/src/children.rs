//! Counts a session's running subagents, where the policy limits them.

use crate::{calls, session};
use adapter::TaskNews;
use adapter::{Event, Payload, Prompt};
use claude_code::{ClaudeCode, SubagentFiles, SubagentMeta};
use model::{Intent, Result, Subagent, Timestamp};
use restraints::{Children, Registry};
use std::io::BufReader;
use std::time::Duration;
use system::{Machine, files, records};

/// A subagent that has written nothing for this long is taken to have ended.
const LONGEST_SILENCE: Duration = Duration::from_secs(15 * 60);

/// The subagent that makes a call, with as much of its history as the checks will ask for.
pub(crate) fn caller(intent: &Intent, registry: &Registry, payload: &Payload) -> Option<Subagent> {
    let id = payload.agent_id.as_deref()?;
    let depth = match intent {
        Intent::StartAgent { .. } => meta(id, payload).spawn_depth.unwrap_or(1),
        _ => 1,
    };
    let is_counted = registry.defined.iter().any(|agent| agent.max_steps.is_some());
    let turns = if is_counted { turns_taken(id, payload) } else { None };
    Some(Subagent { kind: payload.agent_type.clone(), depth, turns })
}

/// The client's own `maxTurns` is only in the files that Interlock wrote, and ends when an agent is resumed.
fn turns_taken(id: &str, payload: &Payload) -> Option<usize> {
    let transcript = files::open(&SubagentFiles::of(payload, id)?.transcript).ok().flatten()?;
    Some(claude_code::turns_before(BufReader::new(transcript), payload.call_id.as_ref()?))
}

fn meta(id: &str, payload: &Payload) -> SubagentMeta {
    SubagentFiles::of(payload, id).and_then(|files| records::read(&files.meta).ok()?).unwrap_or_default()
}

/// A count that can't be kept stops nobody.
pub(crate) fn reserve(most: u32, payload: &Payload, machine: &Machine) -> Result<()> {
    if !ClaudeCode::sent(payload) {
        return Ok(());
    }
    let now = system::now();
    let has_ended = |id: &str, since: Timestamp| {
        let last_sign = SubagentFiles::of(payload, id).and_then(|it| files::modified(&it.transcript)).unwrap_or(since);
        meta(id, payload).finished || last_sign.distance(now) > LONGEST_SILENCE
    };
    let reserve = |children: &mut Children| {
        children.reserve(payload.agent_id.as_deref(), &calls::event_name(payload), most, now, has_ended)
    };
    session::update(payload, machine, reserve).unwrap_or(Ok(()))
}

/// Takes in whatever an event says about who still runs.
pub(crate) fn note(payload: &Payload, machine: &Machine) {
    if !ClaudeCode::sent(payload) || (payload.tool.is_some() && payload.task_news.is_none()) {
        return;
    }
    let id = payload.agent_id.as_deref().unwrap_or_default();
    let note = |children: &mut Children| match (payload.event, &payload.task_news, &payload.prompt) {
        (Event::SubagentStart, ..) => children.start(id, system::now()),
        (Event::SubagentStop, ..) => children.end(id),
        (Event::SessionStart, ..) if !payload.follows_compaction => children.keep_running(&[]),
        (_, Some(TaskNews::Running(tasks)), _) => children.keep_running(tasks),
        (_, Some(TaskNews::Stopped(task)), _) => children.end(task),
        (_, Some(TaskNews::Launched(agent)), _) => children.settle(&calls::event_name(payload), agent.as_ref()),
        (.., Some(Prompt::TaskEnded { id: Some(task), .. })) => children.end(task),
        (.., Some(Prompt::Text(_))) => children.keep_background(),
        _ => {}
    };
    session::update(payload, machine, note)
        .unwrap_or_else(|problem| tracing::warn!(%problem, "the count of subagents is off"));
}
