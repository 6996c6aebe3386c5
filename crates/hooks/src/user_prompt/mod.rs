//! When the user types one of Interlock's skills.

mod approve;

use protocol::{Payload, Reply};
use system::Machine;

pub(crate) fn respond(payload: &Payload, machine: &Machine) -> Reply {
    match payload.expansion() {
        Some(expansion) if expansion.own_name() == Some("approve") => approve::respond(&expansion, payload, machine),
        _ => Reply::default(),
    }
}
