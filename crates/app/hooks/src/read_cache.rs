//! Answers a second Read of an unchanged file with "unchanged". A read counts only once it has succeeded.

use crate::{calls, session};
use adapter::{Payload, Role, ToolCall};
use claude_code::{ClaudeCode, transcript};
use context::read_cache::{Read, ReadCache};
use model::{Fingerprint, Result};
use system::{Machine, files};

const UNCHANGED: &str = "Interlock: the file is unchanged since you read this part of it, so use that result. \
                         If you no longer have it, make the same call again.";

pub(crate) fn note(call: &ToolCall, payload: &Payload, machine: &Machine) -> Result<()> {
    let Some(read) = describe(call, payload, machine) else { return Ok(()) };
    session::update(payload, machine, |cache: &mut ReadCache| cache.note(read.clone()))
}

/// What the agent is told in place of the file, if anything.
pub(crate) fn answer(call: &ToolCall, payload: &Payload, machine: &Machine) -> Option<String> {
    let read = describe(call, payload, machine)?;
    let is_compacted_since = |offset| {
        let file = payload.transcript_path.as_deref().and_then(|path| files::open(path).ok()?);
        file.is_some_and(|mut file| transcript::compacted_since(&mut file, offset).unwrap_or(true))
    };
    let answers = |cache: &mut ReadCache| cache.answers(&read, &calls::event_name(payload), is_compacted_since);
    session::update(payload, machine, answers).ok()?.then(|| UNCHANGED.into())
}

pub(crate) fn forget(payload: &Payload, machine: &Machine) -> Result<()> {
    session::update(payload, machine, |cache: &mut ReadCache| *cache = ReadCache::default())
}

/// None for another tool, and for a file that is large or isn't text. Also on other clients, whose compactions aren't seen.
fn describe(call: &ToolCall, payload: &Payload, machine: &Machine) -> Option<Read> {
    let intent = call.intent().ok().filter(|_| call.role() == Role::FileRead && ClaudeCode::sent(payload))?;
    let path = intent.file()?.path();
    let contents = Fingerprint::of([files::read_exact(&machine.folder.join(path)).ok()??]).to_string();
    let key = Fingerprint::of([payload.agent_id.clone().unwrap_or_default(), call.input_text().ok()?]).to_string();
    let offset = payload.transcript_path.as_ref().and_then(|path| path.metadata().ok()).map_or(0, |file| file.len());
    Some(Read { key, contents, offset, refused: None })
}
