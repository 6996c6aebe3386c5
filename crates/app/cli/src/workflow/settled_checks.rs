//! Runs the checks so that each has seen the code as it is in the end.
//!
//! Nothing tells a formatter's change from an edit that somebody makes meanwhile. So the checks that a change may have
//! missed run once more, which a formatter then has nothing to add to.

use crate::runner::CheckRun;
use model::Result;
use std::collections::BTreeSet;
use store::{Checkout, CodeChanges};
use workflow::WorkflowSettings;
use workflow::checks::CheckCommand;

/// Runs a check under a label that shows the progress.
pub(super) type RunCheck<'a> = &'a dyn Fn(&CheckCommand, &str) -> Result<CheckRun>;

pub(super) struct Settled {
    pub outcomes: Vec<CheckRun>,
    pub changes: CodeChanges,
    /// The files for whose sake checks ran again.
    pub causes: Vec<String>,
}

/// `is_evidence` says whether such outcomes would open a gate. Others aren't worth a second run.
pub(super) fn run(
    checks: &[CheckCommand],
    run_check: RunCheck,
    is_evidence: &dyn Fn(&[CheckRun]) -> bool,
    checkout: &Checkout,
    settings: &WorkflowSettings,
) -> Result<Settled> {
    let (count, known_outputs) = (checks.len(), checkout.outputs_of_checks());
    let (mut outcomes, mut changed, mut outdated) = (Vec::new(), BTreeSet::new(), 0);
    for (number, check) in (1..).zip(checks) {
        let before = checkout.code(settings)?;
        outcomes.push(run_check(check, &format!("[{number}/{count}]"))?);
        let by_now = checkout.changes_since(&before, settings)?;
        if by_now.iter().any(|name| !known_outputs.contains(name)) {
            outdated = number;
        }
        changed.extend(by_now);
    }
    let (mut outputs, causes): (Vec<String>, _) = changed.into_iter().partition(|name| known_outputs.contains(name));
    if outdated == 0 || !is_evidence(&outcomes) {
        return Ok(Settled { outcomes, changes: CodeChanges { outputs, unchecked: Vec::new() }, causes: Vec::new() });
    }

    let (before, existing) = (checkout.code(settings)?, checkout.code_paths()?);
    let mut changed_again = BTreeSet::new();
    for ((number, check), outcome) in (1..=outdated).zip(checks).zip(&mut outcomes) {
        // Check by check, since a formatter may take back what a generator has just changed.
        let before_check = checkout.code(settings)?;
        *outcome = run_check(check, &format!("[{number}/{count}, again]"))?;
        changed_again.extend(checkout.changes_since(&before_check, settings)?);
    }
    outputs.extend(changed_again.into_iter().filter(|name| causes.contains(name)));
    let mut unchecked = checkout.changes_since(&before, settings)?;
    // A new file is left out, since a report may get another name in each run.
    unchecked.retain(|name| !outputs.contains(name) && existing.contains(name));
    Ok(Settled { outcomes, changes: CodeChanges { outputs, unchecked }, causes })
}
