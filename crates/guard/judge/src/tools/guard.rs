//! Interlock's own programs. An agent may not approve for itself, or switch the guard off unasked.

use super::own_cli;
use crate::host::Host;
use crate::paths::CHANGES_MANAGED;
use crate::pattern::{flags, verbs, words};
use crate::rule::Rule;
use crate::table::{Family, Run, Tool};
use crate::walk::{Scope, Walker};
use model::paths::LastLink;
use model::{Entry, Risk, programs};
use std::path::PathBuf;

pub(super) const UNINSTALLS: Rule = Rule {
    id: "guard.uninstall",
    risk: Risk::High,
    verbs: verbs("uninstall"),
    why: "switches Interlock off",
    scope: "every later tool call",
    rollback: "interlock install",
    preflight: "check that the user asked for this",
    holds: &["interlock uninstall --user", "cargo uninstall interlock", "claude plugin disable interlock"],
    passes: &["interlock install", "cargo uninstall ripgrep", "claude plugin disable linter"],
    ..Rule::HOLD
};

/// For `cargo`'s row.
pub(super) const REMOVES_BINARIES: Rule = Rule { verbs: verbs("uninstall .. interlock"), ..UNINSTALLS };

pub(super) const FAMILY: Family = Family {
    name: "guard",
    tools: &[Tool {
        // `npx` takes the npm package's name.
        names: words("interlock interlock-guard"),
        values: flags(
            "--file --to-step --checkout --transcript --window --session --since --until --rule --verdict --limit -n \
                 --base --timeout-ms --flow",
        ),
        rules: &[
            Rule {
                id: "guard.self-approval",
                verbs: verbs("approve|trust, approvals approve"),
                why: "would let the agent approve for itself",
                scope: "every approval",
                holds: &[
                    "interlock approve P-3fa91c2e",
                    "script -qc 'interlock trust' /dev/null",
                    "yes | script -qc 'interlock approve' /dev/null",
                    "interlock approve --resume",
                    "npx -y interlock-guard@latest approve P-3fa91c2e",
                    "interlock approvals approve 3fa9 --resume",
                    "env -i interlock --json approvals --json approve",
                ],
                passes: &["interlock approvals list", "interlock explain 'interlock trust'"],
                ..Rule::DENY
            },
            UNINSTALLS,
            Rule { verbs: verbs("approvals notify"), ..RUNS_HOOK },
            Rule { verbs: verbs("install|uninstall"), when: Some(writes_drop_in), ..CHANGES_MANAGED },
        ],
        effects: Some(own_cli::follow),
        ..Tool::CLI
    }],
    reported: &[&RUNS_HOOK, &SCHEDULES_APPROVAL],
};

const RUNS_HOOK: Rule = Rule {
    id: "guard.run-hook",
    why: "runs one of Interlock's hooks, which could forge an approval",
    scope: "every approval",
    instead: Some("interlock explain 'COMMAND'"),
    holds: &["post-tool-use < answer.json", "~/.cargo/bin/pre-tool-use", "interlock approvals notify 3fa9"],
    passes: &["./hooks/pre-tool-use", "target/debug/post-tool-use < fixture.json", "docker stop web"],
    ..Rule::DENY
};

pub(crate) const SCHEDULES_APPROVAL: Rule = Rule {
    id: "guard.schedule-approval",
    why: "schedules a prompt that would pose as the user's approval",
    scope: "every approval",
    holds: &["@CronCreate /approve P-3fa91c2e", "@ScheduleWakeup  /interlock:approve P-3fa9"],
    passes: &["@CronCreate check whether the user has approved"],
    ..Rule::DENY
};

fn writes_drop_in(run: &Run) -> bool {
    run.has("--managed") && !run.has("--print") && run.scope.host == Host::Local
}

/// Reports a program that is one of the installed hooks. Other people's hooks have the same names.
pub(crate) fn check_program(walker: &mut Walker, name: &str, scope: &Scope) {
    let program = name.rsplit('/').next().unwrap_or(name);
    let machine = walker.machine(scope);
    let is_hook = program != programs::CLI && programs::ALL.contains(&program);
    let Some(places) = machine.places().filter(|_| is_hook) else { return };
    let is_installed = |folder: PathBuf| match name.contains('/') {
        true => machine.locate(&scope.absolute(name), LastLink::Follow).spelled() == folder.join(program),
        false => program.contains('-') || machine.entry(&folder.join(program)) != Entry::Missing,
    };
    if places.binaries().into_iter().chain(places.kept_programs()).any(is_installed) {
        walker.report(&RUNS_HOOK, None, scope);
    }
}
