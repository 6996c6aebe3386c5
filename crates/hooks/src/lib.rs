//! The hooks. Each gathers facts, asks the policies, and answers in the client's format.

mod calls;
mod policy_notices;
mod post_tool_use;
mod pre_tool_use;
mod pressure;
mod process;
mod session_start;
mod stop;
mod watchdog;

pub use pre_tool_use::assess::{Assessment, assess, judge_in_time};
pub use process::run;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    PreToolUse,
    PostToolUse,
    SessionStart,
    Stop,
}
