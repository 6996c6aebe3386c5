//! `interlock approve`: a person decides one request, or each open one in turn.

use super::listing::{described, details};
use super::opened::Opened;
use super::resume::{self, Resumption};
use crate::person;
use crate::report::Report;
use approvals::{Request, RequestStatus};
use clap::Args;
use model::text::counted;
use model::{Problem, Result};
use serde_json::{Value, json};
use store::Inbox;
use system::Machine;

#[derive(Args)]
pub(crate) struct ApproveArguments {
    /// 4 or more of the request's hex digits, with or without `P-`. Without it, each open request of every repository
    id: Option<String>,
    /// After a yes, carry on the session that asked
    #[arg(long)]
    resume: bool,
}

enum Decision {
    /// The request as it is now: granted or rejected.
    Made(Box<Request>),
    Later,
    Quit,
}

impl ApproveArguments {
    pub fn run(self, machine: &Machine) -> Result<Report> {
        person::require("approve a call", machine)
            .map_err(|problem| problem.help("run it in a terminal of your own"))?;
        let (report, decided) = match &self.id {
            Some(id) => self.one(&Opened::find(id, machine)?)?,
            None => each_open(machine)?,
        };
        let granted: Vec<&Request> = decided.iter().filter(|request| request.is_live(system::now())).collect();
        Ok(resume::offer(report, Resumption::of_each_session(&granted), self.resume))
    }

    fn one(&self, opened: &Opened) -> Result<(Report, Vec<Request>)> {
        let (request, now) = (&opened.request, system::now());
        let is_granted = matches!(request.status(now), RequestStatus::Granted | RequestStatus::Standing);
        let (text, decided) = if is_granted && self.resume {
            (format!("{} is approved already.", request.id()), request.clone())
        } else {
            request.require_pending(now)?;
            let Decision::Made(decided) = ask(opened, "", false)? else {
                return Err(Problem::new(format!("not approved; {} stays open", request.id())));
            };
            (outcome(&decided), *decided)
        };
        let report = Report::new(text, described(&decided, now)).failing_if(!decided.is_live(system::now()));
        Ok((report, vec![decided]))
    }
}

/// The oldest first, as they were asked.
fn each_open(machine: &Machine) -> Result<(Report, Vec<Request>)> {
    let (mut open, faults) = Inbox::of(machine)?.live(system::now());
    open.retain(|filed| filed.request.status(system::now()) == RequestStatus::Pending);
    let (count, mut decided) = (open.len(), Vec::new());
    let mut warnings: Vec<String> = faults.iter().map(Problem::to_string).collect();
    for (number, filed) in (1..).zip(open.into_iter().rev()) {
        // It may have been decided, or held anew, while the person read the earlier ones.
        let current = Opened::find(&filed.request.nonce.to_string(), machine)
            .and_then(|opened| opened.request.require_pending(system::now()).map(|()| opened));
        match current.and_then(|opened| ask(&opened, &format!("\n[{number} of {count}] "), true)) {
            Ok(Decision::Made(request)) => decided.push(*request),
            Ok(Decision::Later) => {}
            Ok(Decision::Quit) => break,
            Err(problem) => warnings.push(problem.message),
        }
    }
    let left = Inbox::of(machine)?.live(system::now()).0;
    let left = left.iter().filter(|filed| filed.request.status(system::now()) == RequestStatus::Pending).count();
    let mut lines: Vec<String> = decided.iter().map(outcome).collect();
    lines.push(if left == 0 {
        "No open requests.".into()
    } else {
        format!("{} still open.", counted(left, "request"))
    });
    let described: Vec<Value> = decided.iter().map(|request| described(request, system::now())).collect();
    let report = Report::new(lines.join("\n"), json!({ "decided": described, "open": left }));
    Ok((report.warning_of(warnings), decided))
}

fn ask(opened: &Opened, heading: &str, has_more: bool) -> Result<Decision> {
    let (request, seen) = (&opened.request, opened.observe());
    let scope = request.call.session_scope(&seen);
    let mut others = Vec::new();
    others.extend(
        scope.as_ref().map(|it| format!("  s  allow {} for the rest of its session", it.describe(&request.call))),
    );
    others.push("  r  reject it".into());
    others.extend(has_more.then(|| "  q  stop here".into()));
    let question = format!(
        "{heading}{}\n\n{}\nLet the next such call run, once? [y/N]",
        details(request, &seen, system::now()),
        others.join("\n")
    );
    let decided = match person::answer(&question)?.as_deref() {
        Some("y" | "yes") => opened.approve(|current| current.grant_to_any(seen, system::now()))?,
        Some("s" | "session") if scope.is_some() => {
            opened.approve(|current| current.grant_standing(seen, system::now()))?
        }
        Some("r" | "reject") => opened.reject()?,
        Some("q" | "quit") | None => return Ok(Decision::Quit),
        Some(_) => return Ok(Decision::Later),
    };
    Ok(Decision::Made(Box::new(decided)))
}

fn outcome(request: &Request) -> String {
    let id = request.id();
    match request.status(system::now()) {
        RequestStatus::Standing => format!("Approved {id} for the rest of its session, and at most 24 hours."),
        RequestStatus::Rejected => format!("Rejected {id}."),
        _ => format!("Approved {id}. It runs once, in any session, until {}.", request.expiry().utc()),
    }
}
