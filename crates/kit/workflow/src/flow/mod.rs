//! A flow is a table of steps. The gate and the moves are computed from it.

mod built_in;
mod catalogue;
mod reading;
mod writes;

pub use built_in::FULL;
pub use catalogue::Flows;
pub use writes::{Content, Writes};

use crate::artifacts;

/// The step before and after every flow, in which nothing is gated.
pub const IDLE: &str = "idle";

#[derive(Debug, PartialEq, Eq)]
pub struct Flow {
    pub name: String,
    /// In order, without idle. There is at least one.
    pub steps: Vec<Step>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Step {
    pub name: String,
    pub writes: Writes,
    /// By their paths in the phase's folder. The step isn't left without the first.
    pub artifacts: Vec<String>,
    /// How the checks must end before the step is left.
    pub checks: Option<Ending>,
    /// Whether a person approves entering it by a way forward.
    pub needs_sign_off: bool,
    /// The artifact that the person signs off.
    pub plan: Option<String>,
    pub forward: Vec<String>,
    pub back: Vec<String>,
    pub detour: Option<Detour>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Pass,
    Fail,
}

/// One of a step's ways, after which passing checks lead straight to `resumes_at`.
#[derive(Debug, PartialEq, Eq)]
pub struct Detour {
    pub to: &'static str,
    pub resumes_at: &'static str,
    /// Completes "…, run COMMAND".
    pub purpose: &'static str,
}

impl Flow {
    /// Each step leads to the next, and the last to idle, unless it has ways forward of its own.
    fn in_line(name: &str, mut steps: Vec<Step>) -> Self {
        let mut next = IDLE.to_owned();
        for step in steps.iter_mut().rev() {
            if step.forward.is_empty() {
                step.forward.push(next);
            }
            next = step.name.clone();
        }
        Self { name: name.into(), steps }
    }

    pub fn step(&self, name: &str) -> Option<&Step> {
        if name == IDLE { Some(built_in::idle()) } else { self.steps.iter().find(|step| step.name == name) }
    }

    pub fn first(&self) -> &Step {
        self.steps.first().unwrap_or(built_in::idle())
    }

    pub fn is_last(&self, step: &Step) -> bool {
        self.steps.last().is_some_and(|last| last.name == step.name)
    }

    /// The first step that writes `path`, if it is an artifact.
    pub fn owner(&self, path: &str) -> Option<&Step> {
        self.steps.iter().find(|step| step.has_artifact(path))
    }

    pub fn artifacts(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().flat_map(|step| &step.artifacts).map(String::as_str)
    }
}

impl Step {
    pub fn needed_artifact(&self) -> Option<&str> {
        self.artifacts.first().map(String::as_str)
    }

    pub fn has_artifact(&self, path: &str) -> bool {
        self.artifacts.iter().any(|artifact| artifacts::matches(artifact, path))
    }

    pub fn runs_checks(&self) -> bool {
        self.name != IDLE && (self.checks.is_some() || !self.writes.is_nothing())
    }
}
