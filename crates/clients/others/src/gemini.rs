//! Gemini CLI. Whatever JSON a hook prints wins over its exit code, and `ask` hangs a headless run.

use crate::sent::{Sent, enter_folder, mcp_name};
use crate::tools::{self, Tool, Tools};
use crate::{FOLDERS, USUAL, transcript};
use adapter::json::{self, parsed};
use adapter::{Adapter, DialogAnswers, Event, Output, Payload, Reply, Role, ToolCall, Usage};
use model::{Client, ClientFolders, ClientVariables, FileUse, Intent, NewText, Result};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};
use std::collections::VecDeque;
use std::path::Path;
use system::Environment;

pub const CLIENT: Client = Client {
    id: "gemini",
    name: "Gemini CLI",
    shell_tool: "run_shell_command",
    resume: &["gemini", "--resume", "{session}", "--prompt-interactive", "{prompt}"],
    dialog_tool: Some("ask_user"),
    variables: ClientVariables { inside_agent: "GEMINI_CLI", project: "GEMINI_PROJECT_DIR", ..ClientVariables::NONE },
    folders: ClientFolders { own: ".gemini", ..FOLDERS },
    ..USUAL
};

pub(crate) const EVENTS: [(&str, Event); 5] = [
    ("BeforeTool", Event::PreToolUse),
    ("AfterTool", Event::PostToolUse),
    ("BeforeAgent", Event::UserPromptSubmit),
    ("AfterAgent", Event::Stop),
    ("SessionStart", Event::SessionStart),
];

const TOOLS: Tools = &[
    ("run_shell_command", Tool::Shell),
    ("read_file", Tool::Read { path: &["file_path"] }),
    ("read_many_files", Tool::Search { paths: &["include"], glob: &[], lists_only: |_| false }),
    ("grep_search", Tool::Search { paths: &["dir_path"], glob: &["include_pattern"], lists_only: lists_names }),
    ("write_file", Tool::Write { path: &["file_path"], text: &["content"] }),
    (
        "replace",
        Tool::Edit {
            path: &["file_path"],
            old: &["old_string"],
            new: &["new_string"],
            is_everywhere: &["allow_multiple"],
        },
    ),
    ("ask_user", Tool::Question),
    ("invoke_agent", Tool::StartAgent { kind: &["agent_name"] }),
];

/// By default it compresses at half of a window, and its Gemini models all have one size.
const COMPRESSION_LIMIT: u64 = 1_048_576 / 2;
/// It looks in 50 folders, but passes over those that git ignores.
const MOST_SEARCHED: usize = 1_000;

pub struct Gemini;

#[derive(Deserialize)]
struct OwnFields {
    mcp_context: Option<McpContext>,
}

#[derive(Deserialize)]
struct McpContext {
    server_name: String,
    tool_name: String,
}

#[derive(Deserialize)]
struct Response<'a> {
    /// What the model is shown. The rest is for the terminal.
    #[serde(borrow, rename = "llmContent")]
    content: &'a RawValue,
}

