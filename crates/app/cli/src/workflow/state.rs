//! `interlock state`

use crate::plan::joins;
use crate::report::Report;
use clap::Subcommand;
use model::{Problem, Result};
use policies::{Gates, Policies};
use serde_json::json;
use store::{Changed, Checkout};
use system::Machine;
use workflow::{Flows, State, WorkflowSettings};

#[derive(Subcommand)]
pub(crate) enum StateVerb {
    /// Show the step and the phase
    Read,
    /// Move to another step; the way forward needs the current step's evidence
    Advance {
        /// By default the next step, and after the last one, idle
        #[arg(long, value_name = "STEP")]
        to_step: Option<String>,
    },
}

impl StateVerb {
    pub fn run(self, machine: &Machine) -> Result<Report> {
        let open = Open::of(machine)?;
        let Self::Advance { to_step } = self else { return open.read(report) };
        let Open { checkout, settings, .. } = &open;
        let before = checkout.read()?;
        let advance = |state: &mut State| {
            // Of two racing advances without a step, the second would otherwise take the next step too.
            if to_step.is_none() && state.pipeline_step != before.pipeline_step {
                return Err(Problem::new(format!("another command has just moved to step `{}`", state.pipeline_step)));
            }
            let next = checkout.advance(state, to_step.as_deref(), settings)?;
            if state.is_idle() {
                open.require_startable(&next.flow)?;
            }
            *state = next;
            Ok(())
        };
        let mut report = open.change("state advance", report, advance)?;
        if let Some(note) = joins::index_lesson(checkout, &before, &checkout.read()?, settings) {
            report.text += &format!("\n{note}");
            report = report.with("lesson", note);
        }
        Ok(open.with_briefing(report))
    }
}

/// A checkout's workflow, with the settings that it goes by.
pub(super) struct Open<'a> {
    pub checkout: Checkout,
    pub settings: WorkflowSettings,
    machine: &'a Machine,
}

type Describe = fn(&State, &Flows) -> Report;

impl<'a> Open<'a> {
    pub fn of(machine: &'a Machine) -> Result<Self> {
        Ok(Self::at(Checkout::require(machine)?, machine))
    }

    pub fn at(checkout: Checkout, machine: &'a Machine) -> Self {
        Self { settings: Policies::load_for(&checkout, machine).workflow, checkout, machine }
    }

    pub fn read(&self, describe: Describe) -> Result<Report> {
        Ok(describe(&self.checkout.read()?, &self.settings.flows))
    }

    /// Changes the state, and adds any files that changed out of turn to its report.
    pub fn change(&self, event: &str, describe: Describe, change: impl Fn(&mut State) -> Result<()>) -> Result<Report> {
        let Changed { state, out_of_turn } = self.checkout.update(event, &self.settings, self.machine, change)?;
        let mut report = describe(&state, &self.settings.flows);
        report.text.extend(out_of_turn.as_ref().map(|changed| format!("\nwarning: {changed}")));
        Ok(report.with("changedOutOfTurn", out_of_turn.map(|changed| changed.files).unwrap_or_default()))
    }

    /// The hook refuses this too, but doesn't see what every script runs.
    pub fn require_startable(&self, flow: &str) -> Result<()> {
        if self.machine.environment.is_inside_agent { self.settings.flows.require_startable(flow) } else { Ok(()) }
    }

    pub fn with_briefing(&self, mut report: Report) -> Report {
        let briefing = Gates::of(self.machine).briefing(&Policies::load(self.machine).workflow);
        report.text.extend(briefing.map(|briefing| format!("\n\n{briefing}")));
        report
    }
}

pub(super) fn report(state: &State, flows: &Flows) -> Report {
    let phase =
        state.active_phase().map_or("none".into(), |phase| format!("{} (of {})", phase.slug, state.total_phases));
    let position = state.position(flows);
    let next = position.as_ref().map(|position| position.next_steps()).unwrap_or_default();
    let paused = if state.paused { " (paused)" } else { "" };
    let hint = match &position {
        Err(problem) => format!("none\nwarning: {problem}"),
        Ok(_) if state.is_in_triage() && state.active_phase().is_none() => {
            "; to go forward, run `interlock roadmap create`".into()
        }
        Ok(_) => String::new(),
    };
    let State { pipeline_step, current_phase, total_phases, roadmap, iterations, .. } = state;
    let flow = (!state.is_idle()).then_some(&state.flow);
    let flow_line = flow.map(|flow| format!("flow:  {flow}\n")).unwrap_or_default();
    Report::new(
        format!("{flow_line}step:  {pipeline_step}{paused}\nphase: {phase}\nnext:  {}{hint}", next.join(", ")),
        json!({
            "flow": flow, "pipelineStep": pipeline_step, "currentPhase": current_phase, "totalPhases": total_phases,
            "roadmap": roadmap, "iterations": iterations, "paused": state.paused, "nextSteps": next,
        }),
    )
}
