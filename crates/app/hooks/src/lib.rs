//! The hooks. Each gathers facts, asks the policies, and answers in the client's format.

mod audit;
mod caller;
mod calls;
mod checkpoint;
mod children;
mod index;
mod masking;
mod policy_notices;
mod post_tool_use;
mod pre_compact;
mod pre_tool_use;
mod pressure;
mod process;
mod read_cache;
mod repeats;
mod session;
mod session_start;
mod shell_masking;
mod stop;
mod user_prompt;

pub use checkpoint::CHECKPOINT_FLAG;
pub use process::run;
pub use shell_masking::{MASK_LINES, MASK_OUTPUT, mask_lines, mask_output};

use adapter::{Event, Payload, Reply};
use model::Result;
use std::ffi::OsStr;
use system::Machine;

/// One binary's part. It is data, so that each binary links only its own code.
#[derive(Clone, Copy)]
pub struct Hook {
    binary: &'static str,
    events: &'static [Event],
    respond: fn(&Payload, &Machine) -> Result<Reply>,
}

pub const PRE_TOOL_USE: Hook = Hook {
    binary: "pre-tool-use",
    events: &[Event::PreToolUse, Event::PreSkillShellCommand],
    respond: pre_tool_use::respond,
};
pub const POST_TOOL_USE: Hook = Hook {
    binary: "post-tool-use",
    events: &[Event::PostToolUse, Event::PostToolUseFailure],
    respond: |payload, machine| Ok(post_tool_use::respond(payload, machine)),
};
/// `post-tool-use --checkpoint`, which the client doesn't wait for.
const CHECKPOINT: Hook = Hook {
    binary: "post-tool-use",
    events: checkpoint::CHECKPOINT_EVENTS,
    respond: |payload, machine| Ok(checkpoint::respond(payload, machine)),
};
const SESSION_START: Hook = Hook {
    binary: "session-start",
    events: &[Event::SessionStart, Event::SubagentStart],
    respond: |payload, machine| Ok(session_start::respond(payload, machine)),
};
const STOP: Hook = Hook {
    binary: "stop",
    events: &[Event::Stop, Event::SubagentStop],
    respond: |payload, machine| Ok(stop::respond(payload, machine)),
};
const USER_PROMPT: Hook = Hook {
    binary: "user-prompt",
    events: &[Event::UserPromptSubmit, Event::UserPromptExpansion],
    respond: |payload, machine| Ok(user_prompt::respond(payload, machine)),
};
const PRE_COMPACT: Hook = Hook {
    binary: "pre-compact",
    events: &[Event::PreCompact],
    respond: |payload, machine| Ok(pre_compact::respond(payload, machine)),
};

/// The hook that has started `interlock` under its own name, if one has.
pub fn handed_over(name: &OsStr) -> Option<Hook> {
    [CHECKPOINT, SESSION_START, STOP, USER_PROMPT, PRE_COMPACT].into_iter().find(|hook| name == hook.binary)
}