impl Adapter for Gemini {
    fn client(&self) -> &'static Client {
        &CLIENT
    }

    fn read<'a>(&'static self, input: &'a [u8]) -> Result<Payload<'a>> {
        let mut sent: Sent = json::input(input)?;
        let event = EVENTS.iter().find(|(name, _)| *name == sent.hook_event_name).map(|(_, event)| *event);
        let event = event.unwrap_or_else(|| sent.usual_event());
        if let Some(joined) = sent.tool_name.as_ref().and_then(|name| name.strip_prefix("mcp_")) {
            let context = json::input::<OwnFields>(input)?.mcp_context;
            let parts = context.as_ref().map(|it| (it.server_name.as_str(), it.tool_name.as_str()));
            sent.tool_name = Some(mcp_name(parts.or(joined.split_once('_')).unwrap_or(("", joined))));
        }
        let response = sent.tool_response.and_then(|raw| serde_json::from_str::<Response>(raw.get()).ok());
        sent.tool_response = response.map(|response| response.content);
        let mut payload = sent.into_payload(self, event);
        enter_folder(&mut payload, &["dir_path"]);
        Ok(payload)
    }

    fn write(&self, reply: Reply, event: Event) -> Output {
        let (refusal, context, notice) = (reply.refusal(), reply.context(), reply.notice());
        let mut fields = Map::new();
        let questions = reply.questions.map(|questions| questions.requiring("type", |_| "choice".into()));
        // Only a refusal replaces a result, and the model then gets no context beside it.
        let masked = reply.result.map(|result| {
            [Some(result.into_block_reason()), context.clone()].into_iter().flatten().collect::<Vec<_>>().join("\n\n")
        });
        if let Some(reason) = refusal.or(masked) {
            fields.insert("decision".into(), "deny".into());
            fields.insert("reason".into(), reason.into());
        } else if let Some(input) = reply.input.or(questions) {
            fields.insert("hookSpecificOutput".into(), json!({ "hookEventName": "BeforeTool", "tool_input": input }));
        } else if let Some(context) = context.filter(|_| event != Event::Stop) {
            let name = EVENTS.iter().find(|(_, known)| *known == event).map(|(name, _)| name);
            fields.insert("hookSpecificOutput".into(), json!({ "hookEventName": name, "additionalContext": context }));
        }
        if let Some(notice) = notice {
            fields.insert("systemMessage".into(), notice.into());
        }
        Output::json(fields)
    }

    fn role(&self, tool: &str) -> Role {
        tools::role(TOOLS, tool)
    }

    fn intent(&self, call: &ToolCall) -> Result<Intent> {
        Ok(tools::with_paths(tools::intent(TOOLS, call)?, |file| located(file, call.folder)))
    }

    fn answers(&self, payload: &Payload) -> Option<DialogAnswers> {
        let response: Value = serde_json::from_str(&parsed::<String>(payload.result)?).ok()?;
        let questions = payload.tool_call().ok()?.questionnaire().ok()?.questions;
        Some(DialogAnswers::of(questions, |position, _| response.get("answers")?.get(position.to_string())?.as_str()))
    }

    fn runs_in_background(&self, payload: &Payload) -> bool {
        let input = payload.tool_call().and_then(|call| call.parse::<Value>()).unwrap_or_default();
        input.get("is_background") == Some(&Value::Bool(true))
    }

    fn joins_results(&self) -> bool {
        true
    }

    fn reports_duration(&self) -> bool {
        false
    }

    fn usage(&self, payload: &Payload, _: &Environment) -> Option<Usage> {
        transcript::last_row(payload.transcript_path.as_ref()?, "\"tokens\"", |row: Value| {
            let used = row.pointer("/tokens/input").filter(|_| row.get("type").is_some_and(|kind| kind == "gemini"));
            Some(Usage { used: used?.as_u64()?, limit: Some(COMPRESSION_LIMIT) })
        })
    }
}

fn lists_names(input: &Value) -> bool {
    input.get("names_only") == Some(&Value::Bool(true))
}

/// Every file that the client could take a path to mean.
fn located(file: &FileUse, folder: &Path) -> Vec<String> {
    let written = file.path().replace('\0', "");
    let path = tools::percent_decoded(written.strip_prefix("file://").unwrap_or(&written));
    if folder.join(&path).exists() {
        return vec![path];
    }
    let unmarked = path.strip_prefix('@').map(|rest| rest.trim_start_matches('/').to_owned());
    let is_edit = matches!(file, FileUse::Write { text: NewText::Edited(edits), .. } if edits.iter().any(|it| !it.old.is_empty()));
    let found = if is_edit && !path.starts_with('/') { ending_in(&path, folder) } else { Vec::new() };
    if found.is_empty() { unmarked.into_iter().chain([path]).collect() } else { found }
}

/// An edit of a file that isn't there goes to the one whose path ends so.
fn ending_in(path: &str, root: &Path) -> Vec<String> {
    let (mut folders, mut found) = (VecDeque::from([root.to_owned()]), Vec::new());
    for _ in 0..MOST_SEARCHED {
        let Some(folder) = folders.pop_front() else { break };
        for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            let name = entry.file_name();
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                let whole = entry.path().to_string_lossy().into_owned();
                found.extend((Path::new(path).file_name() == Some(&name) && whole.ends_with(path)).then_some(whole));
            } else if name != ".git" && name != "node_modules" {
                folders.push_back(entry.path());
            }
        }
    }
    found
}
