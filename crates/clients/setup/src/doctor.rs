//! Whether an agent would run Interlock's hooks here, proved by running them as it would.

use crate::agent::{Agent, Form};
use crate::hook_table::{GUARD, HookTable};
use crate::registration::Registration;
use crate::shim_file;
use installer::hook_lists::{self, Listed};
use installer::managed::{PROGRAMS_CURE, program_faults};
use installer::{HookFault, HookFaults, InstallScope, JsonFile, Probe, launcher, programs};
use model::{Checkup, Health, MANAGED_POLICY, Result};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use system::{Machine, files};

impl Agent {
    /// `risky_command` is one that the user's policy stops.
    pub fn check(&self, risky_command: &str, machine: &Machine, checkup: &mut Checkup) {
        let (registrations, name) = (self.registrations(machine), self.client.name);
        let command = |verb: &str| format!("interlock {verb} --agent {}", self.client.id);
        if registrations.is_empty() {
            let cure = format!("run `{}`, with `--user` for every project", command("install"));
            checkup.add(Health::Problem, format!("Interlock isn't installed in {name} for this project"), cure);
        } else if registrations.len() > 1 {
            let places: Vec<String> = registrations.iter().map(|place| place.file.display().to_string()).collect();
            let fault = format!("the hooks are duplicated, so each may run twice: {}", places.join(", "));
            let cure = format!("harmless; to save the time, run `{}` for one scope", command("uninstall"));
            checkup.add(Health::Warning, fault, cure);
        } else if registrations.iter().all(|only| only.session_folder() != machine.folder) {
            let fault = format!(
                "a session that starts in this subfolder isn't guarded, since {name} then skips the project's file"
            );
            checkup.add(
                Health::Warning,
                fault,
                format!("start it in the project's root, or run `{} --user`", command("install")),
            );
        }
        let has_managed = registrations.iter().any(|place| place.scope == InstallScope::Managed);
        if !has_managed
            && Path::new(MANAGED_POLICY).exists()
            && let Ok(managed) = Registration::new(self, InstallScope::Managed, machine)
        {
            let fault = format!("the managed policy binds {name} only while its user keeps the hooks on");
            checkup.add(Health::Warning, fault, format!("have your administrator {}", managed.cure()));
        }
        let results = registrations.iter().map(|place| Trial { place, risky_command }.run());
        installer::add_registrations(results.collect(), checkup);
    }
}

/// Tries every event's hook in one registration.
struct Trial<'a> {
    place: &'a Registration<'a>,
    risky_command: &'a str,
}

