//! Runs the commands for the jobs, each once however many validators need it.

use super::rows::{ReportRow, ValidatorStatus};
use crate::runner::{self, CheckRun, TimeLimit};
use model::Result;
use model::text::{one_line, without_bom};
use policies::Policies;
use std::path::Path;
use system::{Machine, files};
use validate::ValidateSettings;
use validate::commands::{self, INPUT, Job, Root, ValidatorCommand};
use workflow::checks::CheckCommand;

pub(super) struct Jobs<'a> {
    policies: &'a Policies,
    machine: &'a Machine,
    limit: TimeLimit,
    done: Vec<(ValidatorCommand, ReportRow)>,
}

impl Root for Jobs<'_> {
    fn has(&self, path: &str) -> bool {
        self.machine.project.root.join(path).is_file()
    }

    fn has_folder(&self, path: &str) -> bool {
        self.machine.project.root.join(path).is_dir()
    }

    /// Of any size, as lock files are.
    fn text(&self, path: &str) -> Option<String> {
        let Ok(Some(file)) = files::open(&self.machine.project.root.join(path)) else { return None };
        Some(without_bom(&std::io::read_to_string(file).ok()?).into())
    }

    fn can_run(&self, program: &str) -> bool {
        self.machine.environment.search_path.iter().any(|folder| folder.join(program).is_file())
    }
}

impl<'a> Jobs<'a> {
    pub fn new(policies: &'a Policies, machine: &'a Machine, limit: TimeLimit) -> Self {
        Self { policies, machine, limit, done: Vec::new() }
    }

    pub fn settings(&self) -> &'a ValidateSettings {
        &self.policies.validate
    }

    pub fn commands(&self, job: Job) -> Option<Vec<ValidatorCommand>> {
        commands::for_job(job, self.settings(), self)
    }

    pub fn rows(&mut self, jobs: &[Job]) -> Result<Vec<ReportRow>> {
        let mut rows = Vec::new();
        for job in commands::jobs_for(jobs, self.settings()) {
            let name = job.name();
            let own = match self.commands(job) {
                None => vec![ReportRow::new(name, ValidatorStatus::Off, "the policy switches it off")],
                Some(commands) if commands.is_empty() && !matches!(job, Job::Contract | Job::EndToEnd) => {
                    vec![ReportRow::not_run(
                        name,
                        format!(
                            "no command is known; set `{name}` to one, or to false, under [validate] in the policy"
                        ),
                    )]
                }
                Some(commands) => commands.iter().map(|command| self.run(name, command)).collect::<Result<_>>()?,
            };
            // Exit 0 without the tests would be taken for a pass.
            rows.extend(
                own.into_iter().map(|row| ReportRow { is_required: row.is_required || job == Job::Test, ..row }),
            );
        }
        Ok(rows)
    }

    pub fn run(&mut self, name: &'static str, command: &ValidatorCommand) -> Result<ReportRow> {
        if let Some((_, row)) = self.done.iter().find(|(known, _)| known == command) {
            return Ok(ReportRow { name, ..row.clone() });
        }
        let row = match runner::objection(&command.check, self.policies, self.machine)? {
            Some(why) => ReportRow {
                is_required: true,
                ..ReportRow::not_run(name, format!("the guard wouldn't pass it: {why}"))
            },
            None => {
                let outcome = self.outcome(name, command)?;
                ReportRow { is_required: command.is_required, ..judge(name, command, &outcome) }
            }
        };
        let row = ReportRow { command: Some(secrets::mask_command(&command.check.name())), ..row };
        self.done.push((command.clone(), row.clone()));
        Ok(row)
    }

    fn outcome(&self, name: &str, command: &ValidatorCommand) -> Result<CheckRun> {
        let run =
            |check: &CheckCommand| runner::run(check, &format!("[{name}]"), &self.machine.project.root, self.limit);
        let Some(input) = &command.input else { return run(&command.check) };
        let folder = tempfile::tempdir().map_err(files::cannot("create", Path::new("a temporary folder")))?;
        let file = folder.path().join("input.txt");
        files::write(&file, input)?;
        let argv = command.check.argv.iter().map(|word| word.replace(INPUT, &file.to_string_lossy())).collect();
        run(&CheckCommand { argv, label: Some(command.check.name()) })
    }
}

fn judge(name: &'static str, command: &ValidatorCommand, outcome: &CheckRun) -> ReportRow {
    let output = secrets::mask_prose(format!("{}\n{}", outcome.stdout.trim_end(), outcome.stderr).trim()).text;
    let time = format!("{:.1} s", outcome.duration_ms as f64 / 1000.0);
    let cause = match outcome.exit_code {
        _ if !outcome.has_started => return ReportRow::not_run(name, output),
        Some(0) if command.lists_faults(&outcome.stdout) => "it lists files".into(),
        Some(0) => return ReportRow::new(name, ValidatorStatus::Passed, time),
        Some(code) => format!("exit code {code}"),
        None if outcome.timed_out => "timed out".into(),
        None => "ended by a signal".into(),
    };
    match command.excuse(&output) {
        Some(excuse) => ReportRow::not_run(name, one_line(excuse, 200)),
        None => ReportRow { output, ..ReportRow::new(name, ValidatorStatus::Failed, format!("{cause} after {time}")) },
    }
}
