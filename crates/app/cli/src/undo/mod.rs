//! `interlock undo`

mod forgetting;
mod listing;
mod preview;
mod repository;

use crate::report::{Afterwards, Report};
use listing::{described, name};
use model::text::{counted, one_line, some_of};
use model::{Fingerprint, Problem, Result};
use policies::Policies;
use serde_json::json;
use std::path::PathBuf;
use store::audit::{AuditLog, AuditRecord, AuditVerdict};
use system::Machine;
use undo::{Cause, Change, Restored, Snapshot, State, Timeline, UndoSettings};

const MOST_NAMED: usize = 10;

#[derive(clap::Args)]
pub(crate) struct UndoArguments {
    /// The snapshot to restore: 4 or more of its hex digits, with or without `S-`
    #[arg(group = "snapshot")]
    id: Option<String>,
    /// Take back the latest call that removed or replaced something
    #[arg(long, group = "snapshot")]
    last: bool,
    /// Restore only this file or folder; without a snapshot, list its versions
    #[arg(long)]
    path: Vec<PathBuf>,
    /// Show what would change, as a diff
    #[arg(long, requires = "snapshot")]
    dry_run: bool,
    /// Throw the snapshot away, to free its space
    #[arg(long, requires = "id", conflicts_with_all = ["last", "path", "dry_run"])]
    forget: bool,
}

pub(crate) fn run(arguments: &UndoArguments, machine: &Machine) -> Result<Report> {
    let policies = Policies::load(machine);
    let owner = arguments.id.as_ref().and_then(|id| Timeline::of(machine, policies.undo).ok()?.other_owner_of(id));
    let owner = owner.as_ref().unwrap_or(machine);
    let timeline = Timeline::of(owner, policies.undo)?;
    let lag =
        timeline.catch_up().err().map(|problem| format!("the latest changes may be missing: {}", problem.message));
    if let Some(id) = arguments.id.as_ref().filter(|_| arguments.forget) {
        return forgetting::forget(&timeline.find(id)?, &timeline, machine);
    }
    let named = timeline.as_saved(&arguments.path.iter().map(|path| machine.folder.join(path)).collect::<Vec<_>>());
    let chosen = match arguments.id.as_deref() {
        None if arguments.last => Some(timeline.last_or_unfinished(&named)?),
        None | Some("list") => None,
        Some(id) => Some((timeline.find(id)?, named.clone())),
    };
    let mut report = match chosen {
        None => list(&named, &timeline, machine)?,
        Some((mut snapshot, mut only)) => {
            let unknown = take_unknown(&mut only, &snapshot, machine)?;
            let mut report = match arguments.dry_run {
                true => preview::of(&snapshot, &only, &timeline, &policies, machine),
                false => {
                    let restored = timeline.restore(&mut snapshot, &only)?;
                    note_in_log(&snapshot, &restored, owner);
                    let afterwards = finish(&restored, owner, policies.undo);
                    Report { afterwards, ..report_restored(&snapshot, restored, only.is_empty(), machine) }
                }
            };
            report.is_success &= unknown.is_empty();
            report.warnings.extend(unknown);
            report
        }
    };
    report.warnings.extend(lag);
    let warnings = report.warnings.clone();
    Ok(report.warning_of(warnings))
}

fn list(paths: &[PathBuf], timeline: &Timeline, machine: &Machine) -> Result<Report> {
    let (mut all, unreadable) = timeline.all_and_unreadable()?;
    let report = if paths.is_empty() {
        listing::timeline(&all, machine)
    } else {
        all.extend(timeline.all_of_others());
        all.sort_by_key(|snapshot| std::cmp::Reverse(snapshot.created));
        listing::versions(&all, paths, machine)?
    };
    let warnings: Vec<String> = unreadable.into_iter().map(|record| record.problem.message).collect();
    Ok(Report { is_success: warnings.is_empty(), warnings, ..report })
}

/// Under the rule that held the call, if one did. Taking a restore back undoes no call.
fn note_in_log(snapshot: &Snapshot, restored: &Restored, owner: &Machine) {
    let origin = &snapshot.origin;
    let has_changed = !restored.done.is_empty() || restored.items.iter().any(|change| change.failure.is_none());
    if !has_changed || !matches!(origin.cause, Cause::Call | Cause::NoCall) {
        return;
    }
    let call = Some(origin.event.clone().try_into().unwrap_or_else(|_| Fingerprint::of([snapshot.id()])));
    let earlier = AuditLog::of(owner).and_then(|log| log.read(|entry| entry.call == call));
    let earlier = earlier.ok().and_then(|(mut entries, _)| entries.pop()).unwrap_or_default();
    let (command, session) = (origin.command.clone(), origin.session.as_ref().map(ToString::to_string));
    AuditLog::note(AuditRecord { verdict: AuditVerdict::Undo, command, session, call, event: None, ..earlier }, owner);
}

