//! OpenCode looks through no folder of the machine's for plugins, so its managed settings have to name the script.

use crate::registration::Registration;
use installer::{Changes, Comments, InstallScope, JsonFile};
use model::Result;
use serde_json::{Value, json};
use std::path::PathBuf;
use system::files::cannot;

const KEY: &str = "plugin";

pub(crate) struct PluginList {
    path: PathBuf,
    file: JsonFile,
    plugins: Vec<Value>,
    own: Value,
}

fn path(place: &Registration) -> PathBuf {
    place.file.with_file_name("opencode.json")
}

pub(crate) fn instruction(place: &Registration) -> String {
    format!("OpenCode loads {} only if `{KEY}` in {} lists it", place.file.display(), path(place).display())
}

impl PluginList {
    /// None in a scope whose folder the agent looks through.
    pub fn of(place: &Registration) -> Result<Option<Self>> {
        if place.scope != InstallScope::Managed {
            return Ok(None);
        }
        let path = path(place);
        let file = JsonFile::read(&path, Comments::Allowed)?;
        let plugins = match file.root.get(KEY) {
            None => Vec::new(),
            Some(Value::Array(plugins)) => plugins.clone(),
            Some(_) => return Err(cannot("use", &path)(format!("`{KEY}` is not a list"))),
        };
        Ok(Some(Self { path, file, plugins, own: place.file.to_string_lossy().into() }))
    }

    pub fn has_script(&self) -> bool {
        self.plugins.contains(&self.own)
    }

    pub fn add(mut self, changes: &mut Changes) -> Result<()> {
        if self.has_script() {
            return Ok(());
        }
        self.file.back_up(changes)?;
        self.plugins.push(self.own.clone());
        self.store_plugins();
        changes.written.extend(self.file.save()?.then_some(self.path));
        Ok(())
    }

    pub fn remove(mut self, changes: &mut Changes) -> Result<()> {
        if !self.has_script() {
            return Ok(());
        }
        self.plugins.retain(|plugin| *plugin != self.own);
        self.store_plugins();
        let backup = self.file.read_backup();
        if backup.as_ref().is_none_or(|backup| backup.root.get(KEY).is_none()) {
            self.file.remove_empty(&[format!("/{KEY}")].into());
        }
        self.file.save_uninstalled(backup.is_none(), changes)
    }

    fn store_plugins(&mut self) {
        if let Some(fields) = self.file.root.as_object_mut() {
            fields.insert(KEY.into(), json!(self.plugins));
        }
    }
}
