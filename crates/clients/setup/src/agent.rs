//! What it takes to set one agent up, as data.

use crate::hook_table::HookTable;
use crate::obstacle::Obstacle;
use crate::registration::Registration;
use installer::InstallScope;
use model::{Client, Result, World};
use std::path::PathBuf;
use system::{Environment, Machine};

pub struct Agent {
    pub client: &'static Client,
    /// One of these on PATH shows that the agent is on this machine.
    pub(crate) programs: &'static [&'static str],
    pub(crate) user_folder: UserFolder,
    /// Each scope that it has, with its file: from the user's folder, from the project's root, or absolute.
    pub(crate) files: &'static [(InstallScope, &'static str)],
    /// Whether it finds the project's file when it starts in a subfolder.
    pub(crate) looks_upwards: bool,
    pub(crate) form: Form,
    /// Finds the switches and the missing trust that keep it from running a registration's hooks.
    pub(crate) obstacles: fn(&Registration) -> Result<Vec<Obstacle>>,
    /// The JSON pointers of the decision and the reason in the guard's reply.
    pub(crate) answer: [&'static str; 2],
}

pub(crate) enum Form {
    /// Commands in a JSON file, which may hold other things too.
    Hooks(&'static HookTable),
    /// A script that the agent loads, and that starts the hooks.
    Shim(&'static str),
}

pub(crate) struct UserFolder {
    pub at_home: &'static str,
    /// The variables that move it, the strongest first, each with the path from its value.
    pub variables: &'static [(&'static str, &'static str)],
}

impl UserFolder {
    pub fn find(&self, machine: &Machine) -> Option<PathBuf> {
        let moved = self.variables.iter().find_map(|(name, below)| Some(named_path(name, machine)?.join(below)));
        let folder = moved.or_else(|| Some(machine.environment.home.as_ref()?.join(self.at_home)))?;
        Some(folder.components().collect())
    }

    /// Whether a variable names the folder itself. The agent may then refuse to start without it.
    pub fn is_named(&self) -> bool {
        self.variables.iter().any(|(name, below)| below.is_empty() && Environment::client_variable(name).is_some())
    }
}

/// The path in one of an agent's variables.
pub(crate) fn named_path(variable: &str, machine: &Machine) -> Option<PathBuf> {
    Environment::client_variable(variable).map(|path| machine.folder.join(with_home(&path, machine)))
}

/// With a leading `~` filled in.
pub(crate) fn with_home(path: &str, machine: &Machine) -> PathBuf {
    let path = PathBuf::from(path);
    let below_home = machine.environment.home.as_ref().zip(path.strip_prefix("~").ok());
    below_home.map_or(path.clone(), |(home, rest)| home.join(rest))
}

impl Agent {
    pub fn is_on_machine(&self, machine: &Machine) -> bool {
        self.programs.iter().any(|program| machine.has_program(program))
            || self.user_folder.find(machine).is_some_and(|folder| folder.is_dir())
    }

    /// The scopes in which Interlock is installed for it here.
    pub fn installed_scopes(&self, machine: &Machine) -> Vec<InstallScope> {
        self.registrations(machine).iter().map(|registration| registration.scope).collect()
    }

    pub(crate) fn registrations<'a>(&'a self, machine: &'a Machine) -> Vec<Registration<'a>> {
        let all = self.files.iter().filter_map(|(scope, _)| Registration::new(self, *scope, machine).ok());
        all.filter(Registration::exists).collect()
    }

    pub(crate) fn binaries(&self) -> Vec<&'static str> {
        match self.form {
            Form::Hooks(table) => table.events.iter().map(|(_, binary)| *binary).collect(),
            Form::Shim(_) => crate::shim_file::EVENTS.map(|(_, binary)| binary).into(),
        }
    }
}
