//! What a git command would cost, in the terms in which the machine can be asked.

use super::discards::{self, restored_paths};
use super::{push, repository};
use crate::marks;
use crate::table::{Call, Rule};
use model::{Loss, Source, Target, Witness};

fn applies(call: &Call, rule: &Rule) -> bool {
    call.walker.has_found(rule)
}

/// Noted whatever the verdict, since the files are saved also when the user's policy lets the discard pass.
pub(super) fn note_loss(call: &mut Call) {
    if let Some(loss) = loss(call) {
        call.walker.part().witnesses.push(Witness::Loss(loss));
    }
}

fn loss(call: &Call) -> Option<Loss> {
    if call.walker.has_found_nothing() {
        return None;
    }
    let folder = call.path(".")?;
    // A path that can't be worked out could be any.
    let known = |paths: Vec<String>| if paths.iter().all(|path| marks::is_known(path)) { paths } else { Vec::new() };
    let commit = |name: Option<&str>| name.filter(|name| marks::is_known(name)).unwrap_or("HEAD").to_owned();
    if applies(call, &discards::RESETS) {
        let from = if call.is("reset") { Source::Reset } else { Source::Commit };
        Some(Loss::Changes { folder, paths: Vec::new(), from: from(commit(call.operand(1))) })
    } else if applies(call, &discards::RESTORES) {
        let paths = restored_paths(call);
        let named = call.value("-s --source").or(call.operand(1).filter(|_| call.after("*").len() > paths.len()));
        let from =
            if named.is_some() || call.has("-S --staged") { Source::Commit(commit(named)) } else { Source::Index };
        Some(Loss::Changes { folder, paths: known(paths), from })
    } else if applies(call, &discards::FORCES_SWITCH) && call.is("submodule") {
        let modules = known(call.after("* *"));
        (!modules.is_empty()).then(|| Loss::Deleted(modules.iter().map(|module| call.locate(module)).collect()))
    } else if applies(call, &discards::FORCES_SWITCH) {
        let named = call.operand(1).filter(|_| !call.is("checkout-index"));
        Some(Loss::Changes { folder, paths: Vec::new(), from: Source::Commit(commit(named)) })
    } else if applies(call, &discards::CLEANS) {
        let forces = call.args.flags.iter().filter(|flag| matches!(flag.name.as_str(), "-f" | "--force"));
        let mut flags: Vec<String> = forces.map(|_| "-f".into()).collect();
        flags.extend(["-d", "-x", "-X"].into_iter().filter(|flag| call.has(flag)).map(Into::into));
        flags.extend(known(call.values("-e --exclude")).iter().map(|pattern| format!("--exclude={pattern}")));
        Some(Loss::Untracked { folder, paths: known(call.after("clean")), flags })
    } else if applies(call, &discards::REMOVES_WORKTREE) {
        Some(Loss::Deleted(vec![Target::Path(call.path(call.operand(2)?)?)]))
    } else {
        None
    }
}

pub(super) fn witness(call: &Call) -> Option<Witness> {
    if call.is("push") {
        return push::witness(call);
    }
    let folder = repository::root(call).filter(|_| call.words.iter().all(|word| marks::is_known(word)))?;
    if applies(call, &discards::DROPS_STASH) {
        let entry = call.is("stash drop").then(|| call.operand(2).unwrap_or("0").to_owned());
        return Some(Witness::Stash { folder, entry });
    }
    (applies(call, &discards::DELETES_BRANCH) && call.is("branch"))
        .then(|| Witness::Branches { folder, names: call.after("branch") })
}
