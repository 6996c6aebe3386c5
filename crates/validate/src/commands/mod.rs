//! Which command does each job: the policy's, else the usual one of each ecosystem that the project has.

mod defaults;
mod npm;

use crate::Settings;
use workflow::checks::Check;

/// In a usual coverage command, the file that it is to write.
pub const LCOV: &str = "{lcov}";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    Build,
    Test,
    Contract,
    EndToEnd,
    Coverage,
    Lint,
    Format,
    Audit,
}

impl Job {
    pub const ALL: [Self; 8] = [
        Self::Build,
        Self::Test,
        Self::Contract,
        Self::EndToEnd,
        Self::Coverage,
        Self::Lint,
        Self::Format,
        Self::Audit,
    ];

    /// Its key in the policy.
    pub fn name(self) -> &'static str {
        match self {
            Self::Build => "build",
            Self::Test => "test",
            Self::Contract => "contract",
            Self::EndToEnd => "e2e",
            Self::Coverage => "coverage",
            Self::Lint => "lint",
            Self::Format => "format",
            Self::Audit => "audit",
        }
    }
}

/// The files in the project's root.
pub trait Root {
    fn has(&self, path: &str) -> bool;
    fn text(&self, path: &str) -> Option<String>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    pub check: Check,
    /// Whether the policy names it, so that not running it fails the validator.
    pub is_required: bool,
    /// What it prints when it fails without having checked anything.
    excuses: &'static [&'static str],
    /// For a tool that lists the faults and exits 0.
    pub must_be_silent: bool,
}

impl Command {
    /// From blank-separated words.
    pub fn usual(words: &str, excuses: &'static [&'static str]) -> Self {
        let check = Check { argv: words.split(' ').map(Into::into).collect(), label: None };
        Self { check, is_required: false, excuses, must_be_silent: false }
    }

    /// The line of a failed run's output which shows that nothing was checked.
    pub fn excuse<'a>(&self, output: &'a str) -> Option<&'a str> {
        output.lines().find(|line| self.excuses.iter().any(|excuse| line.contains(excuse)))
    }
}

/// None if the policy says that the project has no such job.
pub fn for_job(job: Job, settings: &Settings, root: &dyn Root) -> Option<Vec<Command>> {
    match settings.commands.iter().rfind(|(named, _)| *named == job) {
        Some((_, check)) => {
            Some(vec![Command { check: check.clone()?, is_required: true, excuses: &[], must_be_silent: false }])
        }
        None => {
            let ecosystems = [defaults::cargo, npm::command, defaults::python, defaults::go];
            Some(ecosystems.iter().filter_map(|usual| usual(job, root)).collect())
        }
    }
}
