//! Finds where Interlock's hooks are registered, and tries each registration that the client would run.

use super::sources::{self, HookSource};
use super::trial::Trial;
use super::{managed, switches};
use crate::{CLIENT, PROJECT_SETTINGS, is_user_only};
use model::{Checkup, Health, World};
use std::path::Path;
use system::{Machine, files};

/// `risky_command` is one that the user's policy stops.
pub fn check_hooks(plugin_dir: Option<&Path>, risky_command: &str, machine: &Machine, checkup: &mut Checkup) {
    let sources = sources::find(plugin_dir, machine, checkup);
    let registered = switched_on(&sources, checkup);
    if !sources.iter().any(HookSource::has_hooks) {
        checkup.add(Health::Problem, "Interlock isn't installed for this project", how_to_install(machine));
    }
    if registered.len() > 1 {
        let places: Vec<String> = registered.iter().map(|source| source.path.display().to_string()).collect();
        let fault = format!("the hooks are duplicated, so each may run twice: {}", places.join(", "));
        let cure = "harmless; to save the time, run `interlock uninstall` with `--project`, `--local` or `--user`";
        checkup.add(Health::Warning, fault, cure);
    }
    let trial = Trial { risky_command, environment: &hook_environment(&sources), machine };
    installer::add_registrations(registered.iter().map(|source| trial.run(source)).collect(), checkup);
    managed::check(&sources, &registered, checkup);
    check_subfolder(&registered, machine, checkup);
    if !registered.is_empty() {
        check_approve_skill(&registered, machine, checkup);
    }
}

/// True too if a file that could have the hooks can't be read.
pub fn may_be_registered(plugin_dir: Option<&Path>, machine: &Machine) -> bool {
    let mut trouble = Checkup::default();
    sources::find(plugin_dir, machine, &mut trouble).iter().any(HookSource::has_hooks) || !trouble.diagnoses.is_empty()
}

/// What the settings' `env` blocks give every hook.
fn hook_environment(sources: &[HookSource]) -> Vec<(&str, &str)> {
    let variables = sources.iter().filter_map(|source| source.setting("env")?.as_object()).flatten();
    variables.filter_map(|(name, value)| Some((name.as_str(), value.as_str()?))).collect()
}

fn check_subfolder(registered: &[&HookSource], machine: &Machine, checkup: &mut Checkup) {
    let root = &machine.project.root;
    let is_only_in_project = matches!(registered, [only] if only.path == root.join(PROJECT_SETTINGS));
    if is_only_in_project && machine.folder != *root {
        let fault = "a session that starts in this subfolder isn't guarded, since Claude Code then skips the project's settings";
        checkup.add(Health::Warning, fault, "start it in the project's root, or run `interlock install --local`");
    }
}

/// The registrations that the client would run. The others are reported.
fn switched_on<'a>(sources: &'a [HookSource], checkup: &mut Checkup) -> Vec<&'a HookSource> {
    let (mut running, mut faults) = (Vec::new(), Vec::new());
    for source in sources.iter().filter(|source| source.has_hooks()) {
        match switches::against(source, sources) {
            Some(switch) => faults.push(format!("{switch} switches off the hooks in {}", source.path.display())),
            None => running.push(source),
        }
    }
    let health = if running.is_empty() { Health::Problem } else { Health::Warning };
    for fault in faults {
        checkup.add(health, fault, "remove that setting; if it is managed, ask your administrator");
    }
    running
}

fn how_to_install(machine: &Machine) -> String {
    let cure = "run `interlock install`, or `interlock install --user` for every project";
    let binaries = machine.places().binaries();
    let own_plugin = binaries.as_deref().and_then(Path::parent);
    match own_plugin.filter(|root| root.join(CLIENT.folders.plugin_marker).is_dir()) {
        Some(root) => format!(
            "{cure}. If you start Claude Code with `--plugin-dir {}`, give `interlock doctor` that flag too",
            root.display()
        ),
        None => cure.into(),
    }
}

fn check_approve_skill(registered: &[&HookSource], machine: &Machine, checkup: &mut Checkup) {
    let mut folders = machine.project_client_folders();
    folders.extend(machine.environment.client_config.clone());
    folders.extend(registered.iter().filter_map(|source| source.plugin.clone()));
    let skill = folders.iter().find_map(|folder| files::read(&folder.join("skills/approve/SKILL.md")).ok()?);
    if !skill.is_some_and(|skill| is_user_only(&skill)) {
        let fault = "`/approve` won't work: its skill is missing, or lacks `disable-model-invocation: true`";
        checkup.add(Health::Warning, fault, "delete that skill if it is there, and run `interlock install` again");
    }
}
