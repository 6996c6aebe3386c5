//! Where one agent's hooks go in one scope.

use crate::agent::{Agent, Form};
use crate::obstacle::Obstacle;
use crate::shim_file;
use installer::launcher::MARK;
use installer::{InstallScope, JsonFile};
use model::{Problem, Result};
use std::path::{Path, PathBuf};
use system::{Machine, files};

pub(crate) struct Registration<'a> {
    pub agent: &'a Agent,
    pub scope: InstallScope,
    pub file: PathBuf,
    /// The highest folder that `uninstall` removes if it is left empty.
    pub top: PathBuf,
    pub machine: &'a Machine,
}

impl<'a> Registration<'a> {
    pub fn new(agent: &'a Agent, scope: InstallScope, machine: &'a Machine) -> Result<Self> {
        let Some((_, name)) = agent.files.iter().find(|(own, _)| *own == scope) else {
            let alone = if scope == InstallScope::Managed { "" } else { " alone" };
            let lack = format!("{} has no settings for {}{alone}", agent.client.name, scope.audience());
            return Err(
                Problem::new(lack).help("pass `--user` for yourself, or `--project` for everyone on the project")
            );
        };
        if scope == InstallScope::Managed {
            // The folders are the administrator's, and stay.
            return Ok(Self { agent, scope, file: name.into(), top: name.into(), machine });
        }
        let folder = if scope == InstallScope::User {
            let folder = agent.user_folder.find(machine);
            folder.ok_or_else(|| Problem::new("HOME is not set, so there are no user settings"))?
        } else {
            let project = machine.require_project();
            project.map_err(|problem| problem.help("run this in a project's folder, or pass `--user`"))?.to_owned()
        };
        let first_below = folder.join(Path::new(name).iter().next().unwrap_or_default());
        let is_folder_ours = scope == InstallScope::User && !agent.user_folder.is_named();
        Ok(Self {
            agent,
            scope,
            file: folder.join(name),
            top: if is_folder_ours { folder } else { first_below },
            machine,
        })
    }

    /// Goes by the text, so that a file which no longer parses still counts.
    pub fn exists(&self) -> bool {
        let text = files::read_lossy(&self.file).ok().flatten().unwrap_or_default();
        match self.agent.form {
            Form::Hooks(_) => text.contains(MARK) && text.contains("--agent"),
            Form::Shim(_) => shim_file::is_ours(&text),
        }
    }

    pub fn backup(&self) -> PathBuf {
        JsonFile::backup_of(&self.file)
    }

    /// What installs it again.
    pub fn cure(&self) -> String {
        let flag = if self.scope == InstallScope::Project { "" } else { self.scope.flag() };
        format!("run `{}`", format!("interlock install --agent {} {flag}", self.agent.client.id).trim_end())
    }

    pub fn is_in_project(&self) -> bool {
        matches!(self.scope, InstallScope::Project | InstallScope::Local)
    }

    pub fn is_skipped_in_subfolders(&self) -> bool {
        self.is_in_project() && !self.agent.looks_upwards
    }

    /// Where a session that is to run these hooks starts.
    pub fn session_folder(&self) -> &Path {
        if self.is_skipped_in_subfolders() { &self.machine.project.root } else { &self.machine.folder }
    }

    /// A file in the agent's folder for this user.
    pub fn user_file(&self, name: &str) -> Option<PathBuf> {
        Some(self.agent.user_folder.find(self.machine)?.join(name))
    }

    /// The checkout that this one is a linked worktree of, or else this one.
    pub fn main_checkout(&self) -> PathBuf {
        let repository = self.machine.project.repository();
        let main = repository.parent().filter(|_| repository.ends_with(".git"));
        main.unwrap_or(&self.machine.project.root).to_owned()
    }

    pub fn obstacles(&self) -> Vec<Obstacle> {
        let mut obstacles = (self.agent.obstacles)(self)
            .unwrap_or_else(|problem| vec![Obstacle::fatal(problem.message, "correct the file")]);
        if self.scope == InstallScope::Managed {
            let faults = installer::managed::file_faults(&self.file);
            obstacles.extend(faults.map(|(health, fault, cure)| Obstacle { health, fault, cure: cure.into() }));
        }
        obstacles
    }
}
