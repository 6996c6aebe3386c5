//! Asks every policy about one call, and changes nothing.

use crate::process::panicked;
use judge::Judgement;
use model::{Intent, Problem, Result, Verdict};
use std::cell::LazyCell;
use std::sync::{Arc, mpsc};
use std::time::Duration;
use store::{Gates, Policies};
use system::Machine;

const LONGEST_JUDGING: Duration = Duration::from_secs(2);
/// The parser recurses once for each `&&` of a list. The memory is only reserved.
const WATCHED_STACK: usize = 256 << 20;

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
    match intent {
        Intent::Shell { command } if could_be_slow(command) => watched(tool, command, policies, machine),
        _ => Ok(ask_policies(tool, intent, policies, machine)),
    }
}

fn ask_policies(tool: &str, intent: &Intent, policies: &Policies, machine: &Machine) -> Assessment {
    let judgement = judge::judge(tool, intent, &machine.folder, &policies.judge, machine);
    let gates = LazyCell::new(|| Gates::of(machine));
    let changes = judgement.effects().filter(|access| access.action.changes());
    let gate = changes.map(|access| gates.check(access, &policies.workflow, machine)).find_map(Result::err);
    Assessment { judgement, gate }
}

/// A thread costs a tenth of the whole hook, so it is spent only where the text could make the parser slow.
fn could_be_slow(command: &str) -> bool {
    command.len() > 2048 || command.bytes().filter(|byte| b"({[`".contains(byte)).count() > 12
}

fn watched(tool: &str, command: &str, policies: &Arc<Policies>, machine: &Machine) -> Result<Assessment> {
    let (sender, receiver) = mpsc::channel();
    let job = (tool.to_owned(), Intent::Shell { command: command.to_owned() }, Arc::clone(policies), machine.clone());
    let worker = std::thread::Builder::new()
        .stack_size(WATCHED_STACK)
        .spawn(move || drop(sender.send(ask_policies(&job.0, &job.1, &job.2, &job.3))))
        .map_err(|error| Problem::new(format!("cannot start a thread: {error}")))?;
    match receiver.recv_timeout(LONGEST_JUDGING) {
        Ok(assessment) => Ok(assessment),
        // The worker ends with the process.
        Err(mpsc::RecvTimeoutError::Timeout) => Ok(Assessment {
            judgement: judge::unreadable(command, "reading it takes over 2 s", &policies.judge),
            gate: None,
        }),
        Err(mpsc::RecvTimeoutError::Disconnected) => {
            Err(worker.join().err().map_or_else(|| Problem::new("the judge gave no answer"), |panic| panicked(&*panic)))
        }
    }
}
