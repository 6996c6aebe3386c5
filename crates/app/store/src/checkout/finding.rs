//! Which checkout's workflow a command or a session goes by.

use super::Checkout;
use crate::{Session, Sessions};
use model::{Problem, Result};
use std::path::Path;
use system::{Machine, Project, files};

impl Checkout {
    /// The project, if it has a workflow. Else the checkout that the client made this worktree from, if that has one
    /// and the worktree isn't the session's own.
    pub fn find(project: &Project, machine: &Machine) -> Option<Self> {
        let own = Self::at(&project.root, machine.client());
        if own.has_workflow() {
            return Some(own);
        }
        let origin = Self { root: project.origin(machine.client())?.root, ..own };
        (origin.has_workflow() && !Self::is_sessions_own(&project.root, machine)).then_some(origin)
    }

    /// The workflow of another folder, as seen from `project`.
    pub fn find_from(project: &Project, folder: &Path, machine: &Machine) -> Option<Self> {
        let root = Self::find(&Project::containing(&files::real_path(folder)), machine)?.root;
        let is_copy = project.is_copy_of(&Project { root: root.clone() });
        let tree = if is_copy { project.root.clone() } else { root.clone() };
        Some(Self { tree, root, client: machine.client() })
    }

    pub fn of(machine: &Machine) -> Option<Self> {
        match &machine.named_checkout {
            Some(folder) => Self::find_from(&machine.project, &machine.folder.join(folder), machine),
            None => Self::find(&machine.project, machine),
        }
    }

    pub fn require(machine: &Machine) -> Result<Self> {
        Self::of(machine).ok_or_else(|| {
            let place = machine.named_checkout.as_ref().unwrap_or(&machine.project.root);
            Problem::new(format!("{} has no workflow", place.display())).help(
                "run `interlock workflow start TITLE`, or `interlock workflow init` for a roadmap; or, if another \
                 checkout's workflow gates this session, add `--checkout DIR`",
            )
        })
    }

    /// For what needs no workflow.
    pub fn or_project(machine: &Machine) -> Result<Self> {
        match Self::of(machine) {
            Some(checkout) => Ok(checkout),
            None => Ok(Self::at(machine.require_project()?, machine.client())),
        }
    }

    /// Where `workflow init` and `workflow start` work: in this very checkout, unless they name another.
    pub fn to_start(machine: &Machine) -> Result<Self> {
        match machine.named_checkout {
            Some(_) => Self::require(machine),
            None => Ok(Self::at(machine.require_project()?, machine.client())),
        }
    }

    /// Whether the session started in the checkout with no gate on it, or started a workflow there. If so, no other
    /// one gates it.
    pub fn is_sessions_own(root: &Path, machine: &Machine) -> bool {
        let environment = &machine.environment;
        let session = || Sessions::of(environment).ok()?.read(&environment.session().ok()??).ok();
        let started_in = environment.session_project.as_ref().map(|it| Project::containing(&files::real_path(it)).root);
        (started_in.as_deref() == Some(root) && Self::inherited(machine).is_empty())
            || session().is_some_and(|session| session.own_checkouts.contains(root))
    }

    /// Makes it the session's own, if there is a session.
    pub fn adopt(&self, machine: &Machine) -> Result<()> {
        let Some(id) = machine.environment.session()? else { return Ok(()) };
        let add = |session: &mut Session| _ = session.own_checkouts.insert(self.root.clone());
        Sessions::of(&machine.environment)?.update(&id, add)
    }
}
