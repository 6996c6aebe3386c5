//! Which workflows gate a session's writes.

use crate::{Policies, inline_tests, moves, new_checkouts};
use judge::{Finding, Judgement, NewCheckout, OwnCommand, Part};
use model::{Access, Action, Call, Problem, Result};
use std::cell::{LazyCell, OnceCell};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use store::{Checkout, OutOfTurn};
use system::{Machine, Project};
use workflow::rules::{GATE, LEAVES};
use workflow::{Content, FOLDER, Gate, State, Verification, WorkflowSettings, artifacts};

/// That of the session's folder, that of the checkout where it started, and those of the session that started it.
pub struct Gates<'a> {
    found: Vec<Found>,
    machine: &'a Machine,
}

struct Found {
    checkout: Checkout,
    state: Result<State>,
    is_away: bool,
    /// Those of its own checkout, if that isn't the session's.
    settings: OnceCell<Option<WorkflowSettings>>,
}

impl Found {
    fn new(checkout: Checkout, is_away: bool) -> Self {
        Self { state: checkout.read(), is_away, checkout, settings: OnceCell::new() }
    }

    fn home(&self) -> Project {
        Project { root: self.checkout.root.clone() }
    }

    fn settings<'a>(&'a self, here: &'a WorkflowSettings, machine: &Machine) -> &'a WorkflowSettings {
        self.settings.get_or_init(|| Policies::workflow_elsewhere(&self.checkout, machine)).as_ref().unwrap_or(here)
    }

    fn gate<'a>(&'a self, tree: &'a Path, here: &'a WorkflowSettings, machine: &Machine) -> Gate<'a> {
        let (home, settings) = (&self.checkout.root, self.settings(here, machine));
        Gate { home, worktree: (tree != home).then_some(tree), is_away: self.is_away, state: &self.state, settings }
    }

    /// The work tree whose step covers a checkout: itself if it is a worktree or a clone, or the one around it.
    fn tree_over<'a>(&'a self, project: &'a Project, machine: &Machine) -> Option<&'a Path> {
        let Checkout { root, tree, .. } = &self.checkout;
        if project.root == *root {
            return Some(root);
        }
        let is_copy = project.is_copy_of(&self.home());
        let around = || [tree, root].into_iter().find(|outer| project.root.starts_with(outer));
        let covering = if is_copy { &project.root } else { around()? };
        let is_lifted = (is_copy || Checkout::at(&project.root, machine.client()).has_workflow())
            && Checkout::is_sessions_own(&project.root, machine);
        (!is_lifted).then_some(covering)
    }
}

impl<'a> Gates<'a> {
    pub fn of(machine: &'a Machine) -> Self {
        Self::inheriting(&Checkout::inherited(machine), machine)
    }

    fn inheriting(inherited: &BTreeSet<PathBuf>, machine: &'a Machine) -> Self {
        let here = &machine.project;
        let mut found = Vec::from_iter(Checkout::find(here, machine).map(|own| Found::new(own, false)));
        let elsewhere = machine.environment.session_project.iter().chain(inherited).filter(|it| **it != here.root);
        for other in elsewhere.filter_map(|folder| Checkout::find_from(here, folder, machine)) {
            if found.iter().all(|known| known.checkout.root != other.root) {
                found.push(Found::new(other, true));
            }
        }
        Self { found, machine }
    }

    /// Those that cover the session's folder.
    fn here(&self) -> impl Iterator<Item = &Found> {
        let is_lifted = |found: &&Found| {
            found.checkout.root != found.checkout.tree && found.tree_over(&self.machine.project, self.machine).is_none()
        };
        self.found.iter().filter(move |found| !is_lifted(found))
    }

    pub fn briefing(&self, settings: &WorkflowSettings) -> Option<String> {
        let matters = |(index, found): &(usize, &Found)| *index == 0 || !found.state.as_ref().is_ok_and(State::is_idle);
        let gates =
            self.here().enumerate().filter(matters).map(|(_, it)| it.gate(&it.checkout.tree, settings, self.machine));
        Some(gates.map(|gate| gate.briefing()).collect::<Vec<_>>().join("\n")).filter(|text| !text.is_empty())
    }

