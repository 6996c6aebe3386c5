//! The fields that these clients' payloads share, under one name or another.

use adapter::json::parsed;
use adapter::{Adapter, Event, NamedInput, Payload, Prompt, Role};
use model::Fingerprint;
use serde::Deserialize;
use serde_json::value::RawValue;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Deserialize)]
pub(crate) struct Sent<'a> {
    pub hook_event_name: String,
    pub session_id: Option<String>,
    pub cwd: Option<PathBuf>,
    transcript_path: Option<PathBuf>,
    agent_id: Option<String>,
    pub parent_agent_id: Option<String>,
    pub tool_name: Option<String>,
    tool_use_id: Option<String>,
    parent_tool_use_id: Option<String>,
    #[serde(borrow)]
    pub tool_input: Option<&'a RawValue>,
    #[serde(borrow, alias = "tool_result", alias = "tool_output")]
    pub tool_response: Option<&'a RawValue>,
    #[serde(borrow, alias = "error_message")]
    error: Option<&'a RawValue>,
    #[serde(borrow, alias = "duration")]
    duration_ms: Option<&'a RawValue>,
    #[serde(borrow)]
    timestamp: Option<&'a RawValue>,
    #[serde(borrow)]
    prompt: Option<&'a RawValue>,
    #[serde(borrow)]
    source: Option<&'a RawValue>,
    stop_hook_active: Option<bool>,
}

impl<'a> Sent<'a> {
    /// For a client that names its events as Claude Code does.
    pub fn usual_event(&self) -> Event {
        serde_json::from_value(self.hook_event_name.as_str().into()).unwrap_or(Event::Other)
    }

    pub fn into_payload(self, adapter: &'static dyn Adapter, event: Event) -> Payload<'a> {
        let tool = self.tool_name.zip(self.tool_input).map(|(name, input)| NamedInput { name, input });
        let is_question = tool.as_ref().is_some_and(|tool| adapter.role(&tool.name) == Role::Question);
        let (call_id, sent_at) = match (self.tool_use_id, &tool) {
            // A question's input is rewritten before its answer comes, and only one is open at a time.
            (None, Some(tool)) if is_question => (Some(tool.name.clone()), None),
            (None, Some(tool)) => {
                let id =
                    Fingerprint::of([self.session_id.as_deref().unwrap_or_default(), &tool.name, tool.input.get()]);
                // With no time either, two calls could pass for one, and share a grant.
                (self.timestamp.map(|_| id.to_string()), self.timestamp.map(|time| time.get().to_owned()))
            }
            (id, _) => (id, None),
        };
        Payload {
            cwd: self.cwd.filter(|folder| !folder.as_os_str().is_empty()),
            transcript_path: self.transcript_path,
            session_id: self.session_id,
            call_id,
            parent_call_id: self.parent_tool_use_id,
            sent_at,
            agent_id: self.agent_id,
            tool,
            result: self.tool_response.or(self.error),
            duration: parsed(self.duration_ms).map(|milliseconds: f64| Duration::from_millis(milliseconds as u64)),
            prompt: (event == Event::UserPromptSubmit).then(|| Prompt::Text(parsed(self.prompt).unwrap_or_default())),
            is_continued_by_hook: self.stop_hook_active == Some(true),
            follows_compaction: parsed::<String>(self.source).is_some_and(|source| source == "compact"),
            ..Payload::new(adapter, event)
        }
    }
}

/// Notes the folder that a shell call names in one of `fields`.
pub(crate) fn enter_folder(payload: &mut Payload, fields: &[&str]) {
    let Some(call) = payload.tool_call().ok().filter(|call| call.role() == Role::Shell) else { return };
    let input: serde_json::Value = call.parse().unwrap_or_default();
    let named = fields.iter().filter_map(|field| input.get(field)?.as_str()).find(|folder| !folder.is_empty());
    // The clients read `..` by spelling, before they follow any link.
    payload.call_folder = named.map(|folder| model::paths::fold(&call.folder.join(folder)));
}

/// The name that an MCP tool has in Claude Code, and so in a policy.
pub(crate) fn mcp_name((server, tool): (&str, &str)) -> String {
    format!("mcp__{server}__{tool}")
}
