//! Which of the agent's moves need a person. One that the workflow would refuse anyway needs nobody.

use crate::rules::{GATE, GOES_BACK, LEAVES, SIGNS_OFF};
use crate::{Flow, IDLE, Move, Named, Phase, Roadmap, State, Step, Way, WorkflowSettings};
use judge::Rule;
use model::Result;

const FREE_WAYS_BACK: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason<'a> {
    /// For entering this step.
    SignOff(&'a Flow, &'a Step),
    WayBack,
    Exit,
    /// The policy lets only a person start this flow.
    Unlisted(&'a Flow),
}

impl Reason<'_> {
    pub const fn rule(self) -> &'static Rule {
        match self {
            Self::SignOff(..) => &SIGNS_OFF,
            Self::WayBack => &GOES_BACK,
            Self::Exit => &LEAVES,
            Self::Unlisted(_) => &GATE,
        }
    }
}

/// A state that a move can lead to, and why that needs a person.
type Outcome<'a> = (State, Vec<Reason<'a>>);

/// Follows the moves of one command. Any of them may fail, so several states are possible.
pub struct Oversight<'a> {
    possible: Vec<State>,
    settings: &'a WorkflowSettings,
}

impl<'a> Oversight<'a> {
    pub fn new(state: State, settings: &'a WorkflowSettings) -> Self {
        Self { possible: vec![state], settings }
    }

    /// Why each of a command's moves needs a person. With each move comes whether it is in a loop.
    pub fn reasons(&mut self, moves: &[(Move, bool)]) -> Vec<Vec<Reason<'a>>> {
        let mut followed: Vec<Option<Vec<Reason>>> = vec![None; moves.len()];
        // In a loop or in the background, a move may run after a later one that makes it legal.
        let mut has_moved = true;
        while has_moved {
            let known = self.possible.len();
            for ((kind, is_in_loop), reasons) in moves.iter().zip(&mut followed) {
                if (reasons.is_none() || *is_in_loop)
                    && let Some(found) = self.follow(kind)
                {
                    *reasons = Some(found);
                }
            }
            has_moved = self.possible.len() > known;
        }
        followed.into_iter().map(Option::unwrap_or_default).collect()
    }

    /// The states that the moves may lead to, other than the one that they start in.
    pub fn states_after(mut self, moves: &[(Move, bool)]) -> Vec<State> {
        self.reasons(moves);
        self.possible.into_iter().skip(1).collect()
    }

    /// None if the move is illegal in every possible state.
    fn follow(&mut self, kind: &Move) -> Option<Vec<Reason<'a>>> {
        let outcomes: Vec<Outcome> = self.possible.iter().flat_map(|before| self.outcomes(before, kind)).collect();
        let mut all = (!outcomes.is_empty()).then(Vec::new)?;
        for (after, reasons) in outcomes {
            let new: Vec<Reason> = reasons.into_iter().filter(|reason| !all.contains(reason)).collect();
            all.extend(new);
            if self.possible.iter().all(|known| gist(known) != gist(&after)) {
                self.possible.push(after);
            }
        }
        Some(all)
    }

    /// Leaves the evidence aside.
    fn outcomes(&self, state: &State, kind: &Move) -> Vec<Outcome<'a>> {
        let changed = |change: fn(&mut State) -> Result<()>, reasons: &[Reason<'a>]| {
            let mut next = state.clone();
            if change(&mut next).is_ok() { vec![(next, reasons.to_vec())] } else { Vec::new() }
        };
        match kind {
            Move::Advance(step) => self.advances(state, step),
            Move::Start(flow) => self.starts(state, flow),
            Move::Pause => changed(|state| state.set_paused(true), &[Reason::Exit]),
            Move::Resume => changed(|state| state.set_paused(false), &[]),
            Move::SkipPhase => changed(State::skip_phase, &[Reason::Exit]),
            Move::Reset => vec![(State::default(), vec![Reason::Exit])],
            Move::CreateRoadmap => changed(|state| state.replace_roadmap(any_roadmap()), &[]),
            // No real phase has a tab in its name.
            Move::AddPhase => changed(|state| state.add_phase(Phase::new("any\tphase")?), &[]),
        }
    }

    fn advances(&self, state: &State, step: &Named) -> Vec<Outcome<'a>> {
        let Ok(position) = state.position(&self.settings.flows) else { return Vec::new() };
        let names = match step {
            Named::Default => vec![None],
            Named::As(name) => vec![Some(name.as_str())],
            Named::Unknown => position.ways().into_iter().map(|(to, _)| Some(to)).collect(),
        };
        let outcome = |name: Option<&str>| {
            let (to, way) = position.way(name).ok()?;
            let reasons = match way {
                Way::Back if to == IDLE => vec![Reason::Exit],
                Way::Back if state.ways_back() >= FREE_WAYS_BACK => vec![Reason::WayBack],
                Way::Back | Way::Resume => Vec::new(),
                Way::Forward if state.is_idle() => self.entering(position.flow),
                Way::Forward => Vec::from_iter(self.sign_off(position.flow, position.flow.step(to)?)),
            };
            Some((position.enter(to, way).ok()?, reasons))
        };
        names.into_iter().filter_map(outcome).collect()
    }

    fn starts(&self, state: &State, flow: &Named) -> Vec<Outcome<'a>> {
        let flows = &self.settings.flows;
        let names = match flow {
            Named::Default => vec![flows.default_name()],
            Named::As(name) => vec![name.as_str()],
            Named::Unknown => flows.names().collect(),
        };
        let outcome = |name: &str| {
            let flow = flows.find(name).ok()?;
            let mut next = State { roadmap: any_roadmap(), ..state.clone() };
            next.start("first", flow).ok()?;
            let leaving = (!state.is_idle()).then_some(Reason::Exit);
            Some((next, leaving.into_iter().chain(self.entering(flow)).collect()))
        };
        names.into_iter().filter_map(outcome).collect()
    }

    fn entering(&self, flow: &'a Flow) -> Vec<Reason<'a>> {
        let unlisted = self.settings.flows.require_startable(&flow.name).is_err().then_some(Reason::Unlisted(flow));
        unlisted.into_iter().chain(self.sign_off(flow, flow.first())).collect()
    }

    fn sign_off(&self, flow: &'a Flow, step: &'a Step) -> Option<Reason<'a>> {
        (step.needs_sign_off && !self.settings.is_autopilot).then_some(Reason::SignOff(flow, step))
    }
}

