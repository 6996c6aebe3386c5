//! Codex CLI. It runs a call whose reply has a key that it doesn't know, or that asks.

use crate::sent::Sent;
use crate::tools::{self, Tool, Tools};
use crate::{FOLDERS, USUAL, transcript};
use adapter::json::{self, parsed};
use adapter::{Adapter, DialogAnswers, Event, Output, Payload, Reply, Role, ToolCall, ToolResult, Usage};
use model::{Client, ClientFolders, ClientVariables, Intent, Result, ShellChoice};
use serde_json::{Map, Value, json};
use std::path::PathBuf;
use system::{Environment, Project, files};

pub const CLIENT: Client = Client {
    id: "codex",
    name: "Codex",
    shell_tool: "Bash",
    resume: &["codex", "resume", "{session}", "{prompt}"],
    // `request_user_input` fails outside Plan mode, so no refusal names it. Where it does work, its answer counts.
    dialog_tool: None,
    variables: ClientVariables {
        inside_agent: "CODEX_THREAD_ID",
        session: "CODEX_SESSION_ID",
        config: "CODEX_HOME",
        ..ClientVariables::NONE
    },
    folders: ClientFolders { own: ".codex", ..FOLDERS },
    shell: ShellChoice::UsersOrBash,
    ..USUAL
};

const TOOLS: Tools = &[
    ("Bash", Tool::Shell),
    ("apply_patch", Tool::Patch { text: &["command"] }),
    ("view_image", Tool::Read { path: &["path"] }),
    ("request_user_input", Tool::Question),
    ("spawn_agent", Tool::StartAgent { kind: &["agent_type"] }),
    ("collaborationspawn_agent", Tool::StartAgent { kind: &["agent_type"] }),
];

pub struct Codex;

impl Adapter for Codex {
    fn client(&self) -> &'static Client {
        &CLIENT
    }

    fn read<'a>(&'static self, input: &'a [u8]) -> Result<Payload<'a>> {
        let sent: Sent = json::input(input)?;
        let event = sent.usual_event();
        let mut payload = sent.into_payload(self, event);
        if let Some(session_folder) = session_folder(&payload) {
            payload.call_folder = payload.cwd.replace(session_folder);
        }
        Ok(payload)
    }

    fn write(&self, reply: Reply, event: Event) -> Output {
        let (refusal, context, notice) = (reply.refusal(), reply.context(), reply.notice());
        let questions = reply.questions.map(|it| it.requiring("id", |position| json!(format!("interlock_{position}"))));
        let mut specific = Map::new();
        if let Some(reason) = &refusal {
            specific.insert("permissionDecision".into(), "deny".into());
            specific.insert("permissionDecisionReason".into(), reason.as_str().into());
        } else if let Some(input) = reply.input.or(questions) {
            // It takes `allow` only with an input, and an input only with `allow`. Neither skips a prompt.
            specific.insert("permissionDecision".into(), "allow".into());
            specific.insert("updatedInput".into(), input);
        }
        if let Some(context) =
            context.filter(|_| !matches!(event, Event::Stop | Event::SubagentStop | Event::PreCompact))
        {
            specific.insert("additionalContext".into(), context.into());
        }

        let mut fields = Map::new();
        if !specific.is_empty() {
            specific.shift_insert(0, "hookEventName".into(), json!(event));
            fields.insert("hookSpecificOutput".into(), specific.into());
        }
        if let Some(result) = reply.result {
            // The only way to replace a result, in code mode too.
            fields.insert("decision".into(), "block".into());
            fields.insert("reason".into(), result.into_block_reason().into());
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
        tools::intent(TOOLS, call)
    }

    fn most_questions(&self) -> usize {
        3
    }

    fn answers(&self, payload: &Payload) -> Option<DialogAnswers> {
        let response: Value = serde_json::from_str(&parsed::<String>(payload.result)?).ok()?;
        let questions = payload.tool_call().ok()?.questionnaire().ok()?.questions;
        Some(DialogAnswers::of(questions, |_, question| {
            let answers = response.get("answers")?.get(question.text("id")?)?.get("answers")?.as_array()?;
            // A note beside the choice comes as a second answer, and may take it back.
            answers.first().filter(|_| answers.len() == 1)?.as_str()
        }))
    }

    fn replacement(&self, ToolResult(mut masked): ToolResult, payload: &Payload) -> ToolResult {
        // Only texts get through, and its keys and numbers are none.
        if let Some(data) = masked.get_mut("structuredContent").filter(|data| !data.is_null()) {
            *data = data.to_string().into();
        }
        let ending = exit_code(payload).map(|code| format!("Process exited with code {code}"));
        ToolResult(json!([ending, masked]))
    }

    fn joins_results(&self) -> bool {
        true
    }

    /// No hook runs after a poll of a command that goes on, or after an MCP call that fails.
    fn results_of_turn(&self, payload: &Payload) -> Vec<(String, String)> {
        let rows = payload.transcript_path.as_deref().and_then(|path| transcript::rows_since(path, "task_started"));
        let result = |row: &Value| {
            let (call, output) = (row.pointer("/payload/call_id")?.as_str()?, row.pointer("/payload/output")?);
            Some((call.to_owned(), ToolResult(output.clone()).into_text()))
        };
        rows.iter().flatten().filter_map(result).collect()
    }

    fn reports_duration(&self) -> bool {
        false
    }

    fn usage(&self, payload: &Payload, _: &Environment) -> Option<Usage> {
        transcript::last_row(payload.transcript_path.as_ref()?, "token_count", |row: Value| {
            let count = |field: &str| row.pointer(&format!("/payload/info/{field}"))?.as_u64();
            // It reports 95% of the window, and compacts at 90%.
            let limit = count("model_context_window").map(|window| window / 95 * 90);
            Some(Usage { used: count("last_token_usage/input_tokens")?, limit })
        })
    }
}

/// It is in no payload, but the transcript usually has it by now.
fn exit_code(payload: &Payload) -> Option<i64> {
    let call = payload.call_id.as_deref().filter(|_| payload.tool_call().is_ok_and(|it| it.role() == Role::Shell))?;
    transcript::last_row(payload.transcript_path.as_ref()?, call, |row: Value| {
        let item = row.pointer("/payload/item").filter(|item| item.get("id").is_some_and(|id| id == call))?;
        item.get("exit_code")?.as_i64()
    })
}

/// A call's `cwd` is its own folder. None if that is in the project where the hook started, which is the session's.
fn session_folder(payload: &Payload) -> Option<PathBuf> {
    let (of_call, of_hook) = (payload.cwd.as_ref()?, std::env::current_dir().ok()?);
    if *of_call == of_hook || Project::containing(&files::real_path(of_call)) == Project::containing(&of_hook) {
        return None;
    }
    transcript::last_row(payload.transcript_path.as_ref()?, "turn_context", |row: Value| {
        row.pointer("/payload/cwd")
            .filter(|_| row.get("type").is_some_and(|kind| kind == "turn_context"))?
            .as_str()
            .map(Into::into)
    })
}
