//! Saves what a call names, before it runs.

mod moves;
mod takings;

pub(crate) use takings::{Takings, Threat};

use crate::losses::Status;
use crate::repository::{Gathered, Risks};
use crate::rules::CANNOT_SAVE;
use crate::{Origin, Snapshot, State, Timeline, UndoSettings, Version};
use judge::{Finding, Judgement};
use model::text::{one_line, some_of};
use model::{Fingerprint, Result};
use std::collections::HashSet;
use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;
use system::{Deadline, Machine, git};
use takings::Taking;

const LONGEST_LOOKING: Duration = Duration::from_secs(2);
const LONGEST_SAVING: Duration = Duration::from_secs(4);
/// Up to here files are copied. Beyond, a file that is being deleted is linked instead.
const QUICK_COPIES: Load = Load { files: 2_000, bytes: 128_000_000 };
const MOST_COPIES: Load = Load { files: 20_000, bytes: 256_000_000 };

/// What would be saved before a call, and what wouldn't. Making one changes nothing.
#[derive(Debug, Default)]
pub struct Plan {
    steps: Vec<(PathBuf, Taking, Method)>,
    /// What is at risk inside git. It is only looked at when saving.
    risks: Risks,
    /// Only work that git doesn't have.
    unsaved: Vec<Unsaved>,
}

#[derive(Debug)]
struct Unsaved {
    path: PathBuf,
    cause: String,
    part: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Method {
    Copy,
    Link,
}

#[derive(Clone, Copy, Default)]
struct Load {
    files: usize,
    bytes: u64,
}

impl Load {
    fn with(self, size: u64) -> Self {
        Self { files: self.files + 1, bytes: self.bytes + size }
    }

    fn fits(self, limit: Self) -> bool {
        self.files <= limit.files && self.bytes <= limit.bytes
    }
}

impl Plan {
    pub fn of(judgement: &Judgement, machine: &Machine, settings: UndoSettings) -> Self {
        let takings = Takings::of(judgement, machine, Deadline::after(LONGEST_LOOKING));
        Self { risks: Risks::of(judgement, machine), ..Self::of_takings(takings, machine, settings) }
    }

    /// For a file or folder that one of Interlock's own commands deletes.
    pub fn of_deletion(path: &Path, machine: &Machine, settings: UndoSettings) -> Self {
        let mut takings = Takings::none(machine, Deadline::never());
        takings.add_path(path, true, Threat { part: 0, is_grave: true, is_deletion: true });
        Self::of_takings(takings, machine, settings)
    }

    fn of_takings(takings: Takings, machine: &Machine, settings: UndoSettings) -> Self {
        let mut plan = Self::default();
        if takings.found.is_empty() && takings.unknown.is_empty() {
            return plan;
        }
        let mut failures = takings.unknown;
        let mut found: Vec<(PathBuf, Taking)> = takings.found.into_iter().collect();
        // A folder alone is nothing to miss.
        if found.iter().all(|(_, taking)| taking.metadata.as_ref().is_some_and(Metadata::is_dir)) {
            found.clear();
        }
        found.sort_by_key(|(_, taking)| (!taking.threat.is_grave, taking.threat.is_deletion, size(taking)));
        let timeline = std::cell::LazyCell::new(|| Timeline::of(machine, settings));
        let (mut copied, mut total) = (Load::default(), 0);
        for (path, taking) in found {
            let Some(file) = taking.metadata.as_ref().filter(|metadata| metadata.is_file()) else {
                plan.steps.push((path, taking, Method::Copy));
                continue;
            };
            let load = copied.with(file.len());
            let could_link = || timeline.as_ref().is_ok_and(|timeline| timeline.objects.could_link(file));
            let method = if total + file.len() > settings.assured() {
                Err("it is more than `undo.max_megabytes` allows")
            } else if load.fits(QUICK_COPIES) {
                Ok(Method::Copy)
            } else if taking.threat.is_grave && taking.threat.is_deletion && could_link() {
                Ok(Method::Link)
            } else if taking.threat.is_grave && load.fits(MOST_COPIES) {
                Ok(Method::Copy)
            } else {
                Err("it is too much to copy in time")
            };
            match method {
                Ok(method) => {
                    total += file.len();
                    copied = if method == Method::Copy { load } else { copied };
                    plan.steps.push((path, taking, method));
                }
                Err(cause) => failures.push((path, cause.into(), taking.threat)),
            }
        }
        plan.add_failures(failures);
        plan
    }

    fn add_failures(&mut self, mut failures: Vec<(PathBuf, String, Threat)>) {
        failures.retain(|(path, _, threat)| threat.is_grave && !is_empty_file(path));
        let mut asked: Option<(PathBuf, Status)> = None;
        for (path, cause, threat) in &failures {
            if let Some(root) = git::root(path).filter(|root| asked.as_ref().is_none_or(|(known, _)| known != root)) {
                let paths: Vec<PathBuf> =
                    failures.iter().map(|it| it.0.clone()).filter(|it| it.starts_with(root)).collect();
                let status = Status::of(root, &paths, Deadline::after(LONGEST_LOOKING)).unwrap_or_default();
                asked = Some((root.to_owned(), status));
            }
            let is_in_git =
                asked.as_ref().is_some_and(|(root, status)| path.starts_with(root) && status.has_committed(path));
            self.unsaved.extend((!is_in_git).then(|| Unsaved {
                path: path.clone(),
                cause: cause.clone(),
                part: threat.part,
            }));
        }
    }

