//! The settings files and plugins in which hooks can be registered.

use crate::install::registration;
use crate::{LOCAL_SETTINGS, PROJECT_SETTINGS};
use installer::hook_lists;
use model::text::without_bom;
use model::{Checkup, Health};
use serde_json::Value;
use std::path::{Path, PathBuf};
use system::{Machine, files};

const MANAGED_FOLDERS: [&str; 2] = ["/etc/claude-code", "/Library/Application Support/ClaudeCode"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SourceLevel {
    User,
    Project,
    Local,
    Managed,
    Plugin,
    /// A plugin that the managed settings enable.
    ManagedPlugin,
    /// A plugin that `--plugin-dir` names.
    PluginFolder,
}

pub(super) struct HookSource {
    pub path: PathBuf,
    pub level: SourceLevel,
    pub plugin: Option<PathBuf>,
    settings: Value,
}

/// The weakest first.
pub(super) fn find(plugin_dir: Option<&Path>, machine: &Machine, checkup: &mut Checkup) -> Vec<HookSource> {
    let (project, user) = (machine.require_project().ok(), machine.environment.client_config.as_deref());
    let mut places: Vec<(PathBuf, SourceLevel)> = Vec::new();
    places.extend(user.map(|folder| (folder.join("settings.json"), SourceLevel::User)));
    places.extend(project.map(|root| (root.join(PROJECT_SETTINGS), SourceLevel::Project)));
    places.extend(project.map(|root| (root.join(LOCAL_SETTINGS), SourceLevel::Local)));
    places.extend(managed_files(user, checkup).into_iter().map(|path| (path, SourceLevel::Managed)));
    let mut sources = Vec::new();
    for (path, level) in places {
        sources.extend(read(&path, checkup).map(|settings| HookSource { path, level, plugin: None, settings }));
    }

    let plugin = match plugin_dir {
        Some(folder) => Some((machine.folder.join(folder), SourceLevel::PluginFolder)),
        None => user.and_then(|user| enabled_plugin(&sources, user, checkup)),
    };
    if let Some((root, level)) = plugin {
        let path = root.join("hooks.json");
        if !path.exists() {
            checkup.add(
                Health::Warning,
                format!("{} is no plugin: it has no hooks.json", root.display()),
                "name the folder that the archive unpacked to, or install the plugin again",
            );
        }
        sources.extend(read(&path, checkup).map(|settings| HookSource { path, level, plugin: Some(root), settings }));
    }
    sources
}

/// The weakest first: the main file, its drop-ins by name, and the client's copy of what a server delivered.
fn managed_files(user: Option<&Path>, checkup: &mut Checkup) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for folder in MANAGED_FOLDERS.map(Path::new) {
        let mut drop_ins = files::list(&folder.join("managed-settings.d")).unwrap_or_else(|problem| {
            checkup.add(Health::Warning, problem.message, "ask your administrator whether it switches hooks off");
            Vec::new()
        });
        drop_ins.retain(|path| is_drop_in(path));
        drop_ins.sort();
        paths.push(folder.join("managed-settings.json"));
        paths.extend(drop_ins);
    }
    paths.extend(user.map(|folder| folder.join("remote-settings.json")));
    paths
}

fn is_drop_in(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.ends_with(".json") && !name.starts_with('.') && path.is_file()
}

fn enabled_plugin(sources: &[HookSource], user: &Path, checkup: &mut Checkup) -> Option<(PathBuf, SourceLevel)> {
    let (source, (name, is_on)) = sources.iter().rev().find_map(|source| {
        let switches = source.setting("enabledPlugins")?.as_object()?;
        Some((source, switches.iter().rfind(|(name, _)| name.starts_with("interlock@"))?))
    })?;
    if *is_on != true {
        return None;
    }
    let installed = read(&user.join("plugins/installed_plugins.json"), checkup)?;
    let root = installed.get("plugins")?.get(name)?.get(0)?.get("installPath")?.as_str()?;
    Some((
        root.into(),
        if source.level == SourceLevel::Managed { SourceLevel::ManagedPlugin } else { SourceLevel::Plugin },
    ))
}

fn read(path: &Path, checkup: &mut Checkup) -> Option<Value> {
    match parse(path) {
        Ok(settings) => settings,
        Err(problem) => {
            checkup.add(
                Health::Problem,
                problem.message,
                "correct the file; until then Claude Code can use none of it",
            );
            None
        }
    }
}

/// None for a file that is missing or blank.
fn parse(path: &Path) -> model::Result<Option<Value>> {
    match files::read(path)? {
        Some(text) if !text.trim().is_empty() => {
            serde_json::from_str(without_bom(&text)).map(Some).map_err(files::cannot("parse", path))
        }
        _ => Ok(None),
    }
}

impl HookSource {
    pub fn setting(&self, name: &str) -> Option<&Value> {
        self.settings.get(name)
    }

    /// What installs it again.
    pub fn cure(&self) -> &'static str {
        match self.level {
            SourceLevel::User => "run `interlock install --user`",
            SourceLevel::Project => "run `interlock install`",
            SourceLevel::Local => "run `interlock install --local`",
            SourceLevel::Managed => "have your administrator run `interlock install --managed`",
            SourceLevel::Plugin | SourceLevel::ManagedPlugin | SourceLevel::PluginFolder => "install the plugin again",
        }
    }

    pub fn has_hooks(&self) -> bool {
        registration::events().iter().any(|(event, binary)| !self.hooks(event, binary).is_empty())
    }

    /// Interlock's hooks for an event, each with its group. One that was registered by hand counts too.
    pub fn hooks(&self, event: &str, binary: &str) -> Vec<(&Value, &Value)> {
        let hooks = hook_lists::listed(&self.settings, event).into_iter().map(|listed| (listed.group, listed.hook));
        // The client runs a hook only from inside a group.
        let hooks = hooks.filter(|(group, _)| group.get("hooks").is_some());
        let is_by_hand = |hook: &Value| {
            let program = hook.get("command").and_then(Value::as_str).unwrap_or_default().trim_matches(['"', '\'']);
            let folder = Path::new(program).parent().filter(|_| Path::new(program).ends_with(binary));
            folder.is_some_and(|folder| {
                self.plugin.is_some() || folder.join("interlock").is_file() || (program == binary && binary != "stop")
            })
        };
        hooks.filter(|(_, hook)| hook_lists::is_own(hook) || is_by_hand(hook)).collect()
    }
}