/// What marks a restore as finished, if it is. Should that fail, another `--last` finds nothing to do, and tries again.
fn finish(restored: &Restored, owner: &Machine, settings: UndoSettings) -> Option<Afterwards> {
    let is_complete = restored.failed.is_empty() && restored.items.iter().all(|change| change.failure.is_none());
    let (before, owner) = (restored.before.clone().filter(|_| is_complete)?, owner.clone());
    Some(Box::new(move || {
        drop(Timeline::of(&owner, settings).and_then(|timeline| timeline.finish(before)));
        Ok(())
    }))
}

/// Takes out the paths that the snapshot lacks, and says so. If that is all of them, it is an error.
fn take_unknown(only: &mut Vec<PathBuf>, snapshot: &Snapshot, machine: &Machine) -> Result<Vec<String>> {
    let unknown = only.extract_if(.., |path| !snapshot.has(path));
    let unknown: Vec<String> =
        unknown.map(|path| format!("{} has no `{}`", snapshot.id(), name(&path, machine))).collect();
    if only.is_empty() && !unknown.is_empty() {
        return Err(Problem::new(unknown.join("; ")).help("`interlock undo --path PATH` lists a file's versions"));
    }
    Ok(unknown)
}

fn report_restored(snapshot: &Snapshot, restored: Restored, is_whole: bool, machine: &Machine) -> Report {
    let Restored { done, failed, parted, items, before } = restored;
    let files = |is_meant: fn(&Change) -> bool| -> Vec<PathBuf> {
        let files = done.iter().filter(|change| change.is_of_a_file() && is_meant(change));
        files.map(|change| change.version.path.clone()).collect()
    };
    let names = |paths: &[PathBuf]| some_of(&paths.iter().map(|it| name(it, machine)).collect::<Vec<_>>(), MOST_NAMED);
    let written = files(|change| change.version.state != State::Absent);
    let removed = files(|change| change.version.state == State::Absent);
    let newer = files(|change| change.is_over_newer_edit);

    let command = one_line(&snapshot.origin.command, 100);
    let mut lines = vec![match done.is_empty() && failed.is_empty() {
        true if items.iter().any(|change| change.failure.is_none()) => format!("Restored from before: {command}"),
        true if !items.is_empty() => format!("Restored nothing from before: {command}"),
        true => format!("Nothing to restore: the files are as they were before: {command}"),
        false => format!("Restored {} from before: {command}", counted(written.len(), "file")),
    }];
    for (label, paths) in [
        ("Brought back", &written),
        ("Removed", &removed),
        ("Newer edits replaced, and saved", &newer),
        ("Running, so its other hard links keep the new contents", &parted),
    ] {
        lines.extend((!paths.is_empty()).then(|| format!("{label}: {}", names(paths))));
    }
    lines.extend(repository::restored(&items, machine));
    lines.extend(before.iter().map(|before| format!("To take this back: interlock undo {}", before.id())));

    let mut warnings: Vec<String> =
        failed.iter().map(|(path, cause)| format!("`{}` was not restored: {cause}", name(path, machine))).collect();
    warnings.extend(repository::failures(&items, machine));
    warnings.extend(snapshot.lack().filter(|_| is_whole).map(|lack| format!("the snapshot lacks {lack}")));
    let texts =
        |paths: &[PathBuf]| -> Vec<String> { paths.iter().map(|it| it.to_string_lossy().into_owned()).collect() };
    let json = json!({
        "restored": described(snapshot),
        "saved": before.as_ref().map(described),
        "written": texts(&written),
        "removed": texts(&removed),
        "git": items.iter().map(repository::described_change).collect::<Vec<_>>(),
        "newerEdits": texts(&newer),
        "partedFromLinks": texts(&parted),
        "failed": failed.iter().map(|(path, cause)| json!({ "path": path.to_string_lossy(), "cause": cause })).collect::<Vec<_>>(),
    });
    Report { is_success: warnings.is_empty(), warnings, ..Report::new(lines.join("\n"), json) }
}
