//! The agents other than Claude Code. Each module holds one client's names, tools and replies.

pub mod codex;
pub mod copilot;
pub mod cursor;
pub mod gemini;
pub mod opencode;
mod patch;
pub mod pi;
mod recognition;
mod sent;
mod shim;
mod tools;
mod transcript;

pub use recognition::{has_own_registration, recognise};

use adapter::Adapter;
use model::{Client, ClientFolders, ClientVariables, ShellChoice};

pub const ALL: [&dyn Adapter; 6] =
    [&codex::Codex, &gemini::Gemini, &copilot::Copilot, &opencode::OpenCode, &pi::Pi, &cursor::Cursor];

/// What Claude Code generates in a project is no part of its code, whichever agent looks.
const FOLDERS: ClientFolders = ClientFolders { skills: ".agents/skills", ..claude_code::CLIENT.folders };

/// What holds for a client unless its module says otherwise. The judge guards every client's switch files itself.
const USUAL: Client = Client {
    dialog_tool: None,
    has_prompt: false,
    has_skills: false,
    tells_if_unattended: false,
    variables: ClientVariables::NONE,
    folders: FOLDERS,
    switch_files: &[],
    shell: ShellChoice::Bash,
    shell_snapshots: None,
    ..claude_code::CLIENT
};
