//! What the client's tools set out to do.

use crate::{ClaudeCode, DIALOG_TOOL};
use adapter::{Role, ToolCall};
use model::{FileUse, Intent, NewText, Replacement, Result};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use std::path::Path;

/// The fields of the built-in tools that matter. The rest, such as a file's contents, is skipped.
#[derive(Deserialize)]
struct Fields {
    command: Option<String>,
    #[serde(alias = "notebook_path")]
    file_path: Option<String>,
    path: Option<String>,
    glob: Option<String>,
    output_mode: Option<String>,
    prompt: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FileEdit {
    content: Option<String>,
    old_string: Option<String>,
    #[serde(alias = "new_source")]
    new_string: Option<String>,
    replace_all: bool,
    edits: Vec<FileEdit>,
}

/// A call that a transcript records.
pub(crate) fn recorded<'a>(name: &'a str, input: &'a RawValue) -> ToolCall<'a> {
    ToolCall { adapter: &ClaudeCode, name, input, folder: Path::new(".") }
}

pub(crate) fn role(tool: &str) -> Role {
    match tool {
        "Bash" | "PowerShell" => Role::Shell,
        "Read" => Role::FileRead,
        DIALOG_TOOL => Role::Question,
        _ => Role::Other,
    }
}

pub(crate) fn intent(call: &ToolCall) -> Result<Intent> {
    let fields = || call.parse::<Fields>();
    let required = |value: Option<String>, field: &str| value.ok_or_else(|| call.lacks(field));
    Ok(match call.name {
        "Bash" => Intent::Shell { command: required(fields()?.command, "command")? },
        // Without a command it watches a socket.
        "Monitor" => fields()?.command.map_or(Intent::Other, |command| Intent::Shell { command }),
        "PowerShell" => Intent::PowerShell { command: required(fields()?.command, "command")? },
        "Read" => Intent::Files(vec![FileUse::Read { path: required(fields()?.file_path, "file_path")? }]),
        "Grep" => search_intent(fields()?),
        "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => {
            let path = required(fields()?.file_path, "file_path")?;
            Intent::Files(vec![FileUse::Write { text: new_text(call), path }])
        }
        DIALOG_TOOL => Intent::Question,
        "SubagentHandback" | "StructuredOutput" => Intent::Report,
        "Agent" => Intent::StartAgent { kind: text_of(call, "subagent_type").unwrap_or("general-purpose".into()) },
        "Skill" => match text_of(call, "skill") {
            // Without Interlock's own name as a plugin.
            Some(name) => Intent::Skill { name: name.trim_start_matches('/').trim_start_matches("interlock:").into() },
            None => Intent::Other,
        },
        "CronCreate" | "ScheduleWakeup" => fields()?.prompt.map_or(Intent::Other, |prompt| Intent::Schedule { prompt }),
        "ExitWorktree" => {
            // Without the flag, the client itself refuses to lose anything.
            let input: Value = call.parse()?;
            let is_on = |flag: &Value| flag == true || flag == "true";
            let discards = input.get("discard_changes").is_some_and(is_on);
            let keeps = input.get("action").is_some_and(|action| action == "keep");
            if discards && !keeps { Intent::DiscardWorktree } else { Intent::Other }
        }
        name if name.starts_with("mcp__") => call.mcp_intent()?,
        _ => Intent::Other,
    })
}

fn new_text(call: &ToolCall) -> NewText {
    let edit: FileEdit = call.parse().unwrap_or_default();
    if call.name == "Write" {
        return NewText::Whole(edit.content);
    }
    let replacement = |edit: &FileEdit| {
        Some(Replacement {
            old: edit.old_string.clone().unwrap_or_default(),
            new: edit.new_string.clone()?,
            is_everywhere: edit.replace_all,
        })
    };
    NewText::Edited([&edit].into_iter().chain(&edit.edits).filter_map(replacement).collect())
}

pub(crate) fn text_of(call: &ToolCall, field: &str) -> Option<String> {
    let input: Value = call.parse().ok()?;
    input.get(field)?.as_str().map(Into::into)
}

fn search_intent(fields: Fields) -> Intent {
    if matches!(fields.output_mode.as_deref(), Some("files_with_matches" | "count")) {
        return Intent::Other;
    }
    let folder = fields.path.unwrap_or_else(|| ".".into());
    let glob = fields.glob.filter(|glob| !glob.starts_with('!'));
    Intent::Files(vec![FileUse::Read { path: glob.map_or(folder.clone(), |glob| format!("{folder}/{glob}")) }])
}
