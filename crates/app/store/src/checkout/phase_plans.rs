//! The research and the plan of the active phase, as planning's artifacts.

use super::Checkout;
use crate::Plans;
use model::Result;
use planning::artifact::{ArtifactKind, id_in_phase, linked_plan};
use std::path::PathBuf;
use workflow::{State, WorkflowSettings, artifacts};

/// A step's artifact that `interlock plan new` can start.
#[derive(Clone)]
pub struct PhaseFile {
    pub kind: ArtifactKind,
    /// Such as `01-login`.
    pub phase: String,
    pub path: PathBuf,
}

impl Checkout {
    /// The one that the current step writes, if it writes one.
    pub fn due_phase_file(&self, settings: &WorkflowSettings) -> Option<PhaseFile> {
        let state = self.read().ok().filter(|state| !state.paused)?;
        let (phase, name) = (state.active_phase()?, state.position(&settings.flows).ok()?.step.needed_artifact()?);
        let kind = *ArtifactKind::ALL.iter().find(|kind| Plans::name_in_phase(**kind) == Some(name))?;
        Some(PhaseFile { kind, path: self.tree.join(phase.folder()).join(name), phase: phase.slug })
    }

    /// `plan.md` may be a plan itself, or name one. Any other text will do as it is.
    pub(super) fn check_plan(&self, state: &State) -> Result<()> {
        let Some((file, text)) = self.artifact_text(state, artifacts::PLAN) else { return Ok(()) };
        if id_in_phase(&text, ArtifactKind::Plan).is_some() {
            return self.check_own(state, artifacts::PLAN);
        }
        let Some(id) = linked_plan(&file, &text)? else { return Ok(()) };
        let (here, home) = (Plans { root: &self.tree }, Plans { root: &self.root });
        let plans = if here.find(&id).is_err() && home.find(&id).is_ok() { home } else { here };
        plans.require_sound(&plans.find(&id).map_err(planning::within(&file))?)
    }

    pub(super) fn check_research(&self, state: &State) -> Result<()> {
        let text = self.artifact_text(state, artifacts::RESEARCH).map(|(_, text)| text).unwrap_or_default();
        id_in_phase(&text, ArtifactKind::Research).map_or(Ok(()), |_| self.check_own(state, artifacts::RESEARCH))
    }

    fn check_own(&self, state: &State, name: &str) -> Result<()> {
        let Some(path) = self.artifact_path(state, name) else { return Ok(()) };
        let root = if path.starts_with(self.tree.join(workflow::FOLDER)) { &self.tree } else { &self.root };
        Plans { root }.require_sound(&path)
    }
}
