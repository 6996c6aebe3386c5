//! Codex runs a hook only once the user has trusted its hash, at its position in its file. Managed hooks need no
//! trust.

use crate::agent::{Agent, Form, UserFolder};
use crate::config_file::{ConfigFile, entries};
use crate::hook_table::{AFTER_CALL, GUARD, HookShell, HookTable, PROMPT, SESSION_START, STOP, WhenMissing, grouped};
use crate::obstacle::Obstacle;
use crate::registration::Registration;
use installer::hook_lists::{self, Listed, Positions};
use installer::{Comments, InstallScope};
use model::{Health, Result};
use others::codex::CLIENT;
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};
use system::files::real_path;

const PROJECT_HOOKS: &str = ".codex/hooks.json";
const SYSTEM_CONFIG: &str = "/etc/codex/config.toml";
const REQUIREMENTS: &str = "/etc/codex/requirements.toml";

pub(super) const AGENT: Agent = Agent {
    client: &CLIENT,
    programs: &["codex"],
    user_folder: UserFolder { at_home: CLIENT.folders.own, variables: &[(CLIENT.variables.config, "")] },
    files: &[
        (InstallScope::Project, PROJECT_HOOKS),
        (InstallScope::User, "hooks.json"),
        (InstallScope::Managed, "/etc/codex/hooks.json"),
    ],
    looks_upwards: true,
    form: Form::Hooks(&HOOKS),
    obstacles,
    answer: ["/hookSpecificOutput/permissionDecision", "/hookSpecificOutput/permissionDecisionReason"],
};

const HOOKS: HookTable = HookTable {
    events: &[
        ("PreToolUse", GUARD),
        ("PostToolUse", AFTER_CALL),
        ("SessionStart", SESSION_START),
        ("SubagentStart", SESSION_START),
        ("UserPromptSubmit", PROMPT),
        ("Stop", STOP),
    ],
    item,
    timeout: ("timeout", 1.0),
    fail_closed: Some("onFailure"),
    shell: HookShell::Unknown,
    when_missing: WhenMissing { notice: "systemMessage", pass: None, refusal: None },
    comments: Comments::Refused,
    positions: Positions::Kept,
    is_versioned: false,
};

fn item(binary: &str, command: String) -> Value {
    let hook = match binary {
        GUARD => json!({ "type": "command", "command": command, "timeout": 10, "onFailure": "block" }),
        _ => json!({ "type": "command", "command": command, "timeout": 10 }),
    };
    grouped(binary, &hook)
}

fn obstacles(place: &Registration) -> Result<Vec<Obstacle>> {
    let user = ConfigFile::read(place.user_file("config.toml"))?;
    let mut obstacles = Vec::from_iter(switch(place, &user)?);
    let root = &place.machine.project.root;
    let is_of_project = place.scope == InstallScope::Project;
    if is_of_project && !is_trusted(root, place, &user) {
        obstacles.push(Obstacle::untrusted(CLIENT.name, root, "skips the project's hooks"));
    }
    let hooks =
        ConfigFile::read(if is_of_project { place.main_checkout().join(PROJECT_HOOKS) } else { place.file.clone() })?;
    if is_of_project && place.main_checkout() != *root && !hook_lists::has_own(&hooks.root) {
        let fault = format!("in a linked worktree Codex reads {}, which lacks the hooks", hooks.path.display());
        obstacles.push(Obstacle::fatal(fault, format!("{} in the main checkout too", place.cure())));
    }
    if let Some((key, _)) =
        entries(Some(&hooks.root)).find(|(key, _)| !["hooks", "description"].contains(&key.as_str()))
    {
        obstacles.push(Obstacle::fatal(
            format!("Codex skips {} for its key `{key}`", hooks.path.display()),
            "remove that key",
        ));
    }
    if place.scope != InstallScope::Managed {
        obstacles.extend(unreviewed(&hooks, &user));
    } else if ConfigFile::read(PathBuf::from(REQUIREMENTS))?.get("features.hooks").is_none() {
        obstacles.push(Obstacle {
            health: Health::Warning,
            fault: "any user of Codex can switch the managed hooks off, with `features.hooks`".into(),
            cure: format!("put `hooks = true` under `[features]` in {REQUIREMENTS}"),
        });
    }
    Ok(obstacles)
}

/// Trust in a folder above the project's root doesn't count.
fn is_trusted(folder: &Path, place: &Registration, user: &ConfigFile) -> bool {
    let level = |folder: &Path| {
        let (_, project) = entries(user.get("projects")).find(|(path, _)| real_path(Path::new(path)) == folder)?;
        project.get("trust_level")
    };
    let level = level(folder).or_else(|| level(&place.machine.project.root)).or_else(|| level(&place.main_checkout()));
    level.is_some_and(|level| level == "trusted")
}

