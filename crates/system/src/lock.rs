use crate::files::cannot;
use model::Result;
use std::fs::File;
use std::path::Path;
use std::time::{Duration, Instant};

const LONGEST_WAIT: Duration = Duration::from_secs(1);
const PAUSE: Duration = Duration::from_millis(2);

/// An exclusive lock on a folder, released on drop or when the process dies. Never held across a spawn.
pub struct Lock {
    _folder: File,
}

impl Lock {
    pub fn take(folder: &Path) -> Result<Self> {
        let handle = File::open(folder).map_err(cannot("lock", folder))?;
        let start = Instant::now();
        loop {
            match fs2::FileExt::try_lock_exclusive(&handle) {
                Ok(()) => return Ok(Self { _folder: handle }),
                Err(error) if error.kind() != fs2::lock_contended_error().kind() => {
                    return Err(cannot("lock", folder)(error));
                }
                Err(_) if start.elapsed() > LONGEST_WAIT => {
                    return Err(cannot("lock", folder)("another process has held it for over 1 s"));
                }
                Err(_) => std::thread::sleep(PAUSE),
            }
        }
    }
}
