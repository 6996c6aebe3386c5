//! The managed policy file, the user's and the project's, read into each crate's settings.

use crate::FileLimits;
use crate::managed::{self, Managed};
use config::{Mistake, Note, NoteStatus, PolicyEntry, PolicyValue, Reading};
use std::cell::{Cell, LazyCell};
use std::path::PathBuf;
use std::sync::Arc;
use store::trust::Trusted;
use system::{Machine, files};

pub(crate) const SECTIONS: &[&str] = &[
    "preset",
    "verdicts",
    "rule",
    "approvals",
    "undo",
    "secrets",
    "workflow",
    "flows",
    "context",
    "handoff",
    "agents",
    "delegation",
    "validate",
    "muninn",
    "planning",
];

/// What of a file is read. It is data, so that a program links only the readers that it uses.
#[derive(Clone, Copy)]
struct Sections {
    read: fn(&mut Policies, &mut Reading, &PolicyEntry) -> Result<(), Mistake>,
    /// The holds and denies that narrow the file's passes.
    limits: fn(&PolicyFile, &str) -> Vec<String>,
}

const ALL: Sections =
    Sections { read: Policies::read_section, limits: |file, text| FileLimits::read(file, text).all() };

const FOR_RESULTS: Sections = Sections {
    read: |policies, reading, entry| match entry.key.as_str() {
        "secrets" => policies.secrets.read(reading, entry),
        "context" => policies.context.read(reading, entry),
        _ => Ok(()),
    },
    limits: |_, _| Vec::new(),
};

#[derive(Debug, Default)]
pub struct Policies {
    pub judge: Arc<judge::Policy>,
    pub approvals: approvals::ApprovalSettings,
    pub undo: undo::UndoSettings,
    pub secrets: secrets::SecretSettings,
    pub workflow: workflow::WorkflowSettings,
    pub validate: validate::ValidateSettings,
    pub context: context::ContextSettings,
    pub handoff: context::handoff::HandoffSettings,
    pub agents: restraints::Registry,
    pub delegation: restraints::Delegation,
    pub muninn: memory::MuninnSettings,
    pub planning: planning::PlanningSettings,
    /// What became of each entry.
    pub notes: Vec<Note>,
    pub(crate) managed: Managed,
    /// Whether an entry applies only because its whole file was once trusted.
    rests_on_file_trust: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    /// The managed file is read first, and no later one loosens it.
    Administrator,
    User,
    /// A project's file arrives by clone or pull, so it loosens nothing until a person trusts it.
    Project,
}

pub struct PolicyFile {
    pub path: PathBuf,
    pub owner: Owner,
    pub must_exist: bool,
}

impl PolicyFile {
    /// Those that apply here, in the order in which they are read.
    pub fn all(machine: &Machine) -> impl Iterator<Item = Self> {
        [Some(Self::managed()), Self::of_user(machine), Some(Self::of_project(machine))].into_iter().flatten()
    }

    pub fn managed() -> Self {
        Self { path: model::MANAGED_POLICY.into(), owner: Owner::Administrator, must_exist: false }
    }

    pub fn of_user(machine: &Machine) -> Option<Self> {
        let environment = &machine.environment;
        Some(Self {
            path: environment.user_policy.clone()?,
            owner: Owner::User,
            must_exist: environment.is_policy_named,
        })
    }

    pub fn of_project(machine: &Machine) -> Self {
        Self {
            path: machine.project.root.join(workflow::FOLDER).join("policy.toml"),
            owner: Owner::Project,
            must_exist: false,
        }
    }

    /// A file that the user names on the command line.
    pub fn named(path: PathBuf) -> Self {
        Self { path, owner: Owner::User, must_exist: true }
    }
}

impl Policies {
    pub fn load(machine: &Machine) -> Self {
        Self::load_files(PolicyFile::all(machine), machine)
    }

    /// Only `[secrets]` and `[context]`, so that the hook after a call is linked without the rule tables.
    pub fn load_for_results(machine: &Machine) -> Self {
        Self::load_sections(PolicyFile::all(machine), machine, FOR_RESULTS)
    }

    /// Never fails: what can't be used becomes a note, and the built-in rules stay on.
    pub fn load_files(policy_files: impl IntoIterator<Item = PolicyFile>, machine: &Machine) -> Self {
        let mut policies = Self::load_sections(policy_files, machine, ALL);
        policies.notes.extend(policies.workflow.flows.unknown_names());
        policies.validate.share_checks(&mut policies.workflow);
        policies
    }

    fn load_sections(
        policy_files: impl IntoIterator<Item = PolicyFile>,
        machine: &Machine,
        sections: Sections,
    ) -> Self {
        let mut policies = Self::default();
        let mut seen = Vec::new();
        for file in policy_files {
            let unreadable = |text: String| Note::mistake(&file.path, None, text);
            match if file.owner == Owner::Administrator { managed::text() } else { files::read(&file.path) } {
                // `INTERLOCK_POLICY` may name the project's own file.
                _ if seen.contains(&file.path) => {}
                Ok(Some(text)) => policies.read_with(sections, &file, &text, &|| Trusted::read(machine)),
                Ok(None) if file.must_exist => policies.notes.push(unreadable("there is no such file".into())),
                Ok(None) => {}
                Err(problem) => policies.notes.push(unreadable(problem.message)),
            }
            seen.push(file.path);
        }
        policies
    }

