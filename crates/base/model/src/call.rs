//! A tool call, in terms that no one client owns.

use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    /// The client's name for the tool, which a user's rules may go by.
    pub tool: String,
    pub intent: Intent,
    pub folder: PathBuf,
    /// None for the lead agent.
    pub subagent: Option<Subagent>,
    /// Whether nobody is at a terminal.
    pub is_unattended: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Subagent {
    pub kind: Option<String>,
    /// From 1. Looked up only for a call that starts another agent.
    pub depth: u32,
    /// How many replies it has made. Looked up only where a policy limits them.
    pub turns: Option<usize>,
}

/// What a call sets out to do, whichever tool it uses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Intent {
    Shell {
        command: String,
    },
    PowerShell {
        command: String,
    },
    /// One file for most tools, and many for a patch.
    Files(Vec<FileUse>),
    /// A call to an MCP server, with each of its text arguments by name.
    Mcp {
        arguments: Vec<(String, String)>,
    },
    /// A question for the user.
    Question,
    /// A prompt that will later arrive looking as if the user typed it.
    Schedule {
        prompt: String,
    },
    Skill {
        name: String,
    },
    StartAgent {
        kind: String,
    },
    /// How a subagent hands its result back.
    Report,
    /// Removes the worktree that the session is in, with its uncommitted changes and its branch.
    DiscardWorktree,
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileUse {
    /// Shows the agent the contents of a file, or of the files below a folder.
    Read {
        path: String,
    },
    Write {
        path: String,
        text: NewText,
    },
    /// A file, or a folder with all that is in it.
    Delete {
        path: String,
    },
}

/// What a write leaves in its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NewText {
    Whole(Option<String>),
    Edited(Vec<Replacement>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replacement {
    pub old: String,
    pub new: String,
    pub is_everywhere: bool,
}

impl Call {
    /// By the lead agent of an attended session.
    pub fn new(tool: &str, intent: Intent, folder: &Path) -> Self {
        Self { tool: tool.to_owned(), intent, folder: folder.to_owned(), subagent: None, is_unattended: false }
    }

    /// For logs and lists: never a file's contents or an MCP call's arguments.
    pub fn summary(&self) -> String {
        match &self.intent {
            Intent::Shell { command } | Intent::PowerShell { command } => command.clone(),
            Intent::Files(files) => {
                let paths: Vec<&str> = files.iter().map(FileUse::path).collect();
                format!("{} {}", self.tool, paths.join(" "))
            }
            _ => self.tool.clone(),
        }
    }
}

impl Intent {
    /// The file, if the call uses exactly one.
    pub fn file(&self) -> Option<&FileUse> {
        match self {
            Self::Files(files) if files.len() == 1 => files.first(),
            _ => None,
        }
    }
}

impl FileUse {
    /// The same use of another file.
    pub fn at(mut self, other: String) -> Self {
        let (Self::Read { path } | Self::Write { path, .. } | Self::Delete { path }) = &mut self;
        *path = other;
        self
    }

    pub fn path(&self) -> &str {
        match self {
            Self::Read { path } | Self::Write { path, .. } | Self::Delete { path } => path,
        }
    }
}

impl NewText {
    /// The texts that the call brings.
    pub fn pieces(&self) -> impl Iterator<Item = &str> {
        let (whole, replacements) = match self {
            Self::Whole(text) => (text.as_deref(), &[][..]),
            Self::Edited(replacements) => (None, replacements.as_slice()),
        };
        whole.into_iter().chain(replacements.iter().map(|replacement| replacement.new.as_str()))
    }

    /// None if the text wasn't given, or an edit doesn't apply.
    pub fn after(&self, before: impl FnOnce() -> String) -> Option<String> {
        let replacements = match self {
            Self::Whole(text) => return text.clone(),
            Self::Edited(replacements) if replacements.is_empty() => return None,
            Self::Edited(replacements) => replacements,
        };
        // An edit's text is matched against the file with plain newlines.
        let mut text = before().replace("\r\n", "\n");
        for Replacement { old, new, is_everywhere } in replacements {
            if !text.contains(old) {
                return None;
            }
            text = text.replacen(old, new, if *is_everywhere { usize::MAX } else { 1 });
        }
        Some(text)
    }
}
