//! `git push`, by what it sends and where.

use super::refspecs::{Plan, Update};
use super::{leases, repository};
use crate::pattern::{flags, listed, verbs};
use crate::rule::{Level, Rule};
use crate::table::Run;
use crate::value::{self, Value};
use model::{Push, Risk, Witness};

const PROTECTED: &str = "main master trunk develop release* prod*";

const FETCH_FIRST: &str = "First run `git fetch`, so that the dialog can name the commits that would be dropped.";

const PUSH: Rule = Rule {
    verbs: verbs("push"),
    unless: flags("-n --dry-run"),
    scope: "the remote, and everyone who pulls from it",
    preflight: "run `git fetch` and check what the push would send",
    ..Rule::HOLD
};

pub(super) const FORCES: Rule = Rule {
    id: "git.push-force",
    risk: Risk::High,
    when: Some(forces),
    why: "overwrites history on the remote",
    rollback: "force-push the earlier commit, if somebody still has it",
    advice: FETCH_FIRST,
    instead: Some("git pull --rebase"),
    holds: &["git push -f origin topic", "git push origin +topic", "git push --mirror"],
    passes: &["git push --force --dry-run", "echo git push --force"],
    ..PUSH
};

pub(super) const FORCES_WITH_LEASE: Rule = Rule {
    id: "git.push-lease",
    with: flags("--force-with-lease"),
    when: Some(|run| !forces(run) && !is_harmless_lease(run)),
    is_repeatable: true,
    why: "overwrites history on a shared branch, or may drop somebody else's commits",
    preflight: "look at the remote branch's commits; after a fetch in the same command, add `--force-if-includes`",
    // A fetch would renew the lease on commits that nobody has seen.
    advice: "",
    holds: &["git push --force-with-lease", "git push --force-with-lease origin \"fix/$NAME\""],
    passes: &["git push --force-with-lease origin topic", "git push --force-with-lease --dry-run"],
    ..FORCES
};

pub(super) const DELETES: Rule = Rule {
    id: "git.push-delete",
    risk: Risk::High,
    when: Some(|run| run.has("-d --delete --prune") || Plan::of(run).updates.iter().any(Update::deletes)),
    why: "deletes a branch or tag on the remote",
    rollback: "push it again from a clone that still has it",
    advice: FETCH_FIRST,
    holds: &["git push origin --delete old", "git push origin :old"],
    passes: &["git push origin HEAD:topic"],
    ..PUSH
};

pub(super) const SENDS_TAGS: Rule = Rule {
    id: "git.push-tags",
    when: Some(sends_tags),
    why: "publishes tags, which often starts a release",
    rollback: "delete the tag on the remote; a release that it started stays",
    holds: &["git push --tags", "git push origin v1.2.0", "git tag nightly && git push origin nightly"],
    passes: &["git tag v1.2.0", "git push origin v2-redesign"],
    ..PUSH
};

pub(super) const TO_PROTECTED: Rule = Rule {
    id: "git.push-protected",
    when: Some(updates_shared_branch),
    why: "pushes to a shared branch",
    rollback: "push a `git revert` of the commits",
    instead: Some("git push origin HEAD:a-topic-branch"),
    holds: &[
        "git push origin main",
        "git push",
        "git push origin topic:refs/heads/release/2",
        "git switch prod && git push -u origin HEAD",
    ],
    passes: &["git push -u origin topic", "git checkout -b fix && git push", "git push origin main:backup"],
    ..PUSH
};

pub(super) const TO_UNKNOWN: Rule = Rule {
    id: "git.push-unknown",
    when: Some(|run| !run.walker.is_in_file() && Plan::of(run).updates.iter().any(|update| update.target.is_none())),
    why: "pushes to a branch that can't be worked out",
    preflight: "name the branch in the command; a topic branch needs no approval",
    advice: "With a topic branch named in the command, it needs no approval.",
    holds: &["git push origin \"$BRANCH\"", "cd \"$REPO\" && git push", "git switch - && git push"],
    passes: &["BRANCH=fix; git push origin \"$BRANCH\"", "git push origin \"feature/$NAME\""],
    ..TO_PROTECTED
};

pub(super) const TO_TOPIC: Rule = Rule {
    id: "git.push",
    level: Level::Strict,
    risk: Risk::Low,
    why: "pushes to a remote",
    rollback: "push a `git revert`, or delete the remote branch",
    holds: &["git push -u origin topic"],
    passes: &["git push -n origin topic"],
    ..PUSH
};

/// `git subtree push` ends in a plain push, of a commit that it has yet to make.
pub(super) fn subtree(run: &mut Run) {
    if let [remote, refspec] = run.after("subtree push").as_slice() {
        let branch = refspec.trim_start_matches('+').rsplit(':').next().unwrap_or(refspec);
        run.hand_over(&["git", "push", remote, &format!("{}:{branch}", value::UNKNOWN)].map(Value::derived));
    }
}

/// These override a lease.
fn forces(run: &Run) -> bool {
    let plan = Plan::of(run);
    run.has("-f --force") || plan.mirrors || plan.updates.iter().any(|update| update.forces)
}

fn is_harmless_lease(run: &Run) -> bool {
    run.spares_harmless(&FORCES_WITH_LEASE) && !updates_shared_branch(run) && leases::drops_only_own(run)
}

fn sends_tags(run: &Run) -> bool {
    let plan = Plan::of(run);
    let is_tag = |update: &Update| update.target.as_ref().is_some_and(|name| name.starts_with("refs/tags/"));
    run.has("--tags --follow-tags") || plan.updates.iter().any(is_tag) || plan.brings_tags(run)
}

pub(super) fn is_shared_name(branch: &str) -> bool {
    listed(PROTECTED, branch)
}

fn updates_shared_branch(run: &Run) -> bool {
    let plan = Plan::of(run);
    let default = repository::root(run).and_then(|root| run.world().default_branch(&root, &plan.remote));
    let mut branches = plan.updates.iter().filter_map(Update::branch);
    run.has("--all --branches") || branches.any(|branch| is_shared_name(branch) || default.as_deref() == Some(branch))
}

pub(super) fn witness(run: &Run) -> Option<Witness> {
    let plan = Plan::of(run);
    let mut updates = Vec::new();
    for update in &plan.updates {
        let current = repository::branch(run).filter(|_| matches!(update.source.as_str(), "HEAD" | "@"));
        let target = update.branch().or(update.target.as_deref())?;
        updates.push((current.unwrap_or(update.source.clone()), target.to_owned()));
    }
    for (flags, refs) in [("--all --branches", "refs/heads/*"), ("--tags", "refs/tags/*")] {
        updates.extend((plan.mirrors || run.has(flags)).then(|| (refs.to_owned(), refs.to_owned())));
    }
    let are_known = |(source, target): &(String, String)| value::is_known(source) && value::is_known(target);
    if !updates.iter().all(are_known) || !value::is_known(&plan.remote) {
        return None;
    }
    let forces = forces(run) || run.has("--force-with-lease");
    Some(Witness::Push(Push { folder: repository::root(run)?, remote: plan.remote, updates, forces }))
}
