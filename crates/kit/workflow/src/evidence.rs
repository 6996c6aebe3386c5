//! What a step needs before it is left by the way forward.

use crate::checks::LastRun;
use crate::{Ending, Position, State, Verification, Way, artifacts};
use model::text::{one_line, some_of};
use model::{Problem, Result};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// A file as it was at one moment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub path: PathBuf,
    pub hash: String,
    /// In microseconds.
    pub modified: u64,
}

#[derive(Debug)]
pub struct StepArtifact {
    pub stamp: Stamp,
    pub text: String,
}

pub struct Evidence {
    /// The current step's artifacts.
    pub artifacts: Vec<StepArtifact>,
    /// The active phase's folder, as the agent should write it.
    pub folder: String,
    pub checks: LastRun,
}

impl Evidence {
    pub(crate) fn suffices(&self, position: Position, way: Way) -> Result<()> {
        let step = &position.step.name;
        let ending = if way == Way::Resume { Some(Ending::Pass) } else { position.step.checks };
        let lacking = position.step.needed_artifact().and_then(|name| self.lack_in_artifact(position, name));
        let lacking = lacking.or_else(|| self.lack_in_checks(position, ending?));
        lacking.map_or(Ok(()), |lack| {
            Err(Problem { message: format!("cannot leave step `{step}`: {}", lack.message), ..lack })
        })
    }

    fn lack_in_artifact(&self, position: Position, name: &str) -> Option<Problem> {
        let path = format!("{}/{name}", self.folder);
        let lack = |fault: &str| Some(Problem::new(format!("`{path}` {fault}")).help("write it, and run this again"));
        let written: Vec<&StepArtifact> = self.artifacts.iter().filter(|found| !found.text.trim().is_empty()).collect();
        let fresh = written.iter().filter(|found| is_fresh(&found.stamp, position.state));
        match fresh.max_by_key(|found| found.stamp.modified) {
            None if self.artifacts.is_empty() => lack("is missing"),
            None if written.is_empty() => lack("is empty"),
            None => Some(Problem::new(format!("`{path}` hasn't been written since the step was last entered")).help(
                "change it, or if its text is still right, have the agent write the whole file again, by this path",
            )),
            Some(found) if name == artifacts::VERIFICATION => match Verification::parse(&found.text) {
                Ok(verification) if verification.has_passed() => None,
                Ok(verification) => Some(Problem {
                    message: format!("the status in `{path}` is {}, not PASS", verification.status),
                    help: position.step.back.first().map(|to| format!("to mend the code, run {}", advance(to))),
                }),
                Err(problem) => Some(problem),
            },
            Some(_) => None,
        }
    }

    fn lack_in_checks(&self, position: Position, needed: Ending) -> Option<Problem> {
        let again = "run `interlock checks run`";
        let (fault, help) = match (&self.checks, needed) {
            (LastRun::NotRun, _) => ("the checks haven't been run in this phase".into(), again.into()),
            (LastRun::Ended(ending, changed), _) if *ending == needed => {
                let (ended, names) = (if needed == Ending::Pass { "passed" } else { "failed" }, some_of(changed, 5));
                let fault = format!("the code has changed since the checks {ended} ({})", one_line(&names, 300));
                ((!changed.is_empty()).then_some(fault)?, again.into())
            }
            (_, Ending::Pass) => ("the last run of the checks failed".into(), again.into()),
            (LastRun::Unusable, Ending::Fail) => {
                ("no check has run to its end and failed in this step".into(), again.into())
            }
            (LastRun::Ended(..), Ending::Fail) => {
                let shortcut =
                    position.resumes_at().map(|to| format!(". If they are right to pass, run {}", advance(to)));
                let help = format!("write a test that fails, and {again}{}", shortcut.unwrap_or_default());
                ("the checks must fail, and their last run passed".into(), help)
            }
        };
        Some(Problem { message: fault, help: Some(help) })
    }
}

fn advance(to: &str) -> String {
    format!("`interlock state advance --to-step {to}`")
}

/// A new worktree's copy of an old artifact has a new time, so a file in a new place must have new contents.
fn is_fresh(stamp: &Stamp, state: &State) -> bool {
    let earlier = &state.earlier_artifacts;
    let is_rewritten = |old: &Stamp| old.modified != stamp.modified && state.rewritten_artifacts.contains(&old.path);
    match earlier.iter().find(|old| old.path == stamp.path) {
        Some(old) => old.hash != stamp.hash || is_rewritten(old),
        None => !earlier.iter().any(|old| old.path.file_name() == stamp.path.file_name() && old.hash == stamp.hash),
    }
}
