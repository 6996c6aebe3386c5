//! `interlock checks`

use super::settled_checks::{self, Settled};
use super::usual_checks;
use crate::input;
use crate::report::Report;
use crate::runner::{self, CheckRun, TimeLimit};
use clap::Subcommand;
use model::text::{counted, one_line, some_of};
use model::{Problem, Result};
use policies::Policies;
use serde_json::json;
use std::path::PathBuf;
use store::Checkout;
use system::Machine;
use validate::commands::{Job, ValidatorCommand};
use workflow::Ending;
use workflow::checks::CheckCommand;

#[derive(Subcommand)]
pub(crate) enum ChecksVerb {
    /// Run commands in order from the project's root, with no shell (in a step that writes files or needs checks)
    Run {
        /// A JSON list of {"argv": [...], "label"?}; `-` reads stdin. By default, the policy's checks, or else the usual ones
        #[arg(long)]
        file: Option<PathBuf>,
        #[command(flatten)]
        limit: TimeLimit,
    },
}

impl ChecksVerb {
    pub fn run(self, machine: &Machine) -> Result<Report> {
        let Self::Run { file, limit } = self;
        let checkout = Checkout::require(machine)?;
        let (state, policies) = (checkout.read()?, Policies::load_for(&checkout, machine));
        let position = state.position(&policies.workflow.flows)?;
        position.require_checks_step()?;
        policies.workflow.require_readable_checks()?;
        let there = Machine::at(Some(&checkout.tree), machine.environment.clone())?;
        let chosen = match file {
            Some(file) => {
                let given = CheckCommand::parse_list(&input::read(&file)?)?;
                given.into_iter().map(|check| (Job::Checks, ValidatorCommand::named(check))).collect()
            }
            None => usual_checks::of_project(&policies, &there, limit)?,
        };
        let checks: Vec<CheckCommand> = chosen.iter().map(|(_, command)| command.check.clone()).collect();
        refuse_risky(&checks, &policies, &there)?;

        let counts = CheckCommand::all_in(&policies.workflow.checks, &checks);
        let needed = position.step.checks.unwrap_or(Ending::Pass);
        let run_check =
            |check: &CheckCommand, progress: &str| runner::run(check, progress, &checkout.tree, limit).map(masked);
        let is_evidence = |outcomes: &[CheckRun]| {
            let kept = usual_checks::without_missing_tools(&chosen, outcomes.to_vec());
            counts && kept.is_ok_and(|(kept, _)| ending(&kept).is_some_and(|it| it == needed || it == Ending::Pass))
        };
        let Settled { outcomes, changes, causes } =
            settled_checks::run(&checks, &run_check, &is_evidence, &checkout, &policies.workflow)?;
        let (outcomes, not_run) = usual_checks::without_missing_tools(&chosen, outcomes)?;
        let report = with_changes(report(&outcomes, counts, needed), &causes, &changes.unchecked);
        if counts {
            checkout.record_checks(&checks, ending(&outcomes), changes, position, &policies.workflow, machine)?;
        }
        Ok(usual_checks::with_notes(report, &chosen, &outcomes, not_run))
    }
}

/// Says why checks ran again, and what even their second run may have missed.
fn with_changes(mut report: Report, causes: &[String], unchecked: &[String]) -> Report {
    let named = |files: &[String]| one_line(&some_of(files, 5), 300);
    if !causes.is_empty() {
        report.text += &format!("\nChecks ran again, since files changed meanwhile: {}.", named(causes));
    }
    if unchecked.is_empty() {
        return report;
    }
    report.text += &format!("\nThe run opens no gate, since more changed then: {}. Run it again.", named(unchecked));
    report.with("opensGate", false)
}

/// None if a check timed out, was killed or couldn't start, which is no failing test. A shell then exits with 126 or 127.
fn ending(outcomes: &[CheckRun]) -> Option<Ending> {
    let ending = if outcomes.iter().all(|outcome| outcome.passed) { Ending::Pass } else { Ending::Fail };
    outcomes.iter().all(|outcome| !matches!(outcome.exit_code, None | Some(126 | 127))).then_some(ending)
}

fn refuse_risky(checks: &[CheckCommand], policies: &Policies, machine: &Machine) -> Result<()> {
    let mut violations = Vec::new();
    for (index, check) in checks.iter().enumerate() {
        let objection = runner::objection(check, policies, machine)?;
        let Some(why) = objection else { continue };
        let command = one_line(&secrets::mask_command(&check.command()), 100);
        violations.push(format!("  [{index}] `{command}`: {}", secrets::mask_text(&why).text));
    }
    if violations.is_empty() {
        return Ok(());
    }
    Err(Problem::new(format!("no check was run, since the guard wouldn't pass these:\n{}", violations.join("\n")))
        .help("leave them out, also from the policy's `checks`, or ask the user to give them a `pass` rule"))
}

fn masked(outcome: CheckRun) -> CheckRun {
    CheckRun {
        label: secrets::mask_command(&outcome.label),
        argv: secrets::mask_words(&outcome.argv, ""),
        stdout: secrets::mask_text(&outcome.stdout).text,
        stderr: secrets::mask_text(&outcome.stderr).text,
        ..outcome
    }
}

fn report(outcomes: &[CheckRun], counts: bool, needed: Ending) -> Report {
    let mut lines = Vec::new();
    for outcome in outcomes {
        let result = match outcome.exit_code {
            Some(0) if outcome.passed => "passed".into(),
            Some(0) => "FAILED, as it lists files".into(),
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
    let opens_gate = counts && ending(outcomes) == Some(needed);
    if counts && needed == Ending::Fail {
        lines.push(match opens_gate {
            true => "This step needs that failure. If it is the one that you meant, advance.".into(),
            false => "This step needs a check that runs to its end and fails.".into(),
        });
    }
    Report::new(lines.join("\n"), json!({ "passed": has_passed, "opensGate": opens_gate, "results": outcomes }))
        .failing_if(!has_passed)
}
