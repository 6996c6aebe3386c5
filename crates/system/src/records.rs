//! JSON records with a format version. One from a newer Interlock is an error, so that it is never rewritten.

use crate::files::{self, cannot};
use model::{Problem, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::path::Path;

const VERSION: u32 = 1;

#[derive(Debug)]
pub enum Unusable {
    Newer(Problem),
    Broken(Problem),
}

impl From<Unusable> for Problem {
    fn from(unusable: Unusable) -> Self {
        let (Unusable::Newer(problem) | Unusable::Broken(problem)) = unusable;
        problem
    }
}

/// None if there is no such file.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Unusable> {
    #[derive(Deserialize)]
    struct Header {
        version: Option<u32>,
    }
    let Some(text) = files::read(path).map_err(Unusable::Broken)? else { return Ok(None) };
    let broken = |error| Unusable::Broken(cannot("read", path)(error));
    match serde_json::from_str::<Header>(&text).map_err(broken)?.version {
        Some(version) if version > VERSION => {
            let problem = cannot("read", path)(format!("a newer Interlock wrote it, in format {version}"));
            Err(Unusable::Newer(problem.help("upgrade Interlock")))
        }
        _ => serde_json::from_str(&text).map(Some).map_err(broken),
    }
}

/// For a record that is only a convenience: a broken one counts as empty, and the next write replaces it.
pub fn read_or_default<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    match read(path) {
        Err(Unusable::Newer(problem)) => Err(problem),
        other => Ok(other.ok().flatten().unwrap_or_default()),
    }
}

pub fn write<T: Serialize>(path: &Path, record: &T) -> Result<()> {
    #[derive(Serialize)]
    struct Versioned<'a, T> {
        version: u32,
        #[serde(flatten)]
        record: &'a T,
    }
    let text =
        serde_json::to_string_pretty(&Versioned { version: VERSION, record }).map_err(cannot("write", path))? + "\n";
    if text.len() as u64 > files::LARGEST_FILE {
        return Err(cannot("write", path)("it would be larger than 2 MiB"));
    }
    files::write(path, &text)
}
