//! Runs the commands for the jobs, each once however many validators need it.

use super::rows::{Row, Status};
use crate::runner::{self, Outcome, TimeLimit};
use model::Result;
use model::text::one_line;
use std::path::Path;
use std::sync::Arc;
use store::Policies;
use system::{Machine, files};
use validate::Settings;
use validate::commands::{self, Command, Job, Root};

pub(super) struct Jobs<'a> {
    policies: &'a Arc<Policies>,
    machine: &'a Machine,
    limit: TimeLimit,
    done: Vec<(Command, Row)>,
}

struct Folder<'a>(&'a Path);

impl Root for Folder<'_> {
    fn has(&self, path: &str) -> bool {
        self.0.join(path).is_file()
    }

    fn text(&self, path: &str) -> Option<String> {
        files::read(&self.0.join(path)).ok()?
    }
}

impl<'a> Jobs<'a> {
    pub fn new(policies: &'a Arc<Policies>, machine: &'a Machine, limit: TimeLimit) -> Self {
        Self { policies, machine, limit, done: Vec::new() }
    }

    pub fn settings(&self) -> &'a Settings {
        &self.policies.validate
    }

    pub fn commands(&self, job: Job) -> Option<Vec<Command>> {
        commands::for_job(job, self.settings(), &Folder(&self.machine.project.root))
    }

    pub fn is_installed(&self, program: &str) -> bool {
        self.machine.environment.search_path.iter().any(|folder| folder.join(program).is_file())
    }

    pub fn rows(&mut self, jobs: &[Job]) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        for &job in jobs {
            let name = job.name();
            let own = match self.commands(job) {
                None => vec![Row::new(name, Status::Off, "the policy switches it off")],
                Some(commands) if commands.is_empty() && !matches!(job, Job::Contract | Job::EndToEnd) => {
                    vec![Row::not_run(
                        name,
                        format!(
                            "no command is known; set `{name}` to one, or to false, under [validate] in the policy"
                        ),
                    )]
                }
                Some(commands) => commands.iter().map(|command| self.run(name, command)).collect::<Result<_>>()?,
            };
            // Exit 0 without the tests would be taken for a pass.
            rows.extend(own.into_iter().map(|row| Row { is_required: row.is_required || job == Job::Test, ..row }));
        }
        Ok(rows)
    }

    pub fn run(&mut self, name: &'static str, command: &Command) -> Result<Row> {
        if let Some((_, row)) = self.done.iter().find(|(known, _)| known == command) {
            return Ok(Row { name, ..row.clone() });
        }
        let row = match runner::objection(&command.check, self.policies, self.machine)? {
            Some(why) => Row { is_required: true, ..Row::not_run(name, format!("the guard wouldn't pass it: {why}")) },
            None => {
                let outcome =
                    runner::run(&command.check, &format!("[{name}]"), &self.machine.project.root, self.limit)?;
                Row { is_required: command.is_required, ..judge(name, command, &outcome) }
            }
        };
        let row = Row { command: Some(secrets::mask_command(&command.check.name())), ..row };
        self.done.push((command.clone(), row.clone()));
        Ok(row)
    }
}

fn judge(name: &'static str, command: &Command, outcome: &Outcome) -> Row {
    let output = secrets::mask_prose(format!("{}\n{}", outcome.stdout.trim_end(), outcome.stderr).trim()).text;
    let time = format!("{:.1} s", outcome.duration_ms as f64 / 1000.0);
    let cause = match outcome.exit_code {
        _ if !outcome.has_started => return Row::not_run(name, output),
        Some(0) if command.must_be_silent && !outcome.stdout.trim().is_empty() => "it lists files".into(),
        Some(0) => return Row::new(name, Status::Passed, time),
        Some(code) => format!("exit code {code}"),
        None if outcome.timed_out => "timed out".into(),
        None => "ended by a signal".into(),
    };
    match command.excuse(&output) {
        Some(excuse) => Row::not_run(name, one_line(excuse, 200)),
        None => Row { output, ..Row::new(name, Status::Failed, format!("{cause} after {time}")) },
    }
}
