//! `--dry-run`: what a restore would change, as a diff.

use super::listing::{described, name};
use super::repository;
use crate::report::Report;
use crate::styled;
use model::text::{counted, one_line, shell_quoted, thousands};
use model::{Call, FileUse, Intent, Verdict};
use policies::{Policies, Situation};
use serde_json::json;
use similar::TextDiff;
use std::path::{Path, PathBuf};
use std::time::Duration;
use system::{Machine, files};
use undo::{ItemChange, Snapshot, State, Timeline};

const LONGEST_DIFFING: Duration = Duration::from_secs(1);

pub(super) fn of(
    snapshot: &Snapshot,
    only: &[PathBuf],
    timeline: &Timeline,
    policies: &Policies,
    machine: &Machine,
) -> Report {
    let (mut lines, mut rows, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    for change in timeline.changes(snapshot, only).iter().filter(|change| change.is_of_a_file()) {
        let (path, name) = (&change.version.path, name(&change.version.path, machine));
        let saved = match timeline.contents_path(&change.version).transpose() {
            Ok(saved) => saved,
            Err(error) => {
                warnings.push(format!("`{name}` can't be restored: {error}"));
                continue;
            }
        };
        let action = match change.version.state {
            State::Absent => "remove",
            _ if change.replaces => "replace",
            _ => "create",
        };
        let body = match &change.version.state {
            State::Link(target) => format!("a link to {}", one_line(&target.to_string_lossy(), 200)),
            _ if is_secret(path, policies, machine) => {
                "its contents aren't shown, since the agent may not read them".into()
            }
            state => diff(path, saved.as_deref(), &name)
                .unwrap_or_else(|| format!("{} bytes, not shown as text", thousands(state.size()))),
        };
        let newer = if change.is_over_newer_edit { ", over a newer edit" } else { "" };
        lines.push(format!("{action} {name}{newer}\n{}\n", body.trim_end()));
        rows.push(json!({ "path": path.to_string_lossy(), "action": action, "newerEdit": change.is_over_newer_edit, "diff": body }));
    }
    let mut in_git = Vec::new();
    for change in timeline.item_changes(snapshot, only) {
        let name = change.name(&machine.folder);
        // git may still have a commit whose pack is damaged.
        let damage = timeline.data_path(&change.item).err().filter(|_| change.item.path().is_some());
        if let Some(cause) = change.failure.clone().or(damage.map(|problem| problem.message)) {
            warnings.push(format!("{name} can't be restored: {cause}"));
            continue;
        }
        let body = staged_diff(&change, timeline, policies, machine).unwrap_or_default();
        lines.push(format!("bring back {name}\n{body}"));
        in_git.push(repository::described_change(&change));
    }
    let items =
        if in_git.is_empty() { String::new() } else { format!(" and {} in git", counted(in_git.len(), "item")) };
    warnings.extend(snapshot.lack().map(|lack| format!("the snapshot lacks {lack}")));
    let paths: String = only.iter().map(|path| format!(" --path {}", shell_quoted(&name(path, machine)))).collect();
    lines.push(format!(
        "`interlock undo {}{paths}` would change {}{items}. Nothing was changed.",
        snapshot.id(),
        counted(rows.len(), "file")
    ));
    let report = Report::styled(
        styled::diff(&lines.join("\n")),
        json!({ "snapshot": described(snapshot), "changes": rows, "git": in_git }),
    );
    Report { is_success: warnings.is_empty(), warnings, ..report }
}

/// None unless it is a staged version, both sides are small texts, and the agent may read the file.
fn staged_diff(change: &ItemChange, timeline: &Timeline, policies: &Policies, machine: &Machine) -> Option<String> {
    let path = change.item.path().filter(|path| !is_secret(path, policies, machine))?;
    let saved = text(timeline.data_path(&change.item).ok()?.as_deref())?;
    let now = String::from_utf8(change.replaced_bytes()?).ok().filter(|text| !text.contains('\0'))?;
    Some(diff_texts(&now, &saved, &name(path, machine)))
}

/// None unless both sides are small texts.
fn diff(now: &Path, saved: Option<&Path>, name: &str) -> Option<String> {
    Some(diff_texts(&text(Some(now))?, &text(saved)?, name))
}

fn text(path: Option<&Path>) -> Option<String> {
    let text = path.filter(|path| !path.is_symlink() && !path.is_dir()).map(files::read_exact).transpose().ok()?;
    Some(text.flatten().unwrap_or_default()).filter(|text| !text.contains('\0'))
}

fn diff_texts(now: &str, saved: &str, name: &str) -> String {
    let diff = TextDiff::configure().timeout(LONGEST_DIFFING).diff_lines(now, saved);
    diff.unified_diff().header(&format!("{name} (now)"), &format!("{name} (saved)")).to_string().replace("\r\n", "\n")
}

/// Or a preview would be a way around the rules for reading.
fn is_secret(path: &Path, policies: &Policies, machine: &Machine) -> bool {
    let read = Intent::Files(vec![FileUse::Read { path: path.to_string_lossy().into_owned() }]);
    let outcome = Situation::of_the_past(policies, machine).decide(&Call::new("", read, &machine.folder));
    !outcome.is_ok_and(|outcome| outcome.verdict() == Verdict::Pass)
}
