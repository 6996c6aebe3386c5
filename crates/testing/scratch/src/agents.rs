//! Plays the part of the agents other than Claude Code: their payloads, and what each makes of a reply.

use crate::{Finished, Scratch};
use serde_json::{Value, json};
use std::sync::atomic::{AtomicU64, Ordering};

static EVENTS: AtomicU64 = AtomicU64::new(0);

pub const AGENTS: [&str; 6] = ["codex", "gemini", "copilot", "opencode", "pi", "cursor"];

#[derive(Clone)]
pub struct Agent {
    pub id: &'static str,
    pub scratch: Scratch,
}

/// A reply, as far as the client acts on it.
#[derive(Debug, Default, PartialEq)]
pub struct Heard {
    pub refusal: Option<String>,
    pub input: Option<Value>,
    pub result: Option<String>,
    pub context: Option<String>,
}

impl Heard {
    /// `pass`, `hold` or `deny`.
    pub fn verdict(&self) -> &'static str {
        match &self.refusal {
            None => "pass",
            Some(reason) if reason.lines().next().is_some_and(|line| line.contains(" P-")) => "hold",
            Some(_) => "deny",
        }
    }

    #[track_caller]
    pub fn request(&self) -> String {
        assert_eq!(self.verdict(), "hold", "{self:#?}");
        self.refusal.as_ref().unwrap().split_once("P-").map(|(_, rest)| format!("P-{}", &rest[..8])).unwrap()
    }
}

impl Scratch {
    pub fn agent(&self, id: &'static str) -> Agent {
        let scratch = match id {
            "gemini" => self.with("GEMINI_PROJECT_DIR", &self.project),
            "copilot" => self.with("COPILOT_PROJECT_DIR", &self.project),
            "cursor" => self.with("CURSOR_PROJECT_DIR", &self.project),
            _ => self.clone(),
        };
        Agent { id, scratch }
    }
}

impl Agent {
    /// `event` is Claude Code's name for it.
    pub fn payload(&self, event: &str, own: Value) -> Value {
        let (scratch, count) = (&self.scratch, EVENTS.fetch_add(1, Ordering::Relaxed));
        let name = match (self.id, event) {
            ("gemini", "PreToolUse") => "BeforeTool".into(),
            ("gemini", "PostToolUse") => "AfterTool".into(),
            ("gemini", "UserPromptSubmit") => "BeforeAgent".into(),
            ("gemini", "Stop") => "AfterAgent".into(),
            ("cursor", "UserPromptSubmit") => "beforeSubmitPrompt".into(),
            ("cursor", _) => event[..1].to_lowercase() + &event[1..],
            _ => event.to_owned(),
        };
        let (id, time) = (format!("call_{count}"), format!("2026-12-29T16:00:00.{count:06}Z"));
        let mut payload = match self.id {
            "codex" => json!({ "turn_id": "turn", "tool_use_id": id, "transcript_path": scratch.transcript() }),
            "gemini" => json!({ "timestamp": time, "transcript_path": scratch.transcript() }),
            "copilot" => json!({ "timestamp": time }),
            "cursor" => json!({
                "conversation_id": scratch.session, "cursor_version": "3.9.16", "tool_use_id": id,
                "workspace_roots": [scratch.project],
            }),
            _ => json!({ "tool_use_id": id }),
        };
        let common = json!({ "hook_event_name": name, "session_id": scratch.session, "cwd": scratch.folder });
        for fields in [common, own] {
            payload.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        }
        payload
    }

    pub fn call(&self, tool: &str, input: Value) -> Value {
        self.payload("PreToolUse", json!({ "tool_name": tool, "tool_input": input }))
    }

    pub fn shell_call(&self, command: &str) -> Value {
        let tool = match self.id {
            "codex" | "copilot" => "Bash",
            "gemini" => "run_shell_command",
            "cursor" => "Shell",
            _ => "bash",
        };
        self.call(tool, json!({ "command": command }))
    }

    /// None where the client takes no patches.
    pub fn patch_call(&self, body: &str) -> Option<Value> {
        let patch = format!("*** Begin Patch\n{body}\n*** End Patch\n");
        match self.id {
            "codex" => Some(self.call("apply_patch", json!({ "command": patch }))),
            "copilot" => Some(self.call("Edit", json!(patch))),
            "opencode" => Some(self.call("apply_patch", json!({ "patchText": patch }))),
            _ => None,
        }
    }

    pub fn write_call(&self, path: &str, text: &str) -> Value {
        match self.id {
            "codex" => self.patch_call(&format!("*** Add File: {path}\n+{text}")).unwrap(),
            "gemini" => self.call("write_file", json!({ "file_path": path, "content": text })),
            "copilot" => self.call("Write", json!({ "path": path, "file_text": text })),
            "opencode" => self.call("write", json!({ "filePath": path, "content": text })),
            "pi" => self.call("write", json!({ "path": path, "content": text })),
            _ => self.call("Write", json!({ "file_path": path, "content": text })),
        }
    }

    pub fn edit_call(&self, path: &str, old: &str, new: &str) -> Value {
        match self.id {
            "codex" => self.patch_call(&format!("*** Update File: {path}\n@@\n-{old}\n+{new}")).unwrap(),
            "gemini" => self.call("replace", json!({ "file_path": path, "old_string": old, "new_string": new })),
            "copilot" => self.call("Edit", json!({ "path": path, "old_str": old, "new_str": new })),
            "opencode" => self.call("edit", json!({ "filePath": path, "oldString": old, "newString": new })),
            "pi" => self.call("edit", json!({ "path": path, "edits": [{ "oldText": old, "newText": new }] })),
            _ => self.call("Write", json!({ "file_path": path, "old_string": old, "new_string": new })),
        }
    }

