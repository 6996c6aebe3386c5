//! `git push`, by what it sends and where.

use super::repository;
use crate::marks;
use crate::table::pattern::listed;
use crate::table::{Call, Level, Rule};
use model::{Push, Risk, Witness};

const PROTECTED: &str = "main master trunk develop release* prod*";

const PUSH: Rule = Rule {
    verbs: "push",
    unless: "-n --dry-run",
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
    instead: Some("git pull --rebase"),
    holds: &["git push -f origin topic", "git push origin +topic", "git push --mirror"],
    passes: &["git push --force --dry-run", "echo git push --force"],
    ..PUSH
};

pub(super) const FORCES_WITH_LEASE: Rule = Rule {
    id: "git.push-lease",
    with: "--force-with-lease",
    when: Some(|call| !forces(call)),
    is_repeatable: true,
    why: "overwrites history on the remote, unless somebody else has pushed",
    holds: &["git push --force-with-lease", "git push --force-with-lease=topic origin topic"],
    passes: &["git push --force-with-lease --dry-run"],
    ..FORCES
};

pub(super) const DELETES: Rule = Rule {
    id: "git.push-delete",
    risk: Risk::High,
    when: Some(|call| call.has("-d --delete --prune") || refspecs(call).iter().any(|it| it.starts_with(':'))),
    why: "deletes a branch or tag on the remote",
    rollback: "push it again from a clone that still has it",
    holds: &["git push origin --delete old", "git push origin :old"],
    passes: &["git push origin HEAD:topic"],
    ..PUSH
};

pub(super) const SENDS_TAGS: Rule = Rule {
    id: "git.push-tags",
    when: Some(|call| call.has("--tags --follow-tags") || refspecs(call).iter().any(|name| is_tag(call, name))),
    why: "publishes tags, which often starts a release",
    rollback: "delete the tag on the remote; a release that it started stays",
    holds: &["git push --tags", "git push origin v1.2.0", "git tag nightly && git push origin nightly"],
    passes: &["git tag v1.2.0", "git push origin v2-redesign"],
    ..PUSH
};

pub(super) const TO_PROTECTED: Rule = Rule {
    id: "git.push-protected",
    when: Some(|call| {
        call.has("--all --branches") || targets(call).iter().flatten().any(|name| is_protected(call, name))
    }),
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
    when: Some(|call| targets(call).contains(&None)),
    why: "pushes to a branch that can't be worked out",
    preflight: "name the branch in the command; a topic branch needs no approval",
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
pub(super) fn subtree(call: &mut Call) {
    if let [remote, refspec] = call.after("subtree push").as_slice() {
        let branch = refspec.trim_start_matches('+').rsplit(':').next().unwrap_or(refspec);
        call.hand_over(&["git", "push", remote, &format!("{}:{branch}", marks::UNKNOWN)].map(Into::into));
    }
}

/// These override a lease.
fn forces(call: &Call) -> bool {
    call.has("-f --force --mirror") || refspecs(call).iter().any(|refspec| refspec.starts_with('+'))
}

/// The operands after the remote.
fn refspecs(call: &Call) -> Vec<String> {
    call.after(if call.has("--repo") { "push" } else { "push *" })
}

fn remote(call: &Call) -> Option<String> {
    call.value("--repo").map(Into::into).or_else(|| call.after("push").into_iter().next())
}

/// The refspecs that the push names, or else those that git's settings give; None if they aren't known.
fn sent_refspecs(call: &Call) -> Option<Vec<String>> {
    match refspecs(call) {
        named if !named.is_empty() || call.has("--tags --all --branches --mirror") => Some(named),
        _ => call.world().push_refspecs(&call.path(".")?, remote(call).as_deref(), &repository::branch(call)?),
    }
}

pub(super) fn witness(call: &Call) -> Option<Witness> {
    let update = |refspec: &String| {
        let refspec = refspec.trim_start_matches('+');
        let (source, target) = refspec.split_once(':').unwrap_or((refspec, refspec));
        let named = |name: &str| {
            if matches!(name, "HEAD" | "@") { repository::branch(call) } else { None }.unwrap_or(name.into())
        };
        (if call.has("-d --delete") { String::new() } else { named(source) }, named(target))
    };
    let wholesale = [("--all --branches --mirror", "refs/heads/*"), ("--tags --mirror", "refs/tags/*")];
    let mut refspecs = sent_refspecs(call)?;
    refspecs.extend(wholesale.into_iter().filter(|(flags, _)| call.has(flags)).map(|(_, refs)| refs.to_owned()));
    let folder = repository::root(call)?;
    let configured = || call.world().push_remote(&folder, &repository::branch(call)?);
    let remote = remote(call).or_else(configured).unwrap_or_else(|| "origin".into());
    let is_known = refspecs.iter().chain([&remote]).all(|word| marks::is_known(word));
    let (updates, forces) =
        (refspecs.iter().map(update).collect(), forces(call) || call.has("--force-with-lease --mirror"));
    is_known.then_some(Witness::Push(Push { folder, remote, updates, forces }))
}

/// The branches that the push updates; None for one that isn't known.
fn targets(call: &Call) -> Vec<Option<String>> {
    let Some(refspecs) = sent_refspecs(call) else { return vec![None] };
    let target = |refspec: &String| match refspec.trim_start_matches('+').rsplit(':').next()? {
        "HEAD" | "@" => repository::branch(call),
        name => Some(name.trim_start_matches("refs/heads/").to_owned()),
    };
    let is_named = |name: &String| !name.starts_with(marks::is_mark) && !name.starts_with('*');
    refspecs.iter().map(|refspec| target(refspec).filter(is_named)).collect()
}

fn is_protected(call: &Call, branch: &str) -> bool {
    let default = || call.world().default_branch(&call.path(".")?, remote(call).as_deref().unwrap_or("origin"));
    listed(PROTECTED, branch) || default().is_some_and(|default| default == branch)
}

fn is_tag(call: &Call, name: &str) -> bool {
    let has_ref =
        |kind: &str| call.path(".").is_some_and(|folder| call.world().has_ref(&folder, &format!("refs/{kind}/{name}")));
    // The tag may be made by a program earlier in the command, such as `npm version`.
    let number = name.strip_prefix('v').unwrap_or(name);
    let looks_like_version =
        number.contains('.') && number.split(['.', '-']).take(2).all(|it| it.parse::<u32>().is_ok());
    let is_unknown_version = name.strip_prefix('v').is_some_and(|rest| rest.starts_with(marks::is_mark));
    name == "tag"
        || name.contains("refs/tags/")
        || call.walker.history.tags.iter().any(|tag| tag == name)
        || has_ref("tags")
        || ((looks_like_version || is_unknown_version) && !has_ref("heads"))
}
