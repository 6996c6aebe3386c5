//! What one run of a hook has just done, as an empty file, so that a second registration's run doesn't repeat it.

use model::{Fingerprint, Result};
use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;
use system::{Environment, files};

const FOLDER: &str = "answers";
/// The runs for one event are no further apart than a hook's time-out.
const LONGEST_GAP: Duration = Duration::from_secs(10);

pub struct Answer(PathBuf);

impl Answer {
    pub fn of(what: &Fingerprint, environment: &Environment) -> Result<Self> {
        Ok(Self(environment.state_folder()?.join(FOLDER).join(what.to_string())))
    }

    /// False only if another run has just given it. Of two at once, one is the first.
    pub fn give(&self) -> bool {
        if files::age(&self.0).is_some_and(|age| age > LONGEST_GAP) {
            let _ = files::remove(&self.0);
        }
        let _ = self.0.parent().map(files::make_private_folder);
        File::create_new(&self.0).is_ok() || !self.0.exists()
    }

    pub fn is_recent(&self) -> bool {
        files::age(&self.0).is_some_and(|age| age <= LONGEST_GAP)
    }

    /// Whether it has just been given. It then counts no more.
    pub fn take(&self) -> bool {
        self.is_recent() && std::fs::remove_file(&self.0).is_ok()
    }

    pub fn prune(environment: &Environment) -> Result<()> {
        let marks = files::list(&environment.state_folder()?.join(FOLDER))?;
        let is_old = |mark: &&PathBuf| files::age(mark).is_some_and(|age| age > LONGEST_GAP);
        marks.iter().filter(is_old).try_for_each(|mark| files::remove(mark))
    }
}
