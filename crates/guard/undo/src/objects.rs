//! Files' contents, each stored once under its hash.

use model::Fingerprint;
use serde::{Deserialize, Serialize};
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;
use tempfile::NamedTempFile;

/// Up to this size a file is read into memory.
const SMALL: u64 = 1 << 20;
/// Saving a large file leaves this much of the disk for the user's own work.
const RESERVE: u64 = 500_000_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Contents {
    Copy(Fingerprint),
    /// A hard link to a file that was about to be deleted. An edit in place would change its time.
    Link {
        name: Fingerprint,
        modified: (i64, i64),
    },
}

impl Contents {
    pub(crate) fn name(&self) -> &Fingerprint {
        let (Self::Copy(name) | Self::Link { name, .. }) = self;
        name
    }
}

pub(crate) struct Objects {
    pub folder: PathBuf,
}

impl Objects {
    pub fn path(&self, contents: &Contents) -> PathBuf {
        self.folder.join(contents.name().to_string())
    }

    /// Returns the size too, since the file may have changed since it was looked at.
    pub fn copy(&self, path: &Path, size: u64) -> io::Result<(Contents, u64)> {
        if size <= SMALL {
            let bytes = fs::read(path)?;
            return Ok((self.keep(&bytes)?, bytes.len() as u64));
        }
        if fs2::available_space(&self.folder)? < size.saturating_add(RESERVE) {
            return Err(io::Error::new(ErrorKind::StorageFull, "the disk is nearly full"));
        }
        // Makes a reflink where the disk has them. The copy is hashed, since the original may be changing.
        let copy = NamedTempFile::new_in(&self.folder)?.into_temp_path();
        let size = fs::copy(path, &copy)?;
        let contents = Contents::Copy(hash_of(&copy)?);
        copy.persist(self.path(&contents))?;
        Ok((contents, size))
    }

    pub fn keep(&self, bytes: &[u8]) -> io::Result<Contents> {
        let contents = Contents::Copy(blake3::hash(bytes).into());
        // Compared, so that saving again mends a damaged object.
        if !fs::read(self.path(&contents)).is_ok_and(|stored| stored == bytes) {
            let mut file = NamedTempFile::new_in(&self.folder)?;
            file.write_all(bytes)?;
            file.persist(self.path(&contents))?;
        }
        Ok(contents)
    }

    /// Whether deleting the file leaves no other name through which it could be edited.
    pub fn could_link(&self, file: &Metadata) -> bool {
        let disk = self.folder.ancestors().find_map(|folder| folder.metadata().ok());
        let own_names = u64::from(self.path(&link_to(file)).exists());
        disk.is_some_and(|disk| disk.dev() == file.dev()) && file.nlink() == 1 + own_names
    }

    /// Tells the file from every other, if it has several names. None too if one of those keeps a saved version.
    pub fn hard_linked(&self, file: &Metadata) -> Option<Fingerprint> {
        let is_shared = file.is_file() && file.nlink() > 1 && !self.path(&link_to(file)).exists();
        // An inode's number is given out again.
        let born = file.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
        is_shared.then(|| Fingerprint::of([format!("{} {}", file.ino(), born.as_nanos())]))
    }

    pub fn link(&self, path: &Path, file: &Metadata) -> io::Result<Contents> {
        let contents = link_to(file);
        match fs::hard_link(path, self.path(&contents)) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
            _ => Ok(contents),
        }
    }

    /// Where the contents are, once they are known to be as they were saved.
    pub fn verified(&self, contents: &Contents, size: u64) -> io::Result<PathBuf> {
        let path = self.path(contents);
        let unusable = |cause: &str| io::Error::other(format!("its saved copy {} {cause}", path.display()));
        let stored = path.metadata().map_err(|error| unusable(&format!("can't be read: {error}")))?;
        match contents {
            Contents::Copy(hash) if hash_of(&path)? != *hash => Err(unusable("is damaged")),
            Contents::Link { .. } if link_time(contents) != Some(modified(&stored)) || stored.len() != size => {
                Err(unusable("was edited in place after it was saved"))
            }
            _ => Ok(path),
        }
    }

    /// Whether the file at `path` has these contents.
    pub fn matches(&self, contents: &Contents, size: u64, path: &Path, file: &Metadata) -> bool {
        file.len() == size
            && match contents {
                Contents::Copy(hash) => hash_of(path).is_ok_and(|found| found == *hash),
                Contents::Link { .. } if link_to(file) == *contents => true,
                Contents::Link { .. } => {
                    hash_of(&self.path(contents)).ok().is_some_and(|it| hash_of(path).ok() == Some(it))
                }
            }
    }

    /// Whether the file is the saved contents, with something put in at one place.
    pub fn has_grown_into(&self, contents: &Contents, size: u64, path: &Path, file: &Metadata) -> bool {
        if file.len() <= size {
            return false;
        }
        if file.len() > SMALL {
            let start = File::open(path).and_then(|file| hash(file.take(size)));
            return start.is_ok_and(|start| start == *contents.name());
        }
        let (Ok(old), Ok(new)) = (fs::read(self.path(contents)), fs::read(path)) else { return false };
        let same_start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
        same_start + same_end >= old.len()
    }
}

fn link_to(file: &Metadata) -> Contents {
    let name = Fingerprint::of([file.dev().to_le_bytes(), file.ino().to_le_bytes()]);
    Contents::Link { name, modified: modified(file) }
}

fn link_time(contents: &Contents) -> Option<(i64, i64)> {
    if let Contents::Link { modified, .. } = contents { Some(*modified) } else { None }
}

fn modified(file: &Metadata) -> (i64, i64) {
    (file.mtime(), file.mtime_nsec())
}

fn hash_of(path: &Path) -> io::Result<Fingerprint> {
    hash(File::open(path)?)
}

fn hash(reader: impl Read) -> io::Result<Fingerprint> {
    Ok(blake3::Hasher::new().update_reader(reader)?.finalize().into())
}
