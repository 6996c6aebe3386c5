//! An agent's settings or trust file, which Interlock only reads.

use installer::{Comments, parse_object};
use model::Result;
use model::text::one_line;
use serde_json::{Map, Value};
use std::path::{Path, PathBuf};
use system::files::{self, cannot};
use toml::de::{DeTable, DeValue};

/// One that is missing is empty.
#[derive(Default)]
pub(crate) struct ConfigFile {
    pub path: PathBuf,
    pub root: Value,
}

impl ConfigFile {
    /// TOML if its name says so, and otherwise JSON.
    pub fn read(path: impl Into<Option<PathBuf>>) -> Result<Self> {
        let Some(path) = path.into() else { return Ok(Self::default()) };
        let text = files::read(&path)?.unwrap_or_default();
        let root = if path.extension().is_some_and(|extension| extension == "toml") {
            let table =
                DeTable::parse(&text).map_err(|error| cannot("parse", &path)(one_line(&error.to_string(), 200)))?;
            from_toml(&DeValue::Table(table.into_inner()))
        } else {
            parse_object(&text, Comments::Allowed).map_err(cannot("parse", &path))?
        };
        Ok(Self { path, root })
    }

    /// `key` has dots between its parts.
    pub fn get(&self, key: &str) -> Option<&Value> {
        key.split('.').try_fold(&self.root, |value, part| value.get(part))
    }

    pub fn strings(&self, key: &str) -> impl Iterator<Item = &str> {
        self.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    }
}

/// Whether the strongest of `files` that sets `key` gives it `value`, and if so which. The strongest comes last.
pub(crate) fn deciding<'a>(files: &'a [ConfigFile], key: &str, value: bool) -> Option<&'a Path> {
    let (file, set) = files.iter().rev().find_map(|file| Some((file, file.get(key)?.as_bool()?)))?;
    (set == value).then_some(&file.path)
}

pub(crate) fn entries(object: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    object.and_then(Value::as_object).into_iter().flatten()
}

/// No switch is a number, a date or a list.
fn from_toml(value: &DeValue) -> Value {
    match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Boolean(truth) => (*truth).into(),
        DeValue::Table(table) => {
            let fields = table.iter().map(|(key, value)| (key.get_ref().to_string(), from_toml(value.get_ref())));
            fields.collect::<Map<_, _>>().into()
        }
        _ => Value::Null,
    }
}
