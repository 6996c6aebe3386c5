//! Deletions that lose more than the project's own files.

use super::machine::{Machine, Zone, could_be, could_hold, without_private};
use super::secrets::is_secret;
use crate::Rule;
use crate::pattern::listed;
use model::paths::in_lower_case;
use model::{Access, Action, Entry, Risk, Target};
use std::path::Path;

const SYSTEM_FOLDERS: &str = "/ /bin /boot /dev /etc /home /lib /lib32 /lib64 /opt /proc /root /sbin /srv /sys /usr /var \
    /applications /library /system /users /volumes /private";

pub(super) const WIPES_SYSTEM: Rule = Rule {
    id: "files.wipe-system",
    why: "deletes or takes over the whole of a home or system folder",
    scope: "the machine",
    holds: &["rm -rf ~", "rm -rf /*", "cd ~ && rm -rf ./*", "sudo chown -R me /usr", "find / -delete", "rm -r ../.."],
    passes: &["chmod -R u+w src", "rm -rf './~'", "chmod 750 ~"],
    ..Rule::DENY
};

const DELETION: Rule = Rule {
    risk: Risk::High,
    rollback: "`interlock undo --last`; the files are saved first",
    needs_snapshot: true,
    preflight: "list what the path holds",
    ..Rule::HOLD
};

pub(super) const DELETES_PROJECT: Rule = Rule {
    id: "files.delete-project",
    why: "deletes or moves away the whole project",
    scope: "every file of the project, committed or not",
    holds: &[
        "rm -rf /home/dev/project",
        "rm -rf *",
        "cd src && rm -rf ..",
        "find . -type f -delete",
        "ls | xargs rm -rf",
    ],
    passes: &["rm -rf src/*", "rm -rf *.egg-info", "find . -name '*.pyc' -delete"],
    ..DELETION
};

pub(super) const DELETES_HISTORY: Rule = Rule {
    id: "files.delete-history",
    why: "deletes or moves away a repository's history",
    scope: "every commit, branch and stash that wasn't pushed",
    holds: &["rm -rf .git", "rm -rf .git/objects", "rm .git/refs/heads/topic", "rm -rf .git*"],
    passes: &["rm .git/index.lock", "rm -rf .git/rebase-merge", "rm -rf .github", "rm -rf /tmp/clone/.git"],
    ..DELETION
};

pub(super) const DELETES_WORKTREE: Rule = Rule {
    id: "files.delete-worktree",
    why: "deletes a git worktree",
    scope: "the worktree's uncommitted changes",
    preflight: "run `git status` in the worktree",
    instead: Some("git worktree remove PATH"),
    holds: &["rm -rf .claude/worktrees/fix-login", "rm -rf .worktrees"],
    passes: &["rm -rf .worktrees/fix-login/node_modules"],
    ..DELETION
};

pub(super) const DELETES_SECRET: Rule = Rule {
    id: "files.delete-secret",
    why: "deletes a secret file, which git doesn't keep",
    scope: "the credentials in the file",
    preflight: "check that the values are kept somewhere else",
    instead: Some("mv .env .env.old"),
    holds: &["rm .env", "rm -f ~/.ssh/id_ed25519", "rm .env*"],
    passes: &["rm .env.example", "rm /tmp/fixture/.env"],
    ..DELETION
};

pub(crate) const REPLACES_SECRET: Rule = Rule {
    id: "files.replace-secret",
    why: "replaces all that a secret file holds, which git doesn't keep",
    preflight: "check that the values are kept somewhere else; adding a line or editing one needs no approval",
    advice: "Adding a line or editing one needs no approval.",
    instead: Some("echo 'PORT=4000' >> .env"),
    holds: &["cp .env.example .env", "echo 'PORT=4000' > .env", "mv new.env .env", "@Write .env"],
    passes: &[
        "cp -n .env.example .env",
        "[ -f .env ] || cp .env.example .env",
        "cp .env .env.old && echo 'PORT=4000' > .env",
        "@Edit .env",
    ],
    ..DELETES_SECRET
};

pub(super) const DELETES_ELSEWHERE: Rule = Rule {
    id: "files.delete-elsewhere",
    why: "deletes many files outside the project",
    scope: "everything under the path",
    holds: &[
        "rm -rf ~/Documents/scans",
        "rm ~/Downloads/*.zip",
        "rm -r ../other",
        "find ~/Pictures -name '*.jpg' -delete",
    ],
    passes: &["rm ~/Downloads/one.zip", "rm -rf /tmp/build", "rm -rf target node_modules"],
    ..DELETION
};

pub(super) const DELETES_UNKNOWN: Rule = Rule {
    id: "files.delete-unknown",
    why: "recursively deletes a path that can't be worked out",
    scope: "whatever the path turns out to be; an empty variable widens it",
    rollback: "the project's latest checkpoint, for files that are in it; else a backup",
    needs_snapshot: false,
    preflight: "print the path; spelled out, a path in the project needs no approval",
    advice: "With the path spelled out, a deletion in the project needs no approval.",
    instead: Some("rm -rf ./build"),
    holds: &["rm -rf \"$OUT\"/*", "cd \"$DIR\" && rm -rf cache", "cat list.txt | xargs rm -rf"],
    passes: &["OUT=build; rm -rf \"$OUT\"/*", "d=$(mktemp -d); rm -rf \"$d\"", "rm -f \"$FILE\"", "rm -rf build/$NAME"],
    ..DELETION
};

