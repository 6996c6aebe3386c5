//! What is wrong with the hooks of one registration, and how much that matters.

use crate::Probe;
use crate::hook_lists::narrow_matcher;
use model::{Checkup, Diagnosis, Health};
use serde_json::Value;
use std::path::Path;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Something that is wrong with one event's hook.
pub struct HookFault {
    cause: String,
    pub breaks_hook: bool,
}

impl HookFault {
    pub fn breaking(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), breaks_hook: true }
    }

    pub fn harmless(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), breaks_hook: false }
    }

    /// An event should have exactly one hook.
    pub fn of_count(hooks: usize) -> Option<Self> {
        match hooks {
            0 => Some(Self::breaking("no hook is registered")),
            1 => None,
            _ => Some(Self::harmless("the hook is duplicated")),
        }
    }

    pub fn of_matcher(group: &Value) -> Option<Self> {
        narrow_matcher(group)
            .map(|matcher| Self::breaking(format!("its matcher `{matcher}` hides other calls from it")))
    }

    pub fn of_setting(field: &str) -> Self {
        Self::breaking(format!("its `{field}` setting lets calls past it"))
    }

    /// How the program that answers differs from `binary`, which should.
    pub fn of_program(probe: &Probe, binary: &str) -> Option<Self> {
        let identity = match probe.identity() {
            Ok(identity) => identity,
            Err(problem) => return Some(Self::breaking(problem.message)),
        };
        let (name, version) = identity.split_once(' ')?;
        if name != binary {
            Some(Self::breaking(format!("it runs `{name}` in place of `{binary}`")))
        } else if version != VERSION {
            Some(Self::harmless(format!("it runs version {version}, and this is {VERSION}")))
        } else {
            None
        }
    }
}

/// One cause with the events that have it, since one missing folder fails every event alike.
struct SharedFault {
    cause: String,
    health: Health,
    events: Vec<String>,
}

/// The faults of every event in one registration.
#[derive(Default)]
pub struct HookFaults(Vec<SharedFault>);

impl HookFaults {
    /// Without a vital event's hook, nothing is held or nothing can be approved.
    pub fn add(&mut self, event: &str, is_vital: bool, faults: impl IntoIterator<Item = HookFault>) {
        for HookFault { cause, breaks_hook } in faults {
            let health = if breaks_hook && is_vital { Health::Problem } else { Health::Warning };
            match self.0.iter_mut().find(|known| known.cause == cause) {
                Some(known) => {
                    known.health = health.max(known.health);
                    known.events.push(event.into());
                }
                None => self.0.push(SharedFault { cause, health, events: vec![event.into()] }),
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `cure` gives the next move for a cause.
    pub fn report(self, file: &Path, cure: impl Fn(&str) -> String, checkup: &mut Checkup) {
        let place = file.display();
        if self.is_empty() {
            checkup.ok(format!("{place}: every event's hook answers, with version {VERSION}"));
        }
        for SharedFault { cause, health, events } in self.0 {
            let search = if cause.contains("wasn't found") { "put Interlock's programs on PATH, and " } else { "" };
            checkup.add(
                health,
                format!("{place}: {cause} ({})", events.join(", ")),
                format!("{search}{}", cure(&cause)),
            );
        }
    }
}

/// Adds what was found of each of one client's registrations. One that works is enough.
pub fn add_registrations(results: Vec<Checkup>, checkup: &mut Checkup) {
    let one_works = results.iter().any(|result| result.count(Health::Problem) == 0);
    let worst = if one_works { Health::Warning } else { Health::Problem };
    for diagnosis in results.into_iter().flat_map(|result| result.diagnoses) {
        checkup.diagnoses.push(Diagnosis { status: diagnosis.status.min(worst), ..diagnosis });
    }
}
