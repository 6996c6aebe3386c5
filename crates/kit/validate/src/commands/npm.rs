//! The scripts of `package.json`, by their customary names.

use super::node_manager::Manager;
use super::{Job, Root, ValidatorCommand, is_no_check};
use model::text::without_bom;
use serde_json::Value;

pub(super) fn command(job: Job, root: &dyn Root) -> Option<ValidatorCommand> {
    let manifest = serde_json::from_str::<Value>(without_bom(&root.text("package.json")?)).ok();
    let manager = Manager::of(manifest.as_ref(), root);
    let names: &[&str] = match job {
        Job::Audit => return Some(manager.audit(root)),
        Job::Checks => return None,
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
    let manager = manager.name;
    let Some(manifest) = manifest else {
        // The package manager says what is wrong with it, and where.
        return (job == Job::Test).then(|| ValidatorCommand::usual(&format!("{manager} test"), &[]));
    };
    let script = |name: &&'static str| Some((*name, manifest.get("scripts")?.get(name)?.as_str()?));
    if job == Job::Test && manager == "bun" && script(&"test").is_none() {
        return Some(ValidatorCommand::usual("bun test", &["No tests found"]));
    }
    let only_checks = |(name, script): &(&str, &str)| {
        let says = |word| name.contains(word) || script.contains(word);
        let does_job = match job {
            Job::Format => says("check"),
            Job::Coverage => says("cov"),
            _ => !script.contains("no test specified"),
        };
        does_job && !is_no_check(script)
    };
    // Of several coverage scripts, often only one writes LCOV.
    let lacks_lcov = |(_, script): &(&str, &str)| job == Job::Coverage && !script.contains("lcov");
    let words = match names.iter().filter_map(script).filter(only_checks).min_by_key(lacks_lcov)?.0 {
        "test" if manager == "npm" => "npm test".into(),
        name => format!("{manager} run {name}"),
    };
    Some(ValidatorCommand::usual(&words, &[]))
}
