//! `interlock policy`

use crate::report::Report;
use clap::Subcommand;
use config::{Note, NoteStatus};
use model::text::counted;
use model::{MANAGED_POLICY, Problem, Result};
use policies::{Owner, Policies, PolicyFile};
use serde_json::json;
use std::path::PathBuf;
use store::Checkout;
use system::{Machine, files};

const TEMPLATE: &str = include_str!("policy_template.toml");

#[derive(Subcommand)]
pub(crate) enum PolicyVerb {
    /// Write a commented policy file for this project, with its schema beside it
    Init {
        /// Write your own, for every project
        #[arg(long)]
        user: bool,
    },
    /// Report every mistake in the policy files; exit 1 if there is one
    Check {
        /// Check only this file
        file: Option<PathBuf>,
    },
    /// Show the policy in effect, and where each entry comes from
    Show,
    /// Print the policy's JSON Schema, for editors
    Schema,
}

impl PolicyVerb {
    pub fn run(self, machine: &Machine) -> Result<Report> {
        match self {
            Self::Init { user } => init(user, machine),
            Self::Check { file: Some(file) } => Ok(check(&Policies::load_files([PolicyFile::named(file)], machine))),
            Self::Check { file: None } => Ok(check(&Policies::load(machine))),
            Self::Show => Ok(show(&Policies::load(machine), machine)),
            Self::Schema => Ok(Report::new(format!("{:#}", policies::policy_schema()), policies::policy_schema())),
        }
    }
}

fn init(for_user: bool, machine: &Machine) -> Result<Report> {
    let file = if for_user {
        PolicyFile::of_user(machine)
    } else {
        machine.require_project().map(|_| Some(PolicyFile::of_project(machine)))?
    };
    let path = file.ok_or_else(|| Problem::new("HOME is not set, so there is no place for your policy"))?.path;
    if path.symlink_metadata().is_ok() {
        return Err(Problem::new(format!("{} exists already", path.display()))
            .help("edit it, and run `interlock policy check`"));
    }
    if !for_user {
        Checkout::at(&machine.project.root, machine.client()).prepare_folder()?;
    }
    let schema = path.with_file_name("policy.schema.json");
    files::write(&schema, &format!("{:#}\n", policies::policy_schema()))?;
    files::write(&path, TEMPLATE)?;
    Ok(Report::new(
        format!("Wrote {}", path.display()),
        json!({ "file": path.to_string_lossy(), "schema": schema.to_string_lossy() }),
    ))
}

fn check(policies: &Policies) -> Report {
    let (mistakes, untrusted) = (policies.notes_with(NoteStatus::Invalid), policies.notes_with(NoteStatus::Untrusted));
    let mut lines: Vec<String> = ignored(policies).into_iter().map(line).collect();
    lines.push(format!(
        "{}, in a policy of {}.",
        counted(mistakes.len(), "mistake"),
        counted(policies.notes.len(), "setting")
    ));
    let overruled = policies.notes_with(NoteStatus::Overruled);
    let json =
        json!({ "valid": mistakes.is_empty(), "mistakes": mistakes, "untrusted": untrusted, "overruled": overruled });
    Report::new(lines.join("\n"), json).failing_if(!mistakes.is_empty())
}

fn show(policies: &Policies, machine: &Machine) -> Report {
    // Most machines have no managed policy.
    let is_known = |file: &PolicyFile| {
        file.owner != Owner::Administrator || file.path.exists() || policies.notes.iter().any(|it| it.file == file.path)
    };
    let known_files: Vec<PolicyFile> = PolicyFile::all(machine).filter(is_known).collect();
    let always_writable = policies.workflow.always_writable();
    let mut lines = vec![
        format!("preset:           {}", policies.judge.preset.name()),
        format!("always writable:  {}", always_writable.join(" ")),
        format!(
            "context budget:   {}",
            policies.context.budget.map_or("from the window".into(), |budget| budget.to_string())
        ),
    ];
    for file in &known_files {
        let owner = match file.owner {
            Owner::Administrator => "The managed policy's",
            Owner::User => "Your",
            Owner::Project => "The project's",
        };
        lines.push(format!(
            "\n{owner} file, {}{}",
            file.path.display(),
            if file.path.exists() { ":" } else { ", doesn't exist." }
        ));
        lines.extend(
            policies.notes.iter().filter(|note| note.file == file.path).map(|note| format!("  {}", line(note))),
        );
    }
    let json = json!({
        "preset": policies.judge.preset.name(),
        "alwaysWritable": always_writable,
        "budget": policies.context.budget,
        "files": known_files.iter().map(|file| json!({ "path": file.path.to_string_lossy(), "exists": file.path.exists(), "managed": file.owner == Owner::Administrator })).collect::<Vec<_>>(),
        "entries": policies.notes,
    });
    Report::new(lines.join("\n"), json)
}

fn line(note: &Note) -> String {
    match note.status {
        NoteStatus::Applied => note.to_string(),
        NoteStatus::Untrusted => format!("{note}  [ignored until you run `interlock trust`]"),
        NoteStatus::Overruled => format!("{note}  [overruled by the managed policy at {MANAGED_POLICY}]"),
        NoteStatus::Invalid => format!("{note}  [skipped]"),
    }
}

pub(crate) fn ignored(policies: &Policies) -> Vec<&Note> {
    policies.notes.iter().filter(|note| note.status != NoteStatus::Applied).collect()
}

/// For a command whose answer depends on the policy.
pub(crate) fn warnings(policies: &Policies) -> Option<String> {
    let lines: Vec<String> = ignored(policies).into_iter().map(|note| format!("warning: {}", line(note))).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}
