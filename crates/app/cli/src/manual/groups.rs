//! The list of commands in `interlock --help`. clap can't put subcommands under headings.

use clap::Command;

/// The everyday commands come first. One that is in no group isn't listed, and fails the test below.
const GROUPS: [(&str, &[&str]); 6] = [
    ("Everyday", &["status", "approvals", "approve", "undo", "explain", "log"]),
    ("Setting up", &["install", "doctor", "uninstall", "completions", "man"]),
    ("Rules and policy", &["rules", "policy", "trust", "replay"]),
    ("Workflow", &["workflow", "roadmap", "checks", "validate", "plan", "todo", "preferences", "docs"]),
    ("Sessions", &["context", "session", "handoff", "mode", "snippet"]),
    ("Plumbing, for the agent", &["state", "phase", "confidence", "branch", "node", "pr-review", "repo", "memory"]),
];

/// clap's own template, with the groups in place of its list.
pub(super) fn help_template(program: &Command) -> String {
    let (header, literal) = (program.get_styles().get_header(), program.get_styles().get_literal());
    let width = program.get_subcommands().map(|command| command.get_name().len()).max().unwrap_or(0);
    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for (heading, names) in GROUPS {
        template += &format!("\n{header}{heading}:{header:#}\n");
        for command in names.iter().filter_map(|name| program.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().cloned().unwrap_or_default());
            template += &format!("  {literal}{name}{literal:#}{}  {about}\n", " ".repeat(width - name.len()));
        }
    }
    template + &format!("\n{header}Options:{header:#}\n{{options}}{{after-help}}")
}

#[test]
fn every_command_is_in_exactly_one_group() {
    let program = super::command();
    let shown = program.get_subcommands().filter(|command| !command.is_hide_set());
    let mut commands: Vec<&str> = shown.map(Command::get_name).collect();
    let mut grouped: Vec<&str> = GROUPS.iter().flat_map(|(_, names)| names.iter().copied()).collect();
    commands.sort_unstable();
    grouped.sort_unstable();
    assert_eq!(grouped, commands, "place each command in `GROUPS`");
}
