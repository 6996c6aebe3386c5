//! Registers the hooks with one agent, and takes exactly those out again.

use crate::agent::{Agent, Form};
use crate::plugin_list::{self, PluginList};
use crate::registration::Registration;
use crate::{hook_file, shim_file};
use installer::{Changes, InstallScope, Programs, exclusions, kept_copy, managed, programs, remove_empty_folders};
use model::{Problem, Result};
use std::path::Path;
use system::{Machine, files, machine_wide};

impl Agent {
    pub fn install(&self, scope: InstallScope, machine: &Machine) -> Result<Changes> {
        let place = Registration::new(self, scope, machine)?;
        let mut changes = Changes { settings: place.file.clone(), ..Changes::default() };
        if scope == InstallScope::Managed {
            // No user's home can keep the programs for the others, so they stay where they are.
            let folder = programs::folder(&self.binaries(), machine)?;
            machine_wide::share_new_files();
            self.register(Some(&folder), &place, &mut changes).map_err(needing_root)?;
            changes.warnings.extend(managed::program_warnings(&folder));
        } else {
            let programs = Programs::find(self.binaries(), machine)?;
            programs.put_in_place(machine, &mut changes)?;
            self.register(programs.folder_for(scope), &place, &mut changes)?;
            changes.warnings.extend(programs.path_warning(scope, machine));
        }

        let name = self.client.name;
        if place.is_skipped_in_subfolders() {
            let limit = format!("{name} reads this file only when it starts in the project's root");
            changes.warnings.push(format!("{limit}; for subfolders, also install with `--user`"));
        }
        changes
            .warnings
            .extend(place.obstacles().iter().map(|obstacle| format!("{}; {}", obstacle.fault, obstacle.cure)));
        changes.headline = format!("Interlock is installed for {}, in {name}.", scope.audience());
        Ok(changes)
    }

    fn register(&self, folder: Option<&Path>, place: &Registration, changes: &mut Changes) -> Result<()> {
        match self.form {
            Form::Hooks(table) => hook_file::install(table, folder, place, changes)?,
            Form::Shim(shim) => {
                let list = PluginList::of(place)?;
                shim_file::install(shim, folder, place, changes)?;
                list.map_or(Ok(()), |list| list.add(changes))?;
            }
        }
        exclude(place)
    }

    /// For a deployment tool: the managed file as an install would make it where there is none, and the warnings.
    pub fn managed_file(&self, machine: &Machine) -> Result<(String, Vec<String>)> {
        let place = Registration::new(self, InstallScope::Managed, machine)?;
        let folder = programs::folder(&self.binaries(), machine)?;
        let mut warnings = managed::program_warnings(&folder);
        let text = match self.form {
            Form::Hooks(table) => format!("{:#}", hook_file::alone(table, &folder, &place)),
            Form::Shim(shim) => {
                warnings.push(plugin_list::instruction(&place));
                shim_file::filled(shim, Some(&folder)).trim_end().into()
            }
        };
        Ok((text, warnings))
    }

    pub fn uninstall(&self, scope: InstallScope, machine: &Machine) -> Result<Changes> {
        let place = Registration::new(self, scope, machine)?;
        let mut changes = Changes { settings: place.file.clone(), ..Changes::default() };
        if !place.exists() {
            let elsewhere = self
                .installed_scopes(machine)
                .into_iter()
                .map(|other| format!("; for the other, pass `{}`", other.flag()));
            changes.headline = format!(
                "Interlock isn't installed in {}{}.",
                place.file.display(),
                elsewhere.take(1).collect::<String>()
            );
            return Ok(changes);
        }
        if scope == InstallScope::Managed {
            self.unregister(&place, &mut changes).map_err(needing_root)?;
        } else {
            self.unregister(&place, &mut changes)?;
            let state = machine.environment.state_folder().ok().filter(|folder| folder.exists());
            changes.left.extend(state.map(|folder| (folder, "your data")));
            kept_copy::list_as_left(machine, &mut changes);
        }
        changes.headline = format!("Interlock is uninstalled for {}, in {}.", scope.audience(), self.client.name);
        Ok(changes)
    }

    fn unregister(&self, place: &Registration, changes: &mut Changes) -> Result<()> {
        match self.form {
            Form::Hooks(table) => hook_file::uninstall(table, place, changes)?,
            Form::Shim(_) => {
                PluginList::of(place)?.map_or(Ok(()), |list| list.remove(changes))?;
                shim_file::uninstall(place, changes)?;
            }
        }
        remove_empty_folders(&place.file, &place.top);
        exclude(place)
    }
}

fn needing_root(problem: Problem) -> Problem {
    if files::user_id() == 0 { problem } else { problem.help("run this as root") }
}

/// Keeps the backup, and the local scope's file, out of commits.
fn exclude(place: &Registration) -> Result<()> {
    let paths = match place.scope {
        InstallScope::User | InstallScope::Managed => return Ok(()),
        InstallScope::Local if place.exists() => vec![place.backup(), place.file.clone()],
        InstallScope::Local | InstallScope::Project => vec![place.backup()],
    };
    let command = format!("interlock install --agent {} {}", place.agent.client.id, place.scope.flag());
    exclusions::refresh(&command, &paths, place.machine)
}
