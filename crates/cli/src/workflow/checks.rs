//! `interlock checks`

use crate::input;
use crate::report::Report;
use clap::Subcommand;
use indicatif::{ProgressBar, ProgressStyle};
use model::text::{counted, one_line};
use model::{Intent, Problem, Result};
use serde::Serialize;
use serde_json::json;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};
use store::{Checkout, Policies};
use system::{Machine, process};
use workflow::Step;
use workflow::checks::Check;

/// Of each stream's start, and of its end.
const BYTES_KEPT: usize = 4 << 10;

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// Run commands in order from the project's root, with no shell (steps execute and checks)
    Run {
        /// A JSON list of {"argv": [...], "label"?}; `-` reads stdin. By default, the policy's `[workflow] checks`
        #[arg(long)]
        file: Option<PathBuf>,
        /// For each command
        #[arg(long, value_name = "MS", default_value_t = 600_000, value_parser = clap::value_parser!(u64).range(1..))]
        timeout_ms: u64,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outcome<'a> {
    label: String,
    argv: &'a [String],
    passed: bool,
    exit_code: Option<i32>,
    timed_out: bool,
    duration_ms: u128,
    stdout: String,
    stderr: String,
}

impl Verb {
    pub fn run(self, machine: &Machine) -> Result<Report> {
        let Self::Run { file, timeout_ms } = self;
        let (checkout, policies) = (Checkout::require(machine)?, Arc::new(Policies::load(machine)));
        let state = checkout.read()?;
        state.require_step("run the checks", [Step::Execute, Step::Checks])?;
        policies.workflow.require_readable_checks()?;
        let required = &policies.workflow.checks;
        let checks = file.map_or(Ok(required.clone()), |file| Check::parse_list(&input::read(&file)?))?;
        if checks.is_empty() {
            let warnings = crate::policy::warnings(&policies).map(|lines| format!("\n{lines}")).unwrap_or_default();
            return Err(Problem::new(format!("the policy names no checks{warnings}"))
                .help(r#"pass `--file` with [{"argv": ["cargo", "test"]}], or set `checks` under [workflow]"#));
        }
        refuse_risky(&checks, &policies, &Machine::at(Some(&checkout.tree), machine.environment.clone())?)?;

        let run = |(number, check)| run(check, &format!("[{number}/{}]", checks.len()), &checkout.tree, timeout_ms);
        let outcomes: Vec<Outcome> = (1..).zip(&checks).map(run).collect::<Result<_>>()?;
        let (has_passed, counts) = (outcomes.iter().all(|outcome| outcome.passed), Check::all_in(required, &checks));
        if counts {
            checkout.record_checks(&checks, has_passed, &state, &policies.workflow, machine)?;
        }
        Ok(report(&outcomes, counts))
    }
}

/// The hook sees only `interlock checks run`, so each command is judged here.
fn refuse_risky(checks: &[Check], policies: &Arc<Policies>, machine: &Machine) -> Result<()> {
    let mut violations = Vec::new();
    for (index, check) in checks.iter().enumerate() {
        let objection =
            hooks::assess("Bash", &Intent::Shell { command: check.command() }, policies, machine)?.objection();
        violations.extend(objection.map(|why| format!("  [{index}] `{}`: {why}", one_line(&check.command(), 100))));
    }
    violations.is_empty().then_some(()).ok_or_else(|| {
        Problem::new(format!("no check was run, since the guard wouldn't pass these:\n{}", violations.join("\n")))
            .help("leave them out, also from the policy's `checks`, or ask the user to give them a `pass` rule")
    })
}

fn run<'a>(check: &'a Check, position: &str, root: &Path, timeout_ms: u64) -> Result<Outcome<'a>> {
    let title = format!("{position} {}", one_line(&check.name(), 100));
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
        .and_then(|child| process::finish(child, Duration::from_millis(timeout_ms), BYTES_KEPT));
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
    let process::Ended { code, has_timed_out, stdout, stderr } = ended.unwrap_or_else(not_run);
    let (label, passed, duration_ms) = (check.name(), code == Some(0), began.elapsed().as_millis());
    Ok(Outcome {
        label,
        argv: &check.argv,
        passed,
        exit_code: code,
        timed_out: has_timed_out,
        duration_ms,
        stdout,
        stderr,
    })
}

fn report(outcomes: &[Outcome], counts: bool) -> Report {
    let mut lines = Vec::new();
    for outcome in outcomes {
        let result = match outcome.exit_code {
            Some(0) => "passed".into(),
            Some(code) => format!("FAILED with exit code {code}"),
            None if outcome.timed_out => "TIMED OUT".into(),
            None => "FAILED".into(),
        };
        lines.push(format!(
            "{}: {result} ({:.1} s)",
            one_line(&outcome.label, 100),
            outcome.duration_ms as f64 / 1000.0
        ));
        let output = outcome.stdout.lines().chain(outcome.stderr.lines()).filter(|_| !outcome.passed);
        lines.extend(output.map(|line| format!("    {line}")));
    }
    let passed = outcomes.iter().filter(|outcome| outcome.passed).count();
    lines.push(format!("{passed} of {} passed.", counted(outcomes.len(), "check")));
    lines.extend(
        (!counts)
            .then(|| "Only the policy's checks open the gate: run `interlock checks run` without `--file`.".into()),
    );
    let has_passed = passed == outcomes.len();
    Report::new(
        lines.join("\n"),
        json!({ "passed": has_passed, "opensGate": has_passed && counts, "results": outcomes }),
    )
    .failing_if(!has_passed)
}
