//! The three places where Claude Code reads settings.

use crate::CLIENT;
use installer::{InstallScope, JsonFile};
use model::{Problem, Result};
use std::path::PathBuf;
use system::Machine;

/// Where one scope is installed.
pub(super) struct Destination {
    pub scope: InstallScope,
    /// A `.claude` folder.
    pub folder: PathBuf,
}

impl Destination {
    pub fn new(scope: InstallScope, machine: &Machine) -> Result<Self> {
        if scope == InstallScope::User {
            let folder = machine.environment.client_config.clone();
            return Ok(Self {
                scope,
                folder: folder.ok_or_else(|| Problem::new("HOME is not set, so there are no user settings"))?,
            });
        }
        let project = machine
            .require_project()
            .map_err(|problem| problem.help("run this in a project's folder, or pass `--user`"))?;
        Ok(Self { scope, folder: project.join(CLIENT.folders.own) })
    }

    /// The other scope that shares this folder, and so its skills.
    pub fn sibling(&self) -> Option<Self> {
        let scope = match self.scope {
            InstallScope::Project => InstallScope::Local,
            InstallScope::Local => InstallScope::Project,
            InstallScope::User | InstallScope::Managed => return None,
        };
        Some(Self { scope, folder: self.folder.clone() })
    }

    pub fn settings(&self) -> PathBuf {
        self.file("settings", "json")
    }

    pub fn backup(&self) -> PathBuf {
        JsonFile::backup_of(&self.settings())
    }

    pub fn manifest(&self) -> PathBuf {
        self.file("interlock-manifest", "json")
    }

    fn file(&self, name: &str, extension: &str) -> PathBuf {
        let infix = if self.scope == InstallScope::Local { ".local" } else { "" };
        self.folder.join(format!("{name}{infix}.{extension}"))
    }
}
