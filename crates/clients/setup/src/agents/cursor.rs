//! Cursor, from its documentation alone. It has no known switch, and keeps its trust where no other program reads it.

use crate::agent::{Agent, Form, UserFolder};
use crate::hook_table::{AFTER_CALL, GUARD, HookShell, HookTable, PROMPT, SESSION_START, STOP, WhenMissing};
use crate::obstacle::Obstacle;
use crate::registration::Registration;
use installer::hook_lists::Positions;
use installer::{Comments, InstallScope};
use model::{Health, Result};
use others::cursor::CLIENT;
use serde_json::json;

const MANAGED_HOOKS: &str = match cfg!(target_os = "macos") {
    true => "/Library/Application Support/Cursor/hooks.json",
    false => "/etc/cursor/hooks.json",
};

pub(super) const AGENT: Agent = Agent {
    client: &CLIENT,
    programs: &["cursor", "cursor-agent"],
    user_folder: UserFolder { at_home: CLIENT.folders.own, variables: &[] },
    files: &[
        (InstallScope::Project, ".cursor/hooks.json"),
        (InstallScope::User, "hooks.json"),
        (InstallScope::Managed, MANAGED_HOOKS),
    ],
    looks_upwards: false,
    form: Form::Hooks(&HOOKS),
    obstacles,
    answer: ["/permission", "/agent_message"],
};

const HOOKS: HookTable = HookTable {
    events: &[
        ("preToolUse", GUARD),
        ("postToolUse", AFTER_CALL),
        ("postToolUseFailure", AFTER_CALL),
        ("sessionStart", SESSION_START),
        ("beforeSubmitPrompt", PROMPT),
        ("stop", STOP),
    ],
    item: |binary, command| match binary {
        GUARD => json!({ "command": command, "timeout": 10, "failClosed": true }),
        _ => json!({ "command": command, "timeout": 10 }),
    },
    timeout: ("timeout", 1.0),
    fail_closed: Some("failClosed"),
    shell: HookShell::Unknown,
    // With `failClosed`, silence refuses the call.
    when_missing: WhenMissing { notice: "additional_context", pass: Some(r#"{"permission":"allow"}"#), refusal: None },
    comments: Comments::Allowed,
    positions: Positions::Free,
    is_versioned: true,
};

fn obstacles(place: &Registration) -> Result<Vec<Obstacle>> {
    let trust = Obstacle {
        health: Health::Warning,
        fault: "Cursor runs a project's hooks only in a trusted workspace, which Interlock can't check".into(),
        cure: "trust the workspace in Cursor, or install with `--user`".into(),
    };
    Ok(Vec::from_iter((place.scope == InstallScope::Project).then_some(trust)))
}
