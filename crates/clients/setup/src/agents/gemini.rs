//! Gemini CLI keeps its hooks among its other settings, and runs none in a folder that it doesn't trust.

use crate::agent::{Agent, Form, UserFolder, named_path};
use crate::config_file::{ConfigFile, deciding, entries};
use crate::hook_table::{AFTER_CALL, GUARD, HookShell, HookTable, PROMPT, SESSION_START, STOP, WhenMissing, grouped};
use crate::obstacle::Obstacle;
use crate::registration::Registration;
use installer::hook_lists::Positions;
use installer::{Comments, InstallScope};
use model::Result;
use others::gemini::CLIENT;
use serde_json::json;
use std::path::Path;
use system::Environment;
use system::files::real_path;

const PROJECT_SETTINGS: &str = ".gemini/settings.json";
const SYSTEM_SETTINGS: &str = match cfg!(target_os = "macos") {
    true => "/Library/Application Support/GeminiCli/settings.json",
    false => "/etc/gemini-cli/settings.json",
};
const SYSTEM_VARIABLE: &str = "GEMINI_CLI_SYSTEM_SETTINGS_PATH";
const TRUST_VARIABLE: &str = "GEMINI_CLI_TRUST_WORKSPACE";
/// What the client shows while a hook runs, and what `hooksConfig.disabled` goes by.
const HOOK_NAME: &str = "interlock";

pub(super) const AGENT: Agent = Agent {
    client: &CLIENT,
    programs: &["gemini"],
    user_folder: UserFolder { at_home: CLIENT.folders.own, variables: &[("GEMINI_CLI_HOME", CLIENT.folders.own)] },
    files: &[
        (InstallScope::Project, PROJECT_SETTINGS),
        (InstallScope::User, "settings.json"),
        (InstallScope::Managed, SYSTEM_SETTINGS),
    ],
    looks_upwards: false,
    form: Form::Hooks(&HOOKS),
    obstacles,
    answer: ["/decision", "/reason"],
};

const HOOKS: HookTable = HookTable {
    events: &[
        ("BeforeTool", GUARD),
        ("AfterTool", AFTER_CALL),
        ("SessionStart", SESSION_START),
        ("BeforeAgent", PROMPT),
        ("AfterAgent", STOP),
    ],
    item: |binary, command| {
        grouped(binary, &json!({ "name": HOOK_NAME, "type": "command", "command": command, "timeout": 10_000 }))
    },
    timeout: ("timeout", 1_000.0),
    fail_closed: None,
    shell: HookShell::BashAfterExpansion,
    when_missing: WhenMissing { notice: "systemMessage", pass: None, refusal: None },
    comments: Comments::Allowed,
    positions: Positions::Free,
    is_versioned: false,
};

fn obstacles(place: &Registration) -> Result<Vec<Obstacle>> {
    let system = named_path(SYSTEM_VARIABLE, place.machine).unwrap_or(SYSTEM_SETTINGS.into());
    if place.scope == InstallScope::Managed && real_path(&system) != real_path(&place.file) {
        return Ok(vec![Obstacle::variable(SYSTEM_VARIABLE)]);
    }
    let defaults = named_path("GEMINI_CLI_SYSTEM_DEFAULTS_PATH", place.machine);
    let defaults = defaults.unwrap_or_else(|| system.with_file_name("system-defaults.json"));
    let mut settings = vec![
        ConfigFile::read(defaults)?,
        ConfigFile::read(place.user_file("settings.json"))?,
        ConfigFile::read(system)?,
    ];
    // A project has no say in whether it is trusted.
    let mut obstacles = Vec::from_iter(distrust(place, &settings)?);
    settings.insert(2, ConfigFile::read(place.session_folder().join(PROJECT_SETTINGS))?);

    let switched_off = deciding(&settings, "hooksConfig.enabled", false);
    obstacles.extend(switched_off.map(|file| Obstacle::switch("hooksConfig.enabled", file)));
    // The files' lists add up.
    let disabling = settings.iter().filter(|file| file.strings("hooksConfig.disabled").any(|name| name == HOOK_NAME));
    obstacles.extend(disabling.map(|file| Obstacle::switch("hooksConfig.disabled", &file.path)));
    Ok(obstacles)
}

fn distrust(place: &Registration, settings: &[ConfigFile]) -> Result<Option<Obstacle>> {
    let is = |name: &str, value: &str| Environment::client_variable(name).as_deref() == Some(value);
    for (name, value) in [("GEMINI_RESTRICTED_MODE", "true"), (TRUST_VARIABLE, "false")] {
        if is(name, value) {
            return Ok(Some(Obstacle::variable(name)));
        }
    }
    if is(TRUST_VARIABLE, "true") || deciding(settings, "security.folderTrust.enabled", false).is_some() {
        return Ok(None);
    }
    let file = named_path("GEMINI_CLI_TRUSTED_FOLDERS_PATH", place.machine);
    let rules = ConfigFile::read(file.or_else(|| place.user_file("trustedFolders.json")))?;
    let folder = place.session_folder();
    let covering = entries(Some(&rules.root)).filter(|(path, level)| {
        let path = Path::new(path);
        folder.starts_with(real_path(if *level == "TRUST_PARENT" { path.parent().unwrap_or(path) } else { path }))
    });
    let is_trusted = covering.max_by_key(|(path, _)| path.len()).is_some_and(|(_, level)| level != "DO_NOT_TRUST");
    Ok((!is_trusted).then(|| Obstacle::untrusted(CLIENT.name, folder, "runs no hook there, not even your own")))
}
