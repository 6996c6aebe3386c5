//! One path as it was at one moment.

use crate::objects::Contents;
use model::{Fingerprint, Timestamp};
use serde::{Deserialize, Serialize};
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    #[serde(with = "any_path")]
    pub path: PathBuf,
    pub state: State,
    pub fate: Fate,
    /// Which file it was, if that had other names too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hard_linked: Option<Fingerprint>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Absent,
    Folder {
        mode: u32,
    },
    Link(#[serde(with = "any_path")] PathBuf),
    File {
        mode: u32,
        size: u64,
        /// None if they couldn't be saved.
        contents: Option<Contents>,
    },
}

/// What a call did to a version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    Unchanged,
    /// All of it is still there, with more.
    Grew,
    /// The same contents turned up under another name.
    Moved,
    Replaced,
    Emptied,
    Removed,
}

impl Version {
    pub(crate) fn new(path: PathBuf, state: State) -> Self {
        Self { path, state, fate: Fate::Unchanged, hard_linked: None }
    }

    /// Its contents, if a hard link is all that keeps them.
    pub(crate) fn link(&self) -> Option<&Contents> {
        self.state.contents().filter(|contents| matches!(contents, Contents::Link { .. }))
    }

    /// Whether it is a file that the call removed or replaced.
    pub fn is_taken(&self) -> bool {
        !self.state.is_folder() && matches!(self.fate, Fate::Replaced | Fate::Emptied | Fate::Removed)
    }
}

impl State {
    /// A file's contents are left to the caller.
    pub(crate) fn of(path: &Path, metadata: Option<&Metadata>) -> io::Result<Self> {
        let Some(metadata) = metadata else { return Ok(Self::Absent) };
        let mode = metadata.mode() & 0o7777;
        match metadata.file_type() {
            kind if kind.is_dir() => Ok(Self::Folder { mode }),
            kind if kind.is_symlink() => fs::read_link(path).map(Self::Link),
            kind if kind.is_file() => Ok(Self::File { mode, size: metadata.len(), contents: None }),
            _ => Err(io::Error::other("it is not a regular file")),
        }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self, Self::Folder { .. })
    }

    pub fn size(&self) -> u64 {
        if let Self::File { size, .. } = self { *size } else { 0 }
    }

    pub(crate) fn contents(&self) -> Option<&Contents> {
        if let Self::File { contents, .. } = self { contents.as_ref() } else { None }
    }

    pub(crate) fn is_saved(&self) -> bool {
        !matches!(self, Self::File { contents: None, .. })
    }
}

impl Fate {
    pub fn word(self) -> &'static str {
        match self {
            Self::Unchanged => "left",
            Self::Grew => "added to",
            Self::Moved => "moved",
            Self::Replaced => "replaced",
            Self::Emptied => "emptied",
            Self::Removed => "removed",
        }
    }
}

/// What is at the path, without following a last symlink; None if nothing is.
pub(crate) fn look(path: &Path) -> io::Result<Option<Metadata>> {
    match path.symlink_metadata() {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}

/// Unlike the time of modification, no program can set this back.
pub(crate) fn last_change(file: &Metadata) -> Timestamp {
    Timestamp((file.ctime() * 1_000 + file.ctime_nsec() / 1_000_000) as u64)
}

/// As versions spell an absolute path: with every symlink resolved but a last one.
pub(crate) fn real_name(path: &Path) -> PathBuf {
    match path.parent().zip(path.file_name()) {
        Some((folder, name)) => system::files::real_path(folder).join(name),
        None => system::files::real_path(path),
    }
}

/// A name may be any bytes, which JSON can't hold as they are.
pub(crate) mod any_path {
    use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};
    use serde::{Deserialize, Deserializer, Serializer};
    use std::ffi::OsString;
    use std::os::unix::ffi::{OsStrExt, OsStringExt};
    use std::path::{Path, PathBuf};

    const ESCAPED: &AsciiSet = &CONTROLS.add(b'%');

    pub fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&percent_encode(path.as_os_str().as_bytes(), ESCAPED))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
        Ok(OsString::from_vec(percent_decode_str(&String::deserialize(deserializer)?).collect()).into())
    }
}
