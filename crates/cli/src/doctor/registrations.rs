//! Finds Interlock's hooks in every scope, and tries each.

use super::probe::Probe;
use super::{Check, Checks, Health};
use crate::install::registration;
use model::text::without_bom;
use serde_json::Value;
use std::path::{Path, PathBuf};
use system::{Machine, files};

const MANAGED: [&str; 2] =
    ["/etc/claude-code/managed-settings.json", "/Library/Application Support/ClaudeCode/managed-settings.json"];
/// Without these, nothing is held or nothing can be approved.
const VITAL_EVENTS: [&str; 2] = ["PreToolUse", "PostToolUse"];

struct Source {
    path: PathBuf,
    /// What installs it again.
    cure: &'static str,
    plugin: Option<PathBuf>,
    settings: Value,
}

pub(super) fn check(machine: &Machine, checks: &mut Checks) {
    let sources = sources(machine, checks);
    // In the client's order, the last to set a switch wins.
    let last_with =
        |switch: &str| sources.iter().rfind(|source| source.settings.get(switch).is_some_and(Value::is_boolean));
    let registered: Vec<&Source> = sources.iter().filter(|source| source.has_hooks()).collect();
    for switch in ["disableAllHooks", "allowManagedHooksOnly"] {
        let is_spared = registered.iter().any(|source| source.is_managed());
        let is_on = |source: &&Source| source.settings.get(switch) == Some(&Value::Bool(true));
        let applies = |source: &&Source| {
            if switch == "disableAllHooks" {
                source.is_managed() || !is_spared
            } else {
                source.is_managed() && !is_spared
            }
        };
        if let Some(source) = last_with(switch).filter(is_on).filter(applies) {
            checks.add(
                Health::Problem,
                format!("`{switch}` in {} switches the hooks off", source.path.display()),
                "remove that setting",
            );
        }
    }
    match registered.as_slice() {
        [] => checks.add(
            Health::Problem,
            "Interlock isn't installed for this project",
            "run `interlock install`, or `interlock install --user` for every project",
        ),
        [_] => {}
        several => {
            let places: Vec<String> = several.iter().map(|source| source.path.display().to_string()).collect();
            let cure = "harmless; to save the time, run `interlock uninstall` with `--project`, `--local` or `--user`";
            checks.add(
                Health::Warning,
                format!("the hooks are duplicated, so each may run twice: {}", places.join(", ")),
                cure,
            );
        }
    }
    let blocks = sources.iter().filter_map(|source| source.settings.get("env")?.as_object()).flatten();
    let environment: Vec<(&str, &str)> =
        blocks.filter_map(|(name, value)| Some((name.as_str(), value.as_str()?))).collect();
    let results: Vec<Checks> = registered.iter().map(|source| source.check(&environment, machine)).collect();
    // One registration that works is enough.
    let worst =
        if results.iter().any(|result| result.count(Health::Problem) == 0) { Health::Warning } else { Health::Problem };
    checks.0.extend(
        results.into_iter().flat_map(|result| result.0).map(|check| Check { status: check.status.min(worst), ..check }),
    );
    if machine.folder != machine.project.root
        && matches!(registered.as_slice(), [only] if only.path == machine.project.root.join(".claude/settings.json"))
    {
        checks.add(Health::Warning, "a session that starts in this subfolder isn't guarded, since Claude Code then skips the project's settings", "start it in the project's root, or run `interlock install --local`");
    }
    if !registered.is_empty() {
        let plugins = registered.iter().filter_map(|source| source.plugin.clone());
        approve_skill(
            machine
                .project_client_folders()
                .into_iter()
                .chain(machine.environment.client_config.clone())
                .chain(plugins),
            checks,
        );
    }
}

fn approve_skill(mut folders: impl Iterator<Item = PathBuf>, checks: &mut Checks) {
    let skill = folders.find_map(|folder| files::read(&folder.join("skills/approve/SKILL.md")).ok()?);
    if !skill.is_some_and(|skill| protocol::is_user_only(&skill)) {
        let fault = "`/approve` won't work: its skill is missing, or lacks `disable-model-invocation: true`";
        checks.add(Health::Warning, fault, "delete that skill if it is there, and run `interlock install` again");
    }
}

/// The weakest first.
fn sources(machine: &Machine, checks: &mut Checks) -> Vec<Source> {
    let (project, user) = (machine.require_project().ok(), machine.environment.client_config.as_deref());
    let places = [
        (user.map(|folder| folder.join("settings.json")), "run `interlock install --user`"),
        (project.map(|root| root.join(".claude/settings.json")), "run `interlock install`"),
        (project.map(|root| root.join(".claude/settings.local.json")), "run `interlock install --local`"),
    ];
    let managed = MANAGED.map(|path| (Some(PathBuf::from(path)), "ask your administrator"));
    let places = places.into_iter().chain(managed).filter_map(|(path, cure)| Some((path?, cure)));
    let mut sources: Vec<Source> = places
        .filter_map(|(path, cure)| Some(Source { settings: read(&path, checks)?, path, cure, plugin: None }))
        .collect();

    let switches = sources.iter().filter_map(|source| source.settings.get("enabledPlugins")?.as_object()).flatten();
    let enabled = switches.rev().find(|(name, _)| name.starts_with("interlock@")).filter(|(_, is_on)| **is_on == true);
    let installed = |name: &str| {
        read(&user?.join("plugins/installed_plugins.json"), checks)?
            .get("plugins")?
            .get(name)?
            .get(0)?
            .get("installPath")?
            .as_str()
            .map(PathBuf::from)
    };
    if let Some(root) = enabled.map(|(name, _)| name.as_str()).and_then(installed) {
        let path = root.join("hooks.json");
        sources.extend(read(&path, checks).map(|settings| Source {
            path,
            cure: "install the plugin again",
            plugin: Some(root),
            settings,
        }));
    }
    sources
}

