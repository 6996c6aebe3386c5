//! What the client keeps about a subagent, beside the session's transcript.

use crate::transcript::{ContentBlock, TranscriptRow};
use adapter::Payload;
use model::SessionId;
use serde::Deserialize;
use std::collections::HashSet;
use std::io::BufRead;
use std::path::PathBuf;

pub struct SubagentFiles {
    pub transcript: PathBuf,
    pub meta: PathBuf,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SubagentMeta {
    /// From 1.
    pub spawn_depth: Option<u32>,
    pub finished: bool,
}

impl SubagentFiles {
    pub fn of(payload: &Payload, agent_id: &str) -> Option<Self> {
        let session_transcript = payload.transcript_path.as_ref()?;
        // An agent's id has the form of a session's.
        let name = format!("agent-{}", SessionId::try_from(agent_id.to_owned()).ok()?);
        let path = session_transcript.with_extension("").join("subagents").join(name);
        Some(Self { transcript: path.with_extension("jsonl"), meta: path.with_extension("meta.json") })
    }
}

/// How many of the model's replies came before the one that makes this call, which may not be on record yet.
pub fn turns_before(transcript: impl BufRead, call: &str) -> usize {
    let mut replies = HashSet::new();
    for line in transcript.split(b'\n').map_while(Result::ok) {
        let Some((reply, row)) = TranscriptRow::parse(&line).and_then(|row| Some((row.reply_id()?, row))) else {
            continue;
        };
        replies.insert(reply.to_owned());
        if row.blocks.iter().filter_map(ContentBlock::call).any(|(id, _)| id == call) {
            return replies.len() - 1;
        }
    }
    replies.len()
}
