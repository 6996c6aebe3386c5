//! Copilot CLI runs every file in its hooks folders. A trusted project can switch the user's off too.

use crate::agent::{Agent, Form, UserFolder};
use crate::config_file::{ConfigFile, deciding};
use crate::hook_table::{AFTER_CALL, GUARD, HookShell, HookTable, PROMPT, SESSION_START, STOP, WhenMissing};
use crate::obstacle::Obstacle;
use crate::registration::Registration;
use installer::hook_lists::Positions;
use installer::{Comments, InstallScope};
use model::Result;
use others::copilot::CLIENT;
use serde_json::json;
use std::path::Path;
use system::Environment;
use system::files::real_path;

const MANAGED_HOOKS: &str = "/etc/github-copilot/policy.d/interlock.json";
const LOCAL_SETTINGS: &str = ".github/copilot/settings.local.json";
/// The weakest first.
const PROJECT_SETTINGS: [&str; 4] =
    [claude_code::PROJECT_SETTINGS, claude_code::LOCAL_SETTINGS, ".github/copilot/settings.json", LOCAL_SETTINGS];
const SWITCH: &str = "disableAllHooks";

pub(super) const AGENT: Agent = Agent {
    client: &CLIENT,
    programs: &["copilot"],
    user_folder: UserFolder { at_home: CLIENT.folders.own, variables: &[(CLIENT.variables.config, "")] },
    files: &[
        (InstallScope::Project, ".github/hooks/interlock.json"),
        (InstallScope::Local, LOCAL_SETTINGS),
        (InstallScope::User, "hooks/interlock.json"),
        (InstallScope::Managed, MANAGED_HOOKS),
    ],
    looks_upwards: true,
    form: Form::Hooks(&HOOKS),
    obstacles,
    answer: ["/permissionDecision", "/permissionDecisionReason"],
};

const HOOKS: HookTable = HookTable {
    // Spelt like this, they get their payloads with Claude Code's names for the tools.
    events: &[
        ("PreToolUse", GUARD),
        ("PostToolUse", AFTER_CALL),
        ("PostToolUseFailure", AFTER_CALL),
        ("SessionStart", SESSION_START),
        ("UserPromptSubmit", PROMPT),
        ("Stop", STOP),
    ],
    item: |_, command| json!({ "type": "command", "bash": command, "timeoutSec": 10 }),
    timeout: ("timeoutSec", 1.0),
    fail_closed: None,
    shell: HookShell::Bash,
    when_missing: WhenMissing {
        notice: "additionalContext",
        pass: None,
        refusal: Some(|reason| json!({ "permissionDecision": "deny", "permissionDecisionReason": reason })),
    },
    comments: Comments::Refused,
    positions: Positions::Free,
    is_versioned: true,
};

fn obstacles(place: &Registration) -> Result<Vec<Obstacle>> {
    // Neither trust nor a switch reaches these.
    if place.scope == InstallScope::Managed {
        return Ok(Vec::new());
    }
    let (root, mut obstacles) = (&place.machine.project.root, Vec::new());
    if is_trusted(place)? {
        // The client passes over one that it can't read.
        let settings: Vec<_> =
            PROJECT_SETTINGS.iter().filter_map(|name| ConfigFile::read(root.join(name)).ok()).collect();
        obstacles.extend(deciding(&settings, SWITCH, true).map(|file| Obstacle::switch(SWITCH, file)));
    } else if place.scope != InstallScope::User {
        obstacles.push(Obstacle::untrusted(CLIENT.name, root, "skips the project's hooks"));
    }
    if place.scope != InstallScope::Local {
        let own = [ConfigFile::read(place.file.clone())?];
        obstacles.extend(deciding(&own, SWITCH, true).map(|file| Obstacle::switch(SWITCH, file)));
    }
    Ok(obstacles)
}

fn is_trusted(place: &Registration) -> Result<bool> {
    if Environment::client_variable("COPILOT_ALLOW_ALL").as_deref() == Some("true") {
        return Ok(true);
    }
    let config = ConfigFile::read(place.user_file("config.json"))?;
    let mut trusted = config.strings("trustedFolders").map(|folder| real_path(Path::new(folder)));
    Ok(trusted.any(|folder| place.machine.folder.starts_with(&folder) || place.main_checkout().starts_with(&folder)))
}
