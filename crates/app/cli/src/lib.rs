//! `interlock NOUN VERB`. Each noun's file turns its arguments into a [`Report`]; only this one prints and exits.

mod agents;
mod approvals;
mod context;
mod docs;
mod doctor;
mod explain;
mod handoff;
mod input;
mod install;
mod install_managed;
mod log;
mod manual;
mod memory;
mod mode;
mod node;
mod person;
mod plan;
mod policy;
mod pr_review;
mod replay;
mod repo;
mod report;
mod rules;
mod runner;
mod session;
#[cfg(test)]
mod shown_commands;
mod snippet;
mod styled;
mod trust;
mod undo;
mod validate;
mod workflow;

use clap::{FromArgMatches, Parser, Subcommand};
use model::text::visible;
use model::{Problem, Result};
use report::Report;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use system::{Environment, Machine};

/// Claude Code hooks that hold risky commands, gate writes by workflow step and warn before the context fills.
#[derive(Parser)]
#[command(name = "interlock", version)]
struct CommandLine {
    /// Print one JSON document
    #[arg(long, global = true)]
    json: bool,
    /// The checkout whose workflow to use. The gate's messages name it where it is needed.
    #[arg(long, global = true, hide = true, value_name = "DIR")]
    checkout: Option<PathBuf>,
    #[command(subcommand)]
    noun: Noun,
}

#[derive(Subcommand)]
enum Noun {
    /// Register the hooks and write the skills
    Install(install::InstallArguments),
    /// Remove exactly what `install` added
    Uninstall {
        #[command(flatten)]
        scope: install::ScopeFlags,
        #[command(flatten)]
        agents: agents::AgentFlag,
    },
    /// Check that the guard really works here; exit 1 if it doesn't
    Doctor {
        #[command(flatten)]
        agents: agents::AgentFlag,
        /// The plugin that you give to `claude --plugin-dir`
        #[arg(long, value_name = "DIR")]
        plugin_dir: Option<std::path::PathBuf>,
    },
    /// Calls that are held for approval
    #[command(subcommand)]
    Approvals(approvals::ApprovalsVerb),
    /// Decide on a held call, or on each that waits (in a terminal only)
    Approve(approvals::ApproveArguments),
    /// List what calls have removed or replaced, or bring it back
    Undo(undo::UndoArguments),
    /// Show the audit log of refusals, approvals and restores
    Log(log::LogArguments),
    /// Say what the guard would do with a command, and why; nothing is run
    Explain(explain::ExplainArguments),
    /// List the built-in rules, with their verdicts under your policy
    Rules {
        /// Describe the rules whose id matches this, such as `git.*`
        ids: Option<String>,
    },
    /// Your own rules and settings
    #[command(subcommand)]
    Policy(policy::PolicyVerb),
    /// Let the project's policy loosen the guard (in a terminal only)
    Trust,
    /// Run past transcripts through the guard, changing nothing, and report what it would have held
    Replay(replay::ReplayArguments),
    /// Draw the workflow's pipeline, with the open requests and the context in use
    Status(workflow::status::StatusArguments),
    /// Start, pause or reset the workflow
    #[command(subcommand)]
    Workflow(workflow::WorkflowVerb),
    /// The workflow's step
    #[command(subcommand)]
    State(workflow::state::StateVerb),
    /// The workflow's phases
    #[command(subcommand)]
    Roadmap(workflow::roadmap::RoadmapVerb),
    /// The active phase
    #[command(subcommand)]
    Phase(workflow::phase::PhaseVerb),
    /// The commands that check the code
    #[command(subcommand)]
    Checks(workflow::checks::ChecksVerb),
    /// Check a change for security, tests, wiring and CI; exit 1 on a failure
    Validate(validate::ValidateArguments),
    /// Lint skills, agents and folder READMEs, or start one
    #[command(subcommand)]
    Docs(docs::DocsVerb),
    /// The backlog
    #[command(subcommand)]
    Todo(workflow::todo::TodoVerb),
    /// How sure the agent is of its decisions
    #[command(subcommand)]
    Confidence(workflow::confidence::ConfidenceVerb),
    /// The project's habits for branches, commits and releases
    #[command(subcommand)]
    Preferences(workflow::preferences::PreferencesVerb),
    /// Whether this branch takes commits
    #[command(subcommand)]
    Branch(workflow::branch::BranchVerb),
    /// Size a task, and write and check its plan
    #[command(subcommand)]
    Plan(plan::PlanVerb),
    /// Maps of open questions
    #[command(subcommand)]
    Node(node::NodeVerb),
    /// Analyse a pull request's comments and findings
    #[command(subcommand)]
    PrReview(pr_review::PrReviewVerb),
    /// Tidy the repository
    #[command(subcommand)]
    Repo(repo::RepoVerb),
    /// How full the context is
    #[command(subcommand)]
    Context(context::ContextVerb),
    /// Past sessions, with their titles and todos
    #[command(subcommand)]
    Session(session::SessionVerb),
    /// Pass the work to another session, or across a compaction
    #[command(subcommand)]
    Handoff(handoff::HandoffVerb),
    /// The session's no-code mode
    Mode(mode::ModeArguments),
    /// Pieces of prompt that a #handle calls up
    #[command(subcommand)]
    Snippet(snippet::SnippetVerb),
    /// The agent's memories in MuninnDB
    #[command(subcommand)]
    Memory(memory::MemoryNoun),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man {
        /// Write it to this folder instead, with a page for each command
        #[arg(long)]
        dir: Option<PathBuf>,
    },
}

