//! Tries every event's hook in one registration.

use super::sources::HookSource;
use crate::CLIENT;
use crate::install::registration;
use installer::{HookFault, HookFaults, Probe};
use model::Checkup;
use serde_json::{Value, json};
use std::path::Path;
use system::Machine;

/// Without these, nothing is held or nothing can be approved.
const VITAL_EVENTS: [&str; 2] = ["PreToolUse", "PostToolUse"];
const ANSWER: [&str; 2] = ["/hookSpecificOutput/permissionDecision", "/hookSpecificOutput/permissionDecisionReason"];

pub(super) struct Trial<'a> {
    /// A command that the user's policy stops.
    pub risky_command: &'a str,
    /// What the settings' `env` blocks give every hook.
    pub environment: &'a [(&'a str, &'a str)],
    pub machine: &'a Machine,
}

impl Trial<'_> {
    pub fn run(&self, source: &HookSource) -> Checkup {
        let mut checkup = Checkup::default();
        let mut faults = HookFaults::default();
        for (event, binary) in registration::events() {
            let found = self.try_event(source, &event, &binary, &mut checkup);
            faults.add(&event, VITAL_EVENTS.contains(&event.as_str()), found);
        }
        faults.report(&source.path, |cause| cure(cause, source).into(), &mut checkup);
        checkup
    }

    fn try_event(&self, source: &HookSource, event: &str, binary: &str, checkup: &mut Checkup) -> Vec<HookFault> {
        let mut hooks = source.hooks(event, binary);
        hooks.retain(|(_, hook)| !registration::is_checkpoint(hook));
        let mut faults = Vec::from_iter(HookFault::of_count(hooks.len()));
        let has_checkpoint = source.hooks(event, "post-tool-use").iter().any(|(_, it)| registration::is_checkpoint(it));
        if faults.is_empty() && registration::takes_checkpoint(event) && !has_checkpoint {
            faults.push(HookFault::harmless("no checkpoint is registered, so undo misses what scripts destroy"));
        }
        for (group, hook) in hooks {
            let probe = self.probe(hook, source.plugin.as_deref());
            faults.extend(narrowing(group, hook));
            faults.extend(HookFault::of_program(&probe, binary));
            if event == "PreToolUse" && !faults.iter().any(|fault| fault.breaks_hook) {
                let (place, command) = (source.path.display(), self.risky_command);
                let call =
                    json!({ "hook_event_name": event, "tool_name": "Bash", "tool_input": { "command": command } });
                match probe.stops(command, call, ANSWER) {
                    Ok(()) => checkup.ok(format!("{place}: run as registered, it holds `{command}`")),
                    Err(problem) => faults.push(HookFault::breaking(problem.message)),
                }
            }
        }
        faults
    }

    /// With `args`, the client uses no shell.
    fn probe(&self, hook: &Value, plugin: Option<&Path>) -> Probe<'_> {
        let (text, root) =
            (hook.get("command").and_then(Value::as_str).unwrap_or_default(), &self.machine.project.root);
        let filled = |word: &str| {
            let word = word.replace("${CLAUDE_PROJECT_DIR}", &root.to_string_lossy());
            word.replace("${CLAUDE_PLUGIN_ROOT}", &plugin.unwrap_or(Path::new("")).to_string_lossy())
        };
        let mut probe = Probe::of_shell(text, self.machine);
        if let Some(words) = hook.get("args").and_then(Value::as_array) {
            probe.program = filled(text);
            probe.arguments = words.iter().filter_map(Value::as_str).map(filled).collect();
        }
        probe.environment.extend(self.environment.iter().map(|&(name, value)| (name, value.into())));
        probe.environment.push((CLIENT.variables.project, root.into()));
        probe.environment.extend(plugin.map(|root| (CLIENT.variables.plugin, root.into())));
        probe
    }
}

fn cure(cause: &str, source: &HookSource) -> &'static str {
    if cause.contains("duplicated") {
        "remove the entry that doesn't end in `# interlock` or `--interlock`"
    } else {
        source.cure()
    }
}

/// What keeps the hook from seeing or stopping every call.
fn narrowing(group: &Value, hook: &Value) -> Option<HookFault> {
    if let Some(fault) = HookFault::of_matcher(group) {
        return Some(fault);
    }
    let is_set = |field: &str| hook.get(field).is_some_and(|value| *value != false);
    let field = if is_set("if") {
        "if"
    } else if is_set("async") {
        "async"
    } else if hook.get("type").and_then(Value::as_str) != Some("command") {
        "type"
    } else if hook.get("timeout").and_then(Value::as_f64).is_some_and(|seconds| seconds < 1.0) {
        "timeout"
    } else {
        return None;
    };
    Some(HookFault::of_setting(field))
}
