//! Undo's own rules, and what a dialog may promise of it.

use crate::worth::Worth;
use judge::{CheckRule, Judgement, Rule};
use model::text::{one_line, some_of};
use model::{Loss, Target, World};
use std::path::Path;
use system::Machine;

pub const CANNOT_SAVE: Rule = CheckRule {
    id: "undo.cannot-save",
    why: "would destroy work that Interlock can't save first",
    scope: "files on this machine that git doesn't have",
    rollback: "none for those files, unless you have a backup",
    preflight: "move the files aside instead, or make room on the disk",
    advice: "Moving the files aside needs no approval.",
    holds: &[
        "deleting more than four fifths of `undo.max_megabytes`",
        "deleting an untracked file when the disk is full",
    ],
    passes: &["deleting `node_modules`, or editing a file, when the disk is full"],
    ..CheckRule::HOLD
}
.rule();

pub const FORGETS: Rule = CheckRule {
    id: "undo.forget",
    why: "would throw away what undo has saved, which only the user may do, in a terminal of their own",
    holds: &["interlock undo S-3fa91c2e --forget"],
    passes: &["interlock undo S-3fa91c2e"],
    ..CheckRule::DENY
}
.rule();

/// How the call could be taken back. It promises no undo for what won't be saved.
pub fn rollback(judgement: &Judgement, rule: &Rule, machine: &Machine) -> String {
    let mut findings = judgement.parts.iter().flat_map(|part| &part.findings);
    match findings.find(|finding| finding.rule.id == CANNOT_SAVE.id).and_then(|finding| finding.why.split_once(": ")) {
        Some((_, lack)) if rule.needs_snapshot || rule.id == CANNOT_SAVE.id => format!("none for {lack}"),
        _ if rule.needs_snapshot => with_exceptions(judgement.rollback(rule), &judgement.losses(), machine),
        _ => judgement.rollback(rule).to_owned(),
    }
}

fn with_exceptions(promise: &str, losses: &[Loss], machine: &Machine) -> String {
    let places = machine.places();
    let mut deleted: Vec<&Target> = Vec::new();
    for loss in losses {
        if let Loss::Deleted(targets) = loss {
            deleted.extend(targets);
        }
    }
    if places.state.as_ref().is_some_and(|state| deleted.iter().any(|target| takes(target, state))) {
        return "none, since it deletes the folder in which undo keeps its copies".into();
    }
    let is_no_work = |path: &Path| Worth::of(path, path.is_dir(), places).settled(path, machine) == Worth::Nothing;
    let unsaved = deleted.iter().filter(|target| target.base().is_some_and(is_no_work));
    let names: Vec<String> = unsaved.map(|target| one_line(&target.to_string(), 60)).collect();
    let exception = format!("none for {} (caches, builds and temp files aren't saved)", some_of(&names, 3));
    match names.len() {
        0 => promise.to_owned(),
        count if count == deleted.len() && losses.iter().all(|loss| matches!(loss, Loss::Deleted(_))) => exception,
        _ => format!("{promise}; {exception}"),
    }
}

/// A wildcard doesn't match a leading dot.
fn takes(target: &Target, path: &Path) -> bool {
    let is_hidden_below =
        |folder: &Path| path.strip_prefix(folder).is_ok_and(|it| it.to_string_lossy().starts_with('.'));
    let skips =
        matches!(target, Target::Within { folder, pattern } if is_hidden_below(folder) && !pattern.starts_with('.'));
    target.reaches(path) && !skips
}
