use crate::{FOLDER, PhaseStatus, Roadmap, Step};
use model::{Problem, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// `.interlock/state.json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    pub pipeline_step: Step,
    /// From 1; 0 when no phase is active.
    #[serde(default)]
    pub current_phase: usize,
    #[serde(default)]
    pub total_phases: usize,
    #[serde(default)]
    pub roadmap: Roadmap,
    /// How often this phase has gone back, by the step that it left.
    #[serde(default)]
    pub iterations: BTreeMap<Step, u32>,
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

    pub fn replace_roadmap(&mut self, roadmap: Roadmap) -> Result<()> {
        if !matches!(self.pipeline_step, Step::Idle | Step::Triage) {
            return Err(Problem::new(format!("cannot create a roadmap during step `{}`", self.pipeline_step))
                .help("it is allowed in the steps idle and triage"));
        }
        let first = roadmap.next_phase().ok_or_else(|| {
            Problem::new("no phase of the roadmap can start")
                .help("one must be pending, and depend only on complete or skipped phases")
        })?;
        (self.total_phases, self.roadmap) = (roadmap.0.len(), roadmap);
        self.activate(first);
        Ok(())
    }

    /// The steps that [`advance`](Self::advance) accepts now, the way forward first.
    pub fn next_steps(&self) -> Vec<Step> {
        let ways = self.pipeline_step.forward().iter().copied().chain(self.pipeline_step.back());
        ways.filter(|step| self.clone().enter(*step).is_ok()).collect()
    }

    pub fn advance(&mut self, to: Step) -> Result<()> {
        let from = self.pipeline_step;
        if !from.forward().contains(&to) && from.back() != Some(to) {
            let ways: Vec<&str> = from.forward().iter().copied().chain(from.back()).map(Step::name).collect();
            return Err(Problem::new(format!("cannot go from step `{from}` to `{to}`"))
                .help(format!("from `{from}` the allowed steps are: {}", ways.join(", "))));
        }
        let mut next = self.clone();
        next.enter(to)?;
        *self = next;
        Ok(())
    }

    fn enter(&mut self, to: Step) -> Result<()> {
        let from = std::mem::replace(&mut self.pipeline_step, to);
        if from.back() == Some(to) {
            let count = self.iterations.entry(from).or_default();
            *count = count.saturating_add(1);
        } else if from == Step::Triage && self.active_phase().is_none() {
            return Err(Problem::new(format!("cannot go to step `{to}` without a roadmap that has a phase to do"))
                .help("run `interlock roadmap create --file FILE`"));
        } else if from == Step::Learn {
            self.set_status(PhaseStatus::Complete);
            let next = self.roadmap.next_phase();
            if next.is_none() && to != Step::Idle {
                return Err(Problem::new(format!("cannot go to step `{to}`: no phase is left to start"))
                    .help("run `interlock state advance --to-step idle`"));
            }
            self.activate(next.unwrap_or(0));
        }
        Ok(())
    }

    fn activate(&mut self, number: usize) {
        self.current_phase = number;
        self.iterations.clear();
        self.set_status(PhaseStatus::InProgress);
    }

    fn set_status(&mut self, status: PhaseStatus) {
        if let Some(phase) = self.current_phase.checked_sub(1).and_then(|index| self.roadmap.0.get_mut(index)) {
            phase.status = status;
        }
    }
}
