//! What Interlock knows of a coding agent, as data. Each crate in `clients/` fills one in.

use crate::SessionId;

#[derive(Debug)]
pub struct Client {
    /// As records and command lines name it, such as `claude`.
    pub id: &'static str,
    /// As people write it.
    pub name: &'static str,
    /// The tool with which the agent runs a shell command.
    pub shell_tool: &'static str,
    /// The tool with which the agent asks the user a question, if it can count on one.
    pub dialog_tool: Option<&'static str>,
    /// Whether a hook can have it put a yes/no prompt to the user, and it refuses the call when nobody is there.
    pub has_prompt: bool,
    /// Whether Interlock's skills work in it, and typing one proves a person.
    pub has_skills: bool,
    /// Whether a hook learns that nobody is at a terminal.
    pub tells_if_unattended: bool,
    pub variables: ClientVariables,
    pub folders: ClientFolders,
    /// The files in the user's own folder that can switch the hooks off, or approve in the user's name.
    pub switch_files: &'static [&'static str],
    pub shell: ShellChoice,
    /// The folder, in the user's own, of the files that give that shell the user's aliases and functions.
    pub shell_snapshots: Option<&'static str>,
    /// The words that carry a session on, with `{session}` and `{prompt}` to fill in. Empty if it has no such command.
    pub resume: &'static [&'static str],
}

impl Client {
    /// The command that carries `session` on with `prompt`, if there is one.
    pub fn resume_words(&self, session: &SessionId, prompt: &str) -> Option<Vec<String>> {
        let session = session.to_string();
        // The client would take such an id for a flag.
        if self.resume.is_empty() || session.starts_with('-') {
            return None;
        }
        Some(self.resume.iter().map(|word| word.replace("{session}", &session).replace("{prompt}", prompt)).collect())
    }
}

/// Which shell a client runs commands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShellChoice {
    Bash,
    /// The user's, if that is bash or zsh.
    UsersOrBash,
    /// The same, but otherwise zsh wherever there is one.
    UsersOrZsh,
}

/// The names of a client's environment variables. An empty name is of one that it lacks.
#[derive(Debug)]
pub struct ClientVariables {
    /// Set in every process that the agent starts.
    pub inside_agent: &'static str,
    pub session: &'static str,
    /// `0` when nobody is at a terminal.
    pub attended: &'static str,
    /// The folder where the session started.
    pub project: &'static str,
    /// Moves the user's own folder.
    pub config: &'static str,
    /// The folder of the plugin whose hook is running.
    pub plugin: &'static str,
    /// Overrides `SHELL`.
    pub shell: &'static str,
}

impl ClientVariables {
    pub const NONE: Self =
        Self { inside_agent: "", session: "", attended: "", project: "", config: "", plugin: "", shell: "" };
}

/// Where a client keeps things, from a project's root.
#[derive(Debug)]
pub struct ClientFolders {
    /// Its own folder, which has the same name in the user's home.
    pub own: &'static str,
    pub skills: &'static str,
    pub agents: &'static str,
    /// Holds the worktrees that it makes.
    pub worktrees: &'static str,
    /// Holds a readable copy of each open request, if it has skills to read them.
    pub request_copies: &'static str,
    /// Marks the folder that holds it as a plugin.
    pub plugin_marker: &'static str,
    /// The files and folders that it writes by itself, and that are no part of the project's code.
    pub generated: &'static [&'static str],
}
