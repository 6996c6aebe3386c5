//! Saves the files that a call is about to lose.

use crate::{calls, checkpoint};
use adapter::{Decision, Payload, Reply};
use decide::Outcome;
use model::Call;
use policies::Situation;
use undo::Snapshot;

pub(super) struct Saved {
    snapshot: Option<Snapshot>,
    /// The work that isn't saved, and why.
    lack: Option<String>,
    /// Whether all was saved that the decision counted on.
    pub is_as_planned: bool,
}

pub(super) fn take(call: &Call, outcome: &Outcome, situation: &mut Situation, payload: &Payload) -> Saved {
    let (machine, settings) = (situation.machine, situation.policies.undo);
    if outcome.judgement().has_unseen_effects() {
        undo::await_checkpoint(outcome.judgement(), situation.event, machine, settings);
        // Without it, undo takes every change since the last checkpoint for the call's.
        let _ = checkpoint::call_start(payload, machine).map(|start| start.note());
    }
    let Some(plan) = situation.saving.get_mut() else {
        return Saved { snapshot: None, lack: None, is_as_planned: true };
    };
    let expected = plan.lack(machine);
    let snapshot = plan.save(|| calls::origin(call, payload, machine), machine, settings);
    let lack = plan.lack(machine);
    Saved { snapshot, is_as_planned: lack == expected, lack }
}

impl Saved {
    /// For a call that was held. Nobody hears of what is saved for ordinary work.
    pub fn tell(self, reply: &mut Reply) {
        if let Some(snapshot) = self.snapshot {
            let (files, id) = (snapshot.holdings(), snapshot.id());
            let them = if snapshot.files() < 2 { "that" } else { "them" };
            reply.to_user.push(format!("Interlock saved {files} first; `interlock undo {id}` brings {them} back."));
        }
        let Some(lack) = self.lack else { return };
        let warning = format!("Interlock couldn't save {lack}, so `interlock undo` can't bring that back.");
        match reply.decision.take() {
            decision if self.is_as_planned => {
                reply.decision = decision;
                reply.to_user.push(warning);
            }
            // The person agreed to a call that could be undone.
            Some(Decision::Ask(question)) => reply.decision = Some(Decision::Ask(format!("{question}\n{warning}"))),
            _ => reply.decision = Some(Decision::Ask(warning)),
        }
    }
}