/// All of a state that decides which moves are legal, and which need a person.
fn gist(state: &State) -> impl PartialEq {
    let place = (&state.flow, &state.pipeline_step, &state.resumes_at);
    (place, state.ways_back().min(FREE_WAYS_BACK), state.paused, state.current_phase, state.total_phases)
}

/// Stands for a roadmap that hasn't been read. With a second phase, every move is legal that some roadmap allows.
fn any_roadmap() -> Roadmap {
    Roadmap(["first", "next"].into_iter().flat_map(Phase::new).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A `*` after it puts it in a loop.
    fn named(word: &str) -> (Move, bool) {
        let kind = match word.trim_end_matches('*') {
            "pause" => Move::Pause,
            "resume" => Move::Resume,
            "skip" => Move::SkipPhase,
            "reset" => Move::Reset,
            "roadmap" => Move::CreateRoadmap,
            "add" => Move::AddPhase,
            "on" => Move::Advance(Named::Default),
            "?" => Move::Advance(Named::Unknown),
            word => match word.strip_prefix("start-") {
                Some(flow) => Move::Start(Named::As(flow.into())),
                None => Move::Advance(Named::As(word.into())),
            },
        };
        (kind, word.ends_with('*'))
    }

    #[test]
    fn a_move_needs_a_person_only_in_a_state_from_which_it_is_legal() {
        for (start, ways_back, moves, expected) in [
            ("plan-review", 0, "execute", vec![SIGNS_OFF.id]),
            ("plan", 0, "plan-review execute", vec![SIGNS_OFF.id]),
            ("plan-review", 0, "?", vec![SIGNS_OFF.id]),
            ("checks", 0, "execute plan plan-review execute", vec![SIGNS_OFF.id]),
            ("execute", 0, "checks execute", vec![]),
            ("review", 2, "execute", vec![]),
            ("review", 3, "execute", vec![GOES_BACK.id]),
            ("checks", 2, "execute plan", vec![GOES_BACK.id]),
            ("research", 3, "plan", vec![]),
            ("triage", 0, "idle", vec![LEAVES.id]),
            ("learn", 3, "idle", vec![]),
            ("research", 0, "?", vec![]),
            ("plan", 0, "execute", vec![]),
            ("triage", 0, "plan execute", vec![]),
            ("triage", 0, "execute plan-review plan", vec![SIGNS_OFF.id]),
            ("plan-review paused", 0, "execute", vec![]),
            ("plan-review paused", 0, "resume execute", vec![SIGNS_OFF.id]),
            ("review paused", 3, "execute", vec![]),
            ("plan paused", 0, "pause", vec![]),
            ("plan paused", 0, "resume pause", vec![LEAVES.id]),
            ("plan paused", 0, "reset", vec![LEAVES.id]),
            ("review", 0, "skip plan plan-review execute", vec![LEAVES.id, SIGNS_OFF.id]),
            ("plan-review", 0, "on", vec![SIGNS_OFF.id]),
            ("plan", 0, "on", vec![]),
            ("plan", 0, "on on", vec![SIGNS_OFF.id]),
            ("research", 0, "on*", vec![SIGNS_OFF.id]),
            ("review", 2, "checks review", vec![]),
            ("review", 3, "checks", vec![GOES_BACK.id]),
            ("plan", 0, "start-quick", vec![LEAVES.id]),
            ("plan", 0, "start-unheard-of", vec![]),
            ("plan paused", 0, "start-quick", vec![]),
            ("idle bare", 0, "start-quick on on", vec![]),
            ("idle bare", 0, "start-tdd start-quick", vec![LEAVES.id]),
            ("idle bare", 0, "start-full plan on on", vec![SIGNS_OFF.id]),
            ("idle bare", 0, "add skip", vec![LEAVES.id]),
            ("idle bare", 0, "skip", vec![]),
            ("idle bare", 0, "roadmap skip", vec![LEAVES.id]),
            ("idle bare", 0, "triage plan plan-review execute", vec![]),
            ("idle bare", 0, "triage roadmap plan plan-review execute", vec![SIGNS_OFF.id]),
        ] {
            let (step, condition) = start.split_once(' ').unwrap_or((start, ""));
            let mut state = State::default();
            if condition != "bare" {
                state.replace_roadmap(any_roadmap()).unwrap();
            }
            state.pipeline_step = step.into();
            state.paused = condition == "paused";
            state.iterations = [("checks".into(), ways_back)].into();
            let (kinds, settings) = (Vec::from_iter(moves.split(' ').map(named)), WorkflowSettings::default());
            let reasons = Oversight::new(state, &settings).reasons(&kinds).concat();
            let mut reasons: Vec<&str> = reasons.iter().map(|reason| reason.rule().id).collect();
            reasons.dedup();
            assert_eq!(reasons, expected, "{start}: {moves}");
        }
    }
}
