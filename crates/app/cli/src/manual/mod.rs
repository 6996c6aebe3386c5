//! Help with its examples, shell completions and man pages, all from the one definition of the arguments.

mod groups;

use crate::CommandLine;
use crate::report::Report;
use clap::{Command, CommandFactory};
use clap_complete::Shell;
use model::Result;
use serde_json::json;
use std::path::Path;
use system::files::cannot;

/// A line each, without the program's name. A command's help shows the lines that start with it.
const EXAMPLES: &str = include_str!("examples.txt");
const FIRST_STEPS: &str = "install --user\ndoctor\nexplain git push --force origin main";

pub(crate) fn command() -> Command {
    let program = CommandLine::command();
    let template = groups::help_template(&program);
    program
        .help_template(template)
        .after_help(listed(FIRST_STEPS.lines()))
        .mut_subcommands(|noun| with_examples(noun, ""))
}

fn with_examples(command: Command, above: &str) -> Command {
    let path = format!("{above}{} ", command.get_name());
    let own = EXAMPLES.lines().filter(|example| format!("{example} ").starts_with(&path));
    command.after_help(listed(own)).mut_subcommands(|verb| with_examples(verb, &path))
}

fn listed<'a>(examples: impl Iterator<Item = &'a str>) -> String {
    examples.fold("Examples:".into(), |list, example| format!("{list}\n  interlock {example}"))
}

pub(crate) fn completions(shell: Shell) -> Report {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(), "interlock", &mut script);
    let script = String::from_utf8_lossy(&script);
    Report::new(&*script, json!({ "script": script }))
}

pub(crate) fn man(folder: Option<&Path>) -> Result<Report> {
    let Some(folder) = folder else {
        let mut page = Vec::new();
        let manual = clap_mangen::Man::new(command().disable_help_subcommand(true));
        manual.render(&mut page).map_err(cannot("render", "interlock.1".as_ref()))?;
        let page = String::from_utf8_lossy(&page);
        return Ok(Report::new(&*page, json!({ "page": page })));
    };
    let write = std::fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(command(), folder));
    write.map_err(cannot("write to", folder))?;
    Ok(Report::new(format!("Wrote the man pages to {}.", folder.display()), json!({ "dir": folder.to_string_lossy() })))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(command: &Command) {
        let help = command.get_after_help().unwrap().to_string();
        assert!(help.lines().count() > 1, "`{}` has no example", command.get_name());
        command.get_subcommands().filter(|verb| !verb.is_hide_set()).for_each(check);
    }

    #[test]
    fn every_help_has_an_example_that_is_accepted() {
        check(&command());
        for example in EXAMPLES.lines().chain(FIRST_STEPS.lines()) {
            let words = shlex::split(&format!("interlock {}", example.split(" > ").next().unwrap())).unwrap();
            assert_eq!(command().try_get_matches_from(words).err().map(|error| error.to_string()), None);
        }
    }
}
