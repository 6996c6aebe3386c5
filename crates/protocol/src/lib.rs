//! Claude Code's wire format and transcript rows. No other crate knows their field names.

mod payload;
mod questions;
mod reply;
mod tool_call;
pub mod transcript;

pub use payload::{Event, LARGEST_PAYLOAD, Payload};
pub use questions::{Answers, Asked, Questionnaire};
pub use reply::{Decision, Output, Reply};
pub use tool_call::ToolCall;
