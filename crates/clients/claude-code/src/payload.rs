//! What the client writes to a hook.

use crate::{ClaudeCode, tool_call};
use adapter::json::{self, parsed};
use adapter::{Asked, DialogAnswers, Event, NamedInput, Payload, Prompt, SkillSource, TaskNews, TypedSkill};
use model::Result;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use std::path::PathBuf;
use std::time::Duration;

#[derive(Deserialize)]
struct Sent<'a> {
    hook_event_name: Event,
    cwd: Option<PathBuf>,
    transcript_path: Option<PathBuf>,
    tool_use_id: Option<String>,
    session_id: Option<String>,
    prompt_id: Option<String>,
    agent_id: Option<String>,
    agent_type: Option<String>,
    #[serde(borrow)]
    background_tasks: Option<&'a RawValue>,
    #[serde(borrow)]
    prompt: Option<&'a RawValue>,
    command_name: Option<String>,
    command_args: Option<String>,
    command_source: Option<String>,
    tool_name: Option<String>,
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
    #[serde(borrow)]
    tool_response: Option<&'a RawValue>,
    #[serde(borrow)]
    error: Option<&'a RawValue>,
    #[serde(borrow)]
    duration_ms: Option<&'a RawValue>,
    is_interrupt: Option<bool>,
    stop_hook_active: Option<bool>,
    #[serde(borrow)]
    source: Option<&'a RawValue>,
    #[serde(borrow)]
    context_window: Option<&'a RawValue>,
}

pub(crate) fn read(input: &[u8]) -> Result<Payload<'_>> {
    let sent: Sent = json::input(input)?;
    let (event, typed_skill) = (sent.hook_event_name, sent.typed_skill());
    let mut payload = Payload {
        result: sent.tool_response.or(sent.error),
        duration: parsed(sent.duration_ms).map(Duration::from_millis),
        failed_by_itself: sent.failed_by_itself(),
        prompt: (event == Event::UserPromptSubmit).then(|| sent.prompt()),
        is_continued_by_hook: sent.stop_hook_active == Some(true),
        follows_compaction: parsed::<String>(sent.source).is_some_and(|source| source == "compact"),
        window: sent.window(),
        task_news: (event == Event::Stop).then(|| TaskNews::Running(sent.running_tasks())),
        call_id: sent.tool_use_id.or(sent.prompt_id.filter(|_| typed_skill.is_some())),
        typed_skill,
        tool: sent.tool_name.zip(sent.tool_input).map(|(name, input)| NamedInput { name, input }),
        cwd: sent.cwd,
        transcript_path: sent.transcript_path,
        session_id: sent.session_id,
        agent_id: sent.agent_id,
        agent_type: sent.agent_type,
        ..Payload::new(&ClaudeCode, event)
    };
    payload.task_news = payload.task_news.take().or_else(|| news_of_call(&payload));
    Ok(payload)
}

impl Sent<'_> {
    fn prompt(&self) -> Prompt {
        let text: String = parsed(self.prompt).unwrap_or_default();
        let Some(notice) = text.strip_prefix("<task-notification>") else { return Prompt::Text(text) };
        let id = notice.split(['<', '>']).skip_while(|part| *part != "task-id").nth(1).map(Into::into);
        Prompt::TaskEnded { id, text }
    }

    fn running_tasks(&self) -> Vec<String> {
        #[derive(Deserialize)]
        struct BackgroundTask {
            id: String,
            status: Option<String>,
        }
        let tasks: Vec<BackgroundTask> = parsed(self.background_tasks).unwrap_or_default();
        let runs =
            |task: &BackgroundTask| task.status.as_deref().is_none_or(|status| matches!(status, "running" | "pending"));
        tasks.into_iter().filter(runs).map(|task| task.id).collect()
    }

    fn typed_skill(&self) -> Option<TypedSkill> {
        let source = match self.command_source.as_deref() {
            Some("projectSettings" | "localSettings") => SkillSource::Project,
            Some("userSettings") => SkillSource::User,
            Some("plugin") => SkillSource::Plugin,
            _ => SkillSource::Other,
        };
        let name = self.command_name.as_deref().filter(|_| self.hook_event_name == Event::UserPromptExpansion)?;
        let name = if source == SkillSource::Plugin { name.strip_prefix("interlock:") } else { Some(name) };
        let arguments = self.command_args.as_deref().unwrap_or_default().trim().into();
        Some(TypedSkill { name: name.map(Into::into), arguments, source })
    }

    fn failed_by_itself(&self) -> bool {
        let error: String = parsed(self.error).unwrap_or_default();
        let code = error.strip_prefix("Exit code ").and_then(|rest| rest.split_whitespace().next());
        // `timeout` exits with 124; the others are a shell's codes for SIGINT, SIGKILL and SIGTERM.
        let is_own = code.is_some_and(|code| !["124", "130", "137", "143"].contains(&code));
        is_own && self.is_interrupt != Some(true) && !error.contains("Command timed out")
    }

    fn window(&self) -> Option<u64> {
        #[derive(Deserialize)]
        struct Window {
            context_window_size: u64,
        }
        parsed(self.context_window).map(|window: Window| window.context_window_size)
    }
}

fn news_of_call(payload: &Payload) -> Option<TaskNews> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Launch {
        agent_id: String,
        status: String,
    }
    let call = payload.tool_call().ok()?;
    match (call.name, payload.event) {
        ("TaskStop", Event::PostToolUse) => tool_call::text_of(&call, "task_id").map(TaskNews::Stopped),
        ("Agent", Event::PostToolUse | Event::PostToolUseFailure) => {
            let launch: Option<Launch> = parsed(payload.result);
            Some(TaskNews::Launched(launch.map(|launch| (launch.agent_id, launch.status == "async_launched"))))
        }
        _ => None,
    }
}

pub(crate) fn runs_in_background(payload: &Payload) -> bool {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Response {
        background_task_id: Option<String>,
    }
    parsed(payload.result).is_some_and(|response: Response| response.background_task_id.is_some())
}

pub(crate) fn answers(payload: &Payload) -> Option<DialogAnswers> {
    #[derive(Deserialize)]
    struct Response {
        #[serde(default)]
        questions: Vec<Asked>,
        #[serde(default)]
        answers: Map<String, Value>,
        #[serde(rename = "afkTimeoutMs")]
        timed_out: Option<Value>,
    }
    let Response { questions, answers, timed_out } = parsed(payload.result)?;
    // After a time-out, a ticked label is no answer.
    let answers = timed_out.is_none().then_some(&answers);
    Some(DialogAnswers::of(questions, |_, question| answers?.get(question.text("question")?)?.as_str()))
}
