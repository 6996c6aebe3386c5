//! Which repository a call acts on, and which branch is checked out there by the time it runs.

use super::discards::restored_paths;
use crate::marks;
use crate::table::Call;
use model::Entry;
use std::path::{Path, PathBuf};

pub(super) fn root(call: &Call) -> Option<PathBuf> {
    let folder = call.path(".")?;
    let is_root = |folder: &&Path| {
        call.walker.history.branches.iter().any(|(made, _)| made == folder)
            || call.world().entry(&folder.join(".git")) != Entry::Missing
    };
    Some(folder.ancestors().find(is_root).unwrap_or(&folder).to_owned())
}

pub(super) fn branch(call: &Call) -> Option<String> {
    let root = root(call)?;
    match call.walker.history.branches.iter().rfind(|(folder, _)| *folder == root) {
        Some((_, switched_to)) => switched_to.clone(),
        None => call.world().branch(&root),
    }
}

/// Notes that the call leaves `branch` checked out; None if that isn't known.
pub(crate) fn note_switch(call: &mut Call, branch: Option<String>) {
    if let Some(root) = root(call) {
        call.walker.history.branches.push((root, branch));
    }
}

pub(super) fn follow_branch(call: &mut Call) {
    let created = call
        .value("-b -B --orphan --create --force-create")
        .or(call.value("-c -C").filter(|_| is_creating(call)))
        .map(str::to_owned);
    let named = call.operand(1).map(str::to_owned);
    match call.operand(0).unwrap_or_default() {
        "checkout" | "switch" if created.is_some() => note_switch(call, created),
        "checkout" | "switch" if restored_paths(call).is_empty() && !call.has("--ours --theirs") && named.is_some() => {
            let is_branch = |name: &String| !call.has("-d --detach") && name != "-" && !name.contains(['~', '^', '@']);
            let local = |name: String| match name.split_once('/') {
                Some((_, branch)) if call.has("-t --track") => branch.to_owned(),
                _ => name,
            };
            note_switch(call, named.filter(is_branch).map(local));
        }
        "branch" if call.has("-m -M --move") && (call.operand(2).is_none() || named == branch(call)) => {
            note_switch(call, call.operands().pop());
        }
        "worktree" if call.is("worktree add") => {
            if let Some(folder) = call.operand(2).and_then(|folder| call.path(folder)) {
                let own_name = folder.file_name().map(|name| name.to_string_lossy().into_owned());
                let branch = created.or(call.operand(3).map(Into::into)).or(own_name);
                call.walker.history.branches.push((folder, branch));
            }
        }
        "tag" => call.walker.history.tags.extend(named.filter(|name| marks::is_known(name))),
        _ => {}
    }
}

/// `switch -c`, as against git's own `-c` and `-C` before the verb.
fn is_creating(call: &Call) -> bool {
    call.args.flags.iter().any(|flag| !flag.is_leading && matches!(flag.name.as_str(), "-c" | "-C"))
}