    /// For the end of a turn.
    pub fn changed_out_of_turn(&self) -> Option<OutOfTurn> {
        let checkout = &self.here().next()?.checkout;
        checkout.changed_out_of_turn(&Policies::load_for(checkout, self.machine).workflow)
    }

    /// The workflows are read only for a call that changes a file or starts another.
    pub(crate) fn check(
        call: &Call,
        judgement: &Judgement,
        inherited: &BTreeSet<PathBuf>,
        settings: &WorkflowSettings,
        machine: &'a Machine,
    ) -> Vec<Finding> {
        let gates = LazyCell::new(|| Self::inheriting(inherited, machine));
        let has_moves = moves::are_among(judgement);
        let refusal = judgement.changes().find_map(|(part, access)| {
            let changed = || inline_tests::changed(call, part, access, machine);
            let may_change = |gates: &Self| {
                let in_source = new_checkouts::in_source(access, judgement, |made| gates.source_of(made));
                gates.may_change(in_source.as_ref().unwrap_or(access), &changed, settings)
            };
            let after_moves = || {
                let later =
                    if has_moves { Self::after_moves(part, access, judgement, settings, machine) } else { Vec::new() };
                let problem = later.iter().find_map(|gates| may_change(gates).err())?;
                Some(
                    Problem::new(format!("{}, which this command may enter first", problem.message))
                        .help("write before the move, or make the move in a command of its own"),
                )
            };
            let mut problem = may_change(&gates).err().or_else(after_moves)?;
            problem.message += &part.whereabouts();
            Some(problem)
        });
        // One whose text can't be known is caught when its step is left.
        let invalid_verification = || {
            let mut written = judgement.parts.iter().flat_map(|part| &part.written);
            let (_, text) = written.rfind(|(target, _)| gates.is_verification(&target.spelled()))?;
            Verification::parse(text).err()
        };
        let mut findings = Vec::from_iter(refusal.or_else(invalid_verification).map(|it| Finding::refusal(&GATE, it)));
        for (index, part) in judgement.parts.iter().enumerate() {
            let start = part.own_command.as_ref().filter(|command| command.is("workflow init|start"));
            if start.is_some_and(|start| gates.would_be_lifted(start, judgement)) {
                findings.push(Finding::hold(&LEAVES, index));
            }
        }
        findings
    }

    /// One for each step that the command's own moves may have led to when the part makes its change.
    fn after_moves(
        part: &Part,
        access: &Access,
        judgement: &Judgement,
        settings: &WorkflowSettings,
        machine: &'a Machine,
    ) -> Vec<Self> {
        let index = judgement.parts.iter().position(|other| std::ptr::eq(other, part)).unwrap_or_default();
        let mut states = moves::states_before(index, judgement, settings, machine);
        // The phases of a workflow that is yet to start have no names, so its artifacts can't be told.
        let is_own_file = |checkout: &Checkout| access.target.spelled().starts_with(checkout.path(""));
        states.retain(|(checkout, _)| checkout.has_workflow() || !is_own_file(checkout));
        let found = |(checkout, state)| Found { checkout, state: Ok(state), is_away: false, settings: OnceCell::new() };
        states.into_iter().map(|later| Self { found: vec![found(later)], machine }).collect()
    }

    /// A project's file needs the consent of every workflow that covers it. An artifact needs that of its own.
    fn may_change(
        &self,
        access: &Access,
        changed: &dyn Fn() -> Vec<Content>,
        settings: &WorkflowSettings,
    ) -> Result<()> {
        let (Some(path), machine) = (access.target.base(), self.machine) else { return Ok(()) };
        let project = self.checkout_of(path, access.action);
        let theirs = self.workflow_of_worktree(&project);
        let workflows = self.found.iter().chain(&theirs);
        let mut outcome = Ok(());
        for gate in workflows.filter_map(|it| Some(it.gate(it.tree_over(&project, machine)?, settings, machine))) {
            match gate.check(access, changed, machine) {
                Ok(()) if gate.owns(access) => return Ok(()),
                verdict => outcome = outcome.and(verdict),
            }
        }
        outcome
    }

