//! Cursor, from its documentation alone.

use crate::sent::{Sent, enter_folder, mcp_name};
use crate::tools::{self, Tool, Tools};
use crate::{FOLDERS, USUAL};
use adapter::{Adapter, Event, Output, Payload, Reply, Role, ToolCall, json};
use model::{Client, ClientFolders, ClientVariables, Intent, Result, ShellChoice};
use serde::Deserialize;
use serde_json::{Map, Value};
use std::path::PathBuf;

pub const CLIENT: Client = Client {
    id: "cursor",
    name: "Cursor",
    shell_tool: "Shell",
    resume: &["cursor-agent", "--resume={session}", "{prompt}"],
    variables: ClientVariables { inside_agent: "CURSOR_AGENT", project: "CURSOR_PROJECT_DIR", ..ClientVariables::NONE },
    folders: ClientFolders { own: ".cursor", ..FOLDERS },
    shell: ShellChoice::UsersOrBash,
    ..USUAL
};

/// The documentation doesn't give these inputs, so each name that has been reported is taken.
const PATH: &[&str] = &["file_path", "path", "target_file", "target_notebook"];
const EDIT: Tool =
    Tool::Edit { path: PATH, old: &["old_string"], new: &["new_string"], is_everywhere: &["replace_all"] };
const WHOLE_TEXT: &[&str] = &["content", "contents"];

const TOOLS: Tools = &[
    ("Shell", Tool::Shell),
    ("Read", Tool::Read { path: PATH }),
    ("Grep", Tool::Search { paths: PATH, glob: &["glob"], lists_only: tools::shows_no_lines }),
    ("Write", Tool::Write { path: PATH, text: WHOLE_TEXT }),
    ("Edit", EDIT),
    ("StrReplace", EDIT),
    ("EditNotebook", EDIT),
    ("ApplyPatch", Tool::Patch { text: &["patch"] }),
    ("Delete", Tool::Delete { path: PATH }),
    ("Task", Tool::StartAgent { kind: &["subagent_type"] }),
];

pub struct Cursor;

#[derive(Deserialize)]
struct OwnFields {
    conversation_id: Option<String>,
    workspace_roots: Option<Vec<PathBuf>>,
}

impl Adapter for Cursor {
    fn client(&self) -> &'static Client {
        &CLIENT
    }

    fn read<'a>(&'static self, input: &'a [u8]) -> Result<Payload<'a>> {
        let (mut sent, own): (Sent, OwnFields) = (json::input(input)?, json::input(input)?);
        let event = match sent.hook_event_name.as_str() {
            "preToolUse" => Event::PreToolUse,
            "beforeShellExecution" => {
                (sent.tool_name, sent.tool_input) = (Some(CLIENT.shell_tool.into()), Some(json::input(input)?));
                Event::PreToolUse
            }
            "postToolUse" => Event::PostToolUse,
            "postToolUseFailure" => Event::PostToolUseFailure,
            "sessionStart" => Event::SessionStart,
            "beforeSubmitPrompt" => Event::UserPromptSubmit,
            "stop" => Event::Stop,
            _ => sent.usual_event(),
        };
        if let Some(name) = sent.tool_name.as_ref().and_then(|name| name.strip_prefix("MCP:")) {
            sent.tool_name = Some(mcp_name(name.split_once(':').unwrap_or(("cursor", name))));
        }
        sent.session_id = own.conversation_id.or(sent.session_id);
        let mut payload = sent.into_payload(self, event);
        // `cwd` may be empty, and the user's hooks start in the client's own folder.
        let root = own.workspace_roots.into_iter().flatten().next();
        payload.cwd = payload.cwd.or(root);
        enter_folder(&mut payload, &["working_directory", "cwd"]);
        Ok(payload)
    }

    fn write(&self, reply: Reply, event: Event) -> Output {
        let reply = reply.with_notices_for_agent();
        let mut fields = Map::new();
        if let Some(reason) = reply.refusal() {
            fields.insert("permission".into(), "deny".into());
            // The model has been seen to get only the user's.
            fields.extend(["user_message", "agent_message"].map(|field| (field.into(), reason.as_str().into())));
        } else if event == Event::PreToolUse {
            // With `failClosed`, silence refuses the call.
            fields.insert("permission".into(), "allow".into());
            fields.extend(reply.input.map(|input| ("updated_input".into(), input)));
        } else if matches!(event, Event::SessionStart | Event::PostToolUse) {
            fields.extend(reply.context().map(|context| ("additional_context".into(), context.into())));
        }
        Output::json(fields)
    }

    fn role(&self, tool: &str) -> Role {
        tools::role(TOOLS, tool)
    }

    fn intent(&self, call: &ToolCall) -> Result<Intent> {
        // An edit is reported as a `Write` too.
        let is_edit = call.name == "Write" && call.parse::<Value>()?.get("old_string").is_some();
        tools::intent(if is_edit { &[("Write", EDIT)] } else { TOOLS }, call)
    }

    fn shows_notices(&self) -> bool {
        false
    }

    fn replaces_result(&self, _: &Payload) -> bool {
        false
    }
}
