//! What `interlock state advance` does for planning.

use model::Problem;
use planning::learnings::{INDEX, Learning};
use std::path::Path;
use store::{Checkout, Learnings};
use workflow::{State, WorkflowSettings, artifacts};

/// After a phase is complete, so a failure is only a warning. Returns what to tell of it.
pub(crate) fn index_lesson(
    checkout: &Checkout,
    left: &State,
    now: &State,
    settings: &WorkflowSettings,
) -> Option<String> {
    let has_lesson = left.position(&settings.flows).ok()?.flow.owner(artifacts::LESSON).is_some();
    let is_complete = has_lesson && now.phase_revision != left.phase_revision;
    let phase = left.active_phase().filter(|_| is_complete)?;
    let (file, text) = checkout.artifact_text(left, artifacts::LESSON)?;
    let added = match settings.is_always_writable(Path::new(INDEX)) {
        true => Learning::of_lesson(&file, &text, &phase.name).and_then(|it| Learnings::of(&checkout.tree).add(&it)),
        false => Err(Problem::new("the policy's `always_writable` leaves it out")),
    };
    match added {
        Ok(is_new) => is_new.then(|| format!("The lesson is now in {INDEX}.")),
        Err(problem) => Some(format!(
            "warning: the lesson isn't in {INDEX}: {}; `interlock plan learnings add` adds it",
            problem.message
        )),
    }
}
