//! Python's usual tools. None of them changes a source file.

use super::{Job, LCOV, Root, ValidatorCommand, python_audit};
use crate::source::words;

const MANIFESTS: [&str; 7] =
    ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile", "pytest.ini", "tox.ini"];
/// Where else a project names its tools.
const SETTINGS: [&str; 3] = ["requirements-dev.txt", ".pre-commit-config.yaml", ".flake8"];
const ENVIRONMENTS: [&str; 2] = [".venv", "venv"];
/// These keep the project's environment elsewhere, and without it every test fails on its imports.
const MANAGERS: [(&str, &str); 2] = [("poetry.lock", "poetry"), ("Pipfile.lock", "pipenv")];
const NO_PYTEST: &[&str] = &["No module named pytest", "unrecognized arguments: --cov", "no tests ran in "];
/// As each manager says it.
const NO_PROGRAM: &[&str] = &["Command not found: ", "could not be found within PATH", ": not found"];

pub(super) fn commands(job: Job, root: &dyn Root) -> Vec<ValidatorCommand> {
    if !MANIFESTS.iter().any(|manifest| root.has(manifest)) {
        return Vec::new();
    }
    let (name, arguments, excuses) = match job {
        Job::Test => ("python3", "-m pytest -q".into(), NO_PYTEST),
        Job::Coverage => ("python3", format!("-m pytest -q --cov --cov-report=lcov:{LCOV}"), NO_PYTEST),
        // Ruff would fail code that was written to another tool's rules.
        Job::Lint if names_tool("flake8", root) && !names_tool("ruff", root) => ("flake8", ".".into(), NO_PROGRAM),
        Job::Format if names_tool("black", root) => ("black", "--check .".into(), NO_PROGRAM),
        Job::Lint => ("ruff", "check --no-fix .".into(), NO_PROGRAM),
        Job::Format => ("ruff", "format --check .".into(), NO_PROGRAM),
        Job::Audit => return python_audit::commands(&own("pip-audit", root).unwrap_or("pip-audit".into()), root),
        Job::Checks | Job::Build | Job::Contract | Job::EndToEnd => return Vec::new(),
    };
    let program = own(name, root).or_else(|| managed(name, root)).unwrap_or(name.into());
    let is_guess = name == "ruff" && !names_tool(name, root);
    vec![ValidatorCommand { is_guess, ..ValidatorCommand::usual(&format!("{program} {arguments}"), excuses) }]
}

/// The program in an environment inside the project.
fn own(name: &str, root: &dyn Root) -> Option<String> {
    ENVIRONMENTS.iter().map(|folder| format!("{folder}/bin/{name}")).find(|path| root.has(path))
}

fn managed(name: &str, root: &dyn Root) -> Option<String> {
    let (_, manager) = MANAGERS.iter().find(|(lock, manager)| root.has(lock) && root.can_run(manager))?;
    Some(format!("{manager} run {name}"))
}

fn names_tool(tool: &str, root: &dyn Root) -> bool {
    // isort's `profile = "black"` is only a style.
    let names_it = |line: &str| !line.contains("profile") && words(line).any(|word| word == tool);
    let mut texts = MANIFESTS.iter().chain(&SETTINGS).filter_map(|file| root.text(file));
    [format!("{tool}.toml"), format!(".{tool}.toml")].iter().any(|file| root.has(file))
        || texts.any(|text| text.lines().filter_map(|line| line.split('#').next()).any(names_it))
}
