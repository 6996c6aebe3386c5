use model::{Problem, Result, SessionId};
use std::path::PathBuf;
use system::{Environment, files};

/// An empty file that silences context pressure for the rest of a session. It lives in the temp folder, where an
/// agent can write even inside Claude Code's sandbox.
pub struct QuietMarker {
    pub path: PathBuf,
    folder: PathBuf,
    is_in_shared_temp: bool,
}

impl QuietMarker {
    pub fn of(session: &SessionId, environment: &Environment) -> Self {
        let temp = environment.temp.clone().unwrap_or_else(|| "/tmp".into());
        let folder =
            environment.quiet_folder.clone().unwrap_or_else(|| temp.join(format!("interlock-{}", files::user_id())));
        Self {
            path: folder.join(format!("{session}.quiet")),
            folder,
            is_in_shared_temp: environment.quiet_folder.is_none(),
        }
    }

    pub fn is_set(&self) -> bool {
        self.path.exists() && self.is_own_folder()
    }

    pub fn set(&self) -> Result<()> {
        files::make_private_folder(&self.folder)?;
        if !self.is_own_folder() {
            return Err(Problem::new(format!("{} belongs to another user", self.folder.display()))
                .help("set INTERLOCK_CONTEXT_PRESSURE_DIR to a folder of your own"));
        }
        files::write(&self.path, "")
    }

    fn is_own_folder(&self) -> bool {
        !self.is_in_shared_temp || files::is_own(&self.folder)
    }
}
