use crate::{Questionnaire, ToolResult};
use model::RequestId;
use model::text::{for_prompt, shorten, visible};
use serde_json::{Map, Value};

/// Past 10,000 characters Claude Code shows the model only a preview.
const LONGEST_CONTEXT: usize = 9_900;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    /// Skips the user's own prompt, so only a spent grant earns it.
    Allow(String),
    /// The client's own yes/no prompt.
    Ask(String),
    Deny(String),
}

/// What a hook has to say. The default is silence.
#[derive(Debug, Default)]
pub struct Reply {
    pub decision: Option<Decision>,
    /// The request that a refusal waits on, or that an answer has approved.
    pub request: Option<RequestId>,
    pub questions: Option<Questionnaire>,
    /// The input that the tool is to run with instead.
    pub input: Option<Value>,
    /// The result that the model is to see instead.
    pub result: Option<ToolResult>,
    pub to_agent: Vec<String>,
    /// For the agent too, but with tags of their own, and so escaped by whoever wrote them.
    pub blocks: Vec<String>,
    pub to_user: Vec<String>,
    /// Ends the turn with this text for the user, before the model is called.
    pub ends_turn: Option<String>,
}

#[derive(Debug, Default)]
pub struct Output {
    pub stdout: String,
    pub stderr: String,
    pub exit_code: u8,
}

impl From<Decision> for Reply {
    fn from(decision: Decision) -> Self {
        Self { decision: Some(decision), ..Self::default() }
    }
}

impl Decision {
    /// Its usual name, and its reason as the model may be shown it.
    pub fn words(&self) -> (&'static str, String) {
        match self {
            Self::Allow(reason) => ("allow", for_prompt(reason)),
            Self::Ask(reason) => ("ask", for_prompt(reason)),
            Self::Deny(reason) => ("deny", for_prompt(reason)),
        }
    }
}

impl Reply {
    pub fn refusal(&self) -> Option<String> {
        self.decision.as_ref().filter(|decision| matches!(decision, Decision::Deny(_))).map(|it| it.words().1)
    }

    /// All that the agent is told.
    pub fn context(&self) -> Option<String> {
        let texts = self.blocks.iter().cloned().chain(self.to_agent.iter().map(|text| for_prompt(text)));
        let texts: Vec<String> = texts.collect();
        (!texts.is_empty()).then(|| shorten(&texts.join("\n\n"), LONGEST_CONTEXT))
    }

    /// All that the user is told.
    pub fn notice(&self) -> Option<String> {
        (!self.to_user.is_empty()).then(|| visible(&self.to_user.join("\n")))
    }

    /// For a client that shows the user nothing of a hook's.
    pub fn with_notices_for_agent(mut self) -> Self {
        let notices = std::mem::take(&mut self.to_user).into_iter();
        let news: Vec<String> = notices.filter(|notice| !self.to_agent.contains(notice)).collect();
        self.to_agent.extend(news.iter().map(|notice| format!("Pass this on to the user: {notice}")));
        self
    }
}

impl Output {
    /// Nothing at all if there is no field.
    pub fn json(fields: Map<String, Value>) -> Self {
        let stdout = if fields.is_empty() { String::new() } else { format!("{}\n", Value::from(fields)) };
        Self { stdout, ..Self::default() }
    }
}
