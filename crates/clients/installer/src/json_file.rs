//! A client's settings file, changed as little as possible.

use crate::Changes;
use crate::json_text::{self, Comments, parse_object};
use model::text::without_bom;
use model::{Problem, Result};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use system::files::{self, cannot};

const UNCHANGED: &str = "correct the file and run this again; nothing was changed";

pub struct JsonFile {
    path: PathBuf,
    comments: Comments,
    /// The file's text, if there is a file.
    stored: Option<String>,
    /// What [`Self::save`] makes the file mean.
    pub root: Value,
}

impl JsonFile {
    pub fn read(path: &Path, comments: Comments) -> Result<Self> {
        let stored = files::read_exact(path)?;
        let root = parse_object(stored.as_deref().unwrap_or_default(), comments)
            .map_err(|error| cannot("parse", path)(error).help(UNCHANGED))?;
        Ok(Self { path: path.to_owned(), comments, stored, root })
    }

    /// Where the file at `path` is kept as it was before the first install.
    pub fn backup_of(path: &Path) -> PathBuf {
        path.with_added_extension("interlock-backup")
    }

    pub fn read_backup(&self) -> Option<Self> {
        Self::read(&Self::backup_of(&self.path), self.comments).ok().filter(Self::exists)
    }

    /// Saves the file as it was read, if there was one. The copy is as private as the file, which may hold tokens.
    pub fn back_up(&self, changes: &mut Changes) -> Result<()> {
        let (Some(stored), backup) = (&self.stored, Self::backup_of(&self.path)) else { return Ok(()) };
        std::fs::copy(&self.path, &backup).map_err(cannot("write", &backup))?;
        files::write(&backup, stored)?;
        changes.written.push(backup);
        Ok(())
    }

    pub fn exists(&self) -> bool {
        self.stored.is_some()
    }

    fn text(&self) -> &str {
        self.stored.as_deref().unwrap_or_default()
    }

    pub fn has_byte_order_mark(&self) -> bool {
        without_bom(self.text()) != self.text()
    }

    /// The list under two keys. Those that are missing are made, and their JSON pointers added to `created`.
    pub fn list(&mut self, [outer, inner]: [&str; 2], created: &mut BTreeSet<String>) -> Result<&mut Vec<Value>> {
        let wrong_type =
            |key: String, kind: &str| cannot("use", &self.path)(format!("`{key}` is not {kind}")).help(UNCHANGED);
        let mut create = |pointer: String, empty: Value| {
            created.insert(pointer);
            empty
        };
        let section = self
            .root
            .as_object_mut()
            .map(|root| root.entry(outer).or_insert_with(|| create(format!("/{outer}"), json!({}))));
        let section = section.and_then(Value::as_object_mut).ok_or_else(|| wrong_type(outer.into(), "an object"))?;
        let list = section.entry(inner).or_insert_with(|| create(format!("/{outer}/{inner}"), json!([])));
        list.as_array_mut().ok_or_else(|| wrong_type(format!("{outer}.{inner}"), "a list"))
    }

    /// Removes those of the lists and objects that are empty.
    pub fn remove_empty(&mut self, pointers: &BTreeSet<String>) {
        // In reverse, a key comes before the object that holds it.
        for pointer in pointers.iter().rev() {
            let is_empty = self.root.pointer(pointer).is_some_and(|value| *value == json!([]) || *value == json!({}));
            if let Some((parent, key)) = pointer.rsplit_once('/').filter(|_| is_empty)
                && let Some(parent) = self.root.pointer_mut(parent).and_then(Value::as_object_mut)
            {
                parent.shift_remove(key);
            }
        }
    }

    /// Returns whether the file changed.
    pub fn save(&self) -> Result<bool> {
        let text = json_text::patched(self.text(), &self.root).ok_or_else(|| self.cannot_edit())?;
        self.write(&text)
    }

    /// Saves what an uninstall leaves. That is the backup's very bytes, if it means the same and has the same comments,
    /// and no file, if nothing is left of one that `install` made.
    pub fn save_uninstalled(&self, was_created: bool, changes: &mut Changes) -> Result<()> {
        let (comments, backup_path) = (json_text::comments(self.text()), Self::backup_of(&self.path));
        let is_same = |backup: &Self| backup.root == self.root && json_text::comments(backup.text()) == comments;
        let backup = self.read_backup().filter(is_same);
        if was_created && self.root == json!({}) && comments.is_empty() && !self.path.is_symlink() {
            files::remove(&self.path)?;
            changes.removed.push(self.path.clone());
        } else if backup.as_ref().map_or_else(|| self.save(), |backup| self.write(backup.text()))? {
            changes.written.push(self.path.clone());
        }
        if backup.is_some() {
            files::remove(&backup_path)?;
        } else if backup_path.exists() {
            changes.left.push((backup_path, "the settings have changed since this backup"));
        }
        Ok(())
    }

    fn write(&self, text: &str) -> Result<bool> {
        if self.stored.as_deref() == Some(text) {
            return Ok(false);
        }
        files::write_through_link(&self.path, text).map(|()| true)
    }

    fn cannot_edit(&self) -> Problem {
        cannot("edit", &self.path)("its layout couldn't be kept").help("format it as plain JSON, and run this again")
    }
}
