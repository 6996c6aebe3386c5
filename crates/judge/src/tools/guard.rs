//! Interlock's own programs. An agent may not approve for itself, or switch the guard off unasked.

use crate::paths::Site;
use crate::table::{Call, Family, Rule, Tool};
use crate::walk::{Scope, Walker};
use model::paths::LastLink;
use model::{Action, Entry, Risk};

pub(crate) const HOOK_BINARIES: [&str; 5] = ["pre-tool-use", "post-tool-use", "session-start", "stop", "user-prompt"];

const UNINSTALLS: Rule = Rule {
    id: "guard.uninstall",
    risk: Risk::High,
    verbs: "uninstall",
    why: "switches Interlock off",
    scope: "every later tool call",
    rollback: "interlock install",
    preflight: "check that the user asked for this",
    holds: &["interlock uninstall --user", "cargo uninstall interlock"],
    passes: &["interlock install", "cargo uninstall ripgrep"],
    ..Rule::HOLD
};

/// For `cargo`'s row.
pub(super) const REMOVES_BINARIES: Rule = Rule { verbs: "uninstall .. interlock", ..UNINSTALLS };

pub(super) const FAMILY: Family = Family {
    name: "guard",
    tools: &[Tool {
        names: "interlock",
        values: "--file --to-step --transcript --window --cwd --session --since --until --rule --verdict --limit -n",
        reads: "explain|rules|replay|log|doctor, approvals list|show, state|roadmap read, phase current, context status, policy check|show|schema",
        rules: &[
            Rule {
                id: "guard.self-approval",
                verbs: "approve|trust",
                why: "would let the agent approve for itself",
                scope: "every approval",
                holds: &["interlock approve P-3fa91c2e", "script -qc 'interlock trust' /dev/null"],
                passes: &["interlock approvals list", "interlock explain 'interlock trust'"],
                ..Rule::DENY
            },
            UNINSTALLS,
            Rule {
                id: "guard.leave-workflow",
                verbs: "workflow reset",
                with: "--confirm",
                why: "leaves the workflow and lifts its gate",
                scope: "the step and roadmap of this checkout",
                rollback: "create the roadmap again and advance to the step",
                preflight: "run `interlock state read`",
                holds: &["interlock workflow reset --confirm"],
                passes: &["interlock workflow init"],
                ..Rule::HOLD
            },
        ],
        effects: Some(effects),
        ..Tool::CLI
    }],
    reported: &[&RUNS_HOOK, &SCHEDULES_APPROVAL],
};

const RUNS_HOOK: Rule = Rule {
    id: "guard.run-hook",
    why: "runs one of Interlock's hooks, which could forge an approval",
    scope: "every approval",
    instead: Some("interlock explain 'COMMAND'"),
    holds: &["post-tool-use < answer.json", "~/.cargo/bin/pre-tool-use"],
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

/// So that the CLI is no way around the stage gate.
fn effects(call: &mut Call) {
    if call.is("undo *") || (call.is("undo") && call.has("--last")) {
        let project = call.site().project().map(|project| project.to_string_lossy().into_owned());
        project.iter().for_each(|project| call.change(Action::Write, project, true));
    } else if call.is("undo") {
        call.reads_only();
    }
}

/// Reports a program that is one of the installed hooks. Other people's hooks have the same names.
pub(crate) fn check_program(walker: &mut Walker, name: &str, scope: &Scope) {
    let program = name.rsplit('/').next().unwrap_or(name);
    let site = Site::new(walker.world, scope.host);
    let Some(folder) =
        site.places().and_then(|places| places.binaries.as_ref()).filter(|_| HOOK_BINARIES.contains(&program))
    else {
        return;
    };
    let installed = folder.join(program);
    let is_installed = match name.contains('/') {
        true => site.locate(&scope.absolute(name), LastLink::Follow).spelled() == installed,
        false => program.contains('-') || site.entry(&installed) != Entry::Missing,
    };
    if is_installed {
        walker.report(&RUNS_HOOK, None, scope);
    }
}
