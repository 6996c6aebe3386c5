//! Keeps a copy of the checkout's unsaved work, for calls whose effects can't be seen, and finds out what they took.

mod blame;
mod ended;
mod notice;
mod record;
mod scan;
mod swaps;
mod turn;
mod visits;

pub use ended::Ended;
pub use notice::Notice;
pub(crate) use record::Checkpoint;
pub use turn::await_checkpoint;

use crate::{Fate, Snapshot, Timeline};
use model::{Fingerprint, Result, SessionId, World};
use record::Kept;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;
use swaps::mark_swapped_folders;
use system::{Deadline, files, records};

/// By then an open snapshot's call has ended, whether or not a hook saw that.
const LONGEST_CALL: Duration = Duration::from_secs(24 * 60 * 60);

impl Timeline<'_> {
    /// None for the home folder and above it, which are never checkpointed.
    fn checkpoint_folder(&self) -> Option<PathBuf> {
        let root = self.machine.places().project.as_ref()?;
        Some(self.checkpoints().join(Fingerprint::of([root.as_os_str().as_encoded_bytes()]).to_string()))
    }

    pub(crate) fn checkpoints(&self) -> PathBuf {
        self.folder.join("checkouts")
    }

    /// When a turn starts, none of the session's calls is running, though some were never seen to end.
    pub fn checkpoint_at_prompt(&self, session: Option<&SessionId>) -> Result<()> {
        let is_the_sessions = |snapshot: &Snapshot| session.is_some() && snapshot.origin.session.as_ref() == session;
        self.checkpoint(None, &is_the_sessions, Deadline::never()).map(drop)
    }

    /// For the CLI. It starts no checkpoint in a folder where no hook has.
    pub fn catch_up(&self) -> Result<()> {
        self.migrate()?;
        if self.has_checkpoint() { self.checkpoint(None, &|_| false, Deadline::never()).map(drop) } else { Ok(()) }
    }

    fn has_checkpoint(&self) -> bool {
        self.checkpoint_folder().is_some_and(|folder| folder.join("checkpoint.json").exists())
    }

    pub fn checkpoint_after(&self, call: &Ended) -> Result<Option<Notice>> {
        self.checkpoint(Some(call), &|_| false, Deadline::never())
    }

    fn checkpoint(
        &self,
        call: Option<&Ended>,
        has_ended: &dyn Fn(&Snapshot) -> bool,
        deadline: Deadline,
    ) -> Result<Option<Notice>> {
        let _saving = self.start_saving()?;
        let _turn = self.take_turn_by(deadline)?;
        // The client ends a checkpoint when it exits. The next one then learns here whose changes it finds.
        let note = self.checkpoint_folder().map(|folder| folder.join("ended.json"));
        let cut_short: Option<Ended> =
            note.as_ref().filter(|_| call.is_none()).and_then(|note| records::read(note).ok()?);
        if let Some((note, call)) = note.as_ref().zip(call).filter(|(_, call)| call.has_unseen_effects) {
            records::write(note, call)?;
        }
        let call = call.or(cut_short.as_ref());

        let is_the_calls = |snapshot: &Snapshot| call.is_some_and(|call| snapshot.origin.event == call.origin.event);
        let is_old = |snapshot: &Snapshot| snapshot.created.distance(system::now()) > LONGEST_CALL;
        let mut ended = self.ended(|snapshot| is_the_calls(snapshot) || has_ended(snapshot) || is_old(snapshot))?;
        let is_under_way = |snapshot: &Snapshot| {
            let has_more_to_take = snapshot.versions.iter().any(|version| version.fate == Fate::Unchanged);
            is_the_calls(snapshot) && call.is_some_and(|call| call.goes_on) && has_more_to_take
        };
        ended.retain(|snapshot| !is_under_way(snapshot));
        for snapshot in ended.iter_mut().filter(|snapshot| is_the_calls(snapshot)) {
            mark_swapped_folders(&mut snapshot.versions);
        }
        ended.iter_mut().try_for_each(|snapshot| self.close(snapshot))?;
        let named = ended.into_iter().filter(is_the_calls).max_by_key(|snapshot| snapshot.created);
        let mut notice = None;
        let machines = call.map(|call| self.visited_by(call)).unwrap_or_default();
        let visits: Vec<_> = machines.iter().filter_map(|machine| self.enter(machine)).collect();
        let visited: Vec<&Timeline> = visits.iter().map(|(timeline, _turn)| timeline).collect();
        self.refresh(call, &visited, deadline, |gone| self.record(gone, call, named).map(|found| notice = found))?;
        call.iter().try_for_each(|call| self.end_visits(call))?;
        note.iter().try_for_each(|note| files::remove(note))?;
        Ok(notice)
    }

    /// After a restore, which has itself saved what it `replaced`. Another session may have taken more meanwhile.
    pub(crate) fn checkpoint_restore(&self, replaced: &HashSet<&Path>) -> Result<()> {
        if !self.has_checkpoint() {
            return Ok(());
        }
        self.refresh(None, &[], Deadline::never(), |mut gone| {
            gone.retain(|kept| !replaced.contains(kept.version.path.as_path()));
            self.record(gone, None, None).map(drop)
        })
    }

    /// Of this checkout and the `visited` ones. `record` gets what has gone before a checkpoint forgets it.
    fn refresh(
        &self,
        call: Option<&Ended>,
        visited: &[&Timeline],
        deadline: Deadline,
        record: impl FnOnce(Vec<Kept>) -> Result<()>,
    ) -> Result<()> {
        let (mut gone, mut unwritten) = (Vec::new(), Vec::new());
        for place in [self].iter().chain(visited) {
            let Some(file) = place.checkpoint_folder().map(|folder| folder.join("checkpoint.json")) else { continue };
            let stored: Option<Checkpoint> = records::unless_broken(records::read_large(&file))?;
            let is_first = stored.is_none();
            let maker_of =
                |path: &Path| call.filter(|call| !is_first && call.may_have_changed(path))?.origin.session.clone();
            let mut checkpoint = stored.unwrap_or_default();
            let differences = checkpoint.refresh(place, &maker_of, deadline)?;
            gone.extend(differences.gone);
            if differences.needs_writing || is_first || files::age(&file).is_some_and(|age| age > Checkpoint::RENEWAL) {
                unwritten.push((file, checkpoint));
            }
        }
        record(gone)?;
        unwritten.iter().try_for_each(|(file, checkpoint)| records::write_compact(file, checkpoint))
    }
}
