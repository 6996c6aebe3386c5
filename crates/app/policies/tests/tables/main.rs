//! How the policy files add up, against a world in memory.

#![cfg(test)]

mod damaged;
mod managed_settings;
mod managed_verdicts;
mod trust;

use decide::{Guard, Outcome};
use interlock_policies::{Owner, Policies, PolicyFile};
use judge::Conduct;
use model::fake::FakeWorld;
use model::{Call, Intent};
use store::trust::Trusted;

/// A user's file has all the say that a project's has once it is trusted.
fn policies(managed: &str, users: &str) -> Policies {
    let mut policies = Policies::default();
    policies.read(&PolicyFile::managed(), managed, &Trusted::default);
    policies.read(&PolicyFile::named("user.toml".into()), users, &Trusted::default);
    policies
}

fn of_project(text: &str, trusted: &dyn Fn() -> Trusted) -> Policies {
    let mut policies = Policies::default();
    policies.read(&PolicyFile { path: "project.toml".into(), owner: Owner::Project, must_exist: false }, text, trusted);
    policies
}

/// `call` is a command, or `@` and the name of an MCP tool.
fn decide(policies: &Policies, call: &str, world: &FakeWorld) -> Outcome {
    let call = match call.strip_prefix('@') {
        Some(tool) => Call::new(tool, Intent::Mcp { arguments: Vec::new() }, FakeWorld::PROJECT.as_ref()),
        None => Call::new("Bash", Intent::Shell { command: call.into() }, FakeWorld::PROJECT.as_ref()),
    };
    let guard =
        Guard { policy: &policies.judge, world, for_managed: Clone::clone, describe: |_, _| Conduct::default() };
    decide::decide(&call, &guard, &[]).unwrap()
}

fn verdict(policies: &Policies, call: &str) -> String {
    decide(policies, call, &FakeWorld::default()).verdict().to_string()
}
