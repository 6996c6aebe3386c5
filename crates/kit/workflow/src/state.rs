use crate::flow::{FULL, Flow, IDLE};
use crate::{FOLDER, Phase, PhaseStatus, Roadmap, Stamp};
use model::{Problem, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The step of the default flow in which the roadmap is made.
const TRIAGE: &str = "triage";

/// `.interlock/state.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    /// In idle, the one that was left.
    #[serde(default = "default_flow")]
    pub flow: String,
    pub pipeline_step: String,
    /// During a detour, the step that passing checks lead to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resumes_at: Option<String>,
    /// From 1; 0 when no phase is active.
    #[serde(default)]
    pub current_phase: usize,
    #[serde(default)]
    pub total_phases: usize,
    #[serde(default)]
    pub roadmap: Roadmap,
    /// How often this phase has gone back, by the step that it left.
    #[serde(default)]
    pub iterations: BTreeMap<String, u32>,
    /// Whether the gate is lifted, for a hotfix.
    #[serde(default)]
    pub paused: bool,
    /// Counts the changes, as the ledger does.
    #[serde(default)]
    pub revision: u64,
    /// The revision at which the active phase began.
    #[serde(default)]
    pub phase_revision: u64,
    /// The step's artifacts as they were when it was entered, and so no evidence.
    #[serde(default)]
    pub earlier_artifacts: Vec<Stamp>,
    /// Those of them that a call has set out to write since, and that so may count with the same text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rewritten_artifacts: Vec<PathBuf>,
    /// `verify.json` as it was when the phase began or last went back, and so about other code.
    #[serde(default)]
    pub outdated_verification: Option<Stamp>,
}

fn default_flow() -> String {
    FULL.into()
}

impl Default for State {
    fn default() -> Self {
        Self {
            flow: default_flow(),
            pipeline_step: IDLE.into(),
            resumes_at: None,
            current_phase: 0,
            total_phases: 0,
            roadmap: Roadmap::default(),
            iterations: BTreeMap::new(),
            paused: false,
            revision: 0,
            phase_revision: 0,
            earlier_artifacts: Vec::new(),
            rewritten_artifacts: Vec::new(),
            outdated_verification: None,
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct ActivePhase {
    /// Two digits.
    pub number: String,
    pub name: String,
    /// Such as `01-login`.
    pub slug: String,
}

impl ActivePhase {
    /// From the root of the checkout.
    pub fn folder(&self) -> String {
        format!("{FOLDER}/phases/{}", self.slug)
    }
}

impl State {
    pub fn active_phase(&self) -> Option<ActivePhase> {
        let phase = self.roadmap.0.get(self.current_phase.checked_sub(1)?)?;
        let number = format!("{:02}", self.current_phase);
        Some(ActivePhase { slug: format!("{number}-{}", phase.slug()), number, name: phase.name.clone() })
    }

    pub fn is_idle(&self) -> bool {
        self.pipeline_step == IDLE
    }

    pub fn is_in_triage(&self) -> bool {
        self.flow == FULL && self.pipeline_step == TRIAGE
    }

    pub fn ways_back(&self) -> u32 {
        self.iterations.values().sum()
    }

    pub fn require_phase(&self) -> Result<ActivePhase> {
        self.active_phase().ok_or_else(|| {
            Problem::new("no phase is active")
                .help("run `interlock workflow start TITLE`, or `interlock roadmap create --file FILE`")
        })
    }

    pub fn replace_roadmap(&mut self, roadmap: Roadmap) -> Result<()> {
        if !self.is_idle() && !self.is_in_triage() {
            return Err(Problem::new(format!("cannot create a roadmap during step `{}`", self.pipeline_step))
                .help("it is allowed in the steps idle and triage; `interlock roadmap add NAME` appends a phase"));
        }
        let first = roadmap.next_phase().ok_or_else(|| {
            Problem::new("no phase of the roadmap can start")
                .help("one must be pending, and depend only on complete or skipped phases")
        })?;
        (self.total_phases, self.roadmap) = (roadmap.0.len(), roadmap);
        self.activate(first);
        Ok(())
    }

    pub fn add_phase(&mut self, phase: Phase) -> Result<()> {
        self.roadmap.add(phase)?;
        self.total_phases = self.roadmap.0.len();
        if self.active_phase().is_none() {
            self.activate_next();
        }
        Ok(())
    }

    /// Takes the phase of this name, or a new one, to the flow's first step. Another that was active waits again.
    pub fn start(&mut self, title: &str, flow: &Flow) -> Result<()> {
        if self.paused {
            return Err(Problem::new("the workflow is paused").help("run `interlock workflow resume`"));
        }
        let number = self.roadmap.find_or_add(title)?;
        self.set_status(PhaseStatus::Pending);
        self.total_phases = self.roadmap.0.len();
        (self.flow, self.pipeline_step) = (flow.name.clone(), flow.first().name.clone());
        self.activate(number);
        Ok(())
    }

    pub fn set_paused(&mut self, paused: bool) -> Result<()> {
        match std::mem::replace(&mut self.paused, paused) {
            true if paused => {
                Err(Problem::new("the workflow is paused already").help("`interlock workflow resume` ends that"))
            }
            false if !paused => Err(Problem::new("the workflow isn't paused")),
            _ => Ok(()),
        }
    }

    /// Leaves the active phase undone. The default flow takes the next to triage, and any other ends.
    pub fn skip_phase(&mut self) -> Result<()> {
        self.require_phase()?;
        self.set_status(PhaseStatus::Skipped);
        self.activate_next();
        let goes_on = self.flow == FULL && !self.is_idle() && self.active_phase().is_some();
        self.pipeline_step = if goes_on { TRIAGE } else { IDLE }.into();
        Ok(())
    }

    pub(crate) fn complete_phase(&mut self) {
        self.set_status(PhaseStatus::Complete);
        self.activate_next();
    }

    fn activate_next(&mut self) {
        self.activate(self.roadmap.next_phase().unwrap_or(0));
    }

    fn activate(&mut self, number: usize) {
        (self.current_phase, self.phase_revision) = (number, self.revision);
        self.iterations.clear();
        self.resumes_at = None;
        self.set_status(PhaseStatus::InProgress);
    }

    fn set_status(&mut self, status: PhaseStatus) {
        if let Some(phase) = self.current_phase.checked_sub(1).and_then(|index| self.roadmap.0.get_mut(index)) {
            phase.status = status;
        }
    }
}
