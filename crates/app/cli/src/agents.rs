//! `--agent`, which chooses whom `install`, `uninstall` and `doctor` are about.

use crate::install::report;
use crate::report::Report;
use clap::Args;
use clap::builder::PossibleValuesParser;
use claude_code::install::{Changes, InstallScope, managed};
use model::{Client, Problem, Result};
use serde_json::json;
use std::path::Path;
use system::Machine;

const ALL: &str = "all";

#[derive(Args)]
pub(crate) struct AgentFlag {
    /// One or more agents, or `all` for those that are found
    #[arg(long = "agent", value_name = "AGENT", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(Agent::all().map(|agent| agent.client().id).chain([ALL])))]
    names: Vec<String>,
}

#[derive(Clone, Copy)]
pub(crate) enum Agent {
    ClaudeCode,
    Other(&'static setup::Agent),
}

impl Agent {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::ClaudeCode].into_iter().chain(setup::AGENTS.map(Self::Other))
    }

    pub fn client(self) -> &'static Client {
        match self {
            Self::ClaudeCode => &claude_code::CLIENT,
            Self::Other(agent) => agent.client,
        }
    }

    pub fn is_on_machine(self, machine: &Machine) -> bool {
        match self {
            Self::ClaudeCode => claude_code::install::is_client_on_machine(machine),
            Self::Other(agent) => agent.is_on_machine(machine),
        }
    }
}

impl AgentFlag {
    fn is_given(&self) -> bool {
        !self.names.is_empty()
    }

    fn has(&self, name: &str) -> bool {
        self.names.iter().any(|given| given.eq_ignore_ascii_case(name))
    }

    /// Those that are named, and with `all` those that are found.
    pub fn chosen(&self, is_found: impl Fn(Agent) -> bool) -> Vec<Agent> {
        Agent::all().filter(|agent| self.has(agent.client().id) || (self.has(ALL) && is_found(*agent))).collect()
    }

    pub fn install(
        &self,
        scope: InstallScope,
        machine: &Machine,
        in_claude_code: impl Fn() -> Result<Changes>,
    ) -> Result<Report> {
        let found = self.chosen(|agent| agent.is_on_machine(machine));
        if self.is_given() && found.is_empty() {
            return Err(Problem::new("no agent was found on this machine").help("name one, as in `--agent codex`"));
        }
        self.for_each(found, scope, |agent| match agent {
            Agent::ClaudeCode => in_claude_code(),
            Agent::Other(agent) => agent.install(scope, machine),
        })
    }

    pub fn uninstall(&self, scope: InstallScope, machine: &Machine) -> Result<Report> {
        let installed = self.chosen(|agent| match agent {
            Agent::ClaudeCode if scope == InstallScope::Managed => Path::new(managed::DROP_IN).exists(),
            Agent::ClaudeCode => claude_code::install::is_installed(scope, machine),
            Agent::Other(agent) => agent.installed_scopes(machine).contains(&scope),
        });
        if self.is_given() && installed.is_empty() {
            let text = format!("Interlock isn't installed in any agent for {}.", scope.audience());
            return Ok(Report::new(text, json!({ "agents": [] })));
        }
        self.for_each(installed, scope, |agent| match agent {
            Agent::ClaudeCode if scope == InstallScope::Managed => managed::uninstall(),
            Agent::ClaudeCode => claude_code::install::uninstall(scope, machine),
            Agent::Other(agent) => agent.uninstall(scope, machine),
        })
    }

    /// With several agents, an error for one doesn't stop the others.
    fn for_each(
        &self,
        agents: Vec<Agent>,
        scope: InstallScope,
        job: impl Fn(Agent) -> Result<Changes>,
    ) -> Result<Report> {
        let job = |agent| job(agent).map(|changes| report(&changes, scope));
        if self.names.len() <= 1 && !self.has(ALL) {
            let agent = agents.first().copied().unwrap_or(Agent::ClaudeCode);
            return Ok(job(agent)?.with("agent", agent.client().id));
        }
        let (mut texts, mut documents, mut has_failed) = (Vec::new(), Vec::new(), false);
        for agent in agents {
            let Client { id, name, .. } = agent.client();
            let report = job(agent).unwrap_or_else(|problem| {
                has_failed = true;
                Report::new(format!("error: {name} was skipped: {problem}"), json!({ "error": problem }))
            });
            texts.push(report.text.clone());
            documents.push(report.with("agent", *id).json);
        }
        Ok(Report::new(texts.join("\n\n"), json!({ "agents": documents })).failing_if(has_failed))
    }
}