pub fn run() -> ExitCode {
    let words = explain::with_own_flags_first(std::env::args_os().collect());
    let arguments =
        manual::command().try_get_matches_from(words).and_then(|matches| CommandLine::from_arg_matches(&matches));
    let (outcome, as_json) = match arguments {
        Ok(arguments) => (dispatch(arguments.noun, arguments.checkout), arguments.json),
        Err(usage) if usage.use_stderr() && std::env::args_os().any(|word| word == "--json") => {
            (Err(Problem::new(usage.to_string().trim().trim_start_matches("error: "))), true)
        }
        // Not clap's own exit code 2, which to Claude Code means a hook's refusal.
        Err(usage) => return exit_code(is_delivered(usage.print()) && !usage.use_stderr()),
    };
    let report = outcome.unwrap_or_else(|problem| {
        complain(&problem);
        Report::new("", serde_json::json!({ "error": problem })).failing_if(true)
    });
    for warning in &report.warnings {
        let _ = writeln!(std::io::stderr(), "warning: {}", visible(warning));
    }
    let text = match anstream::AutoStream::choice(&std::io::stdout()) {
        _ if as_json => report::json_text(&report.json),
        anstream::ColorChoice::Never => visible(report.text.trim_end()),
        _ => report.highlights.paint(report.text.trim_end()),
    };
    let is_printed = text.is_empty() || is_delivered(writeln!(std::io::stdout(), "{text}"));
    let afterwards = report.afterwards.filter(|_| is_printed).map_or(Ok(()), |afterwards| afterwards());
    exit_code(afterwards.inspect_err(complain).is_ok() && report.is_success && is_printed)
}

fn complain(problem: &Problem) {
    let _ = writeln!(std::io::stderr(), "error: {}", visible(&problem.to_string()));
}

/// A reader that stops early, as `head` does, is no error.
fn is_delivered(printed: std::io::Result<()>) -> bool {
    printed.err().is_none_or(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
}

fn exit_code(is_success: bool) -> ExitCode {
    if is_success { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn dispatch(noun: Noun, checkout: Option<PathBuf>) -> Result<Report> {
    Environment::start_logging();
    let mut environment = Environment::read(&claude_code::CLIENT);
    others::ALL.iter().for_each(|other| environment.heed_shell_of(other.client()));
    let mut machine = Machine::at(None, environment)?;
    machine.named_checkout = checkout;
    let machine = &machine;
    match noun {
        Noun::Install(arguments) => install::install(&arguments, machine),
        Noun::Uninstall { scope, agents } => install::uninstall(&scope, &agents, machine),
        Noun::Approvals(verb) => verb.run(machine),
        Noun::Approve(arguments) => arguments.run(machine),
        Noun::Undo(arguments) => undo::run(&arguments, machine),
        Noun::Log(arguments) => log::run(&arguments, machine),
        Noun::Doctor { agents, plugin_dir } => Ok(doctor::run(&agents, plugin_dir.as_deref(), machine)),
        Noun::Explain(arguments) => explain::run(&arguments, machine),
        Noun::Rules { ids } => rules::run(ids.as_deref(), machine),
        Noun::Policy(verb) => verb.run(machine),
        Noun::Trust => trust::run(machine),
        Noun::Replay(arguments) => replay::run(&arguments, machine),
        Noun::Workflow(verb) => verb.run(machine),
        Noun::State(verb) => verb.run(machine),
        Noun::Roadmap(verb) => verb.run(machine),
        Noun::Status(arguments) => workflow::status::run(&arguments, machine),
        Noun::Phase(verb) => verb.run(machine),
        Noun::Checks(verb) => verb.run(machine),
        Noun::Validate(arguments) => validate::run(&arguments, machine),
        Noun::Docs(verb) => verb.run(machine),
        Noun::Todo(verb) => verb.run(machine),
        Noun::Confidence(verb) => verb.run(machine),
        Noun::Preferences(verb) => verb.run(machine),
        Noun::Branch(verb) => verb.run(machine),
        Noun::Plan(verb) => verb.run(machine),
        Noun::Node(verb) => verb.run(machine),
        Noun::PrReview(verb) => verb.run(machine),
        Noun::Repo(verb) => verb.run(machine),
        Noun::Context(verb) => verb.run(machine),
        Noun::Session(verb) => verb.run(machine),
        Noun::Handoff(verb) => verb.run(machine),
        Noun::Mode(arguments) => mode::run(arguments, machine),
        Noun::Snippet(verb) => verb.run(machine),
        Noun::Memory(noun) => noun.run(machine),
        Noun::Completions { shell } => Ok(manual::completions(shell)),
        Noun::Man { dir } => manual::man(dir.as_deref()),
    }
}
