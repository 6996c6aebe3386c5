//! Tells which client sent a payload through Claude Code's settings, which Copilot CLI and Cursor load too, and from
//! which Codex and Gemini CLI can import hooks.

use crate::{codex, copilot, cursor, gemini};
use adapter::Adapter;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use std::io::BufReader;
use std::path::Path;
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
/// In doubt it doesn't, since a second answer only repeats the first.
pub fn has_own_registration(environment: &Environment) -> bool {
    let (of_user, of_project): (&str, &[&str]) = match environment.client.id {
        id if id == copilot::CLIENT.id => {
            ("hooks/interlock.json", &[".github/hooks/interlock.json", ".github/copilot/settings.local.json"])
        }
        id if id == cursor::CLIENT.id => ("hooks.json", &[".cursor/hooks.json"]),
        _ => return false,
    };
    let of_project = environment.session_project.iter().flat_map(|root| of_project.iter().map(|file| root.join(file)));
    let mut files = environment.client_config.iter().map(|folder| folder.join(of_user)).chain(of_project);
    files.any(|file| registers(&file, environment).unwrap_or(false))
}

fn registers(file: &Path, environment: &Environment) -> Option<bool> {
    // Strictly, since Copilot CLI skips a file with so much as a BOM.
    let settings: Value = serde_json::from_reader(BufReader::new(files::open(file).ok()??)).ok()?;
    let is_off = settings.get("disableAllHooks") == Some(&Value::Bool(true)) || settings.get("disabledHooks").is_some();
    let hooks = settings.get("hooks")?;
    let guard = hooks.get("PreToolUse").or(hooks.get("preToolUse"))?.to_string();
    let finds_programs = match guard.contains("$PATH") {
        true => environment.search_path.iter().any(|folder| folder.join("pre-tool-use").is_file()),
        false => guard.contains(std::env::current_exe().ok()?.parent()?.to_str()?),
    };
    Some(!is_off && finds_programs && guard.contains(&format!("--agent {}", environment.client.id)))
}
