//! Which client is running the hook.

use adapter::Adapter;
use claude_code::ClaudeCode;
use model::{Problem, Result};

pub(crate) const AGENT_FLAG: &str = "--agent";

/// The client that the registration names. Claude Code's names none, and other clients load that one too.
pub(crate) fn named() -> Result<Option<&'static dyn Adapter>> {
    let mut from_flag = std::env::args_os().skip_while(|argument| argument != AGENT_FLAG);
    let Some(_flag) = from_flag.next() else { return Ok(None) };
    let id = from_flag.next().unwrap_or_default();
    let mut all = others::ALL.into_iter().chain([&ClaudeCode as &dyn Adapter]);
    let unknown = || Problem::new(format!("the hook is registered for `{}`, which is no agent", id.display()));
    all.find(|adapter| id == adapter.client().id).map(Some).ok_or_else(unknown)
}

pub(crate) fn recognised(input: &[u8]) -> &'static dyn Adapter {
    others::recognise(input).unwrap_or(&ClaudeCode)
}
