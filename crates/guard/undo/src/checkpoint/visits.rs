//! Covers the other checkouts that a call works in, as `cd ../api && ./script` and `make -C ../api` do.
//!
//! Their checkpoints lie with this repository's, so that what the call takes is on the timeline of its session.

use super::Ended;
use super::turn::Turn;
use crate::Timeline;
use crate::version::any_path;
use crate::worth::Worth;
use judge::{Judgement, Part};
use model::{Fingerprint, Result, World};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;
use system::{Deadline, Machine, files, git, records};

const MOST_VISITS: usize = 8;
/// Two sessions may each wait for the other's checkout.
const LONGEST_QUEUE: Duration = Duration::from_secs(5);

/// Kept from before a call until after it, when its `cd` may have moved the session.
#[derive(Serialize, Deserialize)]
struct Visits {
    checkouts: Vec<Checkout>,
}

#[derive(Serialize, Deserialize)]
struct Checkout(#[serde(with = "any_path")] PathBuf);

impl Timeline<'_> {
    /// No hook has kept those checkpoints current, so this is done while the call waits.
    pub(super) fn start_visits(&self, machines: &[Machine], event: &str, deadline: Deadline) -> Result<()> {
        if machines.is_empty() {
            return Ok(());
        }
        files::make_private_folder(&self.folder)?;
        let checkouts = machines.iter().map(|machine| Checkout(machine.project.root.clone())).collect();
        records::write(&self.visits_file(event), &Visits { checkouts })?;
        machines.iter().try_for_each(|machine| self.at(machine).checkpoint(None, &|_| false, deadline).map(drop))
    }

    pub(super) fn visited_by(&self, call: &Ended) -> Vec<Machine> {
        let visits: Option<Visits> = records::read(&self.visits_file(&call.origin.event)).ok().flatten();
        let roots = visits.into_iter().flat_map(|visits| visits.checkouts);
        let others = roots.filter(|Checkout(root)| *root != self.machine.project.root);
        others.filter_map(|Checkout(root)| machine_at(&root, self.machine)).collect()
    }

    /// With its turn. If that doesn't come, its next checkpoint finds the changes.
    pub(super) fn enter<'b>(&self, machine: &'b Machine) -> Option<(Timeline<'b>, Option<Turn>)> {
        let timeline = self.at(machine);
        let turn = timeline.take_turn_by(Deadline::after(LONGEST_QUEUE)).ok()?;
        Some((timeline, turn))
    }

    pub(super) fn end_visits(&self, call: &Ended) -> Result<()> {
        files::remove(&self.visits_file(&call.origin.event))
    }

    /// Those of calls that never ran.
    pub(crate) fn drop_old_visits(&self) -> Result<()> {
        let is_old = |file: &PathBuf| files::age(file).is_some_and(|age| age > super::LONGEST_CALL);
        files::list(&self.folder.join("visits"))?.into_iter().filter(is_old).try_for_each(|file| files::remove(&file))
    }

    fn visits_file(&self, event: &str) -> PathBuf {
        self.folder.join("visits").join(format!("{}.json", Fingerprint::of([event])))
    }

    fn at<'b>(&self, machine: &'b Machine) -> Timeline<'b> {
        Timeline::in_folder(self.folder.clone(), machine, self.settings)
    }
}

/// The other checkouts that the call's unseen effects may reach.
pub(super) fn checkouts(judgement: &Judgement, own: &Machine) -> Vec<Machine> {
    let mut roots = BTreeSet::new();
    for part in judgement.parts.iter().filter(|part| part.has_unseen_effects()) {
        roots.extend(folders_of(part).iter().filter_map(|folder| other_checkout(folder, own)));
    }
    roots.iter().take(MOST_VISITS).filter_map(|root| machine_at(root, own)).collect()
}

/// None for the home folder, and for a checkout that has gone from inside another.
fn machine_at(root: &Path, own: &Machine) -> Option<Machine> {
    let machine = Machine::at(Some(root), own.environment.clone()).ok()?;
    (machine.places().project.as_deref() == Some(root)).then_some(machine)
}

/// The checkout that holds the folder, unless the session's own checkpoint covers it or it isn't work.
fn other_checkout(folder: &Path, own: &Machine) -> Option<PathBuf> {
    let is_covered = |folder: &Path| {
        let inside = own.places().project.as_ref().and_then(|root| folder.strip_prefix(root).ok());
        inside.is_some_and(|it| !it.ancestors().any(|above| above.ends_with(own.client().folders.worktrees)))
    };
    if is_covered(&model::paths::fold(folder)) || !folder.is_dir() {
        return None;
    }
    let folder = files::real_path(folder);
    let root = git::root(&folder).filter(|root| !is_covered(root))?;
    (Worth::of(root, true, own.places()) > Worth::Nothing).then(|| root.to_owned())
}

/// Where it runs, and each path among its arguments.
fn folders_of(part: &Part) -> Vec<PathBuf> {
    let Some(folder) = &part.folder else { return Vec::new() };
    let values = part.words.iter().skip(1).filter_map(|word| word.rsplit('=').next());
    let paths = values.filter(|value| value.contains('/')).map(|value| folder.join(value));
    paths.chain([folder.clone()]).collect()
}
