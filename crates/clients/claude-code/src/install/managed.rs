//! The drop-in for Claude Code's managed settings, whose hooks run for every user and can't be switched off by one.

use super::{Changes, Extent, registration};
use installer::managed::program_warnings;
use model::Result;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use system::{Machine, files, machine_wide};

/// The whole file is Interlock's, so it needs no manifest and no backup.
pub const DROP_IN: &str = match cfg!(target_os = "macos") {
    true => "/Library/Application Support/ClaudeCode/managed-settings.d/interlock.json",
    false => "/etc/claude-code/managed-settings.d/interlock.json",
};

pub struct DropIn {
    pub settings: Value,
    /// What would keep it from working for everyone.
    pub warnings: Vec<String>,
}

impl DropIn {
    /// Each hook is started by its path and with no shell, so that no variable of the user's has a say in it.
    pub fn new(machine: &Machine) -> Result<Self> {
        let folder = installer::programs::folder(&registration::binaries(), machine)?;
        let mut events = registration::table()?;
        let groups = events.values_mut().filter_map(Value::as_array_mut).flatten();
        let hooks = groups.filter_map(|group| group.get_mut("hooks")?.as_array_mut()).flatten();
        for hook in hooks.filter_map(Value::as_object_mut) {
            let (binary, flags) = registration::program_of(hook.get("command").and_then(Value::as_str).unwrap_or(""));
            let (program, arguments) = (folder.join(binary), json!(flags.split_whitespace().collect::<Vec<_>>()));
            hook.insert("command".into(), program.to_string_lossy().into());
            hook.insert("args".into(), arguments);
        }
        let allowed: Vec<String> = registration::permissions(Extent::GuardOnly).collect();
        let settings = json!({ "hooks": events, "permissions": { "allow": allowed } });
        Ok(Self { settings, warnings: program_warnings(&folder) })
    }

    pub fn write(&self) -> Result<Changes> {
        let (path, text) = (PathBuf::from(DROP_IN), format!("{:#}\n", self.settings));
        let is_current = files::read(&path).is_ok_and(|stored| stored.as_ref() == Some(&text));
        machine_wide::write(&path, &text)?;
        Ok(Changes {
            headline: "Interlock is installed for everyone on this machine.".into(),
            written: Vec::from_iter((!is_current).then(|| path.clone())),
            warnings: self.warnings.clone(),
            settings: path,
            ..Changes::default()
        })
    }
}

pub fn uninstall() -> Result<Changes> {
    let path = PathBuf::from(DROP_IN);
    let mut changes = Changes { settings: path.clone(), ..Changes::default() };
    if path.symlink_metadata().is_err() {
        changes.headline = format!("Interlock isn't installed in {DROP_IN}.");
        return Ok(changes);
    }
    files::remove(&path).map_err(|problem| problem.help("run this as root"))?;
    changes.removed.push(path);
    let policy = Path::new(model::MANAGED_POLICY);
    changes.left.extend(policy.exists().then(|| (policy.to_owned(), "it applies wherever Interlock is installed")));
    changes.headline = "Interlock is uninstalled from the managed settings.".into();
    Ok(changes)
}
