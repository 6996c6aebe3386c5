use crate::files::cannot;
use model::Result;
use std::fs::File;
use std::path::Path;
use std::time::{Duration, Instant};

const HOOKS_WAIT: Duration = Duration::from_secs(1);
const SHARERS_WAIT: Duration = Duration::from_secs(2);
const COMMANDS_WAIT: Duration = Duration::from_secs(20);
const PAUSE: Duration = Duration::from_millis(2);

/// A lock on a folder, released on drop or when the process dies.
pub struct Lock {
    _folder: File,
}

impl Lock {
    pub fn take(folder: &Path) -> Result<Self> {
        Self::within(HOOKS_WAIT, folder)
    }

    /// For a command, of which many may queue, and which no client gives up on.
    pub fn wait_for(folder: &Path) -> Result<Self> {
        Self::within(COMMANDS_WAIT, folder)
    }

    pub fn within(limit: Duration, folder: &Path) -> Result<Self> {
        Self::by(fs2::FileExt::try_lock_exclusive, limit, folder)
    }

    /// Many may hold it at once, but not while one holds it alone.
    pub fn share(folder: &Path) -> Result<Self> {
        Self::by(fs2::FileExt::try_lock_shared, SHARERS_WAIT, folder)
    }

    /// Whether nobody holds it, alone or shared.
    pub fn is_free(folder: &Path) -> bool {
        File::open(folder).is_ok_and(|handle| fs2::FileExt::try_lock_exclusive(&handle).is_ok())
    }

    fn by(try_lock: fn(&File) -> std::io::Result<()>, limit: Duration, folder: &Path) -> Result<Self> {
        let handle = File::open(folder).map_err(cannot("lock", folder))?;
        let start = Instant::now();
        loop {
            match try_lock(&handle) {
                Ok(()) => return Ok(Self { _folder: handle }),
                Err(error) if error.kind() != fs2::lock_contended_error().kind() => {
                    return Err(cannot("lock", folder)(error));
                }
                Err(_) if start.elapsed() > limit => {
                    return Err(cannot("lock", folder)(format!(
                        "another process has held it for over {} s",
                        limit.as_secs()
                    )));
                }
                Err(_) => std::thread::sleep(PAUSE),
            }
        }
    }
}
