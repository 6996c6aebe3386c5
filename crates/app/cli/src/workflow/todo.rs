//! `interlock todo`

use crate::input::{self, Violations};
use crate::report::Report;
use clap::{Args, Subcommand};
use model::text::one_line;
use model::{Problem, Result};
use policies::Policies;
use serde_json::{Map, Value, json};
use std::path::PathBuf;
use store::Checkout;
use system::Machine;
use workflow::artifacts::VERIFICATION;
use workflow::todo::{Todo, TodoId, TodoStatus};

#[derive(Subcommand)]
pub(crate) enum TodoVerb {
    /// Add a todo to this checkout's backlog
    #[command(mut_arg("title", |title| title.required(true)))]
    Add(TodoFlags),
    /// List the todos, the open ones first
    List {
        /// pending, backlog or done
        #[arg(long)]
        status: Option<String>,
        /// From 1 to 200
        #[arg(long, default_value = "50", allow_hyphen_values = true)]
        limit: String,
    },
    /// Change the fields that are given
    #[command(mut_arg("id", |id| id.required(true)))]
    Update {
        #[command(flatten)]
        flags: TodoFlags,
        /// For `--status done` during a phase: a met criterion with evidence, in its passing verify.json
        #[arg(long, value_name = "ID")]
        verification_criterion: Option<String>,
    },
    /// Remove a todo; the ledger keeps its text
    Remove {
        #[arg(long)]
        id: String,
    },
}

#[derive(Args)]
pub(crate) struct TodoFlags {
    /// For a new todo, by default its title in kebab case
    #[arg(long)]
    id: Option<String>,
    #[arg(long, allow_hyphen_values = true)]
    title: Option<String>,
    /// pending or backlog; in an update, also done
    #[arg(long)]
    status: Option<String>,
    #[arg(long, allow_hyphen_values = true)]
    body: Option<String>,
    /// Where it came from, such as a review
    #[arg(long)]
    source: Option<String>,
    /// A JSON object to keep with it
    #[arg(long, value_name = "FILE")]
    metadata_file: Option<PathBuf>,
}

/// The flags, once they are valid.
struct TodoFields {
    id: Option<TodoId>,
    title: Option<String>,
    status: Option<TodoStatus>,
    body: Option<String>,
    source: Option<String>,
    metadata: Option<Map<String, Value>>,
}

impl TodoVerb {
    pub fn run(self, machine: &Machine) -> Result<Report> {
        let checkout = Checkout::or_project(machine)?;
        let (done, todo) = match self {
            Self::List { status, limit } => return list(&checkout, status, &limit),
            Self::Add(flags) => (
                "Added",
                add(flags.fields(Some("a new todo can't be done; close it with `todo update`"))?, &checkout, machine)?,
            ),
            Self::Update { flags, verification_criterion } => {
                let lacks_proof = verification_criterion.is_none() && has_verification(&checkout, machine);
                let fault = "during a phase, done needs `--verification-criterion ID`; `todo remove` drops a todo";
                let fields = flags.fields(lacks_proof.then_some(fault))?;
                ("Updated", update(fields, verification_criterion, &checkout, machine)?)
            }
            Self::Remove { id } => {
                let todo = checkout.remove_todo(&id.try_into()?, machine)?;
                return Ok(Report::new(format!("Removed {}", line(&todo)), described(&todo)).with("removed", true));
            }
        };
        let report = Report::new(format!("{done} {}", line(&todo)), described(&todo));
        let Some(vault) = Policies::load(machine).muninn.vault else { return Ok(report) };
        let (tool, content) = ("mcp__muninn__muninn_remember", described(&todo).to_string());
        let arguments = json!({ "vault": vault, "concept": format!("todo:{}", todo.id), "content": content });
        let text = format!("{}\nTo keep it in MuninnDB too, call {tool} with:\n{arguments}", report.text);
        Ok(Report { text, ..report }.with("muninn", json!({ "tool": tool, "arguments": arguments })))
    }
}

