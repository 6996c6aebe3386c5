//! In the background, at each prompt and after each call that may have written: keeps unsaved work saved.

use crate::{Hook, caller, calls, session};
use adapter::{Event, Payload, Prompt, Reply, Role, ToolCall};
use claude_code::ClaudeCode;
use model::{Call, Category, FileUse, Intent, Result};
use policies::{Policies, Situation};
use std::process::Command;
use store::{Answer, CallStart, Notices};
use system::{Machine, detached, files};
use undo::{Ended, Notice, Origin, Timeline};

pub const CHECKPOINT_FLAG: &str = "--checkpoint";
pub(crate) const CHECKPOINT_EVENTS: &[Event] =
    &[Event::PostToolUse, Event::PostToolUseFailure, Event::UserPromptSubmit];

/// For a client that has no hooks in the background: hands the event to a checkpoint, and doesn't wait for it.
pub(crate) fn start_after(hook: Hook, payload: &Payload, input: &[u8]) {
    let is_due = match payload.event {
        Event::UserPromptSubmit => !payload.is_subagent(),
        Event::PostToolUse | Event::PostToolUseFailure => payload.tool_call().is_ok_and(|call| may_write(&call)),
        _ => false,
    };
    if is_due && hook.events != CHECKPOINT_EVENTS && hook.events.contains(&payload.event) {
        let arguments = [CHECKPOINT_FLAG, caller::AGENT_FLAG, payload.adapter.client().id];
        if let Err(problem) = start(&arguments, input) {
            tracing::warn!(%problem, "there is no new checkpoint");
        }
    }
}

fn start(arguments: &[&str], input: &[u8]) -> Result<()> {
    let name = crate::POST_TOOL_USE.binary;
    let own = std::env::current_exe().map_err(files::cannot("find", name.as_ref()))?;
    detached::start_on(Command::new(own.with_file_name(name)).args(arguments), input)
}

fn may_write(call: &ToolCall) -> bool {
    call.role() == Role::Shell
        || match call.intent() {
            Ok(Intent::Files(files)) => files.iter().any(|file| !matches!(file, FileUse::Read { .. })),
            Ok(intent) => matches!(intent, Intent::Mcp { .. }),
            Err(_) => false,
        }
}

/// A failure, such as a full disk, would repeat after every call. So it is only logged.
pub(crate) fn respond(payload: &Payload, machine: &Machine) -> Reply {
    let mut reply = Reply::default();
    if payload.event == Event::UserPromptSubmit
        && let Err(problem) = store::known_secrets::refresh_list(machine)
    {
        tracing::warn!(%problem, "the list of secret files stays as it was");
    }
    if let Err(problem) = store::shell_snapshot::keep(machine) {
        tracing::warn!(%problem, "the copy of the shell's aliases stays as it was");
    }
    // A call that ends in another checkout has started in the session's own.
    let started_in = machine.environment.session_project.as_deref();
    let started_in = started_in.and_then(|folder| Machine::at(Some(folder), machine.environment.clone()).ok());
    let other = started_in.filter(|other| other.project != machine.project);
    let is_away = other.is_some();
    for place in [machine].into_iter().chain(&other) {
        match keep(payload, is_away, place) {
            Ok(notice) => reply.to_agent.extend(notice.map(|Notice(text)| text)),
            Err(problem) => tracing::warn!(%problem, "there is no new checkpoint"),
        }
    }
    let _ = session::update(payload, machine, |notices: &mut Notices| notices.texts.extend(reply.to_agent.clone()));
    reply
}

fn keep(payload: &Payload, is_away: bool, machine: &Machine) -> Result<Option<Notice>> {
    let policies = Policies::load(machine);
    let timeline = Timeline::of(machine, policies.undo)?;
    if let Some(Prompt::TaskEnded { id: task, .. }) = payload.prompt.clone() {
        let origin = Origin::of_call("a background task", payload.session().ok(), task.unwrap_or_default(), machine);
        return timeline.checkpoint_after(&Ended::task(origin));
    }
    if payload.event == Event::UserPromptSubmit {
        timeline.checkpoint_at_prompt(payload.session().ok().as_ref())?;
        timeline.migrate()?;
        CallStart::prune(&machine.environment)?;
        Answer::prune(&machine.environment)?;
        return timeline.prune_if_due().map(|()| None);
    }
    let call = Call::new(payload.tool_call()?.name, payload.tool_call()?.intent()?, &machine.folder);
    let outcome = Situation::of_the_past(&policies, machine).decide(&call)?;
    let judgement = outcome.judgement();
    // A `cd` may have led into a checkout that no prompt has checkpointed.
    if !is_away && judgement.parts.iter().all(|part| part.category == Category::ReadOnly) {
        return Ok(None);
    }
    let duration = payload.duration.or_else(|| call_start(payload, machine)?.take());
    let ended = Ended::now(calls::origin(&call, payload, machine), judgement, duration);
    let ended = if payload.adapter.runs_in_background(payload) { ended.in_background() } else { ended };
    let notice = timeline.checkpoint_after(&ended);
    if let Err(problem) = timeline.prune_if_due() {
        tracing::warn!(%problem, "old snapshots stay");
    }
    notice
}

/// None where the client says how long a call ran.
pub(crate) fn call_start(payload: &Payload, machine: &Machine) -> Option<CallStart> {
    if payload.adapter.reports_duration() {
        return None;
    }
    CallStart::of(&calls::id(payload)?, &machine.environment).ok()
}

/// For a hook whose words reach the user.
pub(crate) fn pass_on_notices(payload: &Payload, machine: &Machine, reply: &mut Reply) {
    if !payload.is_subagent() {
        let taken = session::update(payload, machine, |notices: &mut Notices| std::mem::take(&mut notices.texts));
        let taken = taken.unwrap_or_default();
        // Only Claude Code hears what a checkpoint says itself.
        reply.to_agent.extend(taken.iter().filter(|_| !ClaudeCode::sent(payload)).cloned());
        reply.to_user.extend(taken);
    }
}
