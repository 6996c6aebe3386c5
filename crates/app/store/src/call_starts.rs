//! When a running call started, as the time of an empty file. It tells the call's changes from the user's earlier ones.

use model::{Fingerprint, Result};
use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;
use system::{Environment, files};

const FOLDER: &str = "call-starts";
/// The mark of a call that was never seen to end goes after this.
const LONGEST_CALL: Duration = Duration::from_secs(24 * 60 * 60);

pub struct CallStart(PathBuf);

impl CallStart {
    pub fn of(call: &Fingerprint, environment: &Environment) -> Result<Self> {
        Ok(Self(environment.state_folder()?.join(FOLDER).join(call.to_string())))
    }

    pub fn note(&self) -> Result<()> {
        if File::create(&self.0).is_ok() {
            return Ok(());
        }
        self.0.parent().map_or(Ok(()), files::make_private_folder)?;
        File::create(&self.0).map(drop).map_err(files::cannot("write", &self.0))
    }

    /// How long ago it was noted.
    pub fn take(&self) -> Option<Duration> {
        let age = files::age(&self.0)?;
        let _ = files::remove(&self.0);
        Some(age)
    }

    pub fn prune(environment: &Environment) -> Result<()> {
        let marks = files::list(&environment.state_folder()?.join(FOLDER))?;
        let is_old = |mark: &&PathBuf| files::age(mark).is_some_and(|age| age > LONGEST_CALL);
        marks.iter().filter(is_old).try_for_each(|mark| files::remove(mark))
    }
}
