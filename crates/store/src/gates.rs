use crate::Checkout;
use model::{Access, Result, World};
use std::path::PathBuf;
use system::{Machine, Project, files};
use workflow::{Gate, Settings, State};

/// The workflows that gate a session: that of its folder, and that of the checkout where it started.
pub struct Gates(Vec<Found>);

struct Found {
    checkout: Checkout,
    state: Result<State>,
    worktree: Option<PathBuf>,
    is_away: bool,
}

impl Gates {
    pub fn of(machine: &Machine) -> Self {
        let here = &machine.project;
        let started_in = machine.environment.session_project.as_deref().filter(|folder| *folder != here.root);
        let started_in = started_in.and_then(|folder| Checkout::find(&Project::containing(&files::real_path(folder))));
        let own = Checkout::find(here);
        let started_in = started_in.filter(|other| own.as_ref().is_none_or(|own| own.root != other.root));
        let found =
            own.into_iter().map(|checkout| (checkout, false)).chain(started_in.map(|checkout| (checkout, true)));
        Self(
            found
                .map(|(checkout, is_away)| {
                    let is_worktree = checkout.root != here.root
                        && Project { root: checkout.root.clone() }.repository() == here.repository();
                    Found {
                        state: checkout.read(),
                        worktree: is_worktree.then(|| here.root.clone()),
                        is_away,
                        checkout,
                    }
                })
                .collect(),
        )
    }

    fn each<'a>(&'a self, settings: &'a Settings) -> impl Iterator<Item = Gate<'a>> {
        self.0.iter().map(|Found { checkout, state, worktree, is_away }| Gate {
            home: &checkout.root,
            worktree: worktree.as_deref(),
            is_away: *is_away,
            state,
            settings,
        })
    }

    /// The first gate that covers the path decides.
    pub fn check(&self, access: &Access, settings: &Settings, world: &dyn World) -> Result<()> {
        self.each(settings).find(|gate| gate.covers(access)).map_or(Ok(()), |gate| gate.check(access, world))
    }

    pub fn briefing(&self, settings: &Settings) -> Option<String> {
        self.each(settings).next().map(|gate| gate.briefing())
    }
}