/// Only a phase has a verification, and only in some flows. A state that can't be read may have one.
fn has_verification(checkout: &Checkout, machine: &Machine) -> bool {
    let is_verified = |state: workflow::State| {
        let flows = Policies::load_for(checkout, machine).workflow.flows;
        let verifies = |position: workflow::Position| position.flow.owner(VERIFICATION).is_some();
        state.active_phase().is_some() && state.position(&flows).map_or(true, verifies)
    };
    checkout.has_workflow() && checkout.read().map_or(true, is_verified)
}

impl TodoFlags {
    /// `against_done` says why the status can't be done, if it can't.
    fn fields(self, against_done: Option<&str>) -> Result<TodoFields> {
        let mut violations = Violations::default();
        let status = |name: String| match (name.parse()?, against_done) {
            (TodoStatus::Done, Some(fault)) => Err(Problem::new(fault)),
            (status, _) => Ok(status),
        };
        let fields = TodoFields {
            id: self.id.and_then(|id| violations.check("--id", id.try_into())),
            title: self.title.and_then(|title| violations.check("--title", input::words(&title))),
            status: self.status.and_then(|name| violations.check("--status", status(name))),
            body: self.body,
            source: self.source,
            metadata: self.metadata_file.and_then(|file| violations.check("--metadata-file", input::metadata(&file))),
        };
        violations.finish().map(|()| fields)
    }
}

fn add(
    TodoFields { id, title, status, body, source, metadata }: TodoFields,
    checkout: &Checkout,
    machine: &Machine,
) -> Result<Todo> {
    let (title, status, now) = (title.unwrap_or_default(), status.unwrap_or(TodoStatus::Pending), system::now());
    let todo = |id| Todo {
        id,
        title: title.clone(),
        status,
        body,
        source,
        metadata,
        verification_criterion: None,
        created_at: now,
        updated_at: now,
    };
    checkout.add_todo(id, &title, todo, machine)
}

fn update(fields: TodoFields, criterion: Option<String>, checkout: &Checkout, machine: &Machine) -> Result<Todo> {
    let criterion = criterion.filter(|_| fields.status == Some(TodoStatus::Done));
    if criterion.is_some() && !has_verification(checkout, machine) {
        return Err(Problem::new("no phase is active, or its flow has no verification to name a criterion of")
            .help("leave out `--verification-criterion`"));
    }
    if let Some(id) = &criterion {
        checkout.verification()?.proves(id)?;
    }
    let change = |todo: &mut Todo| {
        todo.title = fields.title.unwrap_or(todo.title.clone());
        todo.body = fields.body.or(todo.body.take());
        todo.source = fields.source.or(todo.source.take());
        todo.metadata = fields.metadata.or(todo.metadata.take());
        if let Some(status) = fields.status {
            (todo.status, todo.verification_criterion) = (status, criterion);
        }
        Ok(())
    };
    checkout.update_todo(&fields.id.ok_or_else(|| Problem::new("an update needs `--id`"))?, change, machine)
}

fn list(checkout: &Checkout, status: Option<String>, limit: &str) -> Result<Report> {
    let mut violations = Violations::default();
    let status: Option<TodoStatus> = status.and_then(|name| violations.check("--status", name.parse()));
    let limit = violations.check("--limit", input::number(limit, 1..=200)).unwrap_or_default();
    violations.finish()?;

    let (mut todos, unreadable) = checkout.todos()?;
    todos.retain(|todo| status.is_none_or(|status| todo.status == status));
    let total = todos.len();
    todos.truncate(limit);
    let mut lines: Vec<String> = todos.iter().map(line).collect();
    if total == 0 {
        lines.push("No todos.".into());
    }
    if total > limit {
        lines.push(format!("and {} more", total - limit));
    }
    lines.extend(unreadable.iter().map(|problem| format!("warning: {problem}")));
    let todos: Vec<Value> = todos.iter().map(described).collect();
    Ok(Report::new(lines.join("\n"), json!({ "todos": todos, "total": total, "warnings": unreadable })))
}

fn line(todo: &Todo) -> String {
    format!("{:<7}  {}  {}", todo.status.name(), todo.id, one_line(&todo.title, 120))
}

fn described(todo: &Todo) -> Value {
    Report::new("", json!(todo)).with("createdAt", todo.created_at.utc()).with("updatedAt", todo.updated_at.utc()).json
}
