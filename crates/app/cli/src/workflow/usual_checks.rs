//! The checks that `checks run` shares with `validate`, among them the project's usual ones, which may not be installed.

use crate::report::Report;
use crate::runner::{CheckRun, TimeLimit};
use crate::validate::{for_gate, has_policy_gap};
use model::text::one_line;
use model::{Problem, Result};
use policies::Policies;
use system::Machine;
use validate::commands::{Job, ValidatorCommand};

pub(super) type Check = (Job, ValidatorCommand);

const NAME_THEM: &str = r#"pass `--file` with [{"argv": ["make", "test"]}], or set `checks` under [workflow]"#;

pub(super) fn of_project(policies: &Policies, machine: &Machine, limit: TimeLimit) -> Result<Vec<Check>> {
    let checks = for_gate(policies, machine, limit);
    let warnings = || crate::policy::warnings(policies).map(|lines| format!("\n{lines}")).unwrap_or_default();
    if checks.is_empty() {
        let fault = format!("the policy names no checks, and the project has no usual ones{}", warnings());
        return Err(Problem::new(fault).help(NAME_THEM));
    }
    if has_policy_gap(policies) && checks.iter().any(|(_, command)| !command.is_required) {
        let fault = format!("the policy may name other checks than the usual ones, but can't be read{}", warnings());
        return Err(Problem::new(fault).help("correct it, and run `interlock policy check`"));
    }
    Ok(checks)
}

/// The runs that checked something, and a line on each of the others. A missing tool is no failure, and no pass.
pub(super) fn without_missing_tools(checks: &[Check], runs: Vec<CheckRun>) -> Result<(Vec<CheckRun>, Vec<String>)> {
    let (mut kept, mut not_run, mut has_tested) = (Vec::new(), Vec::new(), false);
    for ((job, command), run) in checks.iter().zip(runs) {
        let output = format!("{}\n{}", run.stdout, run.stderr);
        let cause = if run.has_started { command.excuse(&output) } else { Some(run.stderr.as_str()) };
        match cause.filter(|_| !command.is_required && !run.passed) {
            Some(cause) => not_run.push(format!("{}: not run. {}", one_line(&run.label, 100), one_line(cause, 200))),
            None => {
                has_tested |= *job == Job::Test;
                kept.push(CheckRun { passed: run.passed && !command.lists_faults(&run.stdout), ..run });
            }
        }
    }
    if kept.is_empty() || (!has_tested && checks.iter().any(|(job, _)| *job == Job::Test)) {
        let fault = format!("the project's usual checks ran no tests, and prove nothing:\n  {}", not_run.join("\n  "));
        return Err(Problem::new(fault).help(format!("install what is missing, or {NAME_THEM}")));
    }
    Ok((kept, not_run))
}

/// Says which tools were missing, and offers the line that would name the others in the policy.
pub(super) fn with_notes(mut report: Report, checks: &[Check], runs: &[CheckRun], not_run: Vec<String>) -> Report {
    let is_usual = |run: &&CheckRun| checks.iter().any(|(_, it)| !it.is_required && it.check.argv == run.argv);
    let usual: Vec<String> = runs.iter().filter(is_usual).map(|run| run.argv.join(" ")).collect();
    let policy_line = (!usual.is_empty()).then(|| format!("checks = {usual:?}"));
    not_run.iter().for_each(|line| report.text += &format!("\n{line}"));
    if let Some(line) = &policy_line {
        report.text += &format!("\nThe project's usual commands were taken. To name them, under [workflow]: {line}");
        if report.json.get("opensGate") == Some(&false.into()) {
            report.text += "\nIf one doesn't fit this project, give others with `--file`.";
        }
    }
    report.with("notRun", not_run).with("policyLine", policy_line)
}
