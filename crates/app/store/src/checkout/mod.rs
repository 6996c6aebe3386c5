//! `.interlock`, which belongs to one checkout.

mod checks;
mod confidence;
mod config;
mod evidence;
mod finding;
mod memory_cursors;
mod out_of_turn;
mod phase_plans;
mod session_start;
mod snippets;
mod state;
mod todos;

pub use checks::CodeChanges;
pub use confidence::Confidence;
pub use out_of_turn::OutOfTurn;
pub use phase_plans::PhaseFile;
pub use state::Changed;

use model::text::without_bom;
use model::{Client, Result};
use std::path::{Path, PathBuf};
use system::{Lock, files};
use workflow::{FOLDER, WorkflowSettings};

/// Only these are shared, so that one person's step never gates a teammate. The file ignores itself, or
/// `git stash -u` would take it away, and the state with it the next time.
const IGNORED: &str = "/*\n!/policy.toml\n!/config.json\n!/snippets.json\n!/phases/\n";

#[derive(Clone)]
pub struct Checkout {
    /// Holds `.interlock`.
    pub root: PathBuf,
    /// Holds the code that is being worked on: `root`, or a worktree that the session has entered.
    pub tree: PathBuf,
    pub client: &'static Client,
}

impl Checkout {
    pub fn at(root: &Path, client: &'static Client) -> Self {
        Self { root: root.into(), tree: root.into(), client }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(FOLDER).join(name)
    }

    /// Makes `.interlock` with its `.gitignore`.
    pub fn prepare_folder(&self) -> Result<()> {
        let ignore = self.path(".gitignore");
        let own = files::read_exact(&ignore)?.unwrap_or_default();
        // Before the user's own lines, which then have the last word.
        if own.lines().any(|line| line == "/*") {
            Ok(())
        } else {
            files::write(&ignore, &format!("{IGNORED}{}", without_bom(&own)))
        }
    }

    pub fn lock(&self) -> Result<Lock> {
        self.prepare_folder()?;
        Lock::wait_for(&self.path(""))
    }

    /// Leaves out what Interlock and the client write by themselves.
    fn is_code(&self, settings: &WorkflowSettings) -> impl Fn(&Path) -> bool {
        let generated = self.client.folders.generated;
        move |path| {
            let is_generated = path.starts_with(FOLDER) || generated.iter().any(|own| path.starts_with(own));
            !is_generated && !settings.is_always_writable(path)
        }
    }
}
