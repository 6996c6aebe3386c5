//! Where a path lands, and which changes to it are stopped, whichever program makes them.

pub(crate) mod agents;
mod credentials;
mod deletion;
pub(crate) mod globs;
pub(crate) mod links;
mod machine;
mod protected;
mod secrets;

pub use protected::EXAMPLE_CLIENT;

pub(crate) use deletion::REPLACES_SECRET;
pub(crate) use machine::{Machine, Zone, could_hold};
pub(crate) use protected::{CHANGES_GUARD, CHANGES_MANAGED};
pub(crate) use secrets::{SHOWS_SECRET_FILE, SHOWS_SECRET_VARIABLE, is_secret_at, reaches_saved_copies};

use crate::rule::Rule;
use model::Access;

pub(crate) const RULES: &[&Rule] = &[
    &deletion::WIPES_SYSTEM,
    &deletion::DELETES_PROJECT,
    &deletion::DELETES_HISTORY,
    &deletion::DELETES_WORKTREE,
    &deletion::DELETES_SECRET,
    &deletion::REPLACES_SECRET,
    &deletion::DELETES_ELSEWHERE,
    &deletion::DELETES_UNKNOWN,
    &secrets::SHOWS_SECRET_FILE,
    &secrets::SHOWS_SECRET_VARIABLE,
    &protected::OVERWRITES_DISK,
    &protected::CHANGES_SYSTEM_FILE,
    &protected::CHANGES_LOGIN_FILE,
    &protected::WRITES_STATE,
    &protected::CHANGES_GUARD,
    &protected::CHANGES_MANAGED,
];

/// The rules against a change. `spelling` is the path as the command gave it, since a protected name may be a
/// symlink to a plain one, as dotfiles often are.
pub(crate) fn rules_against(machine: &Machine, access: &Access, spelling: &str) -> Vec<&'static Rule> {
    let as_spelled = Access { target: Machine::as_spelled(spelling), ..access.clone() };
    let rules = [
        deletion::wipe(machine, access),
        deletion::rule_against(machine, access),
        protected::rule_against(machine, access),
        // `link/..` is not where its spelling says.
        deletion::wipe(machine, &as_spelled).filter(|_| !spelling.contains("..")),
        protected::rule_against(machine, &as_spelled),
    ];
    rules.into_iter().flatten().collect()
}

/// Whether writing to `word` writes to no file.
pub(crate) fn is_stream(word: &str) -> bool {
    crate::pattern::listed("- /dev/null /dev/zero /dev/std* /dev/tty* /dev/fd/* /dev/tcp/* /dev/udp/*", word)
}
