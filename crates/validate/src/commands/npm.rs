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
        Job::Coverage => &["coverage", "test:coverage", "test:cov"],
        Job::Lint => &["lint"],
        Job::Format => {
            &["format:check", "format-check", "fmt:check", "check:format", "prettier:check", "format", "fmt"]
        }
    };
    let Ok(manifest) = serde_json::from_str::<Value>(without_bom(&manifest)) else {
        // The package manager says what is wrong with it, and where.
        return (job == Job::Test).then(|| Command::usual(&format!("{manager} test"), &[]));
    };
    let only_checks = |name: &&&str| {
        let script = manifest.get("scripts").and_then(|scripts| scripts.get(**name)?.as_str());
        script.is_some_and(|script| {
            let rewrites = script.split_whitespace().any(|word| word == "--write" || word == "--fix")
                || (job == Job::Format && !name.contains("check") && !script.contains("check"));
            !rewrites && !script.contains("no test specified")
        })
    };
    let words = match *names.iter().find(only_checks)? {
        "test" if manager == "npm" => "npm test".into(),
        name => format!("{manager} run {name}"),
    };
    Some(Command::usual(&words, &[]))
}
