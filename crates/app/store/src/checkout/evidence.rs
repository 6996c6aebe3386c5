//! The active phase's artifacts. A session in a worktree may have written them in either checkout.

use super::Checkout;
use model::text::without_bom;
use model::{Fingerprint, Problem, Result};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;
use system::files;
use workflow::checks::LastRun;
use workflow::{Evidence, Position, Stamp, State, StepArtifact, Verification, Way, WorkflowSettings, artifacts};

impl Checkout {
    /// The state after a move that is legal and has its evidence; by default, the way forward. Nothing is saved.
    pub fn advance(&self, state: &State, to: Option<&str>, settings: &WorkflowSettings) -> Result<State> {
        let position = state.position(&settings.flows)?;
        let next = position.advance(to, || self.evidence(position, settings))?;
        // Also at the sign-off, since the linked file may change during the review.
        let signed = next.position(&settings.flows)?.step;
        let plans = [position.step.needed_artifact(), signed.plan.as_deref().filter(|_| signed.needs_sign_off)];
        if position.way(to)?.1 == Way::Forward {
            let leaving = format!("cannot leave step `{}`", position.step.name);
            if plans.contains(&Some(artifacts::PLAN)) {
                self.check_plan(state).map_err(planning::within(&leaving))?;
            }
            if position.step.needed_artifact() == Some(artifacts::RESEARCH) {
                self.check_research(state).map_err(planning::within(&leaving))?;
            }
        }
        Ok(next)
    }

    fn evidence(&self, position: Position, settings: &WorkflowSettings) -> Result<Evidence> {
        let state = position.state;
        let checks = if position.step.checks.is_some() { self.checks(state, settings)? } else { LastRun::NotRun };
        let folder = self.phase_folders(state).first().map(|folder| folder.display().to_string()).unwrap_or_default();
        Ok(Evidence { artifacts: self.artifacts(position)?, folder, checks })
    }

    fn phase_folders(&self, state: &State) -> Vec<PathBuf> {
        let roots = [&self.tree].into_iter().chain((self.root != self.tree).then_some(&self.root));
        roots.filter_map(|root| Some(root.join(state.active_phase()?.folder()))).collect()
    }

    /// Those that the current step could be left with.
    pub(super) fn artifacts(&self, position: Position) -> Result<Vec<StepArtifact>> {
        let Some(needed) = position.step.needed_artifact() else { return Ok(Vec::new()) };
        let mut found = Vec::new();
        for folder in self.phase_folders(position.state) {
            let paths = match Path::new(needed).parent() {
                Some(audits) if needed == artifacts::AUDIT => files::list(&folder.join(audits))?,
                _ => vec![folder.join(needed)],
            };
            let is_artifact = |path: &PathBuf| {
                path.strip_prefix(&folder).ok().and_then(Path::to_str).is_some_and(|it| artifacts::matches(needed, it))
            };
            found.extend(paths.into_iter().filter(is_artifact).filter_map(artifact));
        }
        Ok(found)
    }

    /// The newest copy of an artifact, or where it would be.
    pub fn artifact_path(&self, state: &State, name: &str) -> Option<PathBuf> {
        let paths = self.phase_folders(state).into_iter().map(|folder| folder.join(name)).rev();
        paths.max_by_key(|path| path.metadata().and_then(|file| file.modified()).ok())
    }

    /// The path from the checkout's root, and the text.
    pub fn artifact_text(&self, state: &State, name: &str) -> Option<(String, String)> {
        let found = artifact(self.artifact_path(state, name)?)?;
        Some((format!("{}/{name}", state.active_phase()?.folder()), found.text))
    }

    pub(super) fn verification_file(&self, state: &State) -> Option<StepArtifact> {
        artifact(self.artifact_path(state, artifacts::VERIFICATION)?)
    }

    pub fn verification(&self) -> Result<Verification> {
        let state = self.read()?;
        state.require_phase()?;
        let found =
            self.verification_file(&state).filter(|found| Some(&found.stamp) != state.outdated_verification.as_ref());
        let missing = || {
            Problem::new("the active phase has no verify.json since it began or last went back")
                .help("it is written in the step verify")
        };
        Verification::parse(&found.ok_or_else(missing)?.text)
    }
}

fn artifact(path: PathBuf) -> Option<StepArtifact> {
    let modified = path.metadata().ok().filter(|file| file.is_file())?.modified().ok()?;
    let bytes = std::fs::read(&path).ok()?;
    let modified = modified.duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as u64;
    let stamp = Stamp { path, hash: Fingerprint::of([&bytes]).to_string(), modified };
    Some(StepArtifact { stamp, text: without_bom(&String::from_utf8_lossy(&bytes)).into() })
}
