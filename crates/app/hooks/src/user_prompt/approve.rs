//! `/approve ID`. The model can schedule a prompt that looks typed, but the client expands a user-only skill for a
//! person alone.

use crate::{audit, calls};
use adapter::{Payload, Reply, TypedSkill};
use approvals::{DialogResult, IdPrefix, messages};
use model::{Problem, Result};
use store::Requests;
use store::audit::{AuditRecord, AuditVerdict};
use system::Machine;

pub(super) fn respond(typed: &TypedSkill, payload: &Payload, machine: &Machine) -> Reply {
    let skills = claude_code::skill_texts("approve", typed.source, machine);
    let names_request = IdPrefix::mentioned_in(&typed.arguments).next().is_some();
    if !names_request && !skills.iter().any(|skill| skill.contains("Interlock")) {
        // Somebody else's skill of that name.
        return Reply::default();
    }
    let granted = if !skills.is_empty() && skills.iter().all(|skill| claude_code::is_user_only(skill)) {
        grant(&typed.arguments, payload, machine)
    } else {
        Err(Problem::new(
            "the `approve` skill in effect lacks `disable-model-invocation: true`, so the model could have invoked it",
        )
        .help("delete that skill and run `interlock install`, or run `interlock approve ID` in a terminal"))
    };
    granted.unwrap_or_else(|problem| Reply {
        ends_turn: Some(format!("Interlock approved nothing: {problem}")),
        ..Reply::default()
    })
}

fn grant(id: &str, payload: &Payload, machine: &Machine) -> Result<Reply> {
    let (requests, moment) = (Requests::of(machine)?, calls::moment(payload)?);
    if id.is_empty() {
        let pending = requests.pending(moment.now)?;
        let open = if pending.is_empty() {
            "No request is open.".into()
        } else {
            messages::waiting(&pending, moment.now, machine.client())
        };
        return Err(Problem::new(format!("`/approve` needs a request's id.\n{open}")));
    }
    let request = requests.find(id, moment.now)?;
    let seen = stakes::observe(machine, &request.call.witnesses, stakes::GLANCE);
    let details = messages::masked_details(&request.call, &seen);
    let is_first = requests.change(&request, |current| current.grant_to_session(seen, &moment))?;
    audit::note(AuditRecord::decision(AuditVerdict::Approve, "prompt", &request), payload, machine);
    Ok(Reply {
        to_agent: vec![messages::answered(&request, DialogResult::Approved, moment.now)],
        to_user: is_first
            .then(|| format!("You approved {}, to run once.\n{details}", request.id()))
            .into_iter()
            .collect(),
        ..Reply::default()
    })
}
