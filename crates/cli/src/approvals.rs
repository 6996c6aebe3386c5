//! `interlock approvals`

use crate::report::Report;
use approvals::{IdPrefix, Request, Status, messages};
use clap::Subcommand;
use model::text::one_line;
use model::{Problem, Result, Timestamp};
use serde_json::{Value, json};
use store::{Requests, Selection};
use system::Machine;

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// List this repository's open requests and unspent grants
    List,
    /// Show one request
    Show {
        /// 4 or more of its hex digits, with or without `P-`
        id: String,
    },
    /// Reject a request, or revoke its unspent grant
    Reject {
        /// 4 or more of its hex digits, with or without `P-`
        id: String,
    },
}

impl Verb {
    pub fn run(self, machine: &Machine) -> Result<Report> {
        let (requests, now) = (Requests::of(machine)?, system::now());
        let mut all = requests.read(Selection::All)?;
        match self {
            Self::List => Ok(list(all, &requests.unreadable()?, machine, now)),
            Self::Show { id } => {
                let request = all.swap_remove(id.parse::<IdPrefix>()?.find(&all, now)?);
                if request.status(now) == Status::Expired {
                    request.require_pending(now)?;
                }
                Ok(Report::new(details(&request, machine, now), described(&request, now)))
            }
            Self::Reject { id } => {
                let found = all.swap_remove(id.parse::<IdPrefix>()?.find(&all, now)?);
                let rejected = requests.update(Selection::Key(&found.key), |same| {
                    let mut named = same.iter_mut().filter(|request| request.nonce == found.nonce);
                    named.next().map(|request| request.reject(now).map(|()| request.clone())).transpose()
                })?;
                let revoked = if found.status(now) == Status::Granted { ", and revoked its grant" } else { "" };
                let text = format!("Rejected {}{revoked}: {}", found.id(), one_line(&found.call.command, 100));
                Ok(Report::new(text, described(&rejected.unwrap_or(found), now)))
            }
        }
    }
}

fn list(mut requests: Vec<Request>, unreadable: &[Problem], machine: &Machine, now: Timestamp) -> Report {
    requests.retain(|request| request.is_live(now));
    let session = machine.environment.session().ok().flatten();
    let mut lines: Vec<String> =
        requests.iter().map(|request| messages::line(request, session.as_ref(), now)).collect();
    lines.extend(requests.is_empty().then(|| "No open requests.".into()));
    lines.extend(unreadable.iter().map(|problem| format!("warning: {problem}")));
    let requests: Vec<Value> = requests.iter().map(|request| described(request, now)).collect();
    Report::new(lines.join("\n"), json!({ "requests": requests, "warnings": unreadable }))
}

fn details(request: &Request, machine: &Machine, now: Timestamp) -> String {
    let call = &request.call;
    format!(
        "{}  {}\nCommand:   {}\n{}\nCreated:   {} ({} ago), in session {}",
        request.id(),
        <&str>::from(request.status(now)),
        call.command_block(),
        call.facts(&call.observe(machine)),
        utc(request.created),
        request.created.age(now),
        request.session,
    )
}

fn utc(time: Timestamp) -> String {
    jiff::Timestamp::from_second((time.0 / 1000) as i64).map(|time| time.to_string()).unwrap_or_default()
}

fn described(request: &Request, now: Timestamp) -> Value {
    let call = &request.call;
    json!({
        "id": request.id(),
        "nonce": request.nonce,
        "status": request.status(now),
        "tool": call.tool,
        "command": call.command,
        "cwd": call.folder.to_string_lossy(),
        "verb": call.verb,
        "rule": call.rule,
        "why": call.whys.join("; "),
        "risk": call.risk,
        "scope": call.scope,
        "rollback": call.rollback,
        "sessionId": request.session,
        "createdAt": utc(request.created),
    })
}
