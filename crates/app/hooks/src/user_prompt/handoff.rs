use crate::session;
use adapter::{Payload, Reply};
use context::handoff::{AwaitedAck, file_in};
use model::Result;
use store::{Handoff, Restraints};
use system::Machine;

/// A longer handoff is left for the agent to read.
const LONGEST_QUOTED: usize = 8_000;

pub(super) fn permit(payload: &Payload, machine: &Machine) -> Result<()> {
    session::update(payload, machine, |restraints: &mut Restraints| restraints.may_hand_off = true)
}

/// Each prompt ends what the one before it began.
pub(super) fn receive(prompt: &str, payload: &Payload, machine: &Machine, reply: &mut Reply) -> Result<()> {
    let handoff = file_in(prompt).and_then(|file| Handoff::open(&file).ok()).filter(|handoff| handoff.ack().is_none());
    // Reading outside the project would wait for a permission that nobody may be there to give.
    let text = handoff.as_ref().and_then(Handoff::text).filter(|text| text.len() < LONGEST_QUOTED);
    reply.to_agent.extend(text.map(|text| format!("The handoff's file says:\n{text}")));
    let duty = handoff.map(|handoff| AwaitedAck::new(handoff.file, system::now()));
    session::update(payload, machine, |restraints: &mut Restraints| {
        (restraints.duty, restraints.may_hand_off) = (duty.clone(), false)
    })
}
