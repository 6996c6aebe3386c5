//! `state.json`, and the ledger of its changes.

use super::{Checkout, OutOfTurn};
use model::{Problem, Result};
use serde_json::json;
use std::path::{Path, PathBuf};
use std::time::Duration;
use system::records::{self, Unusable};
use system::{Lock, Machine, files};
use workflow::{State, WorkflowSettings};

/// For a hook.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

pub struct Changed {
    pub state: State,
    pub out_of_turn: Option<OutOfTurn>,
}

impl Checkout {
    pub fn state_file(&self) -> PathBuf {
        self.path("state.json")
    }

    pub fn has_workflow(&self) -> bool {
        self.state_file().symlink_metadata().is_ok()
    }

    pub fn read(&self) -> Result<State> {
        let cure = "run `interlock workflow reset --confirm`, which keeps the phases' files";
        match records::read(&self.state_file()) {
            Ok(Some(state)) => Ok(state),
            Ok(None) => Err(Problem::new("the workflow's state file is gone, or a broken link").help(cure)),
            Err(Unusable::Broken(problem)) => {
                Err(Problem::new(format!("the workflow's state is corrupt: {problem}")).help(cure))
            }
            Err(Unusable::Newer(problem)) => Err(problem),
        }
    }

    /// Creates the state unless there is one, and returns whether it did.
    pub fn initialise(&self, machine: &Machine) -> Result<bool> {
        let _lock = self.lock()?;
        if self.has_workflow() { Ok(false) } else { self.start_over("workflow init", 0, machine).map(|_| true) }
    }

    /// Back to idle with no roadmap, even from a corrupt state.
    pub fn reset(&self, machine: &Machine) -> Result<State> {
        let _lock = self.lock()?;
        let revision = records::read_or_default::<State>(&self.state_file())?.revision + 1;
        self.start_over("workflow reset", revision, machine)
    }

    fn start_over(&self, event: &str, revision: u64, machine: &Machine) -> Result<State> {
        self.forget_checks()?;
        self.forget_baselines()?;
        let state = State { revision, ..State::default() };
        self.save(event, &self.read().unwrap_or_default(), &state, machine).map(|()| state)
    }

    /// Applies `change`, or if that fails, changes nothing. It may start git, so it runs before the lock is taken, and
    /// again if another process got there first.
    pub fn update(
        &self,
        event: &str,
        settings: &WorkflowSettings,
        machine: &Machine,
        change: impl Fn(&mut State) -> Result<()>,
    ) -> Result<Changed> {
        loop {
            let before = self.read()?;
            let mut state = State { revision: before.revision + 1, ..before.clone() };
            change(&mut state)?;
            self.prepare_step(&before, &mut state, settings)?;
            let handover = self.hand_over(&before, &state, settings);

            let _lock = self.lock()?;
            if self.read()? == before {
                self.save(event, &before, &state, machine)?;
                return Ok(Changed { out_of_turn: handover.finish(self), state });
            }
        }
    }

    /// For a file that a call is about to write. It is no move, so the revision and the ledger stay as they are.
    pub fn note_rewrite(&self, path: &Path) -> Result<()> {
        let is_news = |state: &State| {
            state.earlier_artifacts.iter().any(|old| old.path == path)
                && !state.rewritten_artifacts.iter().any(|known| known == path)
        };
        if !is_news(&self.read()?) {
            return Ok(());
        }
        let _lock = Lock::within(LONGEST_WAIT, &self.path(""))?;
        let mut state = self.read()?;
        state.rewritten_artifacts.extend(is_news(&state).then(|| path.to_owned()));
        records::write(&self.state_file(), &state)
    }

    /// Notes which files are no evidence for the step that `state` has entered, and makes the artifacts' folder.
    fn prepare_step(&self, before: &State, state: &mut State, settings: &WorkflowSettings) -> Result<()> {
        let is_new_phase = state.phase_revision != before.phase_revision;
        // What was written before a detour still counts after it.
        let is_detour = state.resumes_at.is_some() || before.resumes_at.as_ref() == Some(&state.pipeline_step);
        if is_new_phase || (state.ways_back() > before.ways_back() && !is_detour) {
            state.outdated_verification = self.verification_file(state).map(|found| found.stamp);
        }
        // A pause, for one, works without the flow.
        let Ok(position) = state.position(&settings.flows) else { return Ok(()) };
        if let Some(phase) = state.active_phase().filter(|_| position.flow.artifacts().next().is_some()) {
            let folder = self.tree.join(phase.folder());
            std::fs::create_dir_all(&folder).map_err(files::cannot("create", &folder))?;
        }
        if is_new_phase || (state.pipeline_step != before.pipeline_step && !is_detour) {
            state.earlier_artifacts = self.artifacts(position)?.into_iter().map(|found| found.stamp).collect();
            state.rewritten_artifacts.clear();
        }
        Ok(())
    }

    /// The state is what counts, so nothing that follows from it is written before it.
    fn save(&self, event: &str, before: &State, state: &State, machine: &Machine) -> Result<()> {
        records::write(&self.state_file(), state)?;
        let step = json!({ "from": before.pipeline_step, "to": state.pipeline_step, "flow": state.flow });
        self.note(event, step, Some(state), machine);
        let roadmap = match state.roadmap.0.is_empty() {
            true => files::remove(&self.path("roadmap.md")),
            false => files::write(&self.path("roadmap.md"), &state.roadmap.markdown()),
        };
        roadmap.unwrap_or_else(|problem| tracing::warn!(%problem, "roadmap.md is out of date"));
        Ok(())
    }

    /// Adds a line to the ledger. The change has been made, so a failure here is no error.
    pub(super) fn note(&self, event: &str, details: serde_json::Value, state: Option<&State>, machine: &Machine) {
        let mut line = serde_json::Map::new();
        line.insert("at".into(), system::now().utc().into());
        line.insert("event".into(), event.into());
        line.extend(details.as_object().cloned().unwrap_or_default());
        line.extend(state.map(|state| ("phase".into(), json!(state.active_phase().map(|phase| phase.slug)))));
        line.insert("sessionId".into(), json!(machine.environment.session().ok().flatten()));
        records::append(&self.path("ledger.jsonl"), &line)
            .unwrap_or_else(|problem| tracing::warn!(%problem, "not in the ledger"));
    }
}
