//! How each notifier's last run went wrong. Nobody is there to see it, so it is kept for `doctor`.

use approvals::Notifier;
use model::{Fingerprint, Result, Timestamp};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use system::{Machine, files, records};

#[derive(Serialize, Deserialize)]
pub struct NotifierFailure {
    pub at: Timestamp,
    /// The id of the request that it was told of.
    pub request: String,
    pub cause: String,
}

impl NotifierFailure {
    pub fn last_of(notifier: &Notifier, machine: &Machine) -> Option<Self> {
        records::read(&path(notifier, machine).ok()?).ok()?
    }

    /// `failure` is None after a run that went well.
    pub fn note(failure: Option<Self>, notifier: &Notifier, machine: &Machine) -> Result<()> {
        let path = path(notifier, machine)?;
        records::unless_broken(records::read::<Self>(&path))?;
        let Some(failure) = failure else { return files::remove(&path) };
        files::make_private_folder(path.parent().unwrap_or(&path))?;
        records::write(&path, &failure)
    }
}

fn path(notifier: &Notifier, machine: &Machine) -> Result<PathBuf> {
    let name = Fingerprint::of([&notifier.program].into_iter().chain(&notifier.arguments));
    Ok(machine.environment.state_folder()?.join("notifiers").join(format!("{name}.json")))
}
