//! The steps that change which branch is checked out, or which branches and tags there are. Any of them may fail.

use super::pathspecs::restored;
use super::repository::{self, full_name, has_ref, note_ref, ref_exists};
use super::settings;
use crate::NewCheckout;
use crate::table::Run;
use crate::value;
use crate::walk::{ExitStatus, Forecast, RefChangeKind};
use std::path::PathBuf;

/// Notes that the call leaves `branch` checked out, if it succeeds; None if the branch isn't known.
pub(crate) fn note_switch(run: &mut Run, branch: Option<String>) {
    if run.walker.attempt(Forecast::MayFail) {
        check_out(run, branch);
    }
}

fn check_out(run: &mut Run, branch: Option<String>) {
    if let Some(root) = repository::root(run) {
        run.walker.history.whereabouts.branches.push((root, branch));
    }
}

pub(super) fn follow(run: &mut Run) {
    let operands = run.operands();
    let operands: Vec<&str> = operands.iter().map(String::as_str).collect();
    match operands.as_slice() {
        ["checkout" | "switch", rest @ ..] if restored(run).is_empty() && !run.has("--ours --theirs -p --patch") => {
            check_out_or_create(run, rest.first().copied());
        }
        ["rebase", branch] if run.has("--root") => switch(run, branch),
        ["rebase", _, branch] => switch(run, branch),
        ["stash", "branch", name, ..] => note_switch(run, Some((*name).to_owned())),
        ["symbolic-ref", "HEAD", name] => check_out(run, name.strip_prefix("refs/heads/").map(Into::into)),
        ["bisect", "reset" | "start", ..] => note_switch(run, None),
        ["branch", rest @ ..] => change_branches(run, rest),
        ["tag", name, ..] if !run.has("-l --list -v --verify") && value::is_known(name) => {
            let is_annotated = run.has("-a -s -u -m -F --annotate --sign --message --file");
            let kind =
                if run.has("-d --delete") { RefChangeKind::Deleted } else { RefChangeKind::Tag { is_annotated } };
            note_ref(run, format!("refs/tags/{name}"), kind);
        }
        ["worktree", "add", folder, rest @ ..] => add_worktree(run, folder, rest.first().copied()),
        ["worktree", "move", _, folder] => note_checkout(run, folder, repository::root(run)),
        ["clone", source, rest @ ..] => {
            let name = source.trim_end_matches('/').rsplit(['/', ':']).next().unwrap_or(source);
            let folder = rest.first().copied().unwrap_or(name.trim_end_matches(".git"));
            let clone_of = run.path(source.trim_start_matches("file://"));
            run.walker.part().new_checkout =
                run.path(folder).map(|folder| NewCheckout { folder, worktree_of: None, clone_of });
            make_checkout(run, folder, run.value("-b --branch").map(Into::into));
        }
        ["init", rest @ ..] => {
            let folder = rest.first().unwrap_or(&".");
            note_checkout(run, folder, None);
            run.walker.make_folder(folder, true, &run.scope);
            run.succeeds();
        }
        _ => {}
    }
}

/// The name that `-b`, `-c` or one of their kin gives, and whether it may replace a branch.
fn created(run: &Run) -> Option<(String, bool)> {
    // Before the verb, `-c` and `-C` are git's own.
    let own = |names: &[&str]| {
        let flag = run.args.flags.iter().rfind(|flag| !flag.is_leading && names.contains(&flag.name.as_str()));
        flag?.value.clone()
    };
    let fresh = own(&["-b", "-c", "--create", "--orphan"]).map(|name| (name, false));
    fresh.or_else(|| own(&["-B", "-C", "--force-create"]).map(|name| (name, true)))
}

fn check_out_or_create(run: &mut Run, named: Option<&str>) {
    let tracked =
        named.filter(|_| run.has("-t --track")).and_then(|name| Some((name.split_once('/')?.1.into(), false)));
    match (created(run).or(tracked), named) {
        (Some((name, may_replace)), start) => {
            let forecast = prospect_of_creating(run, &name, may_replace, start);
            if run.walker.attempt(forecast) {
                note_branch(run, &name, start);
                check_out(run, Some(name));
            }
        }
        _ if run.has("-d --detach") => note_switch(run, None),
        (None, Some(name)) => switch(run, name),
        (None, None) => {}
    }
}

fn prospect_of_creating(run: &Run, name: &str, may_replace: bool, start: Option<&str>) -> Forecast {
    // `fix` and `fix/login` can't both be branches.
    let mut names =
        name.match_indices('/').filter_map(|(slash, _)| name.get(..slash)).chain((!may_replace).then_some(name));
    let is_free = names.all(|name| ref_exists(run, &format!("refs/heads/{name}")) == Some(false));
    let is_folder_of_others = || {
        let start = format!("refs/heads/{name}/");
        repository::refs(run).is_some_and(|refs| refs.iter().any(|other| other.starts_with(&start)))
    };
    let is_free = is_free && !(run.walker.mentions_push && is_folder_of_others());
    let is_valid = !name.contains([' ', '~', '^', ':', '?', '*', '[']) && !name.contains("..");
    let can_start =
        start.is_none_or(|start| start == "HEAD" || (full_name(run, start).is_some() && !is_blocked(run, start)));
    if is_free && is_valid && can_start { Forecast::Succeeds } else { Forecast::MayFail }
}

