//! When a prompt arrives, and when the user types one of Interlock's skills. Nothing here blocks a prompt.

mod approve;
mod handoff;
mod mode;
mod snippets;

use crate::process::job;
use crate::{children, masking};
use adapter::{Payload, Prompt, Reply};
use restraints::ModeKind;
use system::Machine;

pub(crate) fn respond(payload: &Payload, machine: &Machine) -> Reply {
    let mut reply = Reply::default();
    if let Some(typed) = &payload.typed_skill {
        let name = typed.name.as_deref().unwrap_or_default();
        match (name, ModeKind::of_skill(name)) {
            ("approve", _) => return approve::respond(typed, payload, machine),
            ("handoff", _) => job(&mut reply, |_| handoff::permit(payload, machine)),
            (_, Some(kind)) => job(&mut reply, |reply| mode::switch(kind, typed, payload, machine, reply)),
            _ => {}
        }
        return reply;
    }
    children::note(payload, machine);
    match &payload.prompt {
        Some(Prompt::Text(prompt)) => {
            job(&mut reply, |reply| handoff::receive(prompt, payload, machine, reply));
            job(&mut reply, |reply| mode::remind(prompt, payload, machine, reply));
            snippets::expand(prompt, machine, &mut reply);
        }
        Some(Prompt::TaskEnded { text, .. }) => masking::check_notification(text, payload, machine, &mut reply),
        None => {}
    }
    reply
}
