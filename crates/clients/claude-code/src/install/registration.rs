//! Derives the entries for a settings file from `hooks.json`, the one registration table. There, the hooks that every
//! tool call waits for have `args`, so that the client starts them with no shell.

use super::{Extent, InstallScope};
use crate::LOCAL_SETTINGS;
use installer::launcher::{self, MARK, MARK_ARGUMENT, NOT_FOUND, REQUIRED};
use model::text::shell_quoted;
use model::{Problem, Result};
use serde_json::{Map, Value, json};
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
pub(super) fn entries(folder: Option<&Path>, scope: InstallScope) -> Result<Map<String, Value>> {
    // Copilot CLI, Cursor and Claude Code before 2.1.139 ignore `args`, and give the bare path to a shell.
    let plain_folder = folder.and_then(Path::to_str).filter(|folder| shell_quoted(folder) == *folder);
    let notice = plain_folder.map_or(NOT_FOUND.into(), |folder| lockout_notice(folder, scope));
    let mut table = table()?;
    for (event, groups) in &mut table {
        let hooks =
            groups.as_array_mut().into_iter().flatten().filter_map(|group| group.get_mut("hooks")?.as_array_mut());
        for hook in hooks.flatten().filter_map(Value::as_object_mut) {
            let written = hook.get("command").and_then(Value::as_str).unwrap_or_default().to_owned();
            let (binary, flags) = program_of(&written);
            if let Some(folder) = plain_folder.filter(|_| hook.contains_key("args")) {
                hook.insert("command".into(), format!("{folder}/{binary}").into());
                hook.insert("args".into(), json!([MARK_ARGUMENT]));
                continue;
            }
            let (start, otherwise) = (launcher::start(binary, flags, folder), when_missing(event, &notice));
            // Cursor runs these too, and adds the payload to the command's end as a here-document. Without the braces
            // the mark would hide that, and the shell would run the payload.
            hook.insert("command".into(), format!("{{ {start}; {otherwise}{MARK}\n}}").into());
            hook.shift_remove("args");
        }
    }
    Ok(table)
}

/// The binary and the flags in a command of the table.
pub(super) fn program_of(command: &str) -> (&str, &str) {
    (binaries_in(command).next().unwrap_or_default(), command.rsplit_once('"').map_or("", |(_, flags)| flags))
}

/// With no shell in between, the client can't tell a guard that is gone from one that crashed, and refuses the call.
fn lockout_notice(folder: &str, scope: InstallScope) -> String {
    let file = if scope == InstallScope::User { "your user settings" } else { LOCAL_SETTINGS };
    format!(
        "Interlock is registered here, but its programs were not found in {folder}, so every tool call is refused. \
         Install it again and run: interlock install {}. To work without it, delete its hooks from {file}.",
        scope.flag()
    )
}

/// A teammate who doesn't have Interlock can still work. `notice` is given once.
fn when_missing(event: &str, notice: &str) -> String {
    match event {
        "PreToolUse" | "PreSkillShellCommand" => launcher::if_required(&format!("echo '{REQUIRED}' >&2")),
        "SessionStart" => format!(r#"echo '{{"systemMessage":"{notice}"}}'"#),
        _ => "exit 0".into(),
    }
}