impl Trial<'_> {
    fn run(&self) -> Checkup {
        let mut checkup = Checkup::default();
        let tried = match self.place.agent.form {
            Form::Hooks(table) => self.try_hooks(table, &mut checkup),
            Form::Shim(shim) => self.try_shim(shim, &mut checkup),
        };
        match tried {
            Ok(faults) => {
                faults.report(&self.place.file, |_| self.place.cure(), &mut checkup);
                for obstacle in self.place.obstacles() {
                    checkup.add(obstacle.health, obstacle.fault, obstacle.cure);
                }
            }
            Err(problem) => {
                let cure = format!("correct the file; until then {} can use none of it", self.place.agent.client.name);
                checkup.add(Health::Problem, problem.message, cure);
            }
        }
        checkup
    }

    fn try_hooks(&self, table: &HookTable, checkup: &mut Checkup) -> Result<HookFaults> {
        let file = JsonFile::read(&self.place.file, table.comments)?;
        if file.has_byte_order_mark() {
            return Err(files::cannot("parse", &self.place.file)("it starts with a byte order mark"));
        }
        let mut faults = HookFaults::default();
        for (index, &(event, binary)) in table.events.iter().enumerate() {
            let mut hooks = hook_lists::listed(&file.root, event);
            hooks.retain(|listed| hook_lists::is_own(listed.hook));
            let mut found = Vec::from_iter(HookFault::of_count(hooks.len()));
            for listed in hooks {
                found.extend(narrowing(table, binary, &listed));
                let command = hook_lists::command(listed.hook).unwrap_or_default();
                if binary == GUARD {
                    self.check_place_of(launcher::program_in(command), checkup);
                }
                let probe = Probe::of_shell(command, self.place.machine);
                self.try_program(probe, (event, binary), &mut found, checkup);
            }
            faults.add(event, index < 2, found);
        }
        Ok(faults)
    }

    /// The script itself runs only inside the agent, so its text is checked and its programs are tried.
    fn try_shim(&self, shim: &str, checkup: &mut Checkup) -> Result<HookFaults> {
        let Registration { agent, file, machine, .. } = self.place;
        let text = files::read(file)?.unwrap_or_default();
        if !shim_file::is_unedited(&text) {
            checkup.add(
                Health::Problem,
                format!("{} was edited, and may guard nothing", file.display()),
                self.place.cure(),
            );
        } else if !shim_file::is_current(&text, shim) {
            checkup.add(
                Health::Warning,
                format!("another version of Interlock wrote {}", file.display()),
                self.place.cure(),
            );
        }
        let folder = shim_file::folder_in(&text).or_else(|| programs::by_search(&[GUARD], machine));
        self.check_place_of(folder.as_ref().map(|folder| folder.join(GUARD)), checkup);
        let mut faults = HookFaults::default();
        for (index, (event, binary)) in shim_file::EVENTS.into_iter().enumerate() {
            let mut found = Vec::new();
            match folder.as_ref().map(|folder| folder.join(binary)).filter(|program| program.is_file()) {
                Some(program) => {
                    let (program, arguments) =
                        (program.to_string_lossy().into(), vec!["--agent".into(), agent.client.id.into()]);
                    let probe = Probe { program, arguments, environment: Vec::new(), machine };
                    self.try_program(probe, (event, binary), &mut found, checkup);
                }
                None => found.push(HookFault::breaking("its program wasn't found")),
            }
            faults.add(event, index < 2, found);
        }
        Ok(faults)
    }

    /// A managed guard must be where every user can run it, and only root can replace it.
    fn check_place_of(&self, guard: Option<PathBuf>, checkup: &mut Checkup) {
        if let Some(guard) = guard.filter(|guard| self.place.scope == InstallScope::Managed && guard.is_file()) {
            program_faults(&guard).for_each(|fault| checkup.add(Health::Warning, fault, PROGRAMS_CURE));
        }
    }

    fn try_program(
        &self,
        mut probe: Probe,
        (event, binary): (&str, &str),
        found: &mut Vec<HookFault>,
        checkup: &mut Checkup,
    ) {
        let Registration { agent, file, machine, .. } = self.place;
        let project = Some(agent.client.variables.project).filter(|name| !name.is_empty());
        probe.environment.extend(project.map(|name| (name, machine.project.root.clone().into())));
        found.extend(HookFault::of_program(&probe, binary));
        if binary != GUARD || found.iter().any(|fault| fault.breaks_hook) {
            return;
        }
        let (tool, command) = (agent.client.shell_tool, self.risky_command);
        let call = json!({ "hook_event_name": event, "tool_name": tool, "tool_input": { "command": command } });
        match probe.stops(command, call, agent.answer) {
            Ok(()) => checkup.ok(format!("{}: run as registered, it holds `{command}`", file.display())),
            Err(problem) => found.push(HookFault::breaking(problem.message)),
        }
    }
}

/// What keeps the hook from seeing or stopping every call.
fn narrowing(table: &HookTable, binary: &str, listed: &Listed) -> Option<HookFault> {
    let (hook, (timeout, second)) = (listed.hook, table.timeout);
    let is_set = |field: &str| hook.get(field).is_some_and(|value| *value == true || value == "block");
    if let Some(fault) = HookFault::of_matcher(listed.group) {
        Some(fault)
    } else if is_set("async") {
        Some(HookFault::of_setting("async"))
    } else if hook.get("type").is_some_and(|kind| kind != "command") {
        Some(HookFault::of_setting("type"))
    } else if hook.get(timeout).and_then(Value::as_f64).is_some_and(|value| value < second) {
        Some(HookFault::of_setting(timeout))
    } else {
        let field = table.fail_closed.filter(|field| binary == GUARD && !is_set(field))?;
        Some(HookFault::harmless(format!("without `{field}`, a call runs if the hook crashes")))
    }
}