    pub fn mcp_call(&self, server: &str, tool: &str, input: Value) -> Value {
        let name = match self.id {
            "gemini" => format!("mcp_{server}_{tool}"),
            "copilot" => format!("{server}-{tool}"),
            "opencode" => format!("{server}_{tool}"),
            "cursor" => format!("MCP:{tool}"),
            _ => format!("mcp__{server}__{tool}"),
        };
        let mut call = self.call(&name, input);
        if self.id == "gemini" {
            call["mcp_context"] = json!({ "server_name": server, "tool_name": tool });
        }
        call
    }

    /// The event after `call`, which gave back `text`.
    pub fn ended(&self, call: &Value, text: &str) -> Value {
        let mut own = match self.id {
            "codex" => json!({ "tool_response": text }),
            "gemini" => json!({ "tool_response": { "llmContent": text, "returnDisplay": text } }),
            "copilot" => json!({ "tool_result": { "result_type": "success", "text_result_for_llm": text } }),
            "opencode" => json!({ "tool_response": { "output": text } }),
            "pi" => json!({ "tool_response": { "content": [{ "type": "text", "text": text }] } }),
            _ => json!({ "tool_output": text }),
        };
        for field in ["tool_name", "tool_input", "tool_use_id"].into_iter().filter(|field| call.get(field).is_some()) {
            own[field] = call[field].clone();
        }
        self.payload("PostToolUse", own)
    }

    pub fn run(&self, hook: &str, input: impl ToString) -> Finished {
        self.scratch.run(hook, &["--agent", self.id], input.to_string())
    }

    pub fn before(&self, call: &Value) -> Heard {
        self.hear(&self.run("pre-tool-use", call), true)
    }

    pub fn shell(&self, command: &str) -> Heard {
        self.before(&self.shell_call(command))
    }

    pub fn send(&self, hook: &str, payload: &Value) -> Heard {
        self.hear(&self.run(hook, payload), false)
    }

    /// Fails on a reply that the client would ignore, or take otherwise than it is meant.
    #[track_caller]
    pub fn hear(&self, finished: &Finished, is_before_call: bool) -> Heard {
        assert_eq!((finished.code, finished.stderr.as_str()), (Some(0), ""), "{finished:#?}");
        let reply = finished.json();
        let text = |pointer: &str| reply.pointer(pointer).and_then(Value::as_str).map(String::from);
        let when = |pointer: &str, value: &str, reason: &str| {
            text(reason).filter(|_| reply.pointer(pointer).is_some_and(|it| it == value))
        };
        let input = |pointer: &str| reply.pointer(pointer).cloned();
        let nested = |field: &str| format!("/hookSpecificOutput/{field}");
        match self.id {
            "codex" => {
                check_codex_takes(&reply);
                Heard {
                    refusal: when(&nested("permissionDecision"), "deny", &nested("permissionDecisionReason")),
                    input: input(&nested("updatedInput")),
                    result: when("/decision", "block", "/reason"),
                    context: text(&nested("additionalContext")),
                }
            }
            "gemini" => {
                assert_ne!(text("/decision").as_deref(), Some("ask"), "it hangs a headless run");
                let reason = when("/decision", "deny", "/reason");
                let (refusal, result) = if is_before_call { (reason, None) } else { (None, reason) };
                Heard {
                    refusal,
                    result,
                    input: input(&nested("tool_input")),
                    context: text(&nested("additionalContext")),
                }
            }
            "copilot" => Heard {
                // With nobody there, it refuses what it is to ask about.
                refusal: text("/permissionDecisionReason").filter(|_| reply["permissionDecision"] != "allow"),
                input: input(&nested("updatedInput")),
                result: text("/modifiedResult/textResultForLlm"),
                context: text("/additionalContext"),
            },
            "cursor" => {
                assert!(!is_before_call || reply["permission"] == "allow" || reply["permission"] == "deny", "{reply}");
                Heard {
                    refusal: when("/permission", "deny", "/user_message"),
                    input: input("/updated_input"),
                    result: None,
                    context: text("/additional_context"),
                }
            }
            _ => Heard {
                refusal: text("/reason").filter(|_| text("/decision").unwrap() != "pass"),
                input: input("/input"),
                result: text("/result/output").or(text("/result/content/0/text")),
                context: text("/context"),
            },
        }
    }
}

#[track_caller]
fn check_codex_takes(reply: &Value) {
    let has_only = |value: &Value, known: &[&str]| {
        value.as_object().is_none_or(|fields| fields.keys().all(|key| known.contains(&key.as_str())))
    };
    let specific = &reply["hookSpecificOutput"];
    let known =
        ["hookEventName", "permissionDecision", "permissionDecisionReason", "updatedInput", "additionalContext"];
    assert!(has_only(reply, &["hookSpecificOutput", "decision", "reason", "systemMessage"]), "{reply}");
    assert!(has_only(specific, &known) && specific["permissionDecision"] != "ask", "{reply}");
    assert_eq!(specific["permissionDecision"] == "allow", specific.get("updatedInput").is_some(), "{reply}");
}