/// The strongest file that speaks of the feature decides.
fn switch(place: &Registration, user: &ConfigFile) -> Result<Option<Obstacle>> {
    let requirements = ConfigFile::read(PathBuf::from(REQUIREMENTS))?;
    if place.scope != InstallScope::Managed && requirements.get("allow_managed_hooks_only") == Some(&json!(true)) {
        return Ok(Some(Obstacle::switch("allow_managed_hooks_only", &requirements.path)));
    }
    let machine = place.machine;
    let folders = machine.folder.ancestors().take_while(|folder| folder.starts_with(&machine.project.root));
    let trusted = folders.filter(|folder| is_trusted(folder, place, user));
    let of_project =
        trusted.map(|folder| ConfigFile::read(folder.join(".codex/config.toml"))).collect::<Result<Vec<_>>>()?;
    let system = ConfigFile::read(PathBuf::from(SYSTEM_CONFIG))?;
    for file in [&requirements].into_iter().chain(&of_project).chain([user, &system]) {
        for key in ["features.hooks", "features.codex_hooks"] {
            if let Some(is_on) = file.get(key).and_then(Value::as_bool) {
                return Ok((!is_on).then(|| Obstacle::switch(&format!("{key} = false"), &file.path)));
            }
        }
    }
    Ok(None)
}

/// The hooks that Codex skips for want of a matching trust record, by cause.
fn unreviewed(hooks: &ConfigFile, user: &ConfigFile) -> Vec<Obstacle> {
    let mut causes: Vec<(&str, Health, Vec<&str>)> = Vec::new();
    for (index, (event, _)) in HOOKS.events.iter().enumerate() {
        let own = hook_lists::listed(&hooks.root, event).into_iter().find(|listed| hook_lists::is_own(listed.hook));
        let Some(cause) = own.and_then(|listed| distrust(event, &listed, &hooks.path, user)) else { continue };
        match causes.iter_mut().find(|(known, ..)| *known == cause) {
            Some((.., events)) => events.push(event),
            None => causes.push((cause, if index < 2 { Health::Problem } else { Health::Warning }, vec![event])),
        }
    }
    let obstacle = |(cause, health, events): (&str, Health, Vec<&str>)| Obstacle {
        health,
        fault: format!("{}: Codex skips hooks that {cause} ({})", hooks.path.display(), events.join(", ")),
        cure: "start `codex` in a terminal and trust them when it asks, or under `/hooks`".into(),
    };
    causes.into_iter().map(obstacle).collect()
}

fn distrust(event: &str, listed: &Listed, file: &Path, user: &ConfigFile) -> Option<&'static str> {
    let (event, (group, hook)) = (snake_case(event), listed.position);
    let position = format!(":{event}:{group}:{hook}");
    // Codex resolves a folder that `CODEX_HOME` names, and takes any other as it is spelt.
    let file = match file.parent().zip(file.file_name()) {
        Some((folder, name)) if AGENT.user_folder.is_named() && user.path.starts_with(folder) => {
            real_path(folder).join(name)
        }
        _ => file.to_owned(),
    };
    let record = user.get("hooks.state").and_then(|records| records.get(format!("{}{position}", file.display())));
    let field = |name: &str| record?.get(name);
    match field("trusted_hash") {
        _ if field("enabled") == Some(&json!(false)) => Some("are disabled"),
        None => Some("you haven't trusted"),
        Some(trusted) if *trusted != hash(&event, listed) => Some("have changed since you trusted them"),
        Some(_) => None,
    }
}

/// Of the hook as Codex understands it: with its defaults, and without the keys that it ignores.
fn hash(event: &str, listed: &Listed) -> String {
    let mut hook = Map::from_iter([("timeout".into(), json!(600)), ("async".into(), json!(false))]);
    for key in ["type", "command", "timeout", "async", "onFailure", "statusMessage", "additionalContextLimit"] {
        hook.extend(listed.hook.get(key).filter(|value| !value.is_null()).map(|value| (key.into(), value.clone())));
    }
    let matcher =
        listed.group.get("matcher").filter(|it| it.is_string() && !["user_prompt_submit", "stop"].contains(&event));
    let mut identity = match matcher {
        Some(matcher) => json!({ "event_name": event, "matcher": matcher, "hooks": [hook] }),
        None => json!({ "event_name": event, "hooks": [hook] }),
    };
    identity.sort_all_objects();
    format!("sha256:{:x}", Sha256::digest(identity.to_string()))
}

fn snake_case(name: &str) -> String {
    let parted = name.chars().flat_map(|letter| letter.is_uppercase().then_some('_').into_iter().chain([letter]));
    parted.skip(1).collect::<String>().to_lowercase()
}
