//! Carrying on the session whose request was approved.

use super::opened::client_of;
use crate::report::Report;
use approvals::{Request, messages};
use model::text::shell_quoted;
use model::{Problem, RequestId, Result, SessionId};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::Command;
use system::files::cannot;

pub(super) struct Resumption {
    session: SessionId,
    folder: PathBuf,
    /// None if its client has no such command.
    words: Option<Vec<String>>,
}

impl Resumption {
    /// One for each session that made one of the requests.
    pub fn of_each_session(granted: &[&Request]) -> Vec<Self> {
        let mut sessions: Vec<(&Request, Vec<RequestId>)> = Vec::new();
        for request in granted {
            let is_same = |first: &Request| first.session == request.session && first.client == request.client;
            match sessions.iter_mut().find(|(first, _)| is_same(first)) {
                Some((_, ids)) => ids.push(request.id()),
                None => sessions.push((request, vec![request.id()])),
            }
        }
        sessions.iter().map(|(request, ids)| Self::of(request, ids)).collect()
    }

    fn of(request: &Request, ids: &[RequestId]) -> Self {
        Self {
            session: request.session.clone(),
            folder: request.session_folder.clone().unwrap_or_else(|| request.call.project.clone()),
            words: client_of(request).and_then(|client| client.resume_words(&request.session, &messages::resumed(ids))),
        }
    }

    fn command_line(&self) -> Option<String> {
        let words: Vec<_> = self.words.as_ref()?.iter().map(|word| shell_quoted(word)).collect();
        Some(format!("cd {} && {}", shell_quoted(&self.folder.to_string_lossy()), words.join(" ")))
    }

    /// In the person's terminal, until they leave it.
    fn run(&self) -> Result<()> {
        let Some((program, arguments)) = self.words.as_deref().and_then(<[String]>::split_first) else {
            return Err(Problem::new(format!("no command is known that resumes session {}", self.session)));
        };
        self.folder.metadata().map_err(cannot("resume a session in", &self.folder))?;
        let status = Command::new(program).args(arguments).current_dir(&self.folder).status();
        match status.map_err(cannot("start", Path::new(program)))? {
            status if status.success() => Ok(()),
            status => Err(Problem::new(format!("`{program}` ended with {status}"))),
        }
    }
}

/// Adds the commands to the report. If `runs_them`, they run once it is printed.
pub(super) fn offer(mut report: Report, resumptions: Vec<Resumption>, runs_them: bool) -> Report {
    for resumption in &resumptions {
        report.text += &match resumption.command_line() {
            Some(command) if runs_them => format!("\nResuming its session:\n  {command}"),
            Some(command) => {
                format!("\nIf its session has ended, this carries it on (`--resume` runs it):\n  {command}")
            }
            None => format!("\nTell the agent in session {} to retry the call.", resumption.session),
        };
    }
    let described = |it: &Resumption| json!({ "sessionId": it.session, "command": it.command_line() });
    let mut report = report.with("resume", resumptions.iter().map(described).collect::<Value>());
    if runs_them {
        report.afterwards = Some(Box::new(move || run_each(&resumptions)));
    }
    report
}

/// One that fails doesn't keep the others waiting.
fn run_each(resumptions: &[Resumption]) -> Result<()> {
    let failures: Vec<String> = resumptions.iter().filter_map(|it| it.run().err()).map(|it| it.message).collect();
    if failures.is_empty() {
        return Ok(());
    }
    Err(Problem::new(failures.join("; ")).help("the approval stands until the call is made again"))
}
