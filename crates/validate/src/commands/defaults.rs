//! The usual commands of Cargo, Python and Go. None of them changes a source file.

use super::{Command, Job, LCOV, Root};
use crate::source::words;

const NO_SUBCOMMAND: &[&str] = &[
    "error: no such command",
    "is not installed for the toolchain",
    "couldn't fetch advisory database",
    "rustup could not choose a version",
];
const PYTHON_MANIFESTS: [&str; 6] =
    ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "pytest.ini", "tox.ini"];
/// Where else a project names its tools.
const PYTHON_SETTINGS: [&str; 3] = ["requirements-dev.txt", ".pre-commit-config.yaml", ".flake8"];
const NO_PYTEST: &[&str] = &["No module named pytest", "unrecognized arguments: --cov", "no tests ran in "];

pub(super) fn cargo(job: Job, root: &dyn Root) -> Option<Command> {
    let (words, excuses) = match job {
        _ if !root.has("Cargo.toml") => return None,
        Job::Build => ("build --workspace".into(), NO_SUBCOMMAND),
        Job::Test => ("test --workspace".into(), &["rustup could not choose a version"][..]),
        Job::Coverage => (format!("llvm-cov --workspace --lcov --output-path {LCOV}"), NO_SUBCOMMAND),
        Job::Lint => ("clippy --workspace --all-targets -- -D warnings".into(), NO_SUBCOMMAND),
        Job::Format => ("fmt --all --check".into(), NO_SUBCOMMAND),
        Job::Audit => ("audit".into(), NO_SUBCOMMAND),
        Job::Contract | Job::EndToEnd => return None,
    };
    Some(Command::usual(&format!("cargo {words}"), excuses))
}

pub(super) fn python(job: Job, root: &dyn Root) -> Option<Command> {
    PYTHON_MANIFESTS.iter().find(|manifest| root.has(manifest))?;
    let program = |name: &str| {
        let own = [".venv", "venv"].map(|folder| format!("{folder}/bin/{name}"));
        own.into_iter().find(|path| root.has(path)).unwrap_or_else(|| name.into())
    };
    // Given nothing, pip-audit would audit the environment that it is installed in.
    let audited = if root.has("requirements.txt") { "-r requirements.txt" } else { "." };
    let (name, arguments, excuses): (_, _, &[&str]) = match job {
        Job::Test => ("python3", "-m pytest -q".into(), NO_PYTEST),
        Job::Coverage => ("python3", format!("-m pytest -q --cov --cov-report=lcov:{LCOV}"), NO_PYTEST),
        // Ruff would fail code that was written to another tool's rules.
        Job::Lint if names_tool("flake8", root) && !names_tool("ruff", root) => ("flake8", ".".into(), &[]),
        Job::Format if names_tool("black", root) => ("black", "--check .".into(), &[]),
        Job::Lint => ("ruff", "check --no-fix .".into(), &[]),
        Job::Format => ("ruff", "format --check .".into(), &[]),
        Job::Audit => {
            ("pip-audit", audited.into(), &["ConnectionError", "Could not connect", "Failed to upgrade `pip`"])
        }
        Job::Build | Job::Contract | Job::EndToEnd => return None,
    };
    Some(Command::usual(&format!("{} {arguments}", program(name)), excuses))
}

fn names_tool(tool: &str, root: &dyn Root) -> bool {
    // isort's `profile = "black"` is only a style.
    let names_it = |line: &str| !line.contains("profile") && words(line).any(|word| word == tool);
    let mut texts = PYTHON_MANIFESTS.iter().chain(&PYTHON_SETTINGS).filter_map(|file| root.text(file));
    [format!("{tool}.toml"), format!(".{tool}.toml")].iter().any(|file| root.has(file))
        || texts.any(|text| text.lines().filter_map(|line| line.split('#').next()).any(names_it))
}

pub(super) fn go(job: Job, root: &dyn Root) -> Option<Command> {
    Some(match job {
        _ if !root.has("go.mod") => return None,
        // With one main package, `go build` would leave its program in the project.
        Job::Build => Command::usual("go build -o /dev/null ./...", &[]),
        Job::Test => Command::usual("go test ./...", &[]),
        Job::Lint => Command::usual("go vet ./...", &[]),
        Job::Format => Command { must_be_silent: true, ..Command::usual("gofmt -l .", &[]) },
        Job::Audit => Command::usual("govulncheck ./...", &["fetching vulnerabilities"]),
        Job::Coverage | Job::Contract | Job::EndToEnd => return None,
    })
}
