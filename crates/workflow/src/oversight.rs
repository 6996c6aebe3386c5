//! Which of the agent's moves need a person.

use crate::{Settings, State, Step};

const FREE_WAYS_BACK: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    SignOff,
    WayBack,
    Exit,
}

/// Follows the moves of one command. Any of them may fail, so several states are possible.
pub struct Oversight {
    possible: Vec<State>,
    is_autopilot: bool,
}

impl Oversight {
    pub fn new(state: State, settings: &Settings) -> Self {
        Self { possible: vec![state], is_autopilot: settings.is_autopilot }
    }

    /// Why the next move needs a person. `to` is None if the step couldn't be worked out.
    pub fn reasons(&mut self, to: Option<Step>) -> Vec<Reason> {
        let mut reasons = Vec::new();
        for state in self.possible.clone() {
            let from = state.pipeline_step;
            for to in to.map_or(from.ways().collect(), |to| vec![to]) {
                reasons.extend(match to {
                    Step::Execute if from < Step::Execute && !self.is_autopilot => Some(Reason::SignOff),
                    Step::Idle if from == Step::Triage => Some(Reason::Exit),
                    _ => (from.back() == Some(to) && state.ways_back() >= FREE_WAYS_BACK).then_some(Reason::WayBack),
                });
                // So that a `workflow resume` earlier in the command hides nothing.
                let next = State { paused: false, ..state.clone() }.after(to);
                self.add(next.ok());
            }
        }
        reasons
    }

    fn add(&mut self, state: Option<State>) {
        let gist = |state: &State| (state.pipeline_step, state.ways_back().min(FREE_WAYS_BACK));
        let is_new = |state: &State| self.possible.iter().all(|known| gist(known) != gist(state));
        self.possible.extend(state.filter(is_new));
    }
}

#[cfg(test)]
mod tests {
    use super::Reason::{Exit, SignOff, WayBack};
    use super::*;

    #[test]
    fn the_last_move_of_a_command_is_held_if_any_state_before_it_would_be() {
        for (from, ways_back, moves, expected) in [
            ("plan-review", 0, "execute", Some(SignOff)),
            ("plan", 0, "plan-review execute", Some(SignOff)),
            ("plan-review", 0, "?", Some(SignOff)),
            ("checks", 0, "execute plan plan-review execute", Some(SignOff)),
            ("execute", 0, "checks execute", None),
            ("review", 2, "execute", None),
            ("review", 3, "execute", Some(WayBack)),
            ("checks", 2, "execute plan", Some(WayBack)),
            ("research", 3, "plan", None),
            ("triage", 0, "idle", Some(Exit)),
            ("learn", 3, "idle", None),
            ("research", 0, "?", None),
        ] {
            let iterations = [(Step::Checks, ways_back)].into();
            let state = State { pipeline_step: from.parse().unwrap(), iterations, ..State::default() };
            let mut oversight = Oversight::new(state, &Settings::default());
            let last = moves.split(' ').fold(Vec::new(), |_, to| oversight.reasons(to.parse().ok()));
            assert_eq!(last.first().copied(), expected, "{from}: {moves}");
        }
    }
}
