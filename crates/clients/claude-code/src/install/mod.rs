//! Registers the hooks and writes the skills, and takes exactly those out again.

mod destination;
mod exclusions;
pub mod managed;
mod manifest;
pub(crate) mod registration;
mod settings;
mod skills;

pub use installer::{Changes, InstallScope};
pub use manifest::Extent;

use destination::Destination;
use installer::{Programs, kept_copy, remove_empty_folders};
use manifest::Manifest;
use model::{Result, World};
use restraints::Registry;
use settings::SettingsFile;
use std::path::Path;
use system::{Machine, files};

/// `agents` has the subagents that the scope's policy defines. With no `extent`, the last run's stays.
pub fn install(scope: InstallScope, extent: Option<Extent>, agents: &Registry, machine: &Machine) -> Result<Changes> {
    let destination = Destination::new(scope, machine)?;
    let programs = Programs::find(registration::binaries(), machine)?;
    // Everything is read and checked before anything is written.
    let mut settings = SettingsFile::read(&destination.settings())?;
    let mut manifest = Manifest::read(&destination.manifest())?;
    let sibling = sibling_manifest(&destination)?;
    manifest.extent = extent.unwrap_or(manifest.extent);
    let is_first = !settings.has_registrations();
    settings.register(registration::entries(programs.folder_for(scope), scope)?, &mut manifest)?;

    let mut changes = Changes { settings: destination.settings(), ..Changes::default() };
    programs.put_in_place(machine, &mut changes)?;
    let is_saved = save(&settings, &mut manifest, &destination)?;
    if is_first {
        settings.file.back_up(&mut changes)?;
    }
    if is_saved {
        changes.written.push(destination.settings());
    }
    let skills = skills::install(&destination.folder, agents, &mut manifest, &sibling, &mut changes);
    // The skills that were written go on record even if a later one failed.
    manifest.write(&destination.manifest())?;
    skills?;
    exclusions::refresh(&destination, machine)?;

    changes.warnings = warnings(scope, &settings, &programs, machine);
    let limit = match manifest.extent {
        Extent::Full => "",
        Extent::GuardOnly => ", with only the guard's skills; `--full` adds the others",
    };
    changes.headline = format!("Interlock is installed for {}{limit}.", scope.audience());
    Ok(changes)
}

/// What the other scope in the same folder added.
fn sibling_manifest(destination: &Destination) -> Result<Manifest> {
    destination.sibling().map_or(Ok(Manifest::default()), |sibling| Manifest::read(&sibling.manifest()))
}

/// Returns whether the settings changed.
fn save(settings: &SettingsFile, manifest: &mut Manifest, destination: &Destination) -> Result<bool> {
    // What is added is on record before it is added, so that `uninstall` can undo a run that was cut short.
    let had_manifest = destination.manifest().exists();
    manifest.write(&destination.manifest())?;
    let saved = settings.file.save();
    // The settings are the likeliest to be read-only, and then nothing is left behind.
    if saved.is_err() && !had_manifest {
        let _ = files::remove(&destination.manifest());
    }
    saved
}

/// What would keep the hooks that were just registered from working.
fn warnings(scope: InstallScope, settings: &SettingsFile, programs: &Programs, machine: &Machine) -> Vec<String> {
    let mut warnings = Vec::from_iter(programs.path_warning(scope, machine));
    if scope == InstallScope::Project {
        let limit = "Claude Code reads these settings only when it starts in the project's root; for subfolders, also install with `--local`";
        warnings.push(limit.into());
    }
    if settings.disables_hooks() {
        warnings.push("these settings have `disableAllHooks`, so no hook runs until you remove it".into());
    }
    warnings
}

pub fn is_client_on_machine(machine: &Machine) -> bool {
    machine.has_program(crate::launch::PROGRAM)
        || machine.environment.client_config.as_deref().is_some_and(Path::is_dir)
}

/// Whether `uninstall` has anything to do.
pub fn is_installed(scope: InstallScope, machine: &Machine) -> bool {
    Destination::new(scope, machine).is_ok_and(|place| {
        place.manifest().exists() || SettingsFile::read(&place.settings()).is_ok_and(|it| it.has_registrations())
    })
}

pub fn uninstall(scope: InstallScope, machine: &Machine) -> Result<Changes> {
    let destination = Destination::new(scope, machine)?;
    let mut settings = SettingsFile::read(&destination.settings())?;
    let manifest = Manifest::read(&destination.manifest())?;
    let sibling = sibling_manifest(&destination)?;
    let mut changes = Changes { settings: destination.settings(), ..Changes::default() };
    if !settings.has_registrations() && !destination.manifest().exists() {
        let others = "`--user` and `--local` choose the other scopes";
        changes.headline = format!("Interlock isn't installed in {}; {others}.", destination.settings().display());
        return Ok(changes);
    }

    settings.unregister(&manifest);
    if !destination.manifest().exists() {
        changes.warnings.push(
            "the manifest is gone, so the `Bash(interlock …)` permissions and empty hook lists stay in the settings"
                .into(),
        );
    }
    settings.file.save_uninstalled(manifest.created_settings, &mut changes)?;
    skills::uninstall(&destination.folder, &manifest, &sibling, &mut changes)?;
    files::remove(&destination.manifest())?;
    remove_empty_folders(&destination.manifest(), &destination.folder);
    exclusions::refresh(&destination, machine)?;

    let data = [
        machine.environment.state_folder().ok(),
        Some(machine.project.root.join(workflow::FOLDER)),
        Some(destination.folder.join("cache/approvals")),
    ];
    changes.left.extend(data.into_iter().flatten().filter(|path| path.exists()).map(|path| (path, "your data")));
    kept_copy::list_as_left(machine, &mut changes);
    changes.headline = format!("Interlock is uninstalled for {}.", scope.audience());
    Ok(changes)
}
