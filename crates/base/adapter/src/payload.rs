use crate::json::without_surrogates;
use crate::{Adapter, DialogAnswers, NamedInput, Role, ToolCall, ToolResult};
use model::{Problem, Result, SessionId};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const LARGEST_PAYLOAD: u64 = 64 << 20;

/// By the names that most clients use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Event {
    PreToolUse,
    /// A skill's inline shell, for which no PreToolUse fires.
    PreSkillShellCommand,
    PostToolUse,
    PostToolUseFailure,
    SessionStart,
    SubagentStart,
    Stop,
    SubagentStop,
    PreCompact,
    /// Typed, scheduled by the model, or a background task's notification.
    UserPromptSubmit,
    /// A skill is expanding.
    UserPromptExpansion,
    /// Not a client's: `interlock doctor` asks a hook for its name and version.
    InterlockDoctor,
    #[serde(other)]
    Other,
}

#[derive(Clone, Debug)]
pub enum Prompt {
    Text(String),
    /// The text is a background task's output, and no prompt of anybody's.
    TaskEnded {
        id: Option<String>,
        text: String,
    },
}

/// A skill that is expanding.
#[derive(Clone, Debug)]
pub struct TypedSkill {
    /// None for another plugin's skill.
    pub name: Option<String>,
    pub arguments: String,
    pub source: SkillSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkillSource {
    Project,
    User,
    Plugin,
    Other,
}

/// What an event says about subagents and background tasks, by their ids.
#[derive(Clone, Debug)]
pub enum TaskNews {
    /// All that still run at the end of a turn.
    Running(Vec<String>),
    /// A call that starts one has ended. With its id, and whether it goes on in the background.
    Launched(Option<(String, bool)>),
    Stopped(String),
}

/// In tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage {
    pub used: u64,
    /// Where the client compacts, if it says.
    pub limit: Option<u64>,
}

/// What a hook reads on stdin. A tool's input and result stay unparsed until somebody asks.
pub struct Payload<'a> {
    pub adapter: &'static dyn Adapter,
    pub event: Event,
    /// Where the session is.
    pub cwd: Option<PathBuf>,
    /// Where this one call runs, if it names a folder. The session's project and policy still apply.
    pub call_folder: Option<PathBuf>,
    pub transcript_path: Option<PathBuf>,
    /// A subagent's is that of the agent that started it.
    pub session_id: Option<String>,
    /// The same before and after a call.
    pub call_id: Option<String>,
    /// The command that this call is a part of.
    pub parent_call_id: Option<String>,
    /// Tells apart two calls with one id, where the id is only made from the call.
    pub sent_at: Option<String>,
    pub agent_id: Option<String>,
    /// Only where the subagent may be one that Interlock defined.
    pub agent_type: Option<String>,
    pub tool: Option<NamedInput<'a>>,
    /// What the call gave back, or the text of its failure.
    pub result: Option<&'a RawValue>,
    /// How long the call ran.
    pub duration: Option<Duration>,
    /// Whether a command ran to its own end and failed, as against being interrupted or timing out.
    pub failed_by_itself: bool,
    pub prompt: Option<Prompt>,
    pub typed_skill: Option<TypedSkill>,
    pub task_news: Option<TaskNews>,
    /// Whether the turn is going on only because a Stop hook spoke.
    pub is_continued_by_hook: bool,
    pub follows_compaction: bool,
    /// The model's context window, in tokens.
    pub window: Option<u64>,
    pub usage: Option<Usage>,
    /// Whether nobody is at a terminal, if no variable says so.
    pub is_unattended: bool,
}

impl Payload<'_> {
    /// An event of which nothing else is known.
    pub fn new(adapter: &'static dyn Adapter, event: Event) -> Self {
        Self {
            adapter,
            event,
            cwd: None,
            call_folder: None,
            transcript_path: None,
            session_id: None,
            call_id: None,
            parent_call_id: None,
            sent_at: None,
            agent_id: None,
            agent_type: None,
            tool: None,
            result: None,
            duration: None,
            failed_by_itself: false,
            prompt: None,
            typed_skill: None,
            task_news: None,
            is_continued_by_hook: false,
            follows_compaction: false,
            window: None,
            usage: None,
            is_unattended: false,
        }
    }

    pub fn session(&self) -> Result<SessionId> {
        self.session_id.clone().ok_or_else(|| Problem::new("the hook's input has no `session_id`"))?.try_into()
    }

    /// Not `agent_type`, which the lead agent may have too.
    pub fn is_subagent(&self) -> bool {
        self.agent_id.is_some()
    }

    pub fn tool_call(&self) -> Result<ToolCall<'_>> {
        let tool = self.tool.as_ref();
        let tool = tool.ok_or_else(|| Problem::new("the hook's input has no `tool_name` and `tool_input`"))?;
        let folder = self.call_folder.as_deref().or(self.cwd.as_deref()).unwrap_or(Path::new("."));
        Ok(ToolCall { adapter: self.adapter, name: &tool.name, input: tool.input, folder })
    }

    pub fn result_json(&self) -> Option<&str> {
        self.result.map(RawValue::get)
    }

    pub fn result(&self) -> Option<ToolResult> {
        let json = self.result_json()?;
        serde_json::from_str(json).or_else(|_| serde_json::from_str(&without_surrogates(json))).ok().map(ToolResult)
    }

    /// What the user answered, if this is the result of a question.
    pub fn answers(&self) -> Option<DialogAnswers> {
        self.tool_call().ok().filter(|call| call.role() == Role::Question).and_then(|_| self.adapter.answers(self))
    }
}