fn read(path: &Path, checks: &mut Checks) -> Option<Value> {
    let parse = |text: String| serde_json::from_str(without_bom(&text)).map_err(files::cannot("parse", path));
    let settings =
        files::read(path).and_then(|text| text.filter(|text| !text.trim().is_empty()).map(parse).transpose());
    settings
        .map_err(|problem| {
            checks.add(Health::Problem, problem.message, "correct the file; until then Claude Code ignores all of it")
        })
        .ok()?
}

impl Source {
    fn is_managed(&self) -> bool {
        MANAGED.iter().any(|path| self.path == Path::new(path))
    }

    fn has_hooks(&self) -> bool {
        registration::events().iter().any(|(event, binary)| !self.hooks(event, binary).is_empty())
    }

    /// Interlock's hooks for an event, each with its group. One that was registered by hand counts too.
    fn hooks(&self, event: &str, binary: &str) -> Vec<(&Value, &Value)> {
        let groups = self.settings.pointer(&format!("/hooks/{event}")).and_then(Value::as_array).into_iter().flatten();
        let hooks = groups.flat_map(|group| {
            group.get("hooks").and_then(Value::as_array).into_iter().flatten().map(move |hook| (group, hook))
        });
        let is_by_hand = |hook: &Value| {
            let program = hook.get("command").and_then(Value::as_str).unwrap_or_default().trim_matches(['"', '\'']);
            let folder = Path::new(program).parent().filter(|_| Path::new(program).ends_with(binary));
            folder.is_some_and(|folder| {
                self.plugin.is_some() || folder.join("interlock").is_file() || (program == binary && binary != "stop")
            })
        };
        hooks.filter(|(_, hook)| registration::is_own(hook) || is_by_hand(hook)).collect()
    }

    fn check(&self, environment: &[(&str, &str)], machine: &Machine) -> Checks {
        let mut checks = Checks::default();
        let place = self.path.display();
        // By what is wrong, since one missing folder fails every event alike.
        let mut faults: Vec<(Health, String, Vec<String>)> = Vec::new();
        for (event, binary) in registration::events() {
            let hooks = self.hooks(&event, &binary);
            let mut found: Vec<(bool, String)> = Vec::new();
            found.extend(hooks.is_empty().then(|| (true, "no hook is registered".into())));
            found.extend((hooks.len() > 1).then(|| (false, "the hook is duplicated".into())));
            for (group, hook) in hooks {
                let probe = Probe { hook, plugin: self.plugin.as_deref(), environment, machine };
                found.extend(narrowing(group, hook).map(|cause| (true, cause)));
                match probe.identity() {
                    Err(problem) => found.push((true, problem.message)),
                    Ok(identity) => found.extend(mismatch(&identity, &binary)),
                }
                if event == "PreToolUse" && !found.iter().any(|(breaks, _)| *breaks) {
                    match probe.stops_a_risky_call() {
                        Ok(command) => checks.ok(format!("{place}: run as registered, it holds `{command}`")),
                        Err(problem) => found.push((true, problem.message)),
                    }
                }
            }
            for (breaks, cause) in found {
                let health =
                    if breaks && VITAL_EVENTS.contains(&event.as_str()) { Health::Problem } else { Health::Warning };
                match faults.iter_mut().find(|(_, known, _)| *known == cause) {
                    Some((worst, _, events)) => {
                        *worst = health.max(*worst);
                        events.push(event.clone());
                    }
                    None => faults.push((health, cause, vec![event.clone()])),
                }
            }
        }
        if faults.is_empty() {
            checks.ok(format!("{place}: every event's hook answers, with version {}", env!("CARGO_PKG_VERSION")));
        }
        for (health, cause, events) in faults {
            let cure = match &cause {
                cause if cause.contains("wasn't found") => {
                    format!("put Interlock's programs on PATH, and {}", self.cure)
                }
                cause if cause.contains("duplicated") => "remove the entry that doesn't end in `# interlock`".into(),
                _ => self.cure.into(),
            };
            checks.add(health, format!("{place}: {cause} ({})", events.join(", ")), cure);
        }
        checks
    }
}

/// What keeps the hook from seeing or stopping every call.
fn narrowing(group: &Value, hook: &Value) -> Option<String> {
    let matcher = group.get("matcher").and_then(Value::as_str).filter(|matcher| !["", "*", ".*"].contains(matcher));
    let field = ["if", "async"].into_iter().find(|field| hook.get(field).is_some_and(|value| *value != false));
    let field = field.or((hook.get("type").and_then(Value::as_str) != Some("command")).then_some("type"));
    let field =
        field.or(hook.get("timeout").and_then(Value::as_f64).filter(|seconds| *seconds < 1.0).map(|_| "timeout"));
    matcher
        .map(|matcher| format!("its matcher `{matcher}` hides other calls from it"))
        .or(field.map(|field| format!("its `{field}` setting lets calls past it")))
}

/// Whether the difference breaks the hook, and what it is.
fn mismatch(identity: &str, binary: &str) -> Option<(bool, String)> {
    let own = env!("CARGO_PKG_VERSION");
    match identity.split_once(' ')? {
        (name, _) if name != binary => Some((true, format!("it runs `{name}` in place of `{binary}`"))),
        (_, version) => (version != own).then(|| (false, format!("it runs version {version}, and this is {own}"))),
    }
}
