//! Runs one registered hook as its client does, and leaves no request or log line behind.

use model::text::one_line;
use model::{Checkup, Problem, Result};
use serde_json::{Value, json};
use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use system::{Machine, files, process};

/// The registered time-out.
const LONGEST_RUN: Duration = Duration::from_secs(10);
const NO_PROGRAM: &str = "its program wasn't found, or isn't Interlock's";

pub struct Probe<'a> {
    pub program: String,
    pub arguments: Vec<String>,
    /// What the client adds to a hook's environment.
    pub environment: Vec<(&'a str, OsString)>,
    pub machine: &'a Machine,
}

impl<'a> Probe<'a> {
    pub fn of_shell(command: &str, machine: &'a Machine) -> Self {
        Self {
            program: "/bin/sh".into(),
            arguments: vec!["-c".into(), command.into()],
            environment: Vec::new(),
            machine,
        }
    }

    /// Such as `pre-tool-use 0.1.0`.
    pub fn identity(&self) -> Result<String> {
        let reply = self.run(json!({ "hook_event_name": "InterlockDoctor" }))?;
        let said = reply.get("systemMessage").and_then(Value::as_str).filter(|said| said.split(' ').count() == 2);
        said.map(Into::into).ok_or_else(|| Problem::new(NO_PROGRAM))
    }

    /// Sends `call`, which asks to run `command`. `answer` has the JSON pointers of the decision and the reason.
    pub fn stops(&self, command: &str, call: Value, answer: [&str; 2]) -> Result<()> {
        let reply = self.run(call)?;
        match answer.map(|pointer| reply.pointer(pointer).and_then(Value::as_str).unwrap_or_default()) {
            ["deny", reason] if reason.contains("couldn't check it") => Err(Problem::new(one_line(reason, 200))),
            ["deny" | "ask", _] => Ok(()),
            _ => Err(Problem::new(format!("it let `{command}` through"))),
        }
    }

    fn run(&self, mut payload: Value) -> Result<Value> {
        let scratch = tempfile::tempdir().map_err(files::cannot("write in", Path::new("the temp folder")))?;
        if let Some(fields) = payload.as_object_mut() {
            fields.insert("session_id".into(), json!(Checkup::SESSION));
            fields.insert("cwd".into(), json!(scratch.path().to_string_lossy()));
        }

        let mut command = Command::new(&self.program);
        command.args(&self.arguments).envs(self.environment.iter().cloned());
        command.current_dir(&self.machine.project.root).env("XDG_STATE_HOME", scratch.path());
        let started = process::start(command.stdin(Stdio::piped()));
        let is_missing = self.program.contains('/') && !self.machine.project.root.join(&self.program).exists();
        let mut child = started.map_err(|problem| if is_missing { Problem::new(NO_PROGRAM) } else { problem })?;
        // A hook that doesn't read its input is found out by its answer.
        if let Some(mut stdin) = child.stdin.take() {
            let _ = stdin.write_all(payload.to_string().as_bytes());
        }
        let ended = process::finish(child, LONGEST_RUN, usize::MAX)?;
        match serde_json::from_str(&ended.stdout) {
            Ok(reply) => Ok(reply),
            Err(_) if ended.has_timed_out => Err(Problem::new("it didn't answer within 10 s")),
            Err(_) if ended.stdout.is_empty() && ended.stderr.is_empty() => Ok(Value::Null),
            Err(_) => Err(Problem::new(format!("it printed `{}`", one_line(&(ended.stdout + &ended.stderr), 200)))),
        }
    }
}
