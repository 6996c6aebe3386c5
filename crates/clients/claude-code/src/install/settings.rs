//! A Claude Code settings file: its hooks and permissions.

use super::manifest::{Extent, Manifest};
use super::registration::permissions;
use installer::hook_lists::{self, Positions};
use installer::{Comments, JsonFile};
use model::Result;
use serde_json::{Map, Value, json};
use std::path::Path;

pub(super) struct SettingsFile {
    pub file: JsonFile,
}

impl SettingsFile {
    pub fn read(path: &Path) -> Result<Self> {
        JsonFile::read(path, Comments::Refused).map(|file| Self { file })
    }

    pub fn disables_hooks(&self) -> bool {
        self.file.root.get("disableAllHooks") == Some(&Value::Bool(true))
    }

    pub fn has_registrations(&self) -> bool {
        hook_lists::has_own(&self.file.root)
    }

    pub fn register(&mut self, entries: Map<String, Value>, manifest: &mut Manifest) -> Result<()> {
        manifest.created_settings |= !self.file.exists();
        for event in entries.keys() {
            self.file.list(["hooks", event], &mut manifest.created_keys)?;
        }
        hook_lists::replace(&mut self.file.root, &entries, Positions::Free);
        let allowed = self.file.list(["permissions", "allow"], &mut manifest.created_keys)?;
        let wanted: Vec<String> = permissions(manifest.extent).collect();
        for unwanted in permissions(Extent::Full).filter(|permission| !wanted.contains(permission)) {
            if manifest.permissions.remove(&unwanted) {
                allowed.retain(|entry| *entry != unwanted);
            }
        }
        for permission in wanted {
            if !allowed.contains(&json!(permission)) {
                allowed.push(json!(permission));
                manifest.permissions.insert(permission);
            }
        }
        Ok(())
    }

    pub fn unregister(&mut self, manifest: &Manifest) {
        hook_lists::replace(&mut self.file.root, &Map::new(), Positions::Free);
        if let Some(allowed) = self.file.root.pointer_mut("/permissions/allow").and_then(Value::as_array_mut) {
            allowed.retain(|entry| entry.as_str().is_none_or(|entry| !manifest.permissions.contains(entry)));
        }
        self.file.remove_empty(&manifest.created_keys);
    }
}
