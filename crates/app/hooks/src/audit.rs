//! What the hooks write to the audit log.

use crate::{calls, masking};
use adapter::Payload;
use judge::Finding;
use model::Call;
use store::audit::{AuditLog, AuditRecord, AuditVerdict};
use system::Machine;

/// A call with the finding that stopped it, if one did.
pub(crate) fn call(verdict: AuditVerdict, call: &Call, finding: Option<&Finding>) -> AuditRecord {
    AuditRecord {
        verdict,
        rule: finding.map(|finding| finding.rule.id.into()),
        origin: finding.and_then(|finding| finding.origin.clone()),
        tool: call.tool.clone(),
        command: call.summary(),
        ..AuditRecord::default()
    }
}

pub(crate) fn note(entry: AuditRecord, payload: &Payload, machine: &Machine) {
    let session = payload.session().ok().map(|session| session.to_string());
    let command = masking::values_to_hide(machine).mask(&entry.command);
    AuditLog::note(
        AuditRecord { session, agent: payload.agent_id.clone(), event: calls::event(payload), command, ..entry },
        machine,
    );
}
