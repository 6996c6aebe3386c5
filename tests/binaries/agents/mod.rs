//! The agents other than Claude Code, with replies read as each client reads them.

mod aids;
mod approvals;
mod captured;
mod repeats;
mod verdicts;

use crate::scratch;
use scratch::{AGENTS, Agent};

const RESET: &str = "git reset --hard";

/// Runs `test` for each agent, in a scratch home of its own.
fn for_each_agent(test: impl Fn(&Agent) + Sync) {
    std::thread::scope(|threads| {
        for id in AGENTS {
            let test = &test;
            let run = move || test(&scratch().agent(id));
            std::thread::Builder::new().name(id.into()).spawn_scoped(threads, run).unwrap();
        }
    });
}
