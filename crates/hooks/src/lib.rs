//! The hooks. Each gathers facts, asks the policies, and answers in the client's format.

mod audit;
mod calls;
mod children;
mod index;
mod policy_notices;
mod post_tool_use;
mod pre_compact;
mod pre_tool_use;
mod pressure;
mod process;
mod read_cache;
mod session;
mod session_start;
mod stop;
mod user_prompt;
mod watchdog;

pub use pre_tool_use::assess::{Assessment, assess, judge_in_time};
pub use process::run;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    PreToolUse,
    PostToolUse,
    SessionStart,
    Stop,
    UserPrompt,
    PreCompact,
}

impl Hook {
    pub const fn binary(self) -> &'static str {
        match self {
            Self::PreToolUse => "pre-tool-use",
            Self::PostToolUse => "post-tool-use",
            Self::SessionStart => "session-start",
            Self::Stop => "stop",
            Self::UserPrompt => "user-prompt",
            Self::PreCompact => "pre-compact",
        }
    }
}
