//! Which command does each job: the policy's, else the usual one of each ecosystem that the project has.

mod checks;
mod defaults;
mod java;
mod make;
mod node_manager;
mod npm;
mod python;
mod python_audit;

pub use checks::{for_gate, jobs_for};

use crate::ValidateSettings;
use crate::source::FileRole;
use workflow::checks::CheckCommand;

/// In a usual coverage command, the file that it is to write.
pub const LCOV: &str = "{lcov}";
/// In a usual command, a file that holds its `input`.
pub const INPUT: &str = "{input}";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    /// The list under `[workflow]`.
    Checks,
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
    /// What must pass before a merge.
    pub const CI: [Self; 6] = [Self::Checks, Self::Build, Self::Test, Self::Lint, Self::Format, Self::Audit];
    /// Those that `[validate]` may name.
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
            Self::Checks => "checks",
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

/// The files in the project's root, and the programs on the search path.
pub trait Root {
    fn has(&self, path: &str) -> bool;
    fn has_folder(&self, path: &str) -> bool;
    /// A file's text, without a byte order mark.
    fn text(&self, path: &str) -> Option<String>;
    fn can_run(&self, program: &str) -> bool;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValidatorCommand {
    pub check: CheckCommand,
    /// Whether the policy names it, so that not running it fails the validator.
    pub is_required: bool,
    /// What it prints when it fails without having checked anything.
    excuses: &'static [&'static str],
    /// For a tool that lists the faults and exits 0.
    must_be_silent: bool,
    /// Whether nothing in the project shows that it uses the tool.
    is_guess: bool,
    pub input: Option<String>,
}

impl ValidatorCommand {
    /// A toolchain's usual command, from blank-separated words.
    pub fn usual(words: &str, excuses: &'static [&'static str]) -> Self {
        let check = CheckCommand { argv: words.split(' ').map(Into::into).collect(), label: None };
        Self { is_required: false, excuses, ..Self::named(check) }
    }

    pub fn named(check: CheckCommand) -> Self {
        Self { check, is_required: true, excuses: &[], must_be_silent: false, is_guess: false, input: None }
    }

    /// Whether a run that exited 0 found faults all the same. Vendored code isn't the project's to mend.
    pub fn lists_faults(&self, stdout: &str) -> bool {
        let is_own =
            |path: &str| FileRole::of(path) != FileRole::Foreign && !path.split('/').any(|part| part == "testdata");
        self.must_be_silent && stdout.trim().lines().any(is_own)
    }

    /// The line of a failed run's output which shows that nothing was checked.
    pub fn excuse<'a>(&self, output: &'a str) -> Option<&'a str> {
        self.excuses.iter().find_map(|excuse| output.lines().find(|line| line.contains(excuse)))
    }
}

/// None if the policy says that the project has no such job.
pub fn for_job(job: Job, settings: &ValidateSettings, root: &dyn Root) -> Option<Vec<ValidatorCommand>> {
    match settings.named(job) {
        _ if job == Job::Checks => Some(settings.checks.iter().cloned().map(ValidatorCommand::named).collect()),
        Some(check) => Some(vec![ValidatorCommand::named(check.clone()?)]),
        None => {
            let mut commands = of_ecosystems(job, root);
            // Beside an ecosystem's own tests, a makefile mostly runs the same commands again.
            if commands.is_empty() && of_ecosystems(Job::Test, root).is_empty() {
                commands.extend(make::command(job, root));
            }
            Some(commands)
        }
    }
}

fn of_ecosystems(job: Job, root: &dyn Root) -> Vec<ValidatorCommand> {
    let mut commands = Vec::from_iter(defaults::cargo(job, root));
    commands.extend(npm::command(job, root));
    commands.extend(python::commands(job, root));
    commands.extend(defaults::go(job, root));
    commands.extend(java::maven(job, root).or_else(|| java::gradle(job, root)));
    commands
}

/// Whether a script changes files, never ends, or sends its report away.
fn is_no_check(script: &str) -> bool {
    const SIGNS: [&str; 6] = ["--write", "--fix", "--watch", "--watchAll", "coveralls", "codecov"];
    script.split([' ', '\t', '\n', '|', '&', ';', '/']).any(|word| SIGNS.contains(&word))
}
