//! A Claude Code settings file, changed as little as possible.

use super::manifest::{Extent, Manifest};
use super::registration::{is_own, permissions};
use model::Result;
use model::text::without_bom;
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};
use system::files::{self, cannot};

pub(super) struct SettingsFile {
    path: PathBuf,
    /// The file's text, if there is a file.
    stored: Option<String>,
    /// The text to keep if it still means `root`, and to take the layout from otherwise.
    model: Option<String>,
    root: Value,
}

fn parse(text: &str) -> serde_json::Result<Value> {
    let text = without_bom(text);
    if text.trim().is_empty() { Ok(json!({})) } else { serde_json::from_str::<Map<_, _>>(text).map(Value::Object) }
}

impl SettingsFile {
    pub fn read(path: &Path) -> Result<Self> {
        let stored = files::read_exact(path)?;
        let root = parse(stored.as_deref().unwrap_or_default()).map_err(|error| {
            cannot("parse", path)(error).help("correct the file and run this again; nothing was changed")
        })?;
        Ok(Self { path: path.to_owned(), model: stored.clone(), stored, root })
    }

    /// Saves the file as it was read, if there was one. The copy is as private as the file, which may hold tokens.
    pub fn back_up(&self, backup: &Path) -> Result<bool> {
        let Some(stored) = &self.stored else { return Ok(false) };
        std::fs::copy(&self.path, backup).map_err(cannot("write", backup))?;
        files::write(backup, stored).map(|()| true)
    }

    fn exists(&self) -> bool {
        self.stored.is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.root == json!({})
    }

    pub fn disables_hooks(&self) -> bool {
        self.root.get("disableAllHooks") == Some(&Value::Bool(true))
    }

    pub fn has_registrations(&self) -> bool {
        let events = self.root.get("hooks").and_then(Value::as_object).into_iter().flat_map(Map::values);
        events.filter_map(Value::as_array).flatten().any(has_own_hook)
    }

    pub fn register(&mut self, entries: Map<String, Value>, manifest: &mut Manifest) -> Result<()> {
        manifest.created_settings |= !self.exists();
        let before = self.root.clone();
        self.remove_hooks();
        for (event, groups) in entries {
            // An upgrade takes the place of what it replaces.
            let earlier = before
                .pointer(&format!("/hooks/{event}"))
                .and_then(Value::as_array)
                .and_then(|all| all.iter().position(has_own_hook));
            let list = self.list(["hooks", &event], manifest)?;
            let position = earlier.unwrap_or(usize::MAX).min(list.len());
            list.splice(position..position, groups.as_array().into_iter().flatten().cloned());
        }
        let allowed = self.list(["permissions", "allow"], manifest)?;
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

    /// The list under two keys, which is created if it is missing.
    fn list(&mut self, [outer, inner]: [&str; 2], manifest: &mut Manifest) -> Result<&mut Vec<Value>> {
        let wrong_type = |key: String, kind: &str| {
            cannot("use", &self.path)(format!("`{key}` is not {kind}"))
                .help("correct the file and run this again; nothing was changed")
        };
        let mut created = |pointer: String, empty: Value| {
            manifest.created_keys.insert(pointer);
            empty
        };
        let section = self
            .root
            .as_object_mut()
            .map(|root| root.entry(outer).or_insert_with(|| created(format!("/{outer}"), json!({}))));
        let section = section.and_then(Value::as_object_mut).ok_or_else(|| wrong_type(outer.into(), "an object"))?;
        let list = section.entry(inner).or_insert_with(|| created(format!("/{outer}/{inner}"), json!([])));
        list.as_array_mut().ok_or_else(|| wrong_type(format!("{outer}.{inner}"), "a list"))
    }

    pub fn unregister(&mut self, manifest: &Manifest) {
        self.remove_hooks();
        if let Some(allowed) = self.root.pointer_mut("/permissions/allow").and_then(Value::as_array_mut) {
            allowed.retain(|entry| entry.as_str().is_none_or(|entry| !manifest.permissions.contains(entry)));
        }
        // In reverse, a key comes before the object that holds it.
        for pointer in manifest.created_keys.iter().rev() {
            let is_empty = self.root.pointer(pointer).is_some_and(|value| *value == json!([]) || *value == json!({}));
            if let Some((parent, key)) = pointer.rsplit_once('/').filter(|_| is_empty)
                && let Some(parent) = self.root.pointer_mut(parent).and_then(Value::as_object_mut)
            {
                parent.shift_remove(key);
            }
        }
    }

    fn remove_hooks(&mut self) {
        let events = self.root.get_mut("hooks").and_then(Value::as_object_mut).into_iter().flat_map(Map::values_mut);
        for groups in events.filter_map(Value::as_array_mut) {
            groups.retain_mut(|group| {
                let was_own = has_own_hook(group);
                group.get_mut("hooks").and_then(Value::as_array_mut).is_none_or(|hooks| {
                    hooks.retain(|hook| !is_own(hook));
                    !was_own || !hooks.is_empty()
                })
            });
        }
    }

    /// Goes back to the backup's very bytes, if it means what these settings now mean.
    pub fn restore(&mut self, backup: Self) -> bool {
        let is_same = backup.exists() && backup.root == self.root;
        if is_same {
            self.model = backup.stored;
        }
        is_same
    }

    /// Returns whether the file changed. A symlinked file is written where it really is.
    pub fn save(&self) -> Result<bool> {
        let text = match &self.model {
            Some(model) if parse(model).is_ok_and(|root| root == self.root) => model.clone(),
            model => self.laid_out_like(model.as_deref().unwrap_or_default())?,
        };
        if self.stored.as_ref() == Some(&text) {
            return Ok(false);
        }
        let real = self.path.read_link().map_or(self.path.clone(), |target| self.path.with_file_name("").join(target));
        files::write(&files::real_path(&real), &text).map(|()| true)
    }

    /// With the indentation and line endings of `model`, so that a diff shows only what changed.
    fn laid_out_like(&self, model: &str) -> Result<String> {
        let indent = model
            .lines()
            .filter_map(|line| line.split_once('"'))
            .map(|(indent, _)| indent)
            .find(|indent| !indent.is_empty() && indent.trim().is_empty());
        let mut bytes = Vec::new();
        let formatter = PrettyFormatter::with_indent(indent.unwrap_or("  ").as_bytes());
        self.root
            .serialize(&mut Serializer::with_formatter(&mut bytes, formatter))
            .map_err(cannot("write", &self.path))?;
        let text = String::from_utf8_lossy(&bytes) + "\n";
        Ok(if model.contains("\r\n") { text.replace('\n', "\r\n") } else { text.into_owned() })
    }
}

fn has_own_hook(group: &Value) -> bool {
    group.get("hooks").and_then(Value::as_array).is_some_and(|hooks| hooks.iter().any(is_own))
}
