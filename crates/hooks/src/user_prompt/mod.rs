//! When a prompt arrives, and when the user types one of Interlock's skills.

mod approve;
mod handoff;
mod skills;

use crate::process::job;
use protocol::{Payload, Prompt, Reply};
use system::Machine;

pub(crate) fn respond(payload: &Payload, machine: &Machine) -> Reply {
    let mut reply = Reply::default();
    if let Some(expansion) = payload.expansion() {
        match expansion.own_name() {
            Some("approve") => return approve::respond(&expansion, payload, machine),
            Some("handoff") => job(&mut reply, |_| handoff::permit(payload, machine)),
            _ => {}
        }
    } else if let Prompt::Text(prompt) = payload.prompt() {
        job(&mut reply, |reply| handoff::receive(&prompt, payload, machine, reply));
    }
    reply
}