    /// The checkout that a new one is a copy of. A clone of some other project is only a folder.
    fn source_of(&self, made: &NewCheckout) -> Option<PathBuf> {
        let cloned = made.clone_of.as_deref().filter(|path| !self.found.is_empty() && path.is_dir());
        let source = cloned.map(|path| Project::containing(&system::files::real_path(path)));
        let is_gated = |source: &Project| self.found.iter().any(|found| source.is_copy_of(&found.home()));
        made.worktree_of.clone().or(source.filter(is_gated).map(|source| source.root))
    }

    /// Removing another worktree changes the folder around it, and no code.
    fn checkout_of(&self, path: &Path, action: Action) -> Project {
        let here = &self.machine.project;
        if self.found.is_empty() && path.starts_with(&here.root) {
            return here.clone();
        }
        let is_removed = matches!(action, Action::Delete | Action::MoveAway) && path != here.root;
        let project = Project::containing(path.parent().filter(|_| is_removed).unwrap_or(path));
        // A project without git has nothing that marks the folders in it.
        if path.starts_with(&here.root) && !project.root.join(".git").exists() { here.clone() } else { project }
    }

    /// That of another worktree of this repository, which gates it against every session.
    fn workflow_of_worktree(&self, project: &Project) -> Option<Found> {
        let here = &self.machine.project;
        if project == here || self.found.iter().any(|found| found.checkout.root == project.root) {
            return None;
        }
        let checkout = Checkout::at(&project.root, self.machine.client());
        (checkout.has_workflow() && project.repository() == here.repository()).then(|| Found::new(checkout, true))
    }

    /// A workflow that the session starts in another checkout takes the place of the one that gates it there.
    fn would_be_lifted(&self, start: &OwnCommand, judgement: &Judgement) -> bool {
        let folder = start.folder.as_deref().map(system::files::real_path);
        let covers = |found: &Found| {
            let Some(folder) = &folder else { return true };
            let (home, made) = (found.home(), new_checkouts::around(folder, judgement));
            if let Some(source) = made.and_then(|made| self.source_of(made)) {
                return Project::containing(&source).is_copy_of(&home);
            }
            let project =
                made.map_or_else(|| Project::containing(folder), |made| Project { root: made.folder.clone() });
            project != home && found.tree_over(&project, self.machine).is_some()
        };
        let is_at_work = |found: &Found| !found.state.as_ref().is_ok_and(State::is_idle);
        !start.has("--checkout") && self.found.iter().any(|found| is_at_work(found) && covers(found))
    }

    /// Whether the path is a `verify.json` of one of the workflows.
    fn is_verification(&self, path: &Path) -> bool {
        let is_in = |root: &Path| path.starts_with(root.join(FOLDER).join("phases"));
        path.ends_with(artifacts::VERIFICATION)
            && self.found.iter().any(|it| is_in(&it.checkout.root) || is_in(&it.checkout.tree))
    }
}

impl Policies {
    /// With the workflow's settings of the checkout that holds the state, since a worktree's policy may lack its flow.
    pub fn load_for(checkout: &Checkout, machine: &Machine) -> Self {
        let mut policies = Self::load(machine);
        if let Some(workflow) = Self::workflow_elsewhere(checkout, machine) {
            policies.workflow = workflow;
        }
        policies
    }

    /// None for the checkout that `machine` is in.
    pub(crate) fn workflow_elsewhere(checkout: &Checkout, machine: &Machine) -> Option<WorkflowSettings> {
        let root = Some(checkout.root.as_path()).filter(|root| *root != machine.project.root)?;
        Some(Self::load(&Machine::at(Some(root), machine.environment.clone()).ok()?).workflow)
    }
}
