//! `checks.json`: the last run of the checks that count, with the code that it saw.

use super::Checkout;
use model::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;
use system::{Deadline, Machine, Tree, files, records};
use workflow::checks::{CheckCommand, LastRun};
use workflow::{Ending, Position, State, WorkflowSettings};

const FILE: &str = "checks.json";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    phase_revision: u64,
    checks: Vec<CheckCommand>,
    /// None if one failed. It is taken after the run, since checks write lock files and caches.
    passed_on: Option<Tree>,
    /// Only in a step whose checks must fail.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    failed_on: Option<Tree>,
    #[serde(flatten)]
    changes: CodeChanges,
}

/// The files that changed while the checks ran.
#[derive(Default, Serialize, Deserialize)]
pub struct CodeChanges {
    /// Those that change in every run, and so are the checks' own, as a report is.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<String>,
    /// Those that a check may have missed the last change to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unchecked: Vec<String>,
}

/// The file is in the project, and a check may come from the user's own policy with a token in it.
fn masked(checks: &[CheckCommand]) -> Vec<CheckCommand> {
    let masked = |check: &CheckCommand| CheckCommand {
        argv: secrets::mask_words(&check.argv, ""),
        label: check.label.as_deref().map(secrets::mask_command),
    };
    checks.iter().map(masked).collect()
}

impl Checkout {
    pub fn code(&self, settings: &WorkflowSettings) -> Result<Tree> {
        Tree::of(&self.tree, &self.is_code(settings), Deadline::never())
    }

    /// Every file that git doesn't ignore.
    pub fn code_paths(&self) -> Result<Vec<String>> {
        Tree::paths(&self.tree, None)
    }

    pub fn changes_since(&self, code: &Tree, settings: &WorkflowSettings) -> Result<Vec<String>> {
        code.changes(&self.tree, &self.is_code(settings), Deadline::never())
    }

    /// As the last run found them.
    pub fn outputs_of_checks(&self) -> Vec<String> {
        self.last_run().ok().flatten().map(|run| run.changes.outputs).unwrap_or_default()
    }

    /// `ending` is None if a check didn't run to its end.
    pub fn record_checks(
        &self,
        checks: &[CheckCommand],
        ending: Option<Ending>,
        changes: CodeChanges,
        position: Position,
        settings: &WorkflowSettings,
        machine: &Machine,
    ) -> Result<()> {
        let (state, has_passed) = (position.state, ending == Some(Ending::Pass));
        let has_failed_as_needed = ending == Some(Ending::Fail) && position.step.checks == ending;
        let tree = || self.code(settings);
        let (passed_on, failed_on) = (has_passed.then(tree).transpose()?, has_failed_as_needed.then(tree).transpose()?);
        let _lock = self.lock()?;
        self.last_run()?;
        records::write_large(
            &self.path(FILE),
            &Run { phase_revision: state.phase_revision, checks: masked(checks), passed_on, failed_on, changes },
        )?;
        let commands: Vec<String> = checks.iter().map(|check| crate::audit::masked(&check.command())).collect();
        self.note("checks run", json!({ "passed": has_passed, "commands": commands }), Some(state), machine);
        Ok(())
    }

    pub(super) fn checks(&self, state: &State, settings: &WorkflowSettings) -> Result<LastRun> {
        settings.require_readable_checks()?;
        let counts = |run: &Run| {
            run.phase_revision == state.phase_revision
                && CheckCommand::all_in(&masked(&settings.checks), &masked(&run.checks))
        };
        let (ending, tree, unchecked) = match self.last_run()?.filter(counts) {
            None => return Ok(LastRun::NotRun),
            Some(Run { passed_on: Some(tree), changes, .. }) => (Ending::Pass, tree, changes.unchecked),
            Some(Run { failed_on: Some(tree), changes, .. }) => (Ending::Fail, tree, changes.unchecked),
            Some(_) => return Ok(LastRun::Unusable),
        };
        // git may have dropped the commit since.
        let Ok(changed) = self.changes_since(&tree, settings) else { return Ok(LastRun::NotRun) };
        Ok(LastRun::Ended(ending, if changed.is_empty() { unchecked } else { changed }))
    }

    pub(super) fn forget_checks(&self) -> Result<()> {
        self.last_run().and_then(|_| files::remove(&self.path(FILE)))
    }

    fn last_run(&self) -> Result<Option<Run>> {
        records::unless_broken(records::read_large(&self.path(FILE)))
    }
}
