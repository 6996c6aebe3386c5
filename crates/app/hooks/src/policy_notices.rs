//! Tells the user what in their policy files doesn't apply.

use adapter::Payload;
use config::{Note, NoteStatus};
use model::text::{counted, shorten};
use model::{Fingerprint, Result};
use policies::Policies;
use store::Sessions;
use system::Machine;

const MOST_LISTED: usize = 10;

pub(crate) fn mistakes(policies: &Policies) -> Option<String> {
    listed(
        &policies.notes_with(NoteStatus::Invalid),
        "it can't use",
        "The built-in rules are on. `interlock policy check` checks the files.",
    )
}

/// The mistakes, unless this session has been told of just these.
pub(crate) fn new_mistakes(payload: &Payload, policies: &Policies, machine: &Machine) -> Result<Option<String>> {
    let Some(notice) = mistakes(policies) else { return Ok(None) };
    let told = Some(Fingerprint::of([&notice]));
    let is_new = Sessions::of(&machine.environment)?
        .update(&payload.session()?, |session| std::mem::replace(&mut session.policy_mistakes, told.clone()) != told)?;
    Ok(is_new.then_some(notice))
}

pub(crate) fn untrusted(policies: &Policies) -> Option<String> {
    listed(
        &policies.notes_with(NoteStatus::Untrusted),
        "would loosen the guard",
        "To apply them, read the file and run `interlock trust` in a terminal.",
    )
}

fn listed(notes: &[&Note], because: &str, cure: &str) -> Option<String> {
    let lines: Vec<String> =
        notes.iter().take(MOST_LISTED).map(|note| format!("  {}", shorten(&note.to_string(), 400))).collect();
    let heading = format!("Interlock ignored {} of the policy that {because}", counted(notes.len(), "part"));
    (!notes.is_empty()).then(|| format!("{heading}:\n{}\n{cure}", lines.join("\n")))
}
