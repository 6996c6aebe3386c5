//! Plays the client's part: builds its payloads and pipes them to the hooks.

use crate::{Finished, Scratch};
use claude_code::CLIENT;
use serde_json::{Value, json};
use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

static CALLS: AtomicU64 = AtomicU64::new(0);

impl Scratch {
    pub fn transcript(&self) -> PathBuf {
        self.home.join(CLIENT.folders.own).join(format!("projects/project/{}.jsonl", self.session))
    }

    pub fn append_row(&self, row: &Value) {
        std::fs::create_dir_all(self.transcript().parent().unwrap()).unwrap();
        let mut file = std::fs::File::options().create(true).append(true).open(self.transcript()).unwrap();
        file.write_all(format!("{row}\n").as_bytes()).unwrap();
    }

    /// Adds a reply after which this many tokens are in use.
    pub fn use_tokens(&self, tokens: u64) {
        let usage = json!({ "input_tokens": 10, "cache_read_input_tokens": tokens - 10, "output_tokens": 5 });
        self.append_row(&json!({ "type": "assistant", "message": { "usage": usage, "content": [{ "type": "text", "text": "Done." }] } }));
    }

    /// The fields that every event has, and `own`.
    pub fn payload(&self, event: &str, own: Value) -> Value {
        let common = json!({
            "session_id": self.session,
            "transcript_path": self.transcript(),
            "cwd": self.folder,
            "permission_mode": "default",
            "context_window": { "context_window_size": 200_000 },
            "hook_event_name": event,
        });
        merged(&common, own)
    }

    /// A PreToolUse payload with an id of its own.
    pub fn call(&self, tool: &str, input: Value) -> Value {
        let id = format!("toolu_{:024}", CALLS.fetch_add(1, Ordering::Relaxed));
        self.payload("PreToolUse", json!({ "tool_name": tool, "tool_input": input, "tool_use_id": id }))
    }

    pub fn bash_call(&self, command: &str) -> Value {
        self.call("Bash", json!({ "command": command }))
    }

    /// The agent's own question, which names a request.
    pub fn question_call(&self, text: &str) -> Value {
        let options = json!([{ "label": "Yes", "description": "Harmless" }, { "label": "No", "description": "Wait" }]);
        self.call(
            claude_code::DIALOG_TOOL,
            json!({ "questions": [{ "question": text, "header": "Go on", "options": options, "multiSelect": false }] }),
        )
    }

    /// The PostToolUse payload for a question that was shown as `questions`, whose first got `answer`.
    pub fn answer_call(&self, question_call: &Value, questions: &Value, answer: &Value) -> Value {
        let response =
            json!({ "questions": questions, "answers": { questions[0]["question"].as_str().unwrap(): answer } });
        merged(
            question_call,
            json!({ "hook_event_name": "PostToolUse", "tool_input": response, "tool_response": response }),
        )
    }

    /// Pipes a payload to the hook for its event.
    pub fn send(&self, payload: &Value) -> Finished {
        let hook = match payload["hook_event_name"].as_str().unwrap() {
            "PostToolUse" | "PostToolUseFailure" => "post-tool-use",
            "SessionStart" | "SubagentStart" => "session-start",
            "Stop" | "SubagentStop" => "stop",
            "UserPromptSubmit" | "UserPromptExpansion" => "user-prompt",
            "PreCompact" => "pre-compact",
            _ => "pre-tool-use",
        };
        self.run(hook, &[], payload.to_string())
    }

    /// Sends `payload` with some of its fields replaced.
    pub fn send_changed(&self, payload: &Value, changes: Value) -> Finished {
        self.send(&merged(payload, changes))
    }

    /// Asks the hook about a command. Nothing is run.
    pub fn bash(&self, command: &str) -> Finished {
        self.send(&self.bash_call(command))
    }

    /// Runs the background hook, as the client does when a prompt arrives.
    pub fn checkpoint(&self) -> Finished {
        let prompt = self.payload("UserPromptSubmit", json!({ "prompt": "Go on" }));
        self.run("post-tool-use", &["--checkpoint"], prompt.to_string())
    }

