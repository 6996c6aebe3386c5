//! `/explore` and `/plan-mode`.

use crate::session;
use adapter::{Payload, Reply, TypedSkill};
use model::Result;
use policies::Policies;
use restraints::{Mode, ModeKind};
use store::{BySession, Restraints};
use system::Machine;

const ENDED: &str = "Interlock's no-code mode has ended, so you may write code again.";

pub(super) fn switch(
    kind: ModeKind,
    typed: &TypedSkill,
    payload: &Payload,
    machine: &Machine,
    reply: &mut Reply,
) -> Result<()> {
    if claude_code::skill_texts(kind.skill(), typed.source, machine).iter().any(|skill| !skill.contains("Interlock")) {
        // Somebody else's skill of that name.
        return Ok(());
    }
    let (skill, leaves) = (kind.skill(), Mode::is_exit(&typed.arguments));
    if kind == ModeKind::Plan && !leaves && !["", "on"].contains(&typed.arguments.to_lowercase().as_str()) {
        reply.ends_turn = Some(format!("Nothing was changed: `/{skill}` takes `on`, `off` or `exit`."));
        return Ok(());
    }
    let (records, id) = (BySession::<Restraints>::of(&machine.environment)?, payload.session()?);
    match leaves {
        true => records.leave_mode(&id)?,
        false => records.update(&id, |restraints| restraints.set_mode(Some(kind)))?,
    }
    let notice = match leaves {
        true => "Interlock: the agent may write code again.".into(),
        false => format!("Interlock: the agent writes no code until you type `/{skill} off`."),
    };
    if kind == ModeKind::Plan {
        reply.ends_turn = Some(notice);
        return Ok(());
    }
    reply.to_user.push(notice);
    tell(payload, machine, reply)
}

pub(super) fn remind(prompt: &str, payload: &Payload, machine: &Machine, reply: &mut Reply) -> Result<()> {
    // It may be about to switch the mode.
    if prompt.starts_with('/') { Ok(()) } else { tell(payload, machine, reply) }
}

fn tell(payload: &Payload, machine: &Machine, reply: &mut Reply) -> Result<()> {
    let (mode, has_left) = session::update(payload, machine, |restraints: &mut Restraints| {
        let has_expired = restraints.mode.take_if(|mode| !mode.is_on(system::now())).is_some();
        (restraints.mode, std::mem::take(&mut restraints.has_left_mode) || has_expired)
    })?;
    let briefing = mode.map(|mode| mode.briefing(&Policies::load(machine).workflow.always_writable()));
    reply.to_agent.extend(briefing.or(has_left.then(|| ENDED.into())));
    Ok(())
}
