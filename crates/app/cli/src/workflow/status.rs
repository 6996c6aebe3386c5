//! `interlock status`

use crate::context;
use crate::report::Report;
use crate::styled::{BAD, CAUTION, FAINT, GOOD, NOTABLE, STRONG, Styled, styled};
use ::context::Band;
use approvals::Headline;
use claude_code::StatusLine;
use claude_code::transcript::locate;
use model::Result;
use model::text::{counted, one_line};
use policies::{Gates, Policies};
use serde_json::json;
use std::io::{self, IsTerminal};
use store::{Checkout, Confidence, Requests};
use system::Machine;
use workflow::{FULL, IDLE, Position, State, WorkflowSettings};

const MOST_REQUESTS_SHOWN: usize = 5;
const STEPS_PER_LINE: usize = 6;

#[derive(clap::Args)]
pub(crate) struct StatusArguments {
    /// One line, for Claude Code's status line, whose JSON it reads on stdin
    #[arg(long, visible_alias = "oneline")]
    line: bool,
}

struct StatusReport {
    /// None without a workflow.
    state: Option<Result<State>>,
    settings: WorkflowSettings,
    confidence: Option<Confidence>,
    requests: Vec<Headline>,
    pressure: Option<::context::Pressure>,
}

pub(crate) fn run(arguments: &StatusArguments, machine: &Machine) -> Result<Report> {
    let is_piped = arguments.line && !io::stdin().is_terminal();
    let client: StatusLine = is_piped.then(|| serde_json::from_reader(io::stdin()).ok()).flatten().unwrap_or_default();
    let elsewhere =
        client.cwd.as_deref().map(|folder| Machine::at(Some(folder), machine.environment.clone())).transpose()?;
    let machine = elsewhere.as_ref().unwrap_or(machine);

    let checkout = Checkout::of(machine);
    let state = checkout.as_ref().map(Checkout::read);
    let settings = checkout.as_ref().map(|it| Policies::load_for(it, machine).workflow).unwrap_or_default();
    let confidence =
        checkout.zip(state.as_ref()).and_then(|(checkout, state)| checkout.latest_confidence(state.as_ref().ok()?));
    let requests = Requests::of(machine).and_then(|requests| requests.pending(system::now())).unwrap_or_default();
    let transcript = client.transcript_path.clone().or_else(|| locate::current(machine).ok());
    let pressure = transcript.and_then(|path| context::pressure(&path, client.window(), machine).ok());

    let status = StatusReport { state, settings, confidence, requests, pressure };
    Ok(Report::styled(if arguments.line { status.line().into() } else { status.page(machine) }, status.json()))
}

impl StatusReport {
    fn line(&self) -> String {
        let workflow = self.state.as_ref().map(|state| match state {
            Err(_) => "workflow state unreadable".into(),
            Ok(state) => {
                let phase = state
                    .active_phase()
                    .map(|phase| format!("{} {}/{} ", phase.slug, state.current_phase, state.total_phases));
                let flow = (state.flow != FULL && !state.is_idle()).then(|| format!("{}: ", state.flow));
                format!(
                    "{}[{}{}]{}",
                    phase.unwrap_or_default(),
                    flow.unwrap_or_default(),
                    state.pipeline_step,
                    if state.paused { " paused" } else { "" }
                )
            }
        });
        let held = (!self.requests.is_empty()).then(|| format!("{} held", self.requests.len()));
        let context = self.pressure.map(|pressure| format!("context {}%", pressure.percent()));
        [Some("interlock".into()), workflow, held, context].into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }

    fn page(&self, machine: &Machine) -> Styled {
        let mut lines = match &self.state {
            None => vec!["No workflow here; `interlock workflow start TITLE` starts one.".into()],
            Some(Err(problem)) => vec![styled(BAD, problem.to_string())],
            Some(Ok(state)) => state
                .position(&self.settings.flows)
                .map(pipeline)
                .unwrap_or_default()
                .into_iter()
                .chain(Gates::of(machine).briefing(&Policies::load(machine).workflow).map(Styled::from))
                .collect(),
        };
        lines.push(Styled::default());
        lines.extend(self.confidence.as_ref().map(|Confidence { score, stage, rationale, .. }| {
            format!("confidence: {score} at {} ({})", one_line(stage, 40), one_line(rationale, 100)).into()
        }));
        lines.extend(self.pressure.map(|pressure| Styled::from("context:    ") + in_its_colour(pressure)));
        let style = if self.requests.is_empty() { GOOD } else { CAUTION };
        lines.push(Styled::from("approvals:  ") + styled(style, counted(self.requests.len(), "open request")));
        let shown = self.requests.iter().take(MOST_REQUESTS_SHOWN);
        lines.extend(shown.map(|headline| format!("  {}", headline.line(None, system::now())).into()));
        Styled::join(lines, "\n")
    }

    fn json(&self) -> serde_json::Value {
        let state = self.state.as_ref().map(|state| {
            state.as_ref().map_or_else(
                |problem| json!({ "error": problem }),
                |state| super::state::report(state, &self.settings.flows).json,
            )
        });
        json!({
            "workflow": state,
            "confidence": self.confidence,
            "openRequests": self.requests.iter().map(|headline| headline.nonce.id()).collect::<Vec<_>>(),
            "context": self.pressure.map(|it| json!({ "tokens": it.tokens, "budget": it.budget, "percent": it.percent(), "band": it.band() })),
        })
    }
}

fn in_its_colour(pressure: ::context::Pressure) -> Styled {
    let style = match pressure.band() {
        Band::Calm => GOOD,
        Band::Notice | Band::Advise => CAUTION,
        Band::Urgent => BAD,
    };
    styled(style, pressure.to_string())
}

fn pipeline(Position { state, flow, .. }: Position) -> Vec<Styled> {
    let name = |step: &str| match step == state.pipeline_step {
        true => styled(NOTABLE.bold(), format!("[{step}]")),
        false => styled(FAINT, step.to_owned()),
    };
    let names: Vec<Styled> = [IDLE].into_iter().chain(flow.steps.iter().map(|step| &*step.name)).map(name).collect();
    let rows: Vec<Styled> = names.chunks(STEPS_PER_LINE).map(|row| Styled::join(row.to_vec(), " → ")).collect();
    let phase = state.active_phase().map_or("No phase is active".into(), |phase| {
        format!("Phase {} of {}: {}", state.current_phase, state.total_phases, one_line(&phase.name, 80))
    });
    let back = (state.ways_back() > 0).then(|| format!(" (gone back {})", counted(state.ways_back() as usize, "time")));
    vec![
        styled(STRONG, phase) + back.unwrap_or_default() + "\n",
        Styled::from("  ") + Styled::join(rows, " →\n  ") + "\n",
    ]
}
