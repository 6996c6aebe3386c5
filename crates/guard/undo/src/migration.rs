//! Brings snapshots of format 1 onto the timeline. Each was a tar file beside a record, with every path under
//! `present/`, or under `absent/` if it didn't exist.

use crate::{Fate, Origin, Snapshot, State, Timeline, Version};
use model::{Fingerprint, Result, Timestamp};
use serde::Deserialize;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use system::{Project, files, records};
use tar::{Archive, EntryType};

#[derive(Deserialize)]
struct TarSnapshot {
    digits: Fingerprint,
    created: Timestamp,
    command: String,
    folder: PathBuf,
    left_out: Option<(usize, String)>,
}

enum Failure {
    /// The archive is damaged. What came before the damage can be restored.
    Reading(io::Error),
    /// The disk is full, say. Another try may get all of it.
    Storing(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Reading(error)
    }
}

impl Timeline<'_> {
    pub fn migrate(&self) -> Result<()> {
        let old_records = files::list(&self.folder.with_file_name("snapshots"))?;
        for record in old_records.iter().filter(|path| path.extension().is_some_and(|it| it == "json")) {
            if let Ok(Some(old)) = records::read(record) {
                self.migrate_one(old, record)?;
            }
        }
        Ok(())
    }

    fn migrate_one(&self, old: TarSnapshot, record: &Path) -> Result<()> {
        let _saving = self.start_saving()?;
        let (archive, checkout) = (record.with_extension("tar"), Project::containing(&old.folder).root);
        let origin =
            Origin { folder: old.folder, checkout, ..Origin::of_call(&old.command, None, String::new(), self.machine) };
        let new = Snapshot::new(old.digits, origin, Vec::new());
        let mut snapshot = Snapshot { created: old.created, left_out: old.left_out, ..new };
        if !self.has_expired(&snapshot) {
            if let Err(failure) = self.unpack(&archive, &mut snapshot.versions) {
                let error = match failure {
                    Failure::Reading(error) => error,
                    Failure::Storing(error) => return Err(files::cannot("unpack", &archive)(error)),
                };
                // The archive stays, for another try or for mending by hand.
                snapshot.leave_out(&archive, &error.to_string());
                return if record.exists() { self.write(&snapshot) } else { Ok(()) };
            }
            self.write(&snapshot)?;
        }
        files::remove(record)?;
        files::remove(&archive)
    }

    fn unpack(&self, archive: &Path, versions: &mut Vec<Version>) -> Result<(), Failure> {
        let cut_short = || Failure::Reading(io::Error::other("it is cut short"));
        let mut archive = Archive::new(BufReader::new(File::open(archive)?));
        for entry in archive.entries()? {
            let mut entry = entry?;
            let (name, mut bytes) = (entry.path()?.into_owned(), Vec::new());
            if (entry.read_to_end(&mut bytes)? as u64) < entry.size() {
                return Err(cut_short());
            }
            let mode = || entry.header().mode().map(|mode| mode & 0o7777);
            let state = match entry.header().entry_type() {
                _ if name.starts_with("absent") => State::Absent,
                EntryType::Directory => State::Folder { mode: mode()? },
                EntryType::Symlink => State::Link(OsString::from_vec(bytes).into()),
                _ => State::File {
                    mode: mode()?,
                    size: entry.size(),
                    contents: Some(self.objects.keep(&bytes).map_err(Failure::Storing)?),
                },
            };
            let path = Path::new("/").join(name.components().skip(1).collect::<PathBuf>());
            let fate = if state.is_folder() { Fate::Removed } else { Fate::Replaced };
            versions.push(Version { fate, ..Version::new(path, state) });
        }
        // A whole archive ends in two empty blocks, of which one has been read.
        archive.into_inner().read_exact(&mut [0]).map_err(|_| cut_short())
    }
}
