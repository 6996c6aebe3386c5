use config::shape::{Document, Shape};
use model::text::{one_line, slug};
use model::{Problem, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const ROADMAP: Document =
    Document { name: "the roadmap", example: r#"[{"name": "Login"}, {"name": "Billing", "deps": ["Login"]}]"# };
/// A phase's number has two digits.
const MOST_PHASES: usize = 99;
const LONGEST_SLUG: usize = 60;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Roadmap(pub Vec<Phase>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Phase {
    pub name: String,
    /// The names of the phases that must come first.
    #[serde(default)]
    pub deps: Vec<String>,
    #[serde(default)]
    pub status: PhaseStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complexity: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PhaseStatus {
    #[default]
    Pending,
    InProgress,
    Complete,
    Skipped,
    Blocked,
}

impl PhaseStatus {
    const ALL: [Self; 5] = [Self::Pending, Self::InProgress, Self::Complete, Self::Skipped, Self::Blocked];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::InProgress => "in-progress",
            Self::Complete => "complete",
            Self::Skipped => "skipped",
            Self::Blocked => "blocked",
        }
    }
}

impl Phase {
    pub fn new(name: &str) -> Result<Self> {
        let phase = Self { name: name.trim().into(), deps: Vec::new(), status: PhaseStatus::Pending, complexity: None };
        if phase.slug().is_empty() { Err(Problem::new("a phase's name needs a letter or a digit")) } else { Ok(phase) }
    }

    fn is_done(&self) -> bool {
        matches!(self.status, PhaseStatus::Complete | PhaseStatus::Skipped)
    }

    pub fn slug(&self) -> String {
        slug(&self.name, LONGEST_SLUG)
    }

    fn is_called(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.to_lowercase()
    }

    /// As much of it as is valid, so that the phases' relations can be checked in the same run.
    fn read(item: Shape) -> Option<Self> {
        let fields = item.object()?.only(&["name", "deps", "status", "complexity"]);
        let name = fields.required("name").and_then(Shape::words);
        let deps = fields.optional("deps").and_then(|deps| deps.list(Shape::words)).unwrap_or_default();
        let statuses = PhaseStatus::ALL.map(|status| (status.name(), status));
        let status = fields.optional("status").and_then(|status| status.choice(&statuses)).unwrap_or_default();
        let complexity = fields.optional("complexity").and_then(Shape::id);
        let phase = Self { name: name?, deps, status, complexity };
        if phase.slug().is_empty() { fields.shape.reject("its name needs a letter or a digit") } else { Some(phase) }
    }
}

impl Roadmap {
    pub fn parse(json: &str) -> Result<Self> {
        ROADMAP.parse(json, |document| {
            let items = document.items()?;
            if !(1..=MOST_PHASES).contains(&items.len()) {
                return document.reject(format!("must have 1 to {MOST_PHASES} phases, not {}", items.len()));
            }
            let (places, phases): (Vec<Shape>, Vec<Phase>) =
                items.into_iter().filter_map(|item| Some((item.clone(), Phase::read(item)?))).unzip();
            let roadmap = Self(phases);
            for (place, phase) in places.iter().zip(&roadmap.0) {
                if roadmap.named(&phase.name).is_some_and(|first| !std::ptr::eq(first, phase)) {
                    place.note(format!("an earlier phase is also called `{}`", one_line(&phase.name, 60)));
                }
                for name in phase.deps.iter().filter(|name| roadmap.named(name).is_none()) {
                    place.note(format!("depends on `{}`, which is no phase", one_line(name, 60)));
                }
                if roadmap.depends_on_itself(phase) {
                    place.note("is part of a dependency cycle");
                }
            }
            Some(roadmap)
        })
    }

    fn named(&self, name: &str) -> Option<&Phase> {
        self.0.iter().find(|phase| phase.is_called(name))
    }

    /// Nothing depends on a new phase, so it closes no cycle.
    pub(crate) fn add(&mut self, phase: Phase) -> Result<()> {
        let taken = self.named(&phase.name).map(|it| format!("a phase is called `{}` already", one_line(&it.name, 60)));
        let unknown = phase.deps.iter().filter(|name| self.named(name).is_none());
        let unknown = unknown.map(|name| format!("it depends on `{}`, which is no phase", one_line(name, 60)));
        let faults: Vec<String> = taken.into_iter().chain(unknown).collect();
        if !faults.is_empty() {
            return Err(Problem::new(format!("cannot add the phase: {}", faults.join("; ")))
                .help("`interlock roadmap read` lists the phases"));
        }
        self.push(phase)
    }

    fn push(&mut self, phase: Phase) -> Result<()> {
        if self.0.len() >= MOST_PHASES {
            return Err(Problem::new(format!("the roadmap has {MOST_PHASES} phases, and can take no more"))
                .help("in idle, replace it with `interlock roadmap create --file FILE`"));
        }
        self.0.push(phase);
        Ok(())
    }

    /// The number of the unfinished phase of this name, which is added if there is none.
    pub(crate) fn find_or_add(&mut self, name: &str) -> Result<usize> {
        let new = Phase::new(name)?;
        if let Some((number, phase)) = (1..).zip(&self.0).find(|(_, it)| it.is_called(&new.name) && !it.is_done()) {
            let Some(awaited) = self.awaited_by(phase) else { return Ok(number) };
            return Err(Problem::new(format!("that phase depends on `{}`, which isn't done", one_line(awaited, 60))));
        }
        // Small fixes fill a roadmap in time. The ledger remembers them.
        if self.0.len() >= MOST_PHASES && self.0.iter().all(Phase::is_done) {
            self.0.clear();
        }
        self.push(new).map(|()| self.0.len())
    }

    fn awaited_by<'a>(&self, phase: &'a Phase) -> Option<&'a String> {
        phase.deps.iter().find(|name| !self.named(name).is_some_and(Phase::is_done))
    }

    fn depends_on_itself(&self, phase: &Phase) -> bool {
        let mut visited = BTreeSet::new();
        let mut pending: Vec<&String> = phase.deps.iter().collect();
        while let Some(name) = pending.pop() {
            if phase.is_called(name) {
                return true;
            }
            pending.extend(self.named(name).filter(|_| visited.insert(name)).into_iter().flat_map(|next| &next.deps));
        }
        false
    }

    /// The number of the first phase that is still to do and waits for no other.
    pub(crate) fn next_phase(&self) -> Option<usize> {
        let is_ready = |phase: &Phase| {
            matches!(phase.status, PhaseStatus::Pending | PhaseStatus::InProgress) && self.awaited_by(phase).is_none()
        };
        self.0.iter().position(is_ready).map(|index| index + 1)
    }

    /// For `roadmap.md`.
    pub fn markdown(&self) -> String {
        let cell = |text: &str| one_line(text, 200).replace('|', "\\|");
        let rows = (1..).zip(&self.0).map(|(number, phase)| {
            let (name, deps) = (cell(&phase.name), cell(&phase.deps.join(", ")));
            format!(
                "| {number:02} | {name} | {} | {deps} | {} |\n",
                phase.status.name(),
                cell(phase.complexity.as_deref().unwrap_or_default())
            )
        });
        format!(
            "# Roadmap\n\n| Phase | Name | Status | Depends on | Complexity |\n|---|---|---|---|---|\n{}",
            rows.collect::<String>()
        )
    }
}
