//! The settings files and plugins in which hooks can be registered.

use super::{Checks, Health};
use crate::install::registration;
use model::text::without_bom;
use serde_json::Value;
use std::path::{Path, PathBuf};
use system::{Machine, files};

const MANAGED: [&str; 2] =
    ["/etc/claude-code/managed-settings.json", "/Library/Application Support/ClaudeCode/managed-settings.json"];

pub(super) struct Source {
    pub path: PathBuf,
    /// What installs it again.
    pub cure: &'static str,
    pub plugin: Option<PathBuf>,
    pub settings: Value,
}

/// The weakest first.
pub(super) fn find(plugin_dir: Option<&Path>, machine: &Machine, checks: &mut Checks) -> Vec<Source> {
    let (project, user) = (machine.require_project().ok(), machine.environment.client_config.as_deref());
    let places = [
        (user.map(|folder| folder.join("settings.json")), "run `interlock install --user`"),
        (project.map(|root| root.join(".claude/settings.json")), "run `interlock install`"),
        (project.map(|root| root.join(".claude/settings.local.json")), "run `interlock install --local`"),
    ];
    let managed = MANAGED.map(|path| (Some(PathBuf::from(path)), "ask your administrator"));
    let places = places.into_iter().chain(managed).filter_map(|(path, cure)| Some((path?, cure)));
    let mut sources: Vec<Source> = places
        .filter_map(|(path, cure)| Some(Source { settings: read(&path, checks)?, path, cure, plugin: None }))
        .collect();

    let switches = sources.iter().filter_map(|source| source.settings.get("enabledPlugins")?.as_object()).flatten();
    let enabled = switches.rev().find(|(name, _)| name.starts_with("interlock@")).filter(|(_, is_on)| **is_on == true);
    let installed = |name: &str| {
        read(&user?.join("plugins/installed_plugins.json"), checks)?
            .get("plugins")?
            .get(name)?
            .get(0)?
            .get("installPath")?
            .as_str()
            .map(PathBuf::from)
    };
    if let Some(root) = plugin_dir
        .map(|folder| machine.folder.join(folder))
        .or_else(|| enabled.map(|(name, _)| name.as_str()).and_then(installed))
    {
        let path = root.join("hooks.json");
        if !path.exists() {
            checks.add(
                Health::Warning,
                format!("{} is no plugin: it has no hooks.json", root.display()),
                "name the folder that the archive unpacked to, or install the plugin again",
            );
        }
        sources.extend(read(&path, checks).map(|settings| Source {
            path,
            cure: "install the plugin again",
            plugin: Some(root),
            settings,
        }));
    }
    sources
}

fn read(path: &Path, checks: &mut Checks) -> Option<Value> {
    let parse = |text: String| serde_json::from_str(without_bom(&text)).map_err(files::cannot("parse", path));
    let settings =
        files::read(path).and_then(|text| text.filter(|text| !text.trim().is_empty()).map(parse).transpose());
    settings
        .map_err(|problem| {
            checks.add(Health::Problem, problem.message, "correct the file; until then Claude Code ignores all of it")
        })
        .ok()?
}

impl Source {
    pub fn is_managed(&self) -> bool {
        MANAGED.iter().any(|path| self.path == Path::new(path))
    }

    pub fn has_hooks(&self) -> bool {
        registration::events().iter().any(|(event, binary)| !self.hooks(event, binary).is_empty())
    }

    /// Interlock's hooks for an event, each with its group. One that was registered by hand counts too.
    pub fn hooks(&self, event: &str, binary: &str) -> Vec<(&Value, &Value)> {
        let groups = self.settings.pointer(&format!("/hooks/{event}")).and_then(Value::as_array).into_iter().flatten();
        let hooks = groups.flat_map(|group| {
            group.get("hooks").and_then(Value::as_array).into_iter().flatten().map(move |hook| (group, hook))
        });
        let is_by_hand = |hook: &Value| {
            let program = hook.get("command").and_then(Value::as_str).unwrap_or_default().trim_matches(['"', '\'']);
            let folder = Path::new(program).parent().filter(|_| Path::new(program).ends_with(binary));
            folder.is_some_and(|folder| {
                self.plugin.is_some() || folder.join("interlock").is_file() || (program == binary && binary != "stop")
            })
        };
        hooks.filter(|(_, hook)| registration::is_own(hook) || is_by_hand(hook)).collect()
    }
}
