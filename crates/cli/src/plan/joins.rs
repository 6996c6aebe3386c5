//! What `interlock state advance` does for planning.

use model::{Problem, Result};
use planning::artifact::linked_plan;
use planning::learnings::{INDEX, Learning};
use std::path::Path;
use store::{Checkout, Learnings, Plans};
use workflow::{Settings, State, Step, artifacts};

/// On both moves from a plan to its execution, since the linked file may change during the review.
pub(crate) fn check_linked_plan(checkout: &Checkout, left: &State, to: Step) -> Result<()> {
    let step = left.pipeline_step;
    if !matches!((step, to), (Step::Plan, Step::PlanReview) | (Step::PlanReview, Step::Execute)) {
        return Ok(());
    }
    let check = || {
        let Some((file, text)) = artifact(checkout, left, artifacts::PLAN) else { return Ok(()) };
        let Some(id) = linked_plan(&file, &text)? else { return Ok(()) };
        let (here, home) = (Plans { root: &checkout.tree }, Plans { root: &checkout.root });
        let plans = if here.find(&id).is_err() && home.find(&id).is_ok() { home } else { here };
        require_sound(&plans, &plans.find(&id).map_err(planning::within(&file))?)
    };
    check().map_err(planning::within(&format!("cannot leave step `{step}`")))
}

pub(super) fn require_sound(plans: &Plans, path: &Path) -> Result<()> {
    let errors = plans.check(path).into_iter().filter(|finding| finding.is_error());
    match errors.map(|finding| format!("\n  {}", finding.message)).collect::<String>() {
        errors if errors.is_empty() => Ok(()),
        errors => Err(Problem::new(format!("{} fails `interlock plan check`:{errors}", plans.name(path)))
            .help("mend it, and run this again")),
    }
}

/// After a phase is complete, so a failure is only a warning. Returns what to tell of it.
pub(crate) fn index_lesson(checkout: &Checkout, left: &State, to: Step, settings: &Settings) -> Option<String> {
    let is_complete = left.pipeline_step == Step::Learn && Step::Learn.forward().contains(&to);
    let phase = left.active_phase().filter(|_| is_complete)?;
    let (file, text) = artifact(checkout, left, artifacts::LESSON)?;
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

/// The path from the checkout's root, and the text.
fn artifact(checkout: &Checkout, state: &State, name: &str) -> Option<(String, String)> {
    let bytes = std::fs::read(checkout.artifact_path(state, name)?).ok()?;
    Some((format!("{}/{name}", state.active_phase()?.folder()), String::from_utf8_lossy(&bytes).into()))
}
