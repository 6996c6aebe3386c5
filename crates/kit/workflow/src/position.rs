//! A state with its flow, and the ways that lead on from there.

use crate::flow::{Ending, FULL, Flow, Flows, IDLE, Step};
use crate::{Evidence, State};
use model::text::one_line;
use model::{Problem, Result};

const WAYS_OUT: &str = "`interlock workflow start TITLE --flow NAME` changes to another flow, and `interlock phase skip` \
    leaves this one";

#[derive(Clone, Copy)]
pub struct Position<'s, 'f> {
    pub state: &'s State,
    pub flow: &'f Flow,
    pub step: &'f Step,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Forward,
    Back,
    /// The end of a detour.
    Resume,
}

impl State {
    /// Fails if the policy has lost the flow or the step. Idle needs neither, and leads into the default flow.
    pub fn position<'f>(&self, flows: &'f Flows) -> Result<Position<'_, 'f>> {
        let (name, at) = (if self.is_idle() { FULL } else { &self.flow }, one_line(&self.pipeline_step, 40));
        let lost = |problem: Problem| {
            Problem::new(format!(
                "the workflow is at step `{at}` of flow `{}`, but {}",
                one_line(name, 40),
                problem.message
            ))
            .help(format!("{}. Otherwise {WAYS_OUT}", problem.help.unwrap_or_default()))
        };
        let flow = flows.find(name).map_err(lost)?;
        let no_step = || lost(Problem::new("that flow has no such step").help("put the step back into the policy"));
        Ok(Position { state: self, flow, step: flow.step(&self.pipeline_step).ok_or_else(no_step)? })
    }
}

impl<'f> Position<'_, 'f> {
    /// Whether any of the project's own files may change.
    pub fn writes_everything(self) -> bool {
        self.state.paused || self.step.writes.is_everything()
    }

    /// The step at which a detour ends, during one.
    pub(crate) fn resumes_at(self) -> Option<&'f str> {
        Some(&self.flow.step(self.state.resumes_at.as_ref()?)?.name)
    }

    /// Forward, then back.
    pub fn ways(self) -> Vec<(&'f str, Way)> {
        let of_kind = |names: &'f [String], way| names.iter().map(move |name| (name.as_str(), way));
        let mut ways: Vec<_> = of_kind(&self.step.forward, Way::Forward).collect();
        if let Some(end) = self.resumes_at() {
            // It comes first where it asks no more than the step does.
            ways.insert(if self.step.checks == Some(Ending::Pass) { 0 } else { ways.len() }, (end, Way::Resume));
        }
        ways.extend(of_kind(&self.step.back, Way::Back));
        ways
    }

    /// The steps that can follow, leaving the evidence aside.
    pub fn next_steps(self) -> Vec<&'f str> {
        self.ways().into_iter().filter(|(to, way)| self.enter(to, *way).is_ok()).map(|(to, _)| to).collect()
    }

    /// The way to the step of this name, or with none, the default way forward.
    pub fn way(self, name: Option<&str>) -> Result<(&'f str, Way)> {
        if self.state.paused {
            return Err(Problem::new("the workflow is paused").help("run `interlock workflow resume`"));
        }
        let (ways, from) = (self.ways(), &self.step.name);
        let name = match name {
            Some(name) => name.trim().to_lowercase(),
            // One advance too many would otherwise lead into a flow that only a person can leave.
            None if self.state.is_idle() && self.state.flow != FULL && self.state.active_phase().is_none() => {
                return Err(Problem::new("the workflow is idle, and no phase is left")
                    .help("for new work, run `interlock workflow start TITLE --flow NAME`"));
            }
            None if self.flow.is_last(self.step) => IDLE.into(),
            None => ways.first().map_or(IDLE, |(to, _)| to).into(),
        };
        if self.flow.step(&name).is_none() {
            let steps: Vec<&str> = self.flow.steps.iter().map(|step| step.name.as_str()).collect();
            let (name, flow, steps) = (one_line(&name, 40), &self.flow.name, steps.join(", "));
            return Err(Problem::new(format!(
                "`{name}` is not a step of flow `{flow}`; the steps are {IDLE}, {steps}"
            )));
        }
        ways.iter().copied().find(|(to, _)| *to == name).ok_or_else(|| {
            let allowed: Vec<&str> = ways.iter().map(|(to, _)| *to).collect();
            Problem::new(format!("cannot go from step `{from}` to `{name}`"))
                .help(format!("from `{from}` the allowed steps are: {}", allowed.join(", ")))
        })
    }

    /// The state after a move that has its evidence.
    pub fn advance(self, to: Option<&str>, evidence: impl FnOnce() -> Result<Evidence>) -> Result<State> {
        let (to, way) = self.way(to)?;
        let next = self.enter(to, way)?;
        if way != Way::Back {
            evidence()?.suffices(self, way)?;
        }
        Ok(next)
    }

    /// The state after a move, leaving the evidence aside.
    pub(crate) fn enter(self, to: &str, way: Way) -> Result<State> {
        let resumes_at = self.step.detour.as_ref().filter(|it| it.to == to).map(|it| it.resumes_at.to_owned());
        let completes_phase = self.flow.is_last(self.step) && resumes_at.is_none();
        let mut next =
            State { flow: self.flow.name.clone(), pipeline_step: to.into(), resumes_at, ..self.state.clone() };
        if way == Way::Back {
            let count = next.iterations.entry(self.step.name.clone()).or_default();
            *count = count.saturating_add(1);
        } else if completes_phase {
            next.complete_phase();
            if next.active_phase().is_none() && to != IDLE {
                return Err(Problem::new(format!("cannot go to step `{to}`: no phase is left to start"))
                    .help("run `interlock state advance --to-step idle`"));
            }
        } else if !self.state.is_idle() && next.active_phase().is_none() {
            return Err(Problem::new(format!("cannot go to step `{to}` without a roadmap that has a phase to do"))
                .help("run `interlock roadmap create --file FILE`"));
        }
        Ok(next)
    }

    pub fn require_checks_step(self) -> Result<()> {
        if self.step.runs_checks() {
            return Ok(());
        }
        let allowed: Vec<&str> = self.flow.steps.iter().filter(|it| it.runs_checks()).map(|it| &*it.name).collect();
        let help = match allowed.as_slice() {
            _ if self.state.is_idle() => "start a flow with `interlock workflow start TITLE --flow NAME`".into(),
            [] => format!("no step of flow `{}` writes files or needs checks", self.flow.name),
            [only] => format!("it is allowed in the step {only}"),
            [others @ .., last] => format!("it is allowed in the steps {} and {last}", others.join(", ")),
        };
        Err(Problem::new(format!("cannot run the checks during step `{}`", self.step.name)).help(help))
    }
}
