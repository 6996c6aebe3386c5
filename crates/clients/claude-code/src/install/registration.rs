//! Derives the entries for a settings file from `hooks.json`, the one registration table.

use super::Extent;
use installer::launcher::{self, MARK, NOT_FOUND, REQUIRED};
use model::{Problem, Result};
use serde_json::{Map, Value};
use std::path::Path;

const TABLE: &str = include_str!("../../../../../hooks.json");
const PLUGIN_FOLDER: &str = "${CLAUDE_PLUGIN_ROOT}/bin/";
const CHECKPOINT_FLAG: &str = "--checkpoint";

/// Verbs that can't loosen the guard or run another program, so that the agent needn't ask before each.
const HARMLESS_VERBS: &str = "approvals list, approvals show, approvals reject, branch guard, confidence log, \
    context status, context quiet, doctor, explain, handoff ack, handoff anchor, handoff watch, handoff write, log, \
    memory audit judge, memory audit finish, mode explore, mode status, snippet list, session list, phase current, policy check, policy show, pr-review, \
    docs check, node, plan, preferences read, roadmap add, roadmap create, roadmap read, rules, state advance, state read, status, \
    todo, workflow resume, workflow start";

/// The commands whose harmless verbs an agent needs with the guard alone. The hooks speak of the context either way.
const GUARD_NOUNS: [&str; 8] = ["approvals", "context", "doctor", "explain", "log", "policy", "rules", "status"];

pub(super) fn permissions(extent: Extent) -> impl Iterator<Item = String> {
    let is_needed = move |verb: &&str| {
        extent == Extent::Full || GUARD_NOUNS.iter().any(|noun| verb.split(' ').next() == Some(noun))
    };
    HARMLESS_VERBS.split(", ").filter(is_needed).map(|verb| format!("Bash(interlock {verb}:*)"))
}

/// The hook binaries that `text` names; some come twice.
fn binaries_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(PLUGIN_FOLDER).skip(1).filter_map(|rest| rest.split(['\\', '"']).next())
}

pub(super) fn binaries() -> Vec<&'static str> {
    binaries_in(TABLE).collect()
}

/// Each event, with its binary.
pub(crate) fn events() -> Vec<(String, String)> {
    let binary = |groups: &Value| binaries_in(&groups.to_string()).next().unwrap_or_default().to_owned();
    table().unwrap_or_default().iter().map(|(event, groups)| (event.clone(), binary(groups))).collect()
}

pub(super) fn table() -> Result<Map<String, Value>> {
    #[derive(serde::Deserialize)]
    struct Table {
        hooks: Map<String, Value>,
    }
    let table = serde_json::from_str::<Table>(TABLE).map(|table| table.hooks);
    table.map_err(|error| Problem::new(format!("hooks.json is broken: {error}")))
}

/// Whether it is the hook that keeps unsaved work saved, in the background.
pub(crate) fn is_checkpoint(hook: &Value) -> bool {
    hook.to_string().contains(CHECKPOINT_FLAG)
}

pub(crate) fn takes_checkpoint(event: &str) -> bool {
    table().is_ok_and(|table| table.get(event).is_some_and(is_checkpoint))
}

/// The groups for each event. Without a folder they hold no machine's path, and so can be committed.
pub(super) fn entries(folder: Option<&Path>) -> Result<Map<String, Value>> {
    let mut table = table()?;
    for (event, groups) in &mut table {
        let hooks =
            groups.as_array_mut().into_iter().flatten().filter_map(|group| group.get_mut("hooks")?.as_array_mut());
        for command in hooks.flatten().filter_map(|hook| hook.get_mut("command")) {
            let (binary, flags) = program_of(command.as_str().unwrap_or_default());
            // Cursor runs these too, and adds the payload to the command's end as a here-document. Without the braces
            // the mark would hide that, and the shell would run the payload.
            let start = launcher::start(binary, flags, folder);
            *command = format!("{{ {start}; {}{MARK}\n}}", when_missing(event)).into();
        }
    }
    Ok(table)
}

/// The binary and the flags in a command of the table.
pub(super) fn program_of(command: &str) -> (&str, &str) {
    (binaries_in(command).next().unwrap_or_default(), command.rsplit('"').next().unwrap_or_default())
}

/// A teammate who doesn't have Interlock can still work, and is told once.
fn when_missing(event: &str) -> String {
    match event {
        "PreToolUse" | "PreSkillShellCommand" => launcher::if_required(&format!("echo '{REQUIRED}' >&2")),
        "SessionStart" => format!(r#"echo '{{"systemMessage":"{NOT_FOUND}"}}'"#),
        _ => "exit 0".into(),
    }
}
