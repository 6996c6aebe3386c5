//! What an open audit objects to.

use crate::{Audit, MuninnCall, VaultAccess};
use judge::{CheckRule, Finding, Rule};
use model::{Call, Intent};

pub const ALL: [&Rule; 2] = [&LEAVES_SCOPE, &CHANGES_TRUST];

const LEAVES_SCOPE: Rule = CheckRule {
    id: "memory.scope",
    why: "does more to MuninnDB than an open memory audit may",
    holds: &["@mcp__muninn__muninn_forget  # during an audit"],
    passes: &["@mcp__muninn__muninn_read  # during an audit"],
    ..CheckRule::DENY
}
.rule();

const CHANGES_TRUST: Rule = CheckRule {
    id: "memory.change-tier",
    is_fixed: true,
    why: "changes how far a memory is trusted",
    scope: "every later recall of that memory",
    rollback: "muninn_trust with its earlier tier, which MuninnDB doesn't record",
    preflight: "quote the memory and what it cites",
    advice: "Quote the memory in the same message as your question.",
    holds: &["@mcp__muninn__muninn_trust  # during an audit"],
    passes: &["@mcp__muninn__muninn_trust  # with no audit open"],
    ..CheckRule::HOLD
}
.rule();

pub fn check(audit: &Audit, call: &Call) -> Option<Finding> {
    let Intent::Mcp { arguments } = &call.intent else { return None };
    match audit.scope_of(&MuninnCall::of(&call.tool, arguments)?) {
        VaultAccess::Within => None,
        VaultAccess::NeedsApproval => Some(Finding::hold(&CHANGES_TRUST, 0)),
        VaultAccess::Outside(problem) => Some(Finding::refusal(&LEAVES_SCOPE, problem)),
    }
}
