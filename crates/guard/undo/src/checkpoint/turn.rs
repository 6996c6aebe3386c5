//! Checkpoints of one checkout take turns, and a call whose effects can't be seen waits for them.

use super::visits;
use crate::{Timeline, UndoSettings};
use judge::Judgement;
use model::Result;
use std::time::Duration;
use system::{Deadline, Lock, Machine, files};

const LONGEST_WAIT: Duration = Duration::from_secs(2);
const LONGEST_QUEUE: Duration = Duration::from_secs(60);

pub(crate) struct Turn {
    _own: Lock,
    /// Shared by every turn of this user's, so that a call sees at once if there is nothing to wait for.
    _any: Lock,
}

/// For a call whose effects can't be seen. If the checkpoint takes long, the call runs all the same.
pub fn await_checkpoint(judgement: &Judgement, event: &dyn Fn() -> String, machine: &Machine, settings: UndoSettings) {
    let deadline = Deadline::after(LONGEST_WAIT);
    let visited = visits::checkouts(judgement, machine);
    if visited.is_empty() && machine.environment.repositories_folder().is_ok_and(|folder| Lock::is_free(&folder)) {
        return;
    }
    let Ok(timeline) = Timeline::of(machine, settings) else { return };
    let _ = timeline.start_visits(&visited, &event(), deadline);
    drop(timeline.checkpoint_folder().map(|folder| Lock::within(deadline.check().unwrap_or_default(), &folder)));
}

impl Timeline<'_> {
    pub(crate) fn take_turn(&self) -> Result<Option<Turn>> {
        self.take_turn_by(Deadline::never())
    }

    pub(super) fn take_turn_by(&self, deadline: Deadline) -> Result<Option<Turn>> {
        let Some(folder) = self.checkpoint_folder() else { return Ok(None) };
        files::make_private_folder(&folder)?;
        let any = Lock::share(&self.machine.environment.repositories_folder()?)?;
        let own = Lock::within(LONGEST_QUEUE.min(deadline.check()?), &folder)?;
        Ok(Some(Turn { _own: own, _any: any }))
    }
}
