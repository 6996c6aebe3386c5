//! What each session has already been told.

use approvals::Fingerprint;
use model::{Result, SessionId};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::Duration;
use system::{Environment, Lock, files, records};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const DAYS_KEPT: u32 = 30;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    pub pressure: context::Memory,
    /// The mistakes in the policy files that the user last heard of.
    pub policy_mistakes: Option<Fingerprint>,
}

pub struct Sessions {
    folder: PathBuf,
}

impl Sessions {
    pub fn of(environment: &Environment) -> Result<Self> {
        Ok(Self { folder: environment.state_folder()?.join("sessions") })
    }

    pub fn read(&self, id: &SessionId) -> Result<Session> {
        records::read_or_default(&self.path_of(id))
    }

    /// Applies `change`. It is first tried on a copy, so that the usual case of no change takes no lock.
    pub fn update<T>(&self, id: &SessionId, mut change: impl FnMut(&mut Session) -> T) -> Result<T> {
        let before = self.read(id)?;
        let mut session = before.clone();
        let result = change(&mut session);
        if session == before {
            return Ok(result);
        }
        files::make_private_folder(&self.folder)?;
        let _lock = Lock::take(&self.folder)?;
        let mut session = self.read(id)?;
        let result = change(&mut session);
        records::write(&self.path_of(id), &session).map(|()| result)
    }

    /// Forgets old sessions, at most once a day.
    pub fn prune(&self) -> Result<()> {
        let marker = self.folder.join(".pruned");
        if !self.folder.exists() || files::age(&marker).is_some_and(|age| age < DAY) {
            return Ok(());
        }
        files::write(&marker, "")?;
        remove_older_than(&self.folder, DAYS_KEPT * DAY)
    }

    fn path_of(&self, id: &SessionId) -> PathBuf {
        self.folder.join(format!("{id}.json"))
    }
}

/// Spares what a newer Interlock wrote.
pub(crate) fn remove_older_than(folder: &Path, limit: Duration) -> Result<()> {
    let is_stale = |path: &&PathBuf| {
        files::age(path).is_some_and(|age| age > limit) && records::read_or_default::<Session>(path).is_ok()
    };
    files::list(folder)?.iter().filter(is_stale).try_for_each(|path| files::remove(path))
}
