//! A passing call through each of the other agents' adapters.

use super::cases::{Case, Program, commands};
use crate::Result;
use scratch::{AGENTS, Scratch};
use std::path::Path;

pub fn cases(scratch: &Scratch, file: Option<&Path>) -> Result<Vec<Case>> {
    let commands = commands(file, scratch)?;
    let of_agent = |id: &'static str| {
        let agent = scratch.agent(id);
        // A hook that failed early would look fast.
        if let Some(refusal) = agent.shell("git status").refusal {
            return Err(refusal.into());
        }
        Ok(Case {
            name: "commands".into(),
            payloads: commands.iter().map(|command| agent.shell_call(command).to_string()).collect(),
            programs: vec![Program::new(&format!("`pre-tool-use --agent {id}`"), ["pre-tool-use", "--agent", id])],
            scratch: agent.scratch,
            baseline: None,
            prepare: |_, _| {},
        })
    };
    AGENTS.into_iter().map(of_agent).collect()
}
