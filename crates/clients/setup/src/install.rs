//! Registers the hooks with one agent, and takes exactly those out again.

use crate::agent::{Agent, Form};
use crate::registration::Registration;
use crate::{hook_file, shim_file};
use installer::{Changes, InstallScope, Programs, exclusions, kept_copy, remove_empty_folders};
use model::Result;
use system::Machine;

impl Agent {
    pub fn install(&self, scope: InstallScope, machine: &Machine) -> Result<Changes> {
        let place = Registration::new(self, scope, machine)?;
        let programs = Programs::find(self.binaries(), machine)?;
        let by_path = programs.folder_for(scope);
        let mut changes = Changes { settings: place.file.clone(), ..Changes::default() };
        programs.put_in_place(machine, &mut changes)?;
        match self.form {
            Form::Hooks(table) => hook_file::install(table, by_path, &place, &mut changes)?,
            Form::Shim(shim) => shim_file::install(shim, by_path, &place, &mut changes)?,
        }
        exclude(&place)?;

        let name = self.client.name;
        changes.warnings.extend(programs.path_warning(scope, machine));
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
        match self.form {
            Form::Hooks(table) => hook_file::uninstall(table, &place, &mut changes)?,
            Form::Shim(_) => shim_file::uninstall(&place, &mut changes)?,
        }
        remove_empty_folders(&place.file, &place.top);
        exclude(&place)?;

        let state = machine.environment.state_folder().ok().filter(|folder| folder.exists());
        changes.left.extend(state.map(|folder| (folder, "your data")));
        kept_copy::list_as_left(machine, &mut changes);
        changes.headline = format!("Interlock is uninstalled for {}, in {}.", scope.audience(), self.client.name);
        Ok(changes)
    }
}

/// Keeps the backup, and the local scope's file, out of commits.
fn exclude(place: &Registration) -> Result<()> {
    let paths = match place.scope {
        InstallScope::User => return Ok(()),
        InstallScope::Local if place.exists() => vec![place.backup(), place.file.clone()],
        InstallScope::Local | InstallScope::Project => vec![place.backup()],
    };
    let command = format!("interlock install --agent {} {}", place.agent.client.id, place.scope.flag());
    exclusions::refresh(&command, &paths, place.machine)
}
