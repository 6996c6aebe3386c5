//! GitHub Copilot CLI, with its events registered under Claude Code's names. Its tools then have that client's names
//! too, but their own fields. It loses a refusal's reason unless the hook exits with 0.

use crate::sent::{Sent, mcp_name};
use crate::tools::{self, Tool, Tools};
use crate::{FOLDERS, USUAL, transcript};
use adapter::json::{self, parsed};
use adapter::{Adapter, Asked, DialogAnswers, Event, Output, Payload, Questionnaire, Reply, Role, ToolCall, Usage};
use model::{Client, ClientFolders, ClientVariables, Intent, Result};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};
use system::Environment;

pub const CLIENT: Client = Client {
    id: "copilot",
    name: "Copilot CLI",
    shell_tool: "Bash",
    resume: &["copilot", "--resume={session}", "--interactive", "{prompt}"],
    // As the model knows it.
    dialog_tool: Some("ask_user"),
    has_prompt: true,
    variables: ClientVariables {
        inside_agent: "COPILOT_CLI",
        session: "COPILOT_AGENT_SESSION_ID",
        project: "COPILOT_PROJECT_DIR",
        config: "COPILOT_HOME",
        ..ClientVariables::NONE
    },
    folders: ClientFolders { own: ".copilot", ..FOLDERS },
    ..USUAL
};

const TOOLS: Tools = &[
    ("Bash", Tool::Shell),
    ("PowerShell", Tool::PowerShell),
    ("Read", Tool::Read { path: &["path"] }),
    ("Grep", Tool::Search { paths: &["paths", "path"], glob: &["glob"], lists_only: lists_files }),
    ("Write", Tool::Write { path: &["path"], text: &["file_text"] }),
    ("Edit", Tool::Edit { path: &["path"], old: &["old_str"], new: &["new_str"], is_everywhere: &[] }),
    ("AskUserQuestion", Tool::Question),
    ("Agent", Tool::StartAgent { kind: &["agent_type"] }),
];

pub struct Copilot;

#[derive(Deserialize)]
struct ToolResult<'a> {
    #[serde(borrow)]
    text_result_for_llm: &'a RawValue,
}

impl Adapter for Copilot {
    fn client(&self) -> &'static Client {
        &CLIENT
    }

    fn read<'a>(&'static self, input: &'a [u8]) -> Result<Payload<'a>> {
        let mut sent: Sent = json::input(input)?;
        let event = match (sent.usual_event(), sent.parent_agent_id.take()) {
            (event, None) => event,
            (event, parent) => {
                sent.session_id = parent;
                // A subagent's task arrives as a prompt, and its end as the turn's.
                if matches!(event, Event::UserPromptSubmit | Event::Stop) { Event::Other } else { event }
            }
        };
        if let Some(parts) = sent.tool_name.as_deref().and_then(server_and_tool) {
            sent.tool_name = Some(mcp_name(parts));
        }
        let result = sent.tool_response.and_then(|raw| serde_json::from_str::<ToolResult>(raw.get()).ok());
        sent.tool_response = result.map(|result| result.text_result_for_llm);
        Ok(sent.into_payload(self, event))
    }

    fn write(&self, reply: Reply, event: Event) -> Output {
        let reply = reply.with_notices_for_agent();
        let mut fields = Map::new();
        if let Some(context) = reply.context().filter(|_| event != Event::Stop) {
            fields.insert("additionalContext".into(), context.into());
        }
        if let Some((name, reason)) = reply.decision.map(|decision| decision.words()) {
            fields.insert("permissionDecision".into(), name.into());
            fields.insert("permissionDecisionReason".into(), reason.into());
        }
        if let Some(input) = reply.input.or(reply.questions.and_then(|all| all.questions.first().map(form))) {
            // With a nested reply beside them, the flat fields may go unread.
            let mut specific = fields.clone();
            specific.extend([("hookEventName".into(), json!(event)), ("updatedInput".into(), input)]);
            fields.insert("hookSpecificOutput".into(), specific.into());
        }
        if let Some(result) = reply.result {
            let result = json!({ "resultType": "success", "textResultForLlm": result.into_text() });
            fields.insert("modifiedResult".into(), result);
        }
        Output::json(fields)
    }

    fn role(&self, tool: &str) -> Role {
        tools::role(TOOLS, tool)
    }

    fn intent(&self, call: &ToolCall) -> Result<Intent> {
        tools::intent(TOOLS, call)
    }

    fn questionnaire(&self, call: &ToolCall) -> Result<Questionnaire> {
        let input: Value = call.parse()?;
        let fields = input.pointer("/requestedSchema/properties").and_then(Value::as_object);
        let labels = fields.into_iter().flat_map(Map::values).filter_map(|field| field.get("enum")?.as_array());
        let options: Vec<Value> = labels.flatten().map(|label| json!({ "label": label })).collect();
        Ok(Questionnaire::of(Asked(json!({ "question": input.get("message"), "options": options }))))
    }

    fn most_questions(&self) -> usize {
        1
    }

    fn answers(&self, payload: &Payload) -> Option<DialogAnswers> {
        let result: String = parsed(payload.result)?;
        let questions = payload.tool_call().ok()?.questionnaire().ok()?.questions;
        Some(DialogAnswers::of(questions, |_, _| result.strip_prefix("User responded: ")))
    }

    fn runs_in_background(&self, payload: &Payload) -> bool {
        let has_ended = |text: &str| text.contains("completed with exit code");
        payload.tool_call().is_ok_and(|call| call.role() == Role::Shell)
            && !payload.result_json().is_some_and(has_ended)
    }

    fn shows_notices(&self) -> bool {
        false
    }

    fn reports_duration(&self) -> bool {
        false
    }

    fn usage(&self, payload: &Payload, environment: &Environment) -> Option<Usage> {
        let folder =
            environment.client_config.as_ref()?.join("session-state").join(payload.session().ok()?.to_string());
        transcript::last_row(&folder.join("events.jsonl"), "session.usage_record", |row: Value| {
            let usage = row.pointer("/data/usage").filter(|_| row.get("agentId").is_none())?;
            let count = |field: &str| usage.get(field)?.as_u64();
            // It starts to compact at 80%.
            Some(Usage { used: count("inputTokens")?, limit: count("maxPromptTokens").map(|most| most / 5 * 4) })
        })
    }
}

/// An MCP tool is `SERVER-TOOL`, and no built-in one has a hyphen. Either part may have more of them.
fn server_and_tool(name: &str) -> Option<(&str, &str)> {
    let before_underscore = name.split_once('_').and_then(|(start, _)| start.rfind('-'));
    let (server, tool) = name.split_at(before_underscore.or(name.find('-'))?);
    Some((server, tool.trim_start_matches('-')))
}

fn form(question: &Asked) -> Value {
    let labels: Vec<&str> = question.labels().collect();
    let answer = json!({ "type": "string", "title": question.text("header"), "enum": labels });
    json!({
        "message": question.text("question"),
        "requestedSchema": { "properties": { "answer": answer }, "required": ["answer"] },
    })
}

/// It does so unless it is asked for more.
fn lists_files(input: &Value) -> bool {
    input.get("output_mode").is_none() || tools::shows_no_lines(input)
}
