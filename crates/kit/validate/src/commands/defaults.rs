//! The usual commands of Cargo and Go. None of them changes a source file.

use super::{Job, LCOV, Root, ValidatorCommand};

const NO_SUBCOMMAND: &[&str] = &[
    "error: no such command",
    "is not installed for the toolchain",
    "couldn't fetch advisory database",
    "rustup could not choose a version",
];

pub(super) fn cargo(job: Job, root: &dyn Root) -> Option<ValidatorCommand> {
    let (words, excuses) = match job {
        _ if !root.has("Cargo.toml") => return None,
        Job::Build => ("build --workspace".into(), NO_SUBCOMMAND),
        Job::Test => ("test --workspace".into(), &["rustup could not choose a version"][..]),
        Job::Coverage => (format!("llvm-cov --workspace --lcov --output-path {LCOV}"), NO_SUBCOMMAND),
        Job::Lint => ("clippy --workspace --all-targets -- -D warnings".into(), NO_SUBCOMMAND),
        Job::Format => ("fmt --all --check".into(), NO_SUBCOMMAND),
        Job::Audit => ("audit".into(), NO_SUBCOMMAND),
        Job::Checks | Job::Contract | Job::EndToEnd => return None,
    };
    let has_settings = |tool: &str| root.has(&format!("{tool}.toml")) || root.has(&format!(".{tool}.toml"));
    let is_guess = match job {
        Job::Lint => !has_settings("clippy") && !root.text("Cargo.toml")?.contains("lints.clippy"),
        Job::Format => !has_settings("rustfmt"),
        _ => false,
    };
    Some(ValidatorCommand { is_guess, ..ValidatorCommand::usual(&format!("cargo {words}"), excuses) })
}

pub(super) fn go(job: Job, root: &dyn Root) -> Option<ValidatorCommand> {
    Some(match job {
        _ if !root.has("go.mod") => return None,
        // With one main package, `go build` would leave its program in the project.
        Job::Build => ValidatorCommand::usual("go build -o /dev/null ./...", &[]),
        Job::Test => ValidatorCommand::usual("go test ./...", &[]),
        Job::Lint => ValidatorCommand::usual("go vet ./...", &[]),
        Job::Format => ValidatorCommand { must_be_silent: true, ..ValidatorCommand::usual("gofmt -l .", &[]) },
        Job::Audit => ValidatorCommand::usual("govulncheck ./...", &["fetching vulnerabilities"]),
        Job::Checks | Job::Coverage | Job::Contract | Job::EndToEnd => return None,
    })
}
