//! pi, through an extension. It shows Interlock's dialog inside the held call, so the agent never has to ask.

use crate::tools::{self, Tool, Tools};
use crate::{FOLDERS, USUAL, shim};
use adapter::{Adapter, DialogAnswers, Event, Output, Payload, Reply, Role, ToolCall, json};
use model::{Client, ClientFolders, ClientVariables, FileUse, Intent, Result};

pub const SHIM: &str = concat!(include_str!("../shims/hooks.ts"), "\n", include_str!("../shims/pi.ts"));

pub const CLIENT: Client = Client {
    id: "pi",
    name: "pi",
    shell_tool: "bash",
    tells_if_unattended: true,
    resume: &["pi", "--session", "{session}", "{prompt}"],
    has_prompt: true,
    variables: ClientVariables { inside_agent: "PI_CODING_AGENT", session: "PI_SESSION_ID", ..ClientVariables::NONE },
    folders: ClientFolders { own: ".pi", ..FOLDERS },
    ..USUAL
};

const TOOLS: Tools = &[
    ("bash", Tool::Shell),
    ("powershell", Tool::PowerShell),
    ("read", Tool::Read { path: &["path"] }),
    ("grep", Tool::Search { paths: &["path"], glob: &["glob"], lists_only: |_| false }),
    ("write", Tool::Write { path: &["path"], text: &["content"] }),
    ("edit", Tool::Edit { path: &["path"], old: &["oldText"], new: &["newText"], is_everywhere: &[] }),
    // The extension's own. No model can call a tool with a space in its name.
    ("interlock dialog", Tool::Question),
];

pub struct Pi;

impl Adapter for Pi {
    fn client(&self) -> &'static Client {
        &CLIENT
    }

    fn read<'a>(&'static self, input: &'a [u8]) -> Result<Payload<'a>> {
        shim::read(json::input(input)?, input, self)
    }

    fn write(&self, reply: Reply, _: Event) -> Output {
        shim::write(reply)
    }

    fn role(&self, tool: &str) -> Role {
        tools::role(TOOLS, tool)
    }

    fn intent(&self, call: &ToolCall) -> Result<Intent> {
        let located = |file: &FileUse| {
            vec![file.path().strip_prefix("file://").map_or_else(|| file.path().into(), tools::percent_decoded)]
        };
        Ok(tools::with_paths(tools::intent(TOOLS, call)?, located))
    }

    fn answers(&self, payload: &Payload) -> Option<DialogAnswers> {
        shim::answers(payload)
    }
}
