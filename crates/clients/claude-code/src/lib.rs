//! All that is particular to Claude Code: its wire format, names, transcripts, settings and command line.

mod client;
pub mod compaction;
pub mod doctor;
pub mod failed_output;
pub mod install;
pub mod launch;
pub mod monitor_output;
mod payload;
mod reply;
pub mod shell_start;
mod skills;
mod status_line;
mod subagents;
mod tool_call;
pub mod transcript;

pub use client::{CLIENT, DIALOG_TOOL, LOCAL_SETTINGS, PROJECT_SETTINGS};
pub use skills::{is_user_only, skill_texts};
pub use status_line::StatusLine;
pub use subagents::{SubagentFiles, SubagentMeta, turns_before};

use adapter::{Adapter, DialogAnswers, Event, Output, Payload, Reply, Role, ToolCall};
use model::{Client, Intent, Result};

pub struct ClaudeCode;

impl ClaudeCode {
    /// Whether the event is this client's. Only its transcripts and subagents are followed in detail.
    pub fn sent(payload: &Payload) -> bool {
        payload.adapter.client().id == CLIENT.id
    }
}

impl Adapter for ClaudeCode {
    fn client(&self) -> &'static Client {
        &CLIENT
    }

    fn read<'a>(&'static self, input: &'a [u8]) -> Result<Payload<'a>> {
        payload::read(input)
    }

    fn write(&self, reply: Reply, event: Event) -> Output {
        reply::write(reply, event)
    }

    fn role(&self, tool: &str) -> Role {
        tool_call::role(tool)
    }

    fn intent(&self, call: &ToolCall) -> Result<Intent> {
        tool_call::intent(call)
    }

    fn answers(&self, payload: &Payload) -> Option<DialogAnswers> {
        payload::answers(payload)
    }

    fn runs_in_background(&self, payload: &Payload) -> bool {
        payload::runs_in_background(payload)
    }
}
