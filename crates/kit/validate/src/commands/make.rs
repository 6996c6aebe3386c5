//! The targets of a makefile, by their customary names.

use super::{Job, Root, ValidatorCommand, is_no_check};

/// In the order in which make looks for them.
const FILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];

pub(super) fn command(job: Job, root: &dyn Root) -> Option<ValidatorCommand> {
    let names: &[&str] = match job {
        Job::Build => &["build", "all"],
        Job::Test => &["test", "tests", "check"],
        Job::Lint => &["lint"],
        Job::Format => &["format-check", "fmt-check", "check-format", "check-fmt"],
        _ => return None,
    };
    let text = FILES.iter().find_map(|name| root.text(name))?.replace("\r\n", "\n").replace("\\\n", " ");
    let is_phony = |name: &str| rules(&text, ".PHONY").any(|rule| rule.split_whitespace().any(|word| word == name));
    // Beside a folder `test`, a target that isn't phony is up to date: make would pass without running anything.
    let would_run = |name: &str| is_phony(name) || !(root.has(name) || root.has_folder(name));
    let only_checks =
        |name: &str| rules(&text, name).next().is_some() && !rules(&text, name).any(|it| is_no_check(&it));
    let name = names.iter().find(|name| only_checks(name) && would_run(name))?;
    Some(ValidatorCommand::usual(&format!("make {name}"), &[]))
}

/// The prerequisites and the recipe of each rule that names the target.
fn rules<'a>(text: &'a str, target: &'a str) -> impl Iterator<Item = String> + 'a {
    text.lines().enumerate().filter(|(_, line)| !line.starts_with('\t')).filter_map(move |(index, line)| {
        let (targets, rest) = line.split('#').next()?.split_once(':')?;
        let is_assignment = targets.contains('=') || rest.split(';').next()?.contains('=');
        let is_rule = !is_assignment && targets.split_whitespace().any(|name| name == target);
        let recipe = text.lines().skip(index + 1).take_while(|line| continues_recipe(line));
        let recipe = recipe.filter(|line| line.starts_with('\t'));
        is_rule.then(|| [rest].into_iter().chain(recipe).collect())
    })
}

/// Blank lines, comments and conditionals may stand between a recipe's lines.
fn continues_recipe(line: &str) -> bool {
    let is_passed_over =
        |word: &str| word.starts_with('#') || ["ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"].contains(&word);
    line.starts_with('\t') || line.split_whitespace().next().is_none_or(is_passed_over)
}
