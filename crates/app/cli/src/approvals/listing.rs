//! Requests as text and as JSON.

use super::opened::client_of;
use crate::report::Report;
use approvals::{Request, RequestStatus, messages};
use model::text::{counted, one_line};
use model::{Observation, Result, Timestamp};
use serde_json::{Value, json};
use store::{Inbox, Requests, Selection};
use system::Machine;

pub(super) fn list(is_of_all: bool, fails_if_waiting: bool, machine: &Machine) -> Result<Report> {
    let now = system::now();
    let (mut requests, faults) = if is_of_all {
        let (live, faults) = Inbox::of(machine)?.live(now);
        (live.into_iter().map(|filed| filed.request).collect(), faults)
    } else {
        Requests::of(machine)?.read_with_faults(Selection::All)?
    };
    requests.retain(|request| request.is_live(now));
    let waiting = requests.iter().filter(|request| request.status(now) == RequestStatus::Pending).count();
    let elsewhere = if is_of_all { 0 } else { all_waiting(machine, now).saturating_sub(waiting) };

    let session = machine.environment.session().ok().flatten();
    let line = |request: &Request| {
        let place = format!("  in {}", one_line(&request.call.project.to_string_lossy(), 200));
        messages::line(request, session.as_ref(), now) + if is_of_all { &place } else { "" }
    };
    let mut lines: Vec<String> = requests.iter().map(line).collect();
    if elsewhere > 0 {
        let (count, none_here) = (counted(elsewhere, "request"), requests.is_empty());
        let start = if none_here { "No open requests here. " } else { "" };
        lines.push(format!("{start}{count} waiting in other repositories: `interlock approvals list --all`"));
    } else if requests.is_empty() {
        lines.push("No open requests.".into());
    }
    lines.extend(faults.iter().map(|problem| format!("warning: {problem}")));
    let requests: Vec<Value> = requests.iter().map(|request| described(request, now)).collect();
    let json = json!({ "requests": requests, "waitingElsewhere": elsewhere, "warnings": faults });
    Ok(Report::new(lines.join("\n"), json).failing_if(fails_if_waiting && waiting > 0))
}

/// How many requests await a decision, in every repository.
fn all_waiting(machine: &Machine, now: Timestamp) -> usize {
    let live = Inbox::of(machine).map(|inbox| inbox.live(now).0).unwrap_or_default();
    live.iter().filter(|filed| filed.request.status(now) == RequestStatus::Pending).count()
}

/// With its secrets, for somebody who decides on it or has asked for it by its id.
pub(super) fn details(request: &Request, seen: &[Observation], now: Timestamp) -> String {
    let client = client_of(request).map(|client| client.name).or(request.client.as_deref()).unwrap_or_default();
    format!(
        "{}  {}\n{}\nCreated:   {} ({} ago), in session {} of {client}",
        request.id(),
        <&str>::from(request.status(now)),
        messages::details(&request.call, seen),
        request.created.utc(),
        request.created.age(now),
        request.session,
    )
}

/// Without its secrets.
pub(super) fn described(request: &Request, now: Timestamp) -> Value {
    // Masking is most of a long list's time, so only what is shown is masked.
    let call = &request.call;
    json!({
        "id": request.id(),
        "nonce": request.nonce,
        "status": request.status(now),
        "tool": call.tool,
        "command": call.masked_command(),
        "cwd": call.folder.to_string_lossy(),
        "project": call.project.to_string_lossy(),
        "verb": call.masked_verb(),
        "rule": call.rule,
        "why": secrets::mask_text(&call.whys.join("; ")).text,
        "risk": call.risk,
        "scope": call.scope,
        "rollback": call.rollback,
        "client": client_of(request).map(|client| client.id).or(request.client.as_deref()),
        "sessionId": request.session,
        "createdAt": request.created.utc(),
        "expiresAt": request.expiry().utc(),
    })
}