    /// Such as `big.db (it is too much to copy in time)`; None if all the work is saved.
    pub fn lack(&self, machine: &Machine) -> Option<String> {
        let name = |unsaved: &Unsaved| {
            let inside = unsaved.path.strip_prefix(&machine.project.root).ok().filter(|it| *it != Path::new(""));
            one_line(&inside.unwrap_or(&unsaved.path).to_string_lossy(), 60)
        };
        let names: Vec<String> = self.unsaved.iter().map(name).collect();
        Some(format!("{} ({})", some_of(&names, 3), self.unsaved.first()?.cause))
    }

    pub fn objection(&self, machine: &Machine) -> Option<Finding> {
        let why = format!("{}: {}", CANNOT_SAVE.why, self.lack(machine)?);
        Some(Finding { why, ..Finding::hold(&CANNOT_SAVE, self.unsaved.first()?.part) })
    }

    /// None if nothing was saved. What fails is added to what the plan lacks.
    pub fn save(
        &mut self,
        origin: impl FnOnce() -> Origin,
        machine: &Machine,
        settings: UndoSettings,
    ) -> Option<Snapshot> {
        let destroyed =
            std::cell::LazyCell::new(|| self.steps.iter().map(|step| step.0.as_path()).collect::<HashSet<_>>());
        let mut gathered = Gathered::of(&self.risks, |path| destroyed.contains(path));
        drop(destroyed);
        self.add_git_failures(&mut gathered);
        if self.steps.is_empty() && gathered.is_empty() {
            return None;
        }
        let mut failures = Vec::new();
        let saved = Timeline::of(machine, settings)
            .and_then(|timeline| self.write(origin(), &timeline, &mut gathered, &mut failures));
        if let Err(problem) = &saved {
            gathered.fail_all(&problem.message);
            let files =
                self.steps.iter().filter(|(_, taking, _)| taking.metadata.as_ref().is_some_and(|it| !it.is_dir()));
            failures = files.map(|(path, taking, _)| (path.clone(), problem.message.clone(), taking.threat)).collect();
        }
        failures.retain(|(path, ..)| self.unsaved.iter().all(|known| known.path != *path));
        self.add_failures(failures);
        self.add_git_failures(&mut gathered);
        saved.ok().filter(|snapshot| snapshot.files() > 0 || !snapshot.items.is_empty())
    }

    fn add_git_failures(&mut self, gathered: &mut Gathered) {
        for (name, cause, part) in gathered.failures.drain(..) {
            if self.unsaved.iter().all(|known| known.path != Path::new(&name)) {
                self.unsaved.push(Unsaved { path: name.into(), cause, part });
            }
        }
    }

    fn write(
        &self,
        origin: Origin,
        timeline: &Timeline,
        gathered: &mut Gathered,
        failures: &mut Vec<(PathBuf, String, Threat)>,
    ) -> Result<Snapshot> {
        let _saving = timeline.start_saving()?;
        let deadline = Deadline::after(LONGEST_SAVING);
        let mut versions = Vec::new();
        for (path, taking, method) in &self.steps {
            let in_time = deadline.check().map_err(|problem| io::Error::other(problem.message));
            match in_time.and_then(|_| timeline.save_path(path, taking.metadata.as_ref(), *method == Method::Link)) {
                Ok(version) => versions.push(version),
                Err(error) => failures.push((path.clone(), error.to_string(), taking.threat)),
            }
        }
        versions.sort_by(|one, other| one.path.cmp(&other.path));
        // A hook that is registered twice comes to the same name.
        let stamps = self.steps.iter().map(|(path, taking, _)| {
            format!("{path:?} {:?}", taking.metadata.as_ref().map(|it| (it.len(), it.modified().ok())))
        });
        let items = gathered.store(&timeline.objects);
        let stamps = stamps.chain(items.iter().map(|item| format!("{:?}", item.kind)));
        let digits = Fingerprint::of([origin.event.clone(), origin.command.clone()].into_iter().chain(stamps));
        let mut snapshot = Snapshot { is_open: true, items, ..Snapshot::new(digits, origin, versions) };
        self.unsaved.iter().for_each(|unsaved| snapshot.leave_out(&unsaved.path, &unsaved.cause));
        failures.iter().for_each(|(path, cause, _)| snapshot.leave_out(path, cause));
        gathered.failures.iter().for_each(|(name, cause, _)| snapshot.leave_out(name.as_ref(), cause));
        timeline.write(&snapshot).map(|()| snapshot)
    }
}

impl Timeline<'_> {
    pub(crate) fn save_path(&self, path: &Path, metadata: Option<&Metadata>, may_link: bool) -> io::Result<Version> {
        let mut state = State::of(path, metadata)?;
        let hard_linked = metadata.and_then(|file| self.objects.hard_linked(file));
        if let (State::File { size, contents, .. }, Some(file)) = (&mut state, metadata) {
            let (saved, saved_size) = match may_link {
                true => (self.objects.link(path, file)?, *size),
                false => self.objects.copy(path, *size)?,
            };
            (*contents, *size) = (Some(saved), saved_size);
        }
        Ok(Version { hard_linked, ..Version::new(path.to_owned(), state) })
    }
}

fn size(taking: &Taking) -> u64 {
    taking.metadata.as_ref().map_or(0, Metadata::len)
}

fn is_empty_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() == 0)
}