    /// Runs the background hook, as the client does when `call` has ended.
    pub fn checkpoint_after(&self, call: &Value) -> Finished {
        self.run("post-tool-use", &["--checkpoint"], ended(call).to_string())
    }

    /// REALLY RUNS a command between its hooks, approving it if it is held. Returns the background hook's reply.
    pub fn play(&self, command: &str) -> Finished {
        let mut call = self.bash_call(command);
        let mut verdict = self.send(&call).verdict();
        if verdict == "hold" {
            self.approve(command);
            call = self.bash_call(command);
            verdict = self.send(&call).verdict();
        }
        assert!(matches!(verdict.as_str(), "pass" | "allow"), "{command} may not run: {verdict}");
        self.shell(&format!("set +e; ({command}\n); true"));
        self.checkpoint_after(&call)
    }

    /// Asks the hook about a Write. Nothing is written.
    pub fn write_tool(&self, path: &str) -> Finished {
        self.send(&self.call("Write", json!({ "file_path": self.path(path), "content": "text" })))
    }

    /// Asks about a request and picks an option of Interlock's dialog.
    pub fn choose(&self, id: &str, option: usize) -> Finished {
        let question = self.question_call(&format!("May I run {id}?"));
        let shown = self.send(&question).questions();
        self.send(&self.answer_call(&question, &shown, &shown[0]["options"][option]["label"]))
    }

    /// Has a command held and approved, and returns its request's id.
    pub fn approve(&self, command: &str) -> String {
        let id = self.bash(command).request();
        self.choose(&id, 1);
        id
    }

    /// The text of the dialog for a command that is held.
    pub fn dialog(&self, command: &str) -> String {
        let shown = self.send(&self.question_call(&self.bash(command).request())).questions();
        shown[0]["question"].as_str().unwrap().to_owned()
    }

    /// The payload for a skill of the project that the user typed, such as `approve P-8072`.
    pub fn typed_skill(&self, text: &str) -> Value {
        let (name, arguments) = text.split_once(' ').unwrap_or((text, ""));
        let own = json!({
            "command_name": name, "command_args": arguments, "command_source": "projectSettings",
            "prompt": format!("/{text}"), "prompt_id": CALLS.fetch_add(1, Ordering::Relaxed).to_string(),
        });
        self.payload("UserPromptExpansion", own)
    }

    pub fn prompt(&self, text: &str) -> Finished {
        self.send(&self.payload("UserPromptSubmit", json!({ "prompt": text })))
    }

    /// With the environment of the agent's own commands.
    #[must_use]
    pub fn as_agent(&self) -> Self {
        self.with(CLIENT.variables.inside_agent, "1").with(CLIENT.variables.session, &self.session)
    }

    /// With the environment of the hooks of a run that nobody attends.
    #[must_use]
    pub fn unattended(&self) -> Self {
        self.as_agent().with(CLIENT.variables.attended, "0")
    }

    pub fn session_start(&self, source: &str) -> Finished {
        self.send(&self.payload("SessionStart", json!({ "source": source })))
    }

    pub fn stop(&self) -> Finished {
        self.send(&self.payload("Stop", json!({ "stop_hook_active": false })))
    }
}

fn merged(base: &Value, changes: Value) -> Value {
    let mut merged = base.clone();
    merged.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    merged
}

/// The PostToolUse payload for a call that has just run.
pub fn ended(call: &Value) -> Value {
    merged(call, json!({ "hook_event_name": "PostToolUse", "tool_response": {}, "duration_ms": 60_000 }))
}

/// The words with which the client starts a hook of its settings. With `args`, it uses no shell.
pub fn hook_words(hook: &Value) -> Vec<&str> {
    let command = hook["command"].as_str().unwrap();
    match hook["args"].as_array() {
        Some(arguments) => [command].into_iter().chain(arguments.iter().filter_map(Value::as_str)).collect(),
        None => vec!["/bin/sh", "-c", command],
    }
}
