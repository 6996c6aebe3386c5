//! Before the client compacts: tells its summariser what must survive.

use crate::process::job;
use crate::read_cache;
use adapter::{Payload, Reply};
use policies::{Gates, Policies};
use store::{Anchor, Requests};
use system::Machine;

const MOST_REQUESTS: usize = 20;

pub(crate) fn respond(payload: &Payload, machine: &Machine) -> Reply {
    let mut reply = Reply::default();
    reply.to_agent.extend(Gates::of(machine).briefing(&Policies::load(machine).workflow));
    job(&mut reply, |reply| {
        let now = system::now();
        let pending = Requests::of(machine)?.pending(now)?;
        let lines = pending.iter().take(MOST_REQUESTS).map(|headline| headline.line(None, now));
        reply.to_agent.extend(lines.map(|line| format!("Awaiting the user's approval, and not run: {line}")));
        Ok(())
    });
    job(&mut reply, |reply| {
        let anchor = Anchor::of(&payload.session()?, &machine.environment).read();
        reply.to_agent.extend(anchor.map(|text| format!("The agent's own note of what must survive:\n{text}")));
        read_cache::forget(payload, machine)
    });
    if !reply.to_agent.is_empty() {
        reply.to_agent.insert(0, "Keep these facts in the summary, with their ids and paths exactly:".into());
    }
    reply
}
