//! Finds, afterwards, the writes that the gate couldn't see. Nothing here may stop anybody: a person may have made them.

use super::Checkout;
use model::text::{counted, one_line, some_of};
use model::{Fingerprint, Result};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use system::{Deadline, Lock, Tree, files, records};
use workflow::{State, Step, WorkflowSettings};

const FOLDER: &str = "baselines";
/// Well within the registered time-out of the Stop hook.
const LONGEST_LOOK: Duration = Duration::from_secs(5);

/// One work tree, since the step began or its last report.
#[derive(PartialEq, Serialize, Deserialize)]
struct Baseline {
    /// The state's revision, so that a baseline which a killed command left behind is never compared.
    revision: u64,
    tree: Tree,
}

pub struct OutOfTurn {
    step: String,
    writes_some: bool,
    pub files: Vec<String>,
}

/// What was seen before the lock was taken.
pub(super) struct Handover {
    old: Option<Baseline>,
    new: Option<Baseline>,
    report: Option<OutOfTurn>,
}

impl Checkout {
    /// For the end of a turn. Each change is reported once.
    pub fn changed_out_of_turn(&self, settings: &WorkflowSettings) -> Option<OutOfTurn> {
        let state = self.read().ok().filter(|state| gating_step(state, settings).is_some())?;
        let (old, report) = self.compare(&state, settings);
        if report.is_none() && old.as_ref().is_some_and(|old| old.revision == state.revision) {
            return None;
        }
        let handover = Handover { old, new: self.take_baseline(&state, settings), report };
        let _lock = Lock::take(&self.path("")).ok()?;
        handover.finish(self)
    }

    pub(super) fn hand_over(&self, before: &State, after: &State, settings: &WorkflowSettings) -> Handover {
        let (old, report) = self.compare(before, settings);
        Handover { old, new: self.take_baseline(after, settings), report }
    }

    fn compare(&self, state: &State, settings: &WorkflowSettings) -> (Option<Baseline>, Option<OutOfTurn>) {
        let old = self.baseline();
        let current = old.as_ref().filter(|old| old.revision == state.revision);
        let report = current.zip(gating_step(state, settings)).and_then(|(old, step)| {
            let files =
                old.tree.changes(&self.tree, &self.is_gated(step, settings), Deadline::after(LONGEST_LOOK)).ok()?;
            Some(OutOfTurn { step: step.name.clone(), writes_some: !step.writes.is_nothing(), files })
        });
        (old, report.filter(|report| !report.files.is_empty()))
    }

    fn take_baseline(&self, state: &State, settings: &WorkflowSettings) -> Option<Baseline> {
        let is_gated = self.is_gated(gating_step(state, settings)?, settings);
        let tree = Tree::of(&self.tree, &is_gated, Deadline::after(LONGEST_LOOK)).ok()?;
        Some(Baseline { revision: state.revision, tree })
    }

    fn is_gated(&self, step: &Step, settings: &WorkflowSettings) -> impl Fn(&Path) -> bool {
        let is_code = self.is_code(settings);
        move |path| is_code(path) && !settings.is_written_in(step, path)
    }

    fn baseline(&self) -> Option<Baseline> {
        records::read_large(&self.baseline_file()).ok()?
    }

    fn baseline_file(&self) -> PathBuf {
        self.path(FOLDER).join(format!("{}.json", Fingerprint::of([self.tree.as_os_str().as_encoded_bytes()])))
    }

    pub(super) fn forget_baselines(&self) -> Result<()> {
        files::list(&self.path(FOLDER))?.iter().try_for_each(|path| files::remove(path))
    }
}

/// The current step, unless every file may change.
fn gating_step<'a>(state: &State, settings: &'a WorkflowSettings) -> Option<&'a Step> {
    state.position(&settings.flows).ok().filter(|position| !position.writes_everything()).map(|position| position.step)
}

impl Handover {
    /// Under the lock. If the baseline has moved on meanwhile, somebody else has made the report.
    pub(super) fn finish(self, checkout: &Checkout) -> Option<OutOfTurn> {
        let (is_first, path) = (checkout.baseline() == self.old, checkout.baseline_file());
        let saved = self.new.map_or_else(|| files::remove(&path), |new| records::write_large(&path, &new));
        saved.unwrap_or_else(|problem| tracing::warn!(%problem, "no baseline"));
        self.report.filter(|_| is_first)
    }
}

impl fmt::Display for OutOfTurn {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<String> = self.files.iter().map(|name| one_line(name, 100)).collect();
        let (count, step) = (counted(names.len(), "file"), &self.step);
        let writes = if self.writes_some { "only other files" } else { "no code" };
        write!(formatter, "{count} changed during step `{step}`, which writes {writes}: {}", some_of(&names, 10))
    }
}
