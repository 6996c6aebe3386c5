//! OpenCode, through a plugin.

use crate::sent::{Sent, enter_folder, mcp_name};
use crate::tools::{self, Tool, Tools};
use crate::{FOLDERS, USUAL, shim};
use adapter::{Adapter, DialogAnswers, Event, Output, Payload, Reply, Role, ToolCall, json};
use model::{Client, ClientFolders, ClientVariables, Intent, Result, ShellChoice};

pub const SHIM: &str = concat!(include_str!("../shims/hooks.ts"), "\n", include_str!("../shims/opencode.ts"));

pub const CLIENT: Client = Client {
    id: "opencode",
    name: "OpenCode",
    shell_tool: "bash",
    // Its full screen drops `--prompt` when it opens an earlier session.
    resume: &["opencode", "run", "--session", "{session}", "{prompt}"],
    // The bare name would read as a plain word.
    dialog_tool: Some("the `question` tool"),
    // The plugin sets the session's variable.
    variables: ClientVariables { inside_agent: "OPENCODE", session: "OPENCODE_SESSION_ID", ..ClientVariables::NONE },
    folders: ClientFolders { own: ".opencode", ..FOLDERS },
    shell: ShellChoice::UsersOrBash,
    ..USUAL
};

const EDIT: Tool =
    Tool::Edit { path: &["filePath"], old: &["oldString"], new: &["newString"], is_everywhere: &["replaceAll"] };

const TOOLS: Tools = &[
    ("bash", Tool::Shell),
    ("read", Tool::Read { path: &["filePath"] }),
    ("grep", Tool::Search { paths: &["path"], glob: &["include"], lists_only: |_| false }),
    ("write", Tool::Write { path: &["filePath"], text: &["content"] }),
    ("edit", EDIT),
    ("multiedit", EDIT),
    ("apply_patch", Tool::Patch { text: &["patchText"] }),
    ("question", Tool::Question),
    ("task", Tool::StartAgent { kind: &["subagent_type"] }),
];

/// Any other tool with an underscore is an MCP server's, as `SERVER_TOOL`.
const BUILT_IN: [&str; 3] = ["apply_patch", "plan_enter", "plan_exit"];

pub struct OpenCode;

impl Adapter for OpenCode {
    fn client(&self) -> &'static Client {
        &CLIENT
    }

    fn read<'a>(&'static self, input: &'a [u8]) -> Result<Payload<'a>> {
        let mut sent: Sent = json::input(input)?;
        let foreign = sent.tool_name.as_deref().filter(|name| !BUILT_IN.contains(name));
        if let Some(parts) = foreign.and_then(|name| name.split_once('_')) {
            sent.tool_name = Some(mcp_name(parts));
        }
        let mut payload = shim::read(sent, input, self)?;
        enter_folder(&mut payload, &["workdir"]);
        Ok(payload)
    }

    fn write(&self, reply: Reply, _: Event) -> Output {
        shim::write(reply)
    }

    fn role(&self, tool: &str) -> Role {
        tools::role(TOOLS, tool)
    }

    fn intent(&self, call: &ToolCall) -> Result<Intent> {
        tools::intent(TOOLS, call)
    }

    fn answers(&self, payload: &Payload) -> Option<DialogAnswers> {
        shim::answers(payload)
    }
}