/// Asking starts git, and only a push depends on the answer.
fn is_blocked(run: &Run, commit: &str) -> bool {
    let is_forced = run.has("-f --force --discard-changes -m --merge");
    let root = repository::root(run).filter(|_| run.walker.mentions_push && !is_forced);
    // An earlier commit or stash may have cleared the way.
    let has_tidied =
        run.walker.earlier_parts().iter().any(|part| {
            part.family == Some("git") && part.words.iter().any(|word| word == "stash" || word == "commit")
        });
    !has_tidied && root.is_some_and(|root| run.world().blocks_switch(&root, commit))
}

fn switch(run: &mut Run, name: &str) {
    if name == "-" || name == "@{-1}" {
        let earlier = repository::recent_branches(run).nth(1);
        return check_out(run, earlier.flatten());
    }
    if name == "HEAD" || name == "@" {
        return;
    }
    let is_local = has_ref(run, &format!("refs/heads/{name}"));
    let on_remote =
        Some(format!("origin/{name}")).filter(|it| !is_local && has_ref(run, &format!("refs/remotes/{it}")));
    let is_other_commit = !is_local && (name.contains(['~', '^', '@']) || full_name(run, name).is_some());
    let exists = is_local || on_remote.is_some();
    let is_clear = exists && !is_blocked(run, on_remote.as_deref().unwrap_or(name));
    if run.walker.attempt(if is_clear { Forecast::Succeeds } else { Forecast::MayFail }) {
        if !is_local && !is_other_commit {
            note_branch(run, name, on_remote.as_deref());
        }
        check_out(run, (!is_other_commit).then(|| name.to_owned()));
    }
    // A rebase that has switched may still stop at a conflict.
    if run.is("rebase") && run.walker.status == ExitStatus::Succeeded {
        run.walker.status = ExitStatus::Unknown;
    }
}

fn note_branch(run: &mut Run, name: &str, start: Option<&str>) {
    let tracks = if run.has("--no-track") { Some(false) } else { run.has("-t --track").then_some(true) };
    let start = start.filter(|start| *start != "HEAD").map(Into::into).or_else(|| repository::branch(run));
    note_ref(run, format!("refs/heads/{name}"), RefChangeKind::Branch { start, tracks });
}

/// `git branch` with these operands.
fn change_branches(run: &mut Run, operands: &[&str]) {
    let current = || repository::branch(run);
    if let Some(upstream) = run.value("-u --set-upstream-to").map(str::to_owned) {
        if let Some(branch) = operands.first().map(|name| (*name).to_owned()).or_else(current) {
            let merged = upstream.split_once('/').map_or(upstream.as_str(), |(_, name)| name);
            settings::note(run, &format!("branch.{branch}.merge"), Some(format!("refs/heads/{merged}")));
        }
    } else if run.has("-d -D --delete") && !run.has("-r --remotes") {
        let kind = if run.has("-D -f --force") { RefChangeKind::Deleted } else { RefChangeKind::MaybeDeleted };
        operands.iter().for_each(|name| note_ref(run, format!("refs/heads/{name}"), kind.clone()));
    } else if run.has("-m -M --move") {
        let (old, new) = match operands {
            [new] => (current(), *new),
            [old, new] => (Some((*old).to_owned()), *new),
            _ => return,
        };
        let forecast = prospect_of_creating(run, new, run.has("-M -f --force"), None);
        if run.walker.attempt(forecast) {
            if old == repository::branch(run) {
                check_out(run, Some(new.to_owned()));
            }
            note_ref(run, format!("refs/heads/{new}"), RefChangeKind::Renamed { from: old });
        }
    } else if let [name, rest @ ..] = operands
        && !super::reading::lists(run)
    {
        note_branch(run, name, rest.first().copied());
    }
}

fn add_worktree(run: &mut Run, folder: &str, start: Option<&str>) {
    let own_name = folder.trim_end_matches('/').rsplit('/').next();
    let branch = created(run).map(|(name, _)| name).or(start.or(own_name).map(Into::into));
    note_checkout(run, folder, repository::root(run));
    make_checkout(run, folder, branch);
}

fn note_checkout(run: &mut Run, folder: &str, worktree_of: Option<PathBuf>) {
    run.walker.part().new_checkout = run.path(folder).map(|folder| NewCheckout { folder, worktree_of, clone_of: None });
}

fn make_checkout(run: &mut Run, folder: &str, branch: Option<String>) {
    if run.walker.attempt(Forecast::MayFail) {
        run.walker.note_folder(folder, &run.scope);
        let checkout = run.path(folder).map(|folder| (folder, branch));
        run.walker.history.whereabouts.branches.extend(checkout);
    }
}
