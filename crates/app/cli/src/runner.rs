//! Runs a project's own commands, for `checks run` and `validate`.

use indicatif::{ProgressBar, ProgressStyle};
use model::text::one_line;
use model::{Problem, Result};
use policies::{Policies, Situation};
use serde::Serialize;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use system::{Machine, process};
use workflow::checks::CheckCommand;

/// Of each stream's start, and of its end.
const BYTES_KEPT: usize = 4 << 10;

#[derive(Clone, Copy, clap::Args)]
pub(crate) struct TimeLimit {
    /// For each command
    #[arg(long, value_name = "MS", default_value_t = 600_000, value_parser = clap::value_parser!(u64).range(1..))]
    timeout_ms: u64,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct CheckRun {
    pub label: String,
    pub argv: Vec<String>,
    pub passed: bool,
    #[serde(skip)]
    pub has_started: bool,
    pub exit_code: Option<i32>,
    pub timed_out: bool,
    pub duration_ms: u128,
    pub stdout: String,
    pub stderr: String,
}

/// The hook sees only `interlock`'s own command line, so each command is judged here.
pub(crate) fn objection(check: &CheckCommand, policies: &Policies, machine: &Machine) -> Result<Option<String>> {
    Ok(Situation::of_command_line(policies, machine).decide_command(&check.command())?.reason())
}

pub(crate) fn run(check: &CheckCommand, position: &str, root: &Path, limit: TimeLimit) -> Result<CheckRun> {
    let title = format!("{position} {}", one_line(&secrets::mask_command(&check.name()), 100));
    let _ = writeln!(std::io::stderr(), "{title}");
    // It draws only on a terminal.
    let style =
        ProgressStyle::with_template("{spinner} {elapsed}").unwrap_or_else(|_| ProgressStyle::default_spinner());
    let spinner = ProgressBar::new_spinner().with_style(style);
    spinner.enable_steady_tick(Duration::from_millis(100));

    let (program, arguments) = check.argv.split_first().ok_or_else(|| Problem::new("a check needs a program"))?;
    let mut command = Command::new(if program.contains('/') { root.join(program) } else { program.into() });
    let began = Instant::now();
    let ended = process::start(command.args(arguments).current_dir(root).stdin(Stdio::null()))
        .and_then(|child| process::finish(child, Duration::from_millis(limit.timeout_ms), BYTES_KEPT));
    spinner.finish_and_clear();
    if process::is_interrupted() {
        return Err(Problem::new("the checks were interrupted, and prove nothing"));
    }
    let not_run = |problem: Problem| process::Ended {
        code: None,
        has_timed_out: false,
        stdout: String::new(),
        stderr: problem.message,
    };
    let has_started = ended.is_ok();
    let process::Ended { code, has_timed_out, stdout, stderr } = ended.unwrap_or_else(not_run);
    let (label, passed, duration_ms) = (check.name(), code == Some(0), began.elapsed().as_millis());
    Ok(CheckRun {
        label,
        argv: check.argv.clone(),
        has_started,
        passed,
        exit_code: code,
        timed_out: has_timed_out,
        duration_ms,
        stdout,
        stderr,
    })
}
