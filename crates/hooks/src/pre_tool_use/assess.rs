//! Asks every policy about one call, and changes nothing.

use crate::watchdog;
use judge::Judgement;
use model::{Intent, Problem, Result, Verdict};
use std::cell::LazyCell;
use std::sync::Arc;
use std::time::Duration;
use store::{Gates, Policies};
use system::Machine;

const LONGEST_JUDGING: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub struct Assessment {
    pub judgement: Judgement,
    /// The stage gate's refusal.
    pub gate: Option<Problem>,
}

impl Assessment {
    pub fn verdict(&self) -> Verdict {
        if self.gate.is_some() { Verdict::Deny } else { self.judgement.verdict() }
    }
}

pub fn assess(tool: &str, intent: &Intent, policies: &Arc<Policies>, machine: &Machine) -> Result<Assessment> {
    let judgement = judge_in_time(tool, intent, policies, machine)?;
    let gates = LazyCell::new(|| Gates::of(machine));
    let changes = judgement.effects().filter(|access| access.action.changes());
    let gate = changes.map(|access| gates.check(access, &policies.workflow, machine)).find_map(Result::err);
    Ok(Assessment { judgement, gate })
}

/// The guard's judgement alone. A command that takes too long to judge is held.
pub fn judge_in_time(tool: &str, intent: &Intent, policies: &Arc<Policies>, machine: &Machine) -> Result<Judgement> {
    let command = match intent {
        Intent::Shell { command } if watchdog::could_be_slow(command) => command,
        _ => return Ok(judge::judge(tool, intent, &machine.folder, &policies.judge, machine)),
    };
    let work = {
        let (tool, intent, policies, machine) =
            (tool.to_owned(), intent.clone(), Arc::clone(policies), machine.clone());
        move || judge::judge(&tool, &intent, &machine.folder, &policies.judge, &machine)
    };
    let judgement = watchdog::within(LONGEST_JUDGING, work)?;
    Ok(judgement.unwrap_or_else(|| judge::unreadable(command, "reading it takes over 2 s", &policies.judge)))
}
