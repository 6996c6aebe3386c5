mod codex;
mod copilot;
mod cursor;
mod gemini;
mod opencode;
mod pi;

use crate::Agent;

pub const AGENTS: [&Agent; 6] =
    [&codex::AGENT, &gemini::AGENT, &copilot::AGENT, &opencode::AGENT, &pi::AGENT, &cursor::AGENT];
