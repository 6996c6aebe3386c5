//! The records of the session that a payload is from.

use adapter::Payload;
use model::Result;
use store::{BySession, Record};
use system::Machine;

/// One that can't be had restrains nothing, so that nobody is locked out.
pub(crate) fn read<T: Record>(payload: &Payload, machine: &Machine) -> T {
    BySession::of(&machine.environment).and_then(|records| records.read(&payload.session()?)).unwrap_or_default()
}

/// A change that changes nothing needs no state folder.
pub(crate) fn update<T: Record, R>(
    payload: &Payload,
    machine: &Machine,
    mut change: impl FnMut(&mut T) -> R,
) -> Result<R> {
    match BySession::of(&machine.environment).and_then(|records| Ok((records, payload.session()?))) {
        Ok((records, id)) => records.update(&id, change),
        Err(problem) => {
            let mut record = T::default();
            let result = change(&mut record);
            if record == T::default() { Ok(result) } else { Err(problem) }
        }
    }
}
