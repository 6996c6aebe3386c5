//! The workflow's state, which belongs to one checkout.

use model::{Problem, Result};
use std::path::PathBuf;
use system::records::{self, Unusable};
use system::{Lock, Machine, Project, files};
use workflow::{FOLDER, State};

/// Only these are shared, so that one person's step never gates a teammate. The file ignores itself, or
/// `git stash -u` would take it away, and the state with it the next time.
const IGNORED: &str = "/*\n!/policy.toml\n!/config.json\n!/snippets.json\n!/phases/\n";

pub struct Checkout {
    pub root: PathBuf,
}

impl Checkout {
    /// The project, if it has a workflow; else the checkout that Claude Code made this worktree from, if that has.
    pub fn find(project: &Project) -> Option<Self> {
        let candidates = [Some(project.clone()), project.origin()];
        candidates.into_iter().flatten().map(|project| Self { root: project.root }).find(Self::has_workflow)
    }

    pub fn require(machine: &Machine) -> Result<Self> {
        Self::find(&machine.project).ok_or_else(|| {
            Problem::new(format!("{} has no workflow", machine.project.root.display()))
                .help("run `interlock workflow init`")
        })
    }

    pub fn state_file(&self) -> PathBuf {
        self.folder().join("state.json")
    }

    fn folder(&self) -> PathBuf {
        self.root.join(FOLDER)
    }

    pub fn has_workflow(&self) -> bool {
        self.state_file().symlink_metadata().is_ok()
    }

    pub fn read(&self) -> Result<State> {
        let cure = "run `interlock workflow reset --confirm`, which keeps the phases' files";
        match records::read(&self.state_file()) {
            Ok(Some(state)) => Ok(state),
            Ok(None) => Err(Problem::new("the workflow's state file is gone, or a broken link").help(cure)),
            Err(Unusable::Broken(problem)) => {
                Err(Problem::new(format!("the workflow's state is corrupt: {problem}")).help(cure))
            }
            Err(Unusable::Newer(problem)) => Err(problem),
        }
    }

    /// Creates the state unless there is one, and returns whether it did.
    pub fn initialise(&self) -> Result<bool> {
        self.prepare_folder()?;
        let _lock = Lock::take(&self.folder())?;
        if self.has_workflow() {
            return Ok(false);
        }
        records::write(&self.state_file(), &State::default()).map(|()| true)
    }

    /// Makes `.interlock` with its `.gitignore`.
    pub fn prepare_folder(&self) -> Result<()> {
        let ignore = self.folder().join(".gitignore");
        if ignore.exists() { Ok(()) } else { files::write(&ignore, IGNORED) }
    }

    /// Back to idle with no roadmap, even from a corrupt state.
    pub fn reset(&self) -> Result<()> {
        let _lock = Lock::take(&self.folder())?;
        records::read_or_default::<State>(&self.state_file())?;
        records::write(&self.state_file(), &State::default())?;
        files::remove(&self.folder().join("roadmap.md"))
    }

    /// Applies `change` under the lock, and returns the new state. If it fails, nothing changes.
    pub fn update(&self, change: impl FnOnce(&mut State) -> Result<()>) -> Result<State> {
        let _lock = Lock::take(&self.folder())?;
        let mut state = self.read()?;
        let earlier_roadmap = state.roadmap.clone();
        change(&mut state)?;
        if let Some(phase) = state.active_phase() {
            let folder = self.root.join(phase.folder());
            std::fs::create_dir_all(&folder).map_err(files::cannot("create", &folder))?;
        }
        if state.roadmap != earlier_roadmap {
            files::write(&self.folder().join("roadmap.md"), &state.roadmap.markdown())?;
        }
        records::write(&self.state_file(), &state).map(|()| state)
    }
}
