//! The timeline, and one file's versions.

use super::repository;
use crate::report::Report;
use model::text::{counted, one_line, some_of, thousands};
use model::{Problem, Result};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use system::Machine;
use undo::{Cause, Fate, Item, Snapshot, State, Version};

const MOST_LISTED: usize = 30;
const MOST_NAMED: usize = 4;
/// From here on, the timeline shows how many bytes a snapshot keeps.
const LARGE: u64 = 100_000_000;

pub(super) fn name(path: &Path, machine: &Machine) -> String {
    let inside = path.strip_prefix(&machine.folder).ok().filter(|inside| *inside != Path::new(""));
    one_line(&inside.unwrap_or(path).to_string_lossy(), 200)
}

pub(super) fn timeline(all: &[Snapshot], machine: &Machine) -> Report {
    let is_listed = |snapshot: &&Snapshot| {
        snapshot.is_open
            || snapshot.left_out.is_some()
            || snapshot.taken().next().is_some()
            || snapshot.taken_items().next().is_some()
    };
    let listed: Vec<&Snapshot> = all.iter().filter(is_listed).collect();
    let mut lines: Vec<String> = listed.iter().take(MOST_LISTED).map(|snapshot| entry(snapshot, machine)).collect();
    match listed.len() {
        0 => lines.push("No snapshots.".into()),
        1..=MOST_LISTED => {}
        all => lines.push(format!("{} more: `--path PATH` finds a file's, and `--json` lists all.", all - MOST_LISTED)),
    }
    Report::new(lines.join("\n"), json!({ "snapshots": listed.into_iter().map(described).collect::<Vec<_>>() }))
}

pub(super) fn entry(snapshot: &Snapshot, machine: &Machine) -> String {
    let size = if snapshot.bytes() < LARGE { String::new() } else { format!(" ({})", megabytes(snapshot.bytes())) };
    format!("{}\n    {}{size}", heading(snapshot), taken(snapshot, machine))
}

fn bytes(size: u64) -> String {
    counted(size as usize, "byte")
}

pub(super) fn megabytes(bytes: u64) -> String {
    format!("{} MB", thousands(bytes / 1_000_000))
}

fn heading(snapshot: &Snapshot) -> String {
    let unfinished = if matches!(snapshot.origin.cause, Cause::UnfinishedUndo { .. }) { " (unfinished)" } else { "" };
    let (age, command) = (snapshot.created.age(system::now()), one_line(&snapshot.origin.command, 100));
    format!("{}  {age:>6} ago  {command}{unfinished}", snapshot.id())
}

fn taken(snapshot: &Snapshot, machine: &Machine) -> String {
    let word = |version: &Version| if version.state == State::Absent { "made" } else { version.fate.word() };
    let mut deeds = Vec::new();
    for deed in [Fate::Removed.word(), Fate::Emptied.word(), Fate::Replaced.word(), "made"] {
        let names: Vec<String> =
            snapshot.taken().filter(|it| word(it) == deed).map(|it| name(&it.path, machine)).collect();
        deeds.extend((!names.is_empty()).then(|| format!("{deed} {}", some_of(&names, MOST_NAMED))));
    }
    deeds.extend(repository::dropped(snapshot, MOST_NAMED, machine));
    deeds.extend(snapshot.lack().map(|lack| format!("not saved: {lack}")));
    match deeds.is_empty() {
        true => format!("saved {}, and has taken nothing so far", snapshot.holdings()),
        false => deeds.join("; "),
    }
}

pub(super) fn versions(all: &[Snapshot], paths: &[PathBuf], machine: &Machine) -> Result<Report> {
    if let Some(unknown) = paths.iter().find(|path| all.iter().all(|snapshot| !snapshot.has(path))) {
        let problem = Problem::new(format!("no snapshot has `{}`", name(unknown, machine)));
        return Err(problem.help("`interlock undo` lists the snapshots"));
    }
    let (mut lines, mut rows) = (Vec::new(), Vec::new());
    for snapshot in all {
        let is_asked = |version: &&Version| paths.iter().any(|path| version.path.starts_with(path));
        let mut versions: Vec<&Version> = snapshot.versions.iter().filter(is_asked).collect();
        versions.retain(|version| matches!(version.state, State::File { .. } | State::Link(_)));
        let staged: Vec<&Item> = snapshot.items.iter().filter(|item| item.is_below(paths) && item.size() > 0).collect();
        lines.extend((!versions.is_empty() || !staged.is_empty()).then(|| heading(snapshot)));
        for item in staged {
            let fate = if item.is_taken { Fate::Replaced } else { Fate::Unchanged };
            lines.push(format!("    {} {}, {}", fate.word(), item.name(&machine.folder), bytes(item.size())));
            rows.push(json!({
                "id": snapshot.id(),
                "command": snapshot.origin.command,
                "createdAt": snapshot.created.utc(),
                "path": item.path().map(Path::to_string_lossy),
                "bytes": item.size(),
                "fate": fate,
                "staged": true,
            }));
        }
        for Version { path, state, fate, .. } in versions {
            lines.push(format!("    {} {}, {}", fate.word(), name(path, machine), bytes(state.size())));
            rows.push(json!({
                "id": snapshot.id(),
                "command": snapshot.origin.command,
                "createdAt": snapshot.created.utc(),
                "path": path.to_string_lossy(),
                "bytes": state.size(),
                "fate": fate,
            }));
        }
    }
    Ok(Report::new(lines.join("\n"), json!({ "versions": rows })))
}

pub(super) fn described(snapshot: &Snapshot) -> Value {
    let taken = snapshot.taken().map(|version| json!({ "path": version.path.to_string_lossy(), "fate": version.fate }));
    json!({
        "id": snapshot.id(),
        "command": snapshot.origin.command,
        "cwd": snapshot.origin.folder.to_string_lossy(),
        "files": snapshot.files(),
        "bytes": snapshot.bytes(),
        "leftOut": snapshot.left_out.as_ref().map_or(0, |(count, _)| *count),
        "createdAt": snapshot.created.utc(),
        "takenFromGit": snapshot.taken_items().map(repository::described).collect::<Vec<_>>(),
        "taken": taken.collect::<Vec<_>>(),
    })
}
