//! The agent proposes a path; the gate computes the legal ones for the step.

use crate::code::{self, changes_code};
use crate::{Content, Position, State, Step, WorkflowSettings, artifacts};
use model::{Access, Action, Entry, Problem, Result, Target, World};
use std::path::{Path, PathBuf};

/// How far the gate looks below a folder for a file that the step excepts. The end of the turn reports any other.
const MOST_ENTRIES: usize = 20_000;
const FOREIGN_FOLDERS: [&str; 6] = [".git", "node_modules", "target", "vendor", ".venv", "venv"];

pub struct Gate<'a> {
    /// The checkout that holds the state.
    pub home: &'a Path,
    /// A worktree that is gated like `home`.
    pub worktree: Option<&'a Path>,
    /// Whether `interlock`, run in the session's folder, would find another state or none.
    pub is_away: bool,
    pub state: &'a Result<State>,
    pub settings: &'a WorkflowSettings,
}

impl Gate<'_> {
    /// Whether the path is Interlock's own, and not one of the project's files.
    pub fn owns(&self, access: &Access) -> bool {
        self.inside(&access.target.spelled()).is_some_and(code::is_interlocks)
    }

    /// The path from the checkout that holds it.
    fn inside<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        self.worktree.into_iter().chain([self.home]).find_map(|root| path.strip_prefix(root).ok())
    }

    /// `changed` says what a change is to, and is asked only about a file that may hold both code and tests.
    pub fn check(&self, access: &Access, changed: &dyn Fn() -> Vec<Content>, world: &dyn World) -> Result<()> {
        let path = access.target.spelled();
        let Some(inside) = self.inside(&path) else { return Ok(()) };
        let shown = code::shown(inside);
        if access.action.changes() && code::is_interlocks(inside) {
            // Neither the CLI nor another step could mend these.
            let is_broken = || {
                let is_shared = ["config.json", "snippets.json"].iter().any(|name| inside.ends_with(name));
                is_shared
                    && world.text(&path).is_some_and(|text| serde_json::from_str::<serde_json::Value>(&text).is_err())
            };
            self.check_own_file(access.action, inside, &shown)
                .or_else(|refusal| (is_broken() || world.has_conflicts(&path)).then_some(()).ok_or(refusal))
        } else {
            self.check_project_file(access, inside, changed, world)
        }
    }

    pub(crate) fn position(&self) -> Result<Position<'_, '_>> {
        self.state.as_ref().map_err(Clone::clone)?.position(&self.settings.flows)
    }

    fn check_own_file(&self, action: Action, path: &Path, shown: &str) -> Result<()> {
        let inside: PathBuf = path.iter().skip(1).collect();
        // The guard holds changes to the policy.
        if inside == Path::new("policy.toml") || inside.starts_with("maps") {
            return Ok(());
        }
        let position = self.position().map_err(|problem| cannot_write(shown, problem))?;
        let Position { state, flow, step: current } = position;
        let step = &current.name;
        let phase = state.active_phase().map(|phase| PathBuf::from(phase.folder()));
        let holds_artifact = |phase: &PathBuf| {
            let mut folders = flow.artifacts().filter_map(|artifact| Path::new(artifact).parent());
            phase.starts_with(path) || folders.any(|folder| phase.join(folder).starts_with(path))
        };
        if action == Action::MakeFolder && (inside.as_os_str().is_empty() || phase.iter().any(holds_artifact)) {
            return Ok(());
        }
        let name = phase.as_ref().and_then(|phase| path.strip_prefix(phase).ok()?.to_str());
        if name.is_some_and(|name| current.has_artifact(name)) {
            return Ok(());
        }
        let problem = match name.and_then(|name| flow.owner(name)) {
            Some(owner) => format!("cannot write `{shown}` during step `{step}`: it belongs to step `{}`", owner.name),
            None if inside.ends_with(artifacts::CONFIDENCE) => {
                let command = self.command("confidence log --score 0.8 --stage STAGE --rationale TEXT");
                format!("cannot write `{shown}` during step `{step}`: only `{command}` changes it")
            }
            None if inside.starts_with("phases") => {
                format!("cannot write `{shown}` during step `{step}`: it is no artifact of the active phase")
            }
            None => {
                let command = match inside.iter().next().and_then(|name| name.to_str()) {
                    Some("roadmap.md") => "roadmap create --file FILE",
                    Some("config.json") => "preferences write --file FILE",
                    Some("snippets.json") => "snippet add HANDLE --content TEXT",
                    Some("todos") => "todo add --title TITLE",
                    Some("checks.json") => "checks run",
                    _ => "state advance --to-step STEP",
                };
                format!(
                    "cannot write `{shown}` during step `{step}`: only the CLI changes it, as with `{}`",
                    self.command(command)
                )
            }
        };
        Err(Problem::new(problem).help(self.guidance(position)))
    }

    fn check_project_file(
        &self,
        access: &Access,
        inside: &Path,
        changed: &dyn Fn() -> Vec<Content>,
        world: &dyn World,
    ) -> Result<()> {
        let is_gated = || changes_code(access, inside, self.settings, world);
        let position = match self.position() {
            Ok(position) if position.writes_everything() => return Ok(()),
            Ok(position) => position,
            Err(_) if self.state.as_ref().is_ok_and(|state| state.paused) || !is_gated() => return Ok(()),
            Err(problem) => return Err(cannot_write(&code::shown(inside), problem)),
        };
        let step = position.step;
        let Some(detail) = self.objection(step, access, inside, changed, world).filter(|_| is_gated()) else {
            return Ok(());
        };
        Err(Problem::new(format!("cannot write `{}` during step `{}`{detail}", code::shown(inside), step.name))
            .help(self.guidance(position)))
    }

    /// None if the step writes the target; else what to add to the refusal.
    fn objection(
        &self,
        step: &Step,
        access: &Access,
        inside: &Path,
        changed: &dyn Fn() -> Vec<Content>,
        world: &dyn World,
    ) -> Option<String> {
        // What a step may write often needs a new folder, and an empty one changes nothing.
        if access.action == Action::MakeFolder && !step.writes.is_nothing() {
            return None;
        }
        if !self.settings.is_written_in(step, inside) {
            return Some(String::new());
        }
        let is_refused = |content: &Content| !step.writes.allows(inside, *content);
        if self.settings.contents(inside).iter().any(is_refused) {
            let what = match changed().into_iter().find(is_refused)? {
                Content::Code => "code outside `#[cfg(test)]`",
                Content::Tests => "the tests in it",
            };
            return Some(format!(": that changes {what}, or doesn't show its new text as an edit would"));
        }
        let reaches_further = access.recursive || matches!(access.target, Target::Within { .. });
        let excepted =
            (reaches_further && step.writes.has_exceptions()).then(|| self.excepted(step, access, world))??;
        Some(format!(": that reaches `{}`", code::shown(&excepted)))
    }

    /// A file that a folder or a pattern stands for, and that the step doesn't write.
    fn excepted(&self, step: &Step, access: &Access, world: &dyn World) -> Option<PathBuf> {
        let (mut folders, mut left) = (vec![access.target.base()?.to_owned()], MOST_ENTRIES);
        while let Some(folder) = folders.pop() {
            let entries = world.list(&folder, left);
            left = left.saturating_sub(entries.len());
            for (name, entry) in entries.into_iter().filter(|(name, _)| !FOREIGN_FOLDERS.contains(&name.as_str())) {
                let path = folder.join(name);
                let inside = self.inside(&path)?;
                if entry == Entry::Folder {
                    folders.push(path);
                } else if access.target.reaches(&path) && !self.settings.is_written_in(step, inside) {
                    let file = Access { target: Target::Path(path.clone()), recursive: false, ..*access };
                    if changes_code(&file, inside, self.settings, world) {
                        return Some(inside.into());
                    }
                    // Finding that out may have started git.
                    left = left.saturating_sub(MOST_ENTRIES / 50);
                    break;
                }
            }
        }
        None
    }
}

fn cannot_write(shown: &str, problem: Problem) -> Problem {
    Problem { message: format!("cannot write `{shown}`: {}", problem.message), ..problem }
}
