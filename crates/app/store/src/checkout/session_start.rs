//! Which workflows a new session is under: those of the session that started it, or only its own checkout's.

use super::Checkout;
use crate::{BySession, Restraints, Session, Sessions};
use model::{Result, SessionId};
use std::collections::BTreeSet;
use std::path::PathBuf;
use system::{Machine, Project, files};

impl Checkout {
    /// `parents` are the sessions from whose shells this one was started.
    pub fn begin_session(parents: &[SessionId], machine: &Machine) -> Result<()> {
        let environment = &machine.environment;
        let (Ok(Some(id)), Ok(sessions)) = (environment.session(), Sessions::of(environment)) else { return Ok(()) };
        let folder = environment.session_project.as_deref().map(files::real_path);
        let started_in = folder.map_or(machine.project.clone(), |folder| Project::containing(&folder)).root;
        // Few sessions start another, so a failure is nothing to tell the user.
        let _ = sessions.update(&id, |session: &mut Session| session.started_in = Some(started_in.clone()));

        let gated_by = Self::gating(parents, machine)?;
        BySession::of(environment)?
            .update(&id, |restraints: &mut Restraints| restraints.gated_by = gated_by.clone())?;
        if gated_by.is_empty() { Self::adopt_start(machine) } else { Ok(()) }
    }

    /// The checkouts whose gates the session took over at its start.
    pub fn inherited(machine: &Machine) -> BTreeSet<PathBuf> {
        let environment = &machine.environment;
        let read = || BySession::<Restraints>::of(environment).ok()?.read(&environment.session().ok()??).ok();
        read().unwrap_or_default().gated_by
    }

    /// The checkouts whose workflows are under way, and would gate one of the parents here.
    fn gating(parents: &[SessionId], machine: &Machine) -> Result<BTreeSet<PathBuf>> {
        let (here, mut roots) = (&machine.project, BTreeSet::new());
        for id in parents {
            let parent = Sessions::of(&machine.environment)?.read(id)?;
            if parent.own_checkouts.contains(&here.root) {
                return Ok(BTreeSet::new());
            }
            roots.extend(parent.started_in.into_iter().chain(parent.own_checkouts));
            roots.extend(BySession::<Restraints>::of(&machine.environment)?.read(id)?.gated_by);
        }
        let is_under_way = |root: &PathBuf| {
            let checkout = Self::at(root, machine.client());
            checkout.has_workflow() && !checkout.read().is_ok_and(|state| state.is_idle())
        };
        let covers_here =
            |root: &PathBuf| here.root.starts_with(root) || here.is_copy_of(&Project { root: root.clone() });
        roots.retain(|root| is_under_way(root) && covers_here(root) && !is_under_way(&here.root));
        Ok(roots)
    }

    /// The client tells only its hooks where a session started, and after `/clear` it still names the checkout that
    /// the earlier session came from.
    fn adopt_start(machine: &Machine) -> Result<()> {
        let here = Self::at(&machine.project.root, machine.client());
        let is_worktree = here.root.join(".git").is_file();
        let is_own = here.has_workflow() || (is_worktree && Self::is_sessions_own(&here.root, machine));
        if is_own { here.adopt(machine) } else { Ok(()) }
    }
}
