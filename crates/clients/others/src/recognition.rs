//! Tells which client sent a payload through Claude Code's settings, which Copilot CLI and Cursor load too, and from
//! which Codex and Gemini CLI can import hooks.

use crate::{codex, copilot, cursor, gemini};
use adapter::Adapter;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::path::PathBuf;
use system::{Environment, files};

#[derive(Deserialize)]
struct Marks {
    hook_event_name: String,
    timestamp: Option<IgnoredAny>,
    transcript_path: Option<IgnoredAny>,
    turn_id: Option<IgnoredAny>,
    prompt_id: Option<IgnoredAny>,
    cursor_version: Option<IgnoredAny>,
    conversation_id: Option<IgnoredAny>,
}

/// None for Claude Code. The payload comes first, since one agent inherits the variables of another that started it.
pub fn recognise(input: &[u8]) -> Option<&'static dyn Adapter> {
    let Ok(marks) = serde_json::from_slice::<Marks>(input) else { return by_variables() };
    let event = marks.hook_event_name.as_str();
    if marks.prompt_id.is_some() {
        None
    } else if marks.cursor_version.is_some() || marks.conversation_id.is_some() || event == "preToolUse" {
        Some(&cursor::Cursor)
    } else if event.starts_with("Before") || event.starts_with("After") {
        Some(&gemini::Gemini)
    } else if marks.timestamp.is_some() {
        // Claude Code always names its transcript.
        by_variables().or(marks.transcript_path.is_none().then_some(&copilot::Copilot))
    } else {
        let is_from_claude_code = Environment::client_variable(claude_code::CLIENT.variables.project).is_some();
        (marks.turn_id.is_some() && !is_from_claude_code).then_some(&codex::Codex)
    }
}

/// Each sets its project's variable for hooks alone.
fn by_variables() -> Option<&'static dyn Adapter> {
    crate::ALL.into_iter().find(|adapter| Environment::client_variable(adapter.client().variables.project).is_some())
}

/// Whether the client also runs the hooks that `interlock install --agent` gave it, which then answer for both.
pub fn has_own_registration(environment: &Environment) -> bool {
    let (of_user, of_project) = match environment.client.id {
        id if id == copilot::CLIENT.id => ("hooks/interlock.json", ".github/hooks/interlock.json"),
        id if id == cursor::CLIENT.id => ("hooks.json", ".cursor/hooks.json"),
        _ => return false,
    };
    let places = [(&environment.client_config, of_user), (&environment.session_project, of_project)];
    let files = places.into_iter().filter_map(|(folder, file)| Some(folder.as_ref()?.join(file)));
    let flag = format!("--agent {}", environment.client.id);
    let is_ours = |text: String| text.contains("pre-tool-use") && text.contains(&flag) && is_json(&text);
    files.filter_map(|file: PathBuf| files::read(&file).ok()?).any(is_ours)
}

/// A client skips a file that it can't read.
fn is_json(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}