    /// Adds a file's text to those that were read before it. `trusted` is asked only if a project's entry loosens.
    pub fn read(&mut self, file: &PolicyFile, text: &str, trusted: &dyn Fn() -> Trusted) {
        self.read_with(ALL, file, text, trusted);
    }

    fn read_with(&mut self, sections: Sections, file: &PolicyFile, text: &str, trusted: &dyn Fn() -> Trusted) {
        let (trusted, needs_file_trust) = (LazyCell::new(trusted), Cell::new(false));
        let limits = LazyCell::new(|| (sections.limits)(file, text));
        let is_as_narrow = |entry: &str| trusted.limits_of(entry).iter().all(|limit| limits.contains(limit));
        let is_trusted = |entry: &str| {
            if file.owner != Owner::Project || (trusted.has_entry(entry) && is_as_narrow(entry)) {
                return true;
            }
            needs_file_trust.set(trusted.has_file(text));
            needs_file_trust.get()
        };
        let (managed, mut notes) = (std::mem::take(&mut self.managed), std::mem::take(&mut self.notes));
        let is_overruled = |key: &str, value: &PolicyValue| managed.overrules(key, value);
        let mut reading = Reading::new(&file.path, &is_trusted, &mut notes).under(&is_overruled);
        match file.owner {
            Owner::Administrator => {
                reading.damaged_document(text, |reading, entry| (sections.read)(self, reading, entry))
            }
            Owner::User | Owner::Project => {
                reading.document(text, |reading, entry| (sections.read)(self, reading, entry))
            }
        }
        (self.managed, self.notes) = (managed, notes);
        self.rests_on_file_trust |= needs_file_trust.get();
        match file.owner {
            Owner::Administrator => self.make_managed(),
            Owner::User | Owner::Project => self.note_unreadable_checks(file, text),
        }
    }

    fn read_section(&mut self, reading: &mut Reading, entry: &PolicyEntry) -> Result<(), Mistake> {
        match entry.key.as_str() {
            "preset" => Arc::make_mut(&mut self.judge).read_preset(reading, entry),
            "verdicts" => Arc::make_mut(&mut self.judge).read_verdicts(reading, &crate::rules::of_checks(), entry),
            "rule" => Arc::make_mut(&mut self.judge).read_rules(reading, entry),
            "approvals" => self.approvals.read(reading, entry),
            "undo" => self.undo.read(reading, entry),
            "secrets" => self.secrets.read(reading, entry),
            "workflow" => self.workflow.read(reading, entry),
            "flows" => self.workflow.flows.read(reading, entry),
            "agents" => self.agents.read(reading, entry),
            "delegation" => self.delegation.read(reading, entry),
            "validate" => self.validate.read(reading, entry),
            "muninn" => self.muninn.read(reading, entry),
            "handoff" => self.handoff.read(reading, entry),
            "context" => self.context.read(reading, entry),
            "planning" => self.planning.read(reading, entry),
            _ => Err(entry.unknown_key(SECTIONS)),
        }
    }

    fn note_unreadable_checks(&mut self, file: &PolicyFile, text: &str) {
        let notes = || self.notes.iter().filter(|note| note.file == file.path);
        let is_read = || notes().any(|note| note.text.starts_with("workflow.checks"));
        self.workflow.has_unreadable_checks |=
            notes().any(|note| note.status == NoteStatus::Invalid) && names_checks(text) && !is_read();
    }

    /// The entries of the project's file that loosen the guard, trusted or not, each as trust knows it.
    pub fn loosening(&self, machine: &Machine) -> Vec<(&Note, &str)> {
        let file = PolicyFile::of_project(machine).path;
        let notes = self.notes.iter().filter(|note| note.file == file);
        notes.filter_map(|note| Some((note, note.loosening.as_deref()?))).collect()
    }

    /// Hands trust in a whole file on to its entries, so that it outlasts the next comment.
    pub fn carry_trust_over(&self, machine: &Machine) {
        if !self.rests_on_file_trust {
            return;
        }
        let (file, loosening) = (PolicyFile::of_project(machine), self.loosening(machine));
        if let Ok(Some(text)) = files::read(&file.path) {
            let entries: Vec<&str> = loosening.iter().map(|(_, entry)| *entry).collect();
            // The file stays trusted either way.
            let _ = store::trust::add(&entries, FileLimits::read(&file, &text).of(&loosening), machine);
        }
    }

    pub fn notes_with(&self, status: NoteStatus) -> Vec<&Note> {
        self.notes.iter().filter(|note| note.status == status).collect()
    }
}

/// By lines, since the file may not be valid TOML. The `checks` of a flow's step are no commands.
fn names_checks(text: &str) -> bool {
    let mut is_in_flow = false;
    for line in text.lines().map(|line| line.trim().to_lowercase()) {
        if line.starts_with('[') {
            is_in_flow = line.trim_start_matches(['[', ' ']).starts_with("flows");
        } else if !is_in_flow && line.split_once('=').is_some_and(|(key, _)| key.trim() == "checks") {
            return true;
        }
    }
    false
}
