//! What the gate tells the agent: what may be written now, and the commands that move on.

use crate::{Ending, FULL, Gate, Position, artifacts};
use model::text::shell_quoted;

impl Gate<'_> {
    /// The step, the phase and the legal paths, for the start of a session.
    pub fn briefing(&self) -> String {
        match (self.state, self.position()) {
            (Ok(state), _) if state.paused => format!(
                "Interlock's workflow is paused at step `{}`, so the project's files may be written. `{}` ends that.",
                state.pipeline_step,
                self.command("workflow resume")
            ),
            (_, Err(problem)) => format!("Interlock's workflow refuses writes to the project: {problem}"),
            (_, Ok(position @ Position { state, flow, step })) => {
                let phase =
                    state.active_phase().map(|phase| format!(" of phase {} (of {})", phase.slug, state.total_phases));
                let flow = (flow.name != FULL).then(|| format!(", in flow `{}`", flow.name));
                format!(
                    "Interlock's workflow is at step `{}`{}{}: {}.",
                    step.name,
                    phase.unwrap_or_default(),
                    flow.unwrap_or_default(),
                    self.guidance(position)
                )
            }
        }
    }

    pub(crate) fn guidance(&self, position: Position) -> String {
        let parts = [format!("this step writes {}", self.writable(position)), self.onward(position)];
        parts.into_iter().chain(self.other_ways(position)).collect::<Vec<_>>().join("; ")
    }

    fn writable(&self, Position { state, step, .. }: Position) -> String {
        // In a worktree, the client lets its file tools write nowhere else.
        let root = self.worktree.or(self.is_away.then_some(self.home));
        let root = root.map(|root| format!("{}/", root.display())).unwrap_or_default();
        let mut writable = Vec::new();
        if let Some(phase) = state.active_phase() {
            writable.extend(step.artifacts.iter().map(|path| format!("`{root}{}/{path}`", phase.folder())));
        }
        if let Some(audits) = writable.first_mut().filter(|_| step.needed_artifact() == Some(artifacts::AUDIT)) {
            *audits += ", from what `interlock validate all` and the validate skill's agents find";
        }
        if writable.is_empty() || !step.writes.is_nothing() {
            writable.push(step.writes.to_string());
        }
        writable.join(" and ")
    }

    fn onward(&self, position: Position) -> String {
        let (state, step, startable) = (position.state, position.step, self.settings.flows.startable());
        if state.is_idle() && !(state.active_phase().is_some() && startable.contains(&FULL)) {
            let start = self.command("workflow start TITLE --flow NAME");
            return match startable.is_empty() {
                true => "only the user starts a flow".into(),
                false => format!("`{start}` starts one of the flows {}", startable.join(", ")),
            };
        }
        let Some(to) = position.next_steps().into_iter().find(|to| !step.back.iter().any(|back| back == to)) else {
            let to = step.forward.first().map_or("STEP", String::as_str);
            return format!("then run `{}` and {}", self.command("roadmap create --file FILE"), self.advance(to));
        };
        let Some(ending) = step.checks else { return format!("then run {}", self.advance(to)) };
        let ends = if ending == Ending::Pass { "passes" } else { "fails" };
        format!("then run `{}` and, once that {ends}, {}", self.command("checks run"), self.advance(to))
    }

    /// To the steps that write what this one doesn't.
    fn other_ways(&self, Position { flow, step, .. }: Position) -> Vec<String> {
        let is_detour = |to: &str| step.detour.as_ref().is_some_and(|detour| detour.to == to);
        let mut earlier = flow.steps.iter().filter(|it| step.back.contains(&it.name) && !is_detour(&it.name));
        let back = earlier.find(|it| !it.writes.is_nothing() && !step.writes.is_everything()).map(|it| {
            let files = if it.writes.is_everything() { "code".into() } else { it.writes.to_string() };
            format!("to change {files}, go back with {}", self.advance(&it.name))
        });
        let detour = step.detour.as_ref().map(|detour| format!("{}, run {}", detour.purpose, self.advance(detour.to)));
        back.into_iter().chain(detour).collect()
    }

    fn advance(&self, to: &str) -> String {
        format!("`{}`", self.command(&format!("state advance --to-step {to}")))
    }

    pub(crate) fn command(&self, words: &str) -> String {
        match self.is_away {
            true => format!("interlock {words} --checkout {}", shell_quoted(&self.home.to_string_lossy())),
            false => format!("interlock {words}"),
        }
    }
}
