//! A client's tools as a table, and what a call to each sets out to do.

use crate::patch;
use adapter::{Role, ToolCall};
use model::{FileUse, Intent, NewText, Replacement, Result};
use serde_json::Value;

/// The names under which an input may hold one field.
type Field = &'static [&'static str];

pub(crate) type Tools = &'static [(&'static str, Tool)];

#[derive(Clone, Copy)]
pub(crate) enum Tool {
    Shell,
    PowerShell,
    Read {
        path: Field,
    },
    /// Shows the lines that match, unless `lists_only` says so of its input.
    Search {
        paths: Field,
        glob: Field,
        lists_only: fn(&Value) -> bool,
    },
    Write {
        path: Field,
        text: Field,
    },
    /// Of one replacement, or a list of them in `edits`. A bare text is a patch.
    Edit {
        path: Field,
        old: Field,
        new: Field,
        is_everywhere: Field,
    },
    Patch {
        text: Field,
    },
    Delete {
        path: Field,
    },
    Question,
    StartAgent {
        kind: Field,
    },
}

fn find(tools: Tools, name: &str) -> Option<Tool> {
    tools.iter().find(|(known, _)| *known == name).map(|(_, tool)| *tool)
}

pub(crate) fn role(tools: Tools, name: &str) -> Role {
    match find(tools, name) {
        Some(Tool::Shell | Tool::PowerShell) => Role::Shell,
        Some(Tool::Read { .. }) => Role::FileRead,
        Some(Tool::Question) => Role::Question,
        _ => Role::Other,
    }
}

pub(crate) fn intent(tools: Tools, call: &ToolCall) -> Result<Intent> {
    let Some(tool) = find(tools, call.name) else {
        return if call.name.starts_with("mcp__") { call.mcp_intent() } else { Ok(Intent::Other) };
    };
    let input: Value = call.parse()?;
    let required = |field: Field| text(&input, field).ok_or_else(|| call.lacks(field.first().unwrap_or(&"")));
    let files = match tool {
        Tool::Shell => return Ok(Intent::Shell { command: required(&["command"])? }),
        Tool::PowerShell => return Ok(Intent::PowerShell { command: required(&["command"])? }),
        Tool::Question => return Ok(Intent::Question),
        Tool::StartAgent { kind } => return Ok(Intent::StartAgent { kind: text(&input, kind).unwrap_or_default() }),
        Tool::Search { lists_only, .. } if lists_only(&input) => return Ok(Intent::Other),
        Tool::Search { paths, glob, .. } => searched(&input, paths, glob),
        Tool::Read { path } => vec![FileUse::Read { path: required(path)? }],
        Tool::Delete { path } => vec![FileUse::Delete { path: required(path)? }],
        Tool::Write { path, text: field } => {
            vec![FileUse::Write { path: required(path)?, text: NewText::Whole(text(&input, field)) }]
        }
        Tool::Edit { .. } | Tool::Patch { .. } if input.is_string() => {
            patch::files(input.as_str().unwrap_or_default())?
        }
        Tool::Patch { text } => patch::files(&required(text)?)?,
        Tool::Edit { path, old, new, is_everywhere } => {
            let replacement = |edit: &Value| {
                let (old, new) = (text(edit, old), text(edit, new));
                let is_everywhere = value(edit, is_everywhere) == Some(&Value::Bool(true));
                (old.is_some() || new.is_some()).then(|| Replacement {
                    old: old.unwrap_or_default(),
                    new: new.unwrap_or_default(),
                    is_everywhere,
                })
            };
            let listed = input.get("edits").and_then(Value::as_array).into_iter().flatten();
            let replacements = [&input].into_iter().chain(listed).filter_map(replacement).collect();
            vec![FileUse::Write { path: required(path)?, text: NewText::Edited(replacements) }]
        }
    };
    Ok(Intent::Files(files))
}

/// For a client that reads more into a path than the system does.
pub(crate) fn with_paths(intent: Intent, located: impl Fn(&FileUse) -> Vec<String>) -> Intent {
    let Intent::Files(files) = intent else { return intent };
    let at_each = |file: &FileUse| located(file).into_iter().map(|path| file.clone().at(path)).collect::<Vec<_>>();
    Intent::Files(files.iter().flat_map(at_each).collect())
}

pub(crate) fn percent_decoded(path: &str) -> String {
    percent_encoding::percent_decode_str(path).decode_utf8_lossy().into_owned()
}

/// For the search tools that are modelled on Claude Code's.
pub(crate) fn shows_no_lines(input: &Value) -> bool {
    matches!(text(input, &["output_mode"]).as_deref(), Some("files_with_matches" | "count"))
}

fn searched(input: &Value, paths: Field, glob: Field) -> Vec<FileUse> {
    let mut folders = texts(input, paths);
    if folders.is_empty() {
        folders.push(".".into());
    }
    let glob = text(input, glob).filter(|glob| !glob.starts_with('!'));
    let with_glob = |folder: String| glob.as_ref().map(|glob| format!("{folder}/{glob}")).unwrap_or(folder);
    folders.into_iter().map(|folder| FileUse::Read { path: with_glob(folder) }).collect()
}

fn value(input: &Value, field: Field) -> Option<&Value> {
    field.iter().find_map(|name| input.get(name).filter(|value| !value.is_null()))
}

fn text(input: &Value, field: Field) -> Option<String> {
    value(input, field)?.as_str().map(Into::into)
}

/// Of a field that holds one text or a list of them.
fn texts(input: &Value, field: Field) -> Vec<String> {
    let listed = value(input, field).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
    text(input, field).into_iter().chain(listed.map(Into::into)).collect()
}
