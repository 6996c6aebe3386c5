//! The scripts of `package.json`, by their customary names.

use super::{Command, Job, Root};
use model::text::without_bom;
use serde_json::Value;

const NO_AUDIT: &[&str] = &[
    "ENOLOCK",
    "audit endpoint returned an error",
    "ENOTFOUND",
    "EAI_AGAIN",
    "ECONNREFUSED",
    "ENOAUDIT",
    "NO_LOCKFILE",
];

/// A script with one of these changes files, never ends, or sends the report away.
const NOT_A_CHECK: [&str; 6] = ["--write", "--fix", "--watch", "--watchAll", "coveralls", "codecov"];

pub(super) fn command(job: Job, root: &dyn Root) -> Option<Command> {
    let manifest = root.text("package.json")?;
    let managers = [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun")];
    let manager = managers.into_iter().find(|(lock, _)| root.has(lock)).map_or("npm", |(_, manager)| manager);
    let names: &[&str] = match job {
        Job::Audit => return Some(Command::usual(&format!("{manager} audit"), NO_AUDIT)),
        Job::Build => &["build"],
        Job::Test => &["test"],
        Job::Contract => &["test:contract", "test:contracts"],
        Job::EndToEnd => &["test:e2e", "e2e"],
        Job::Coverage => &["coverage", "test:coverage", "test:cov", "test-cov", "cover", "test:ci", "test-ci"],
        Job::Lint => &["lint"],
        Job::Format => {
            &["format:check", "format-check", "fmt:check", "check:format", "prettier:check", "format", "fmt"]
        }
    };
    let Ok(manifest) = serde_json::from_str::<Value>(without_bom(&manifest)) else {
        // The package manager says what is wrong with it, and where.
        return (job == Job::Test).then(|| Command::usual(&format!("{manager} test"), &[]));
    };
    let script = |name: &&'static str| Some((*name, manifest.get("scripts")?.get(name)?.as_str()?));
    let only_checks = |(name, script): &(&str, &str)| {
        let says = |word| name.contains(word) || script.contains(word);
        let does_job = match job {
            Job::Format => says("check"),
            Job::Coverage => says("cov"),
            _ => !script.contains("no test specified"),
        };
        does_job && !script.split([' ', '|', '&', ';', '/']).any(|word| NOT_A_CHECK.contains(&word))
    };
    // Of several coverage scripts, often only one writes LCOV.
    let lacks_lcov = |(_, script): &(&str, &str)| job == Job::Coverage && !script.contains("lcov");
    let words = match names.iter().filter_map(script).filter(only_checks).min_by_key(lacks_lcov)?.0 {
        "test" if manager == "npm" => "npm test".into(),
        name => format!("{manager} run {name}"),
    };
    Some(Command::usual(&words, &[]))
}
