//! Puts a snapshot back, after saving whatever that replaces.

mod changes;
mod placing;

pub use changes::Change;
pub(crate) use placing::PARTIAL_FILE;

use crate::version::look;
use crate::{Cause, Fate, ItemChange, Origin, Snapshot, State, Timeline, Version};
use model::{Fingerprint, Problem, Result};
use placing::Placed;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use system::files;

/// Above this, a file that a restore replaces is linked rather than copied.
const LARGEST_COPIED: u64 = 128_000_000;

pub struct Restored {
    pub done: Vec<Change>,
    /// Each path that stayed as it was, with the cause.
    pub failed: Vec<(PathBuf, String)>,
    /// The running programs among `done` whose other hard links keep the new contents.
    pub parted: Vec<PathBuf>,
    /// What was to come back inside git, each with its failure if it has one.
    pub items: Vec<ItemChange>,
    /// How things were just before. None if nothing had to change.
    pub before: Option<Snapshot>,
}

impl Timeline<'_> {
    /// What `--last` means: the latest call, or the rest of a restore that was cut short. With the paths to restore.
    pub fn last_or_unfinished(&self, only: &[PathBuf]) -> Result<(Snapshot, Vec<PathBuf>)> {
        // The latest call may be in an archive that couldn't be unpacked.
        self.migrate()?;
        let last = self.last(only)?;
        match &last.origin.cause {
            Cause::UnfinishedUndo { of, paths } => {
                Ok((self.find(&of.to_string())?, paths.iter().map(Into::into).collect()))
            }
            _ => Ok((last, only.to_vec())),
        }
    }

    /// A version's contents, for showing. None if it is no file.
    pub fn contents_path(&self, version: &Version) -> Option<std::io::Result<PathBuf>> {
        version.state.contents().map(|contents| self.objects.verified(contents, version.state.size()))
    }

    /// It counts as unfinished until [`Self::finish`].
    pub fn restore(&self, snapshot: &mut Snapshot, only: &[PathBuf]) -> Result<Restored> {
        let (_saving, _turn) = (self.start_saving()?, self.take_turn()?);
        let changes = self.changes(snapshot, only);
        let items = self.item_changes(snapshot, only);
        if snapshot.is_open && !(changes.is_empty() && items.is_empty()) {
            self.close(snapshot)?;
        }
        let before = self.save_before(&changes, &items, snapshot, only).map_err(|problem| {
            Problem::new(format!("cannot save the present state, so nothing was restored: {}", problem.message))
        })?;
        let saved: HashSet<&Path> = before.iter().flat_map(|it| &it.versions).map(|it| it.path.as_path()).collect();
        let (mut done, mut failed, mut parted) = (Vec::new(), Vec::new(), Vec::new());
        let (removals, others): (Vec<Change>, Vec<Change>) =
            changes.into_iter().partition(|it| it.version.state == State::Absent);
        for change in others.into_iter().chain(removals.into_iter().rev()) {
            match self.place(&change.version, &|path| saved.contains(path)) {
                Ok(placed) => {
                    parted.extend((placed == Placed::UnderOneName).then(|| change.version.path.clone()));
                    done.push(change);
                }
                Err(error) => failed.push((change.version.path, error.to_string())),
            }
        }
        // Last of all, and the deepest first, since a folder may be read-only.
        for Version { path, state, .. } in done.iter().rev().map(|change| &change.version) {
            if let State::Folder { mode } = state
                && let Err(error) = fs::set_permissions(path, Permissions::from_mode(*mode))
            {
                failed.push((path.clone(), error.to_string()));
            }
        }
        // A `.git` that has just come back has its own index and refs.
        let has_new_repository = done.iter().any(|change| change.version.path.ends_with(".git/HEAD"));
        let mut items = if has_new_repository { Vec::new() } else { items };
        self.place_items(&mut items, snapshot);
        // Or the next checkpoint would take the restore for a call's doing.
        let _ = self.checkpoint_restore(&saved);
        Ok(Restored { done, failed, parted, items, before })
    }

    /// Call this once the user has the report. Until then, `--last` finishes the restore, and afterwards it reverses it.
    pub fn finish(&self, mut before: Snapshot) -> Result<()> {
        before.origin.cause = Cause::Undo;
        self.write(&before)
    }

    fn save_before(
        &self,
        changes: &[Change],
        items: &[ItemChange],
        snapshot: &Snapshot,
        only: &[PathBuf],
    ) -> Result<Option<Snapshot>> {
        let paths = only.iter().map(|path| path.to_string_lossy().into_owned()).collect();
        let cause = Cause::UnfinishedUndo { of: snapshot.digits.clone(), paths };
        let earlier_try = self.all()?.into_iter().find(|earlier| earlier.origin.cause == cause);
        let mut items = self.save_replaced_items(items)?;
        if changes.is_empty() && items.is_empty() {
            return Ok(earlier_try);
        }
        let in_the_way: BTreeSet<PathBuf> = changes.iter().flat_map(|it| placing::in_the_way(&it.version)).collect();
        let mut saved: BTreeMap<PathBuf, Version> =
            in_the_way.iter().filter_map(|path| Some((path.clone(), self.save_replaced(path).ok()?))).collect();
        // What an earlier try has already replaced belongs to the same restore.
        for earlier in earlier_try.iter().flat_map(|earlier| &earlier.versions) {
            let is_half_done = |now: &Version| now.state == State::Absent || now.state.is_folder();
            if !in_the_way.contains(&earlier.path) || saved.get(&earlier.path).is_some_and(is_half_done) {
                saved.insert(earlier.path.clone(), earlier.clone());
            }
        }
        // Taking the restore back removes the folders that it made, but they are nothing that it took.
        for folder in changes.iter().map(|change| &change.version).filter(|version| version.state.is_folder()) {
            if let Some(made) = saved.get_mut(&folder.path).filter(|was| was.state == State::Absent) {
                made.fate = Fate::Moved;
            }
        }
        let versions = saved.into_values().collect();
        let earlier_items = earlier_try.iter().flat_map(|earlier| &earlier.items);
        let earlier_items: Vec<_> =
            earlier_items.filter(|old| items.iter().all(|it| it.path() != old.path())).collect();
        items.extend(earlier_items.into_iter().cloned());

        let session = self.machine.environment.session().ok().flatten();
        let origin =
            Origin::of_call(&format!("interlock undo {}", snapshot.id()), session, String::new(), self.machine);
        let digits = Fingerprint::of([system::new_nonce()?.to_string()]);
        let before = Snapshot { items, ..Snapshot::new(digits, Origin { cause, ..origin }, versions) };
        self.write(&before)?;
        match earlier_try {
            Some(earlier)
                if earlier.versions.iter().all(|it| before.versions.contains(it))
                    && earlier.items.iter().all(|it| before.items.contains(it)) =>
            {
                files::remove(&self.path_of(&earlier))?
            }
            Some(earlier) => self.finish(earlier)?,
            None => {}
        }
        Ok(Some(before))
    }

    fn save_replaced(&self, path: &Path) -> std::io::Result<Version> {
        let metadata = look(path)?;
        let may_link = metadata.as_ref().is_some_and(|it| it.len() > LARGEST_COPIED && self.objects.could_link(it));
        Ok(Version { fate: Fate::Replaced, ..self.save_path(path, metadata.as_ref(), may_link)? })
    }
}