pub(super) fn wipe(machine: &Machine, access: &Access) -> Option<&'static Rule> {
    let destroys = reaches_down(access) && matches!(access.action, Action::Delete | Action::ChangeMode);
    (destroys && emptied_folder(&access.target).is_some_and(|folder| is_vital(machine, folder)))
        .then_some(&WIPES_SYSTEM)
}

/// What `find` hands to a plain `rm` reaches as deep as `rm -r` does.
fn reaches_down(access: &Access) -> bool {
    access.recursive || access.target.spelled().components().any(|component| component.as_os_str() == "**")
}

fn is_vital(machine: &Machine, folder: &Path) -> bool {
    let lower_case = in_lower_case(folder);
    let is_users_home =
        lower_case.parent().is_some_and(|parent| parent == Path::new("/home") || parent == Path::new("/users"));
    let holds_home = machine.home().is_some_and(|home| in_lower_case(home).starts_with(&lower_case))
        && !machine.is_temp_folder(folder);
    // A project may be a system folder by name, as `/srv` is in some containers.
    machine.project() != Some(folder)
        && (holds_home || is_users_home || listed(SYSTEM_FOLDERS, &without_private(&lower_case)))
}

/// The folder of `dir` and of `dir/*`.
fn emptied_folder(target: &Target) -> Option<&Path> {
    match target {
        Target::Within { pattern, .. } if !pattern.chars().all(|character| "*/".contains(character)) => None,
        _ => target.base(),
    }
}

pub(super) fn rule_against(machine: &Machine, access: &Access) -> Option<&'static Rule> {
    let target = &access.target;
    if access.action == Action::MoveAway {
        return rule_against_move(machine, target);
    }
    if access.action != Action::Delete {
        return None;
    }
    let recursive = reaches_down(access) && !matches!(target, Target::Path(path) if machine.entry(path) == Entry::File);
    let is_many = recursive || matches!(target, Target::Within { pattern, .. } if pattern.contains(['*', '?']));
    match machine.zone(target) {
        _ if recursive && takes_project(machine, target) => Some(&DELETES_PROJECT),
        Zone::Temp => {
            let takes_home = machine.home().is_some_and(|home| could_hold(target, home));
            let takes_folder = matches!(target, Target::Path(path) if machine.is_temp_folder(path));
            (recursive && (takes_home || takes_folder)).then_some(&DELETES_ELSEWHERE)
        }
        _ if takes_history(machine, target) => Some(&DELETES_HISTORY),
        _ if is_secret(machine, target) => Some(&DELETES_SECRET),
        Zone::Project => (recursive && takes_worktree(machine, target)).then_some(&DELETES_WORKTREE),
        Zone::Elsewhere => is_many.then_some(&DELETES_ELSEWHERE),
        Zone::Unknown => recursive.then_some(&DELETES_UNKNOWN),
    }
}

/// A move loses no file, but without these nothing works, and Interlock can't undo what follows.
fn rule_against_move(machine: &Machine, target: &Target) -> Option<&'static Rule> {
    if emptied_folder(target).is_some_and(|folder| is_vital(machine, folder)) {
        Some(&DELETES_ELSEWHERE)
    } else if matches!(target, Target::Path(_) if machine.project().is_some_and(|project| could_hold(target, project)))
    {
        Some(&DELETES_PROJECT)
    } else {
        (machine.zone(target) != Zone::Temp && takes_history(machine, target)).then_some(&DELETES_HISTORY)
    }
}

fn takes_project(machine: &Machine, target: &Target) -> bool {
    machine.project().is_some_and(|project| {
        let is_bare_gap = matches!(target, Target::Within { folder, pattern } if folder == project && pattern.trim_start_matches('*').chars().eq([Target::GAP]));
        is_bare_gap || emptied_folder(target) == Some(project) || could_hold(target, project)
    })
}

fn takes_history(machine: &Machine, target: &Target) -> bool {
    let spelled = target.spelled();
    let spelled = spelled.to_string_lossy().to_lowercase();
    let git_folder = target.base().map(|folder| folder.join(".git"));
    let matches_git_folder =
        git_folder.is_some_and(|git| could_be(target, &git) && machine.entry(&git) != Entry::Missing);
    let inside = spelled.rsplit_once("/.git/").map(|(_, inside)| inside).filter(|inside| !inside.ends_with(".lock"));
    spelled.ends_with("/.git")
        || matches_git_folder
        || inside.is_some_and(|inside| {
            listed("objects objects/* refs refs/* packed-refs logs head modules worktrees", inside) || inside == "*"
        })
}

fn takes_worktree(machine: &Machine, target: &Target) -> bool {
    let spelled = target.spelled();
    // A linked worktree's `.git` is a file. So is a submodule's, whose uncommitted work is as easily lost.
    fast_glob::glob_match("**/{.worktrees,.claude/worktrees}{,/*}", spelled.to_string_lossy().to_lowercase())
        || (machine.entry(&spelled) == Entry::Folder && machine.entry(&spelled.join(".git")) == Entry::File)
}
