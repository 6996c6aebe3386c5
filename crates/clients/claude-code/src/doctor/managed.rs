//! Whether the hooks are where no user can switch them off.

use super::sources::{HookSource, SourceLevel};
use crate::install::managed::DROP_IN;
use installer::managed::{PROGRAMS_CURE, file_faults, program_faults};
use model::{Checkup, Health, MANAGED_POLICY};
use serde_json::Value;
use std::path::Path;

const CURE: &str = "have your administrator run `interlock install --managed`";

/// `running` are the registrations among `sources` that the client would run. They have been tried already.
pub(super) fn check(sources: &[HookSource], running: &[&HookSource], checkup: &mut Checkup) {
    let is_managed = |source: &&HookSource| matches!(source.level, SourceLevel::Managed | SourceLevel::ManagedPlugin);
    if Path::new(MANAGED_POLICY).exists() && !running.iter().any(is_managed) {
        let fault = "the managed policy binds only those who keep the hooks on, since the managed settings run none";
        checkup.add(Health::Warning, fault, CURE);
    }
    let Some(drop_in) = sources.iter().find(|source| source.path == Path::new(DROP_IN)) else { return };
    let guard = drop_in.setting("hooks").and_then(|hooks| hooks.pointer("/PreToolUse/0/hooks/0/command"));
    match guard.and_then(Value::as_str).map(Path::new).filter(|program| program.is_absolute()) {
        // Another registration doesn't make up for this: the client blocks a call whose guard fails to start.
        Some(program) if !program.is_file() => {
            let fault = format!("{DROP_IN} runs {}, which is missing, so every call is refused", program.display());
            checkup.add(Health::Problem, fault, CURE);
        }
        Some(program) => program_faults(program).for_each(|fault| checkup.add(Health::Warning, fault, PROGRAMS_CURE)),
        None if drop_in.has_hooks() => {}
        None => checkup.add(Health::Warning, format!("{DROP_IN} registers no hook"), CURE),
    }
    file_faults(&drop_in.path).for_each(|(health, fault, cure)| checkup.add(health, fault, cure));
}
