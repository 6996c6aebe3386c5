#![cfg(test)]

use interlock_validate::ValidateSettings;
use interlock_validate::commands::{Job, Root, for_gate, for_job};

struct Files<'a>(&'a [(&'a str, &'a str)]);

impl Root for Files<'_> {
    fn has(&self, path: &str) -> bool {
        self.text(path).is_some()
    }

    fn has_folder(&self, path: &str) -> bool {
        self.0.iter().any(|(name, _)| name.starts_with(&format!("{path}/")))
    }

    fn text(&self, path: &str) -> Option<String> {
        self.0.iter().find(|(name, _)| *name == path).map(|(_, text)| (*text).into())
    }

    fn can_run(&self, program: &str) -> bool {
        program == "poetry"
    }
}

#[test]
fn the_usual_commands_follow_the_projects_files_and_never_rewrite_them() {
    let scripts =
        "\u{feff}{\"scripts\": {\"test\": \"jest\", \"lint\": \"eslint --fix .\", \"format\": \"prettier -w .\"}}";
    let npm = [("package.json", scripts)];
    for (job, files, expected) in [
        (
            Job::Test,
            &[("Cargo.toml", ""), npm[0], ("go.mod", "")][..],
            "cargo test --workspace; npm test; go test ./...",
        ),
        (Job::Test, &[npm[0], ("pnpm-lock.yaml", "")], "pnpm run test"),
        (Job::Test, &[("package.json", r#"{"scripts": {"test": "echo \"Error: no test specified\""}}"#)], ""),
        (Job::Lint, &npm, ""),
        (Job::Format, &npm, ""),
        (Job::Format, &[("package.json", r#"{"scripts": {"format": "prettier --check ."}}"#)], "npm run format"),
        (Job::Format, &[("setup.py", ""), (".venv/bin/ruff", "")], ".venv/bin/ruff format --check ."),
        (Job::Audit, &[("requirements.txt", "")], "pip-audit -r requirements.txt"),
        (Job::Lint, &[("pyproject.toml", "[tool.flake8] # not ruff")], "flake8 ."),
        (Job::Lint, &[("tox.ini", "[flake8]"), ("ruff.toml", "")], "ruff check --no-fix ."),
        (Job::Format, &[("pyproject.toml", "dev = ['black>=26', 'ruff']")], "black --check ."),
        (Job::Format, &[("pyproject.toml", "[tool.isort]\nprofile = 'black'")], "ruff format --check ."),
        (
            Job::Coverage,
            &[("package.json", r#"{"scripts": {"test-cov": "nyc mocha", "test-ci": "nyc -r lcov mocha"}}"#)],
            "npm run test-ci",
        ),
        (
            Job::Coverage,
            &[("package.json", r#"{"scripts": {"coverage": "nyc report -r text-lcov|coveralls", "test:ci": "tap"}}"#)],
            "",
        ),
        (Job::Build, &[], ""),
        (Job::Test, &[npm[0], ("bun.lockb", ""), ("yarn.lock", "")], "bun run test"),
        (Job::Test, &[("package.json", "{}"), ("bun.lock", "")], "bun test"),
        (Job::Test, &[("pyproject.toml", ""), ("poetry.lock", "")], "poetry run python3 -m pytest -q"),
        (Job::Test, &[("Pipfile", ""), ("Pipfile.lock", "")], "python3 -m pytest -q"),
        (Job::Lint, &[("setup.py", ""), ("poetry.lock", ""), ("venv/bin/ruff", "")], "venv/bin/ruff check --no-fix ."),
    ] {
        let commands = for_job(job, &ValidateSettings::default(), &Files(files)).unwrap();
        assert_eq!(commands.iter().map(|it| it.check.command()).collect::<Vec<_>>().join("; "), expected);
    }
}

#[test]
fn the_gate_waits_only_for_the_tools_that_the_project_uses() {
    const CARGO: &str = "cargo build --workspace; cargo test --workspace";
    let clippy = format!("{CARGO}; cargo clippy --workspace --all-targets -- -D warnings");
    for (files, expected) in [
        (&[("Cargo.toml", "")][..], CARGO),
        (&[("Cargo.toml", "[workspace.lints.clippy]")], &clippy),
        (&[("Cargo.toml", ""), ("clippy.toml", "")], &clippy),
        (&[("Cargo.toml", ""), (".rustfmt.toml", "")], &format!("{CARGO}; cargo fmt --all --check")),
        (&[("requirements.txt", "")], "python3 -m pytest -q"),
        (&[("pyproject.toml", "[tool.ruff]")], "python3 -m pytest -q; ruff check --no-fix .; ruff format --check ."),
        (&[("package.json", r#"{"scripts": {"test": "jest", "lint": "eslint ."}}"#)], "npm test; npm run lint"),
        (&[], ""),
        (&[("pom.xml", "")], "mvn -B -DskipTests package; mvn -B test"),
        (
            &[("pom.xml", "spotless-maven-plugin"), ("mvnw", ""), ("build.gradle", "")],
            "./mvnw -B -DskipTests package; ./mvnw -B test; ./mvnw -B spotless:check",
        ),
        (&[("settings.gradle", "")], "gradle assemble; gradle test"),
        (
            &[("build.gradle.kts", r#"id("com.diffplug.spotless")"#), ("gradlew", "")],
            "./gradlew assemble; ./gradlew test; ./gradlew spotlessCheck",
        ),
        (
            &[("Makefile", "all: a\ncheck lint:: all\nfmt:\nfmt-check: ; x=1 y")],
            "make all; make check; make lint; make fmt-check",
        ),
        (&[("Makefile", "all:"), ("GNUmakefile", "build :\r\ncheck:\r\ntest: ## a=b\r\n")], "make build; make test"),
        (&[("Makefile", "test := a\nall ::= b\nlint: X = 1\n# check:\nX = build: a\nx: tests\n\techo tests:")], ""),
        (&[("Makefile", "test:\n\tt\nlint:\n\techo\n\truff \\\n  --fix")], "make test"),
        (&[("Makefile", "test:\n\tt\n\n# not --fix\nlint:\n\ta\n\n# b\nifndef CI\n\truff --fix\nendif")], "make test"),
        (&[("Makefile", "test:\nbuild:\nall:"), ("test/a.c", ""), ("build", "")], "make all"),
        (&[("Makefile", ".PHONY: a \\\r\n  test\r\ntest:\r\n\tt"), ("test/a.c", "")], "make test"),
        (&[("Makefile", "test:\nlint:"), ("Cargo.toml", "")], CARGO),
        (
            &[("Makefile", "test:\nlint:"), ("package.json", r#"{"scripts": {"lint": "eslint"}}"#)],
            "make test; npm run lint",
        ),
    ] {
        let commands = for_gate(&ValidateSettings::default(), &Files(files));
        assert_eq!(commands.iter().map(|(_, it)| it.check.command()).collect::<Vec<_>>().join("; "), expected);
    }
}
