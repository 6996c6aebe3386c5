//! What the agent is told to do next.

use crate::report::Report;
use memory::{Audit, Next};
use serde_json::{Value, json};

/// The most that one recall gives.
const RECALL_LIMIT: usize = 100;
/// Low, since the aim is to find every memory and not the most relevant.
const RECALL_THRESHOLD: f64 = 0.1;

/// Adds the question to ask before an audit that changes tiers with the user's consent.
pub(super) fn with_confirmation(mut report: Report, audit: &Audit) -> Report {
    if audit.start.dry_run || audit.is_automatic {
        return report;
    }
    let question = format!(
        "This audit will change trust tiers in vault `{}`, asking before each. MuninnDB has no undo for that. Go on?",
        audit.start.vault
    );
    let dialog_tool = claude_code::DIALOG_TOOL;
    report.text += &format!(
        "\nFirst ask the user with {dialog_tool}, offering Proceed and Abort:\n  {question}\n\
         On anything but Proceed, run `interlock memory audit finish` and stop; `--dry-run` gives a preview."
    );
    report.with("confirmation", json!({ "question": question, "options": ["Proceed", "Abort"] }))
}

pub(super) fn with_next_step(mut report: Report, audit: &Audit) -> Report {
    let vault = &audit.start.vault;
    let (tool, calls, purpose) = match audit.next() {
        Next::Read(ids) => (
            "muninn_read",
            ids.iter().map(|id| json!({ "vault": vault, "id": id })).collect(),
            "and judge the answers as a bare list",
        ),
        Next::List { cursor, limit } => (
            "muninn_get_enrichment_candidates",
            vec![json!({ "vault": vault, "cursor": cursor, "limit": limit })],
            "and judge the page as one batch",
        ),
        Next::Recall => (
            "muninn_recall",
            vec![json!({
                "vault": vault, "context": ["decisions, facts and lessons"], "mode": "deep",
                "threshold": RECALL_THRESHOLD, "limit": RECALL_LIMIT,
            })],
            "again with a few contexts of your own, and hand over the ids that they find as `memories`",
        ),
        Next::Finish => {
            report.text += "\nNext, run `interlock memory audit finish`.";
            return report.with("next", Value::Null);
        }
    };
    report.text += &format!("\nNext, call {tool} with:\n");
    report.text.extend(calls.iter().map(|call| format!("{call}\n")));
    report.text += &format!("{purpose}.");
    report.with("next", json!({ "tool": tool, "calls": calls }))
}
