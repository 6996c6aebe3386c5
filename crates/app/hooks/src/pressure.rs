//! Measures the context, and speaks once for each band.

use adapter::{Event, Payload, Reply};
use claude_code::{ClaudeCode, transcript};
use context::{Band, Pressure};
use model::Result;
use policies::Policies;
use store::{QuietMarker, Sessions};
use system::{Machine, files};

/// How far the transcript may grow before the place from which to look for a compaction is saved again.
const LONGEST_RESCAN: u64 = 128 << 10;

pub(crate) fn measure(payload: &Payload, machine: &Machine, reply: &mut Reply) {
    if payload.is_subagent() || payload.is_continued_by_hook {
        return;
    }
    let news = if ClaudeCode::sent(payload) { news(payload, machine) } else { reported_news(payload, machine) };
    match news {
        Ok(Some(pressure)) => {
            reply.to_user.push(pressure.notice_for_user(machine.client()));
            // Speaking at Stop restarts the turn, which would replace a `-p` run's answer.
            let would_replace_answer = payload.event == Event::Stop && machine.environment.is_unattended;
            let advice =
                payload.session().ok().and_then(|session| pressure.advice_for_agent(machine.client(), &session));
            reply.to_agent.extend(advice.filter(|_| !would_replace_answer));
        }
        Ok(None) => {}
        // After every tool call, the same complaint would drown the session.
        Err(problem) if payload.event == Event::Stop => {
            reply.to_user.push(format!("Interlock can't measure the context: {problem}"))
        }
        Err(problem) => tracing::warn!(%problem, "the context can't be measured"),
    }
}

/// The pressure, if it has reached a band that wasn't announced yet.
fn news(payload: &Payload, machine: &Machine) -> Result<Option<Pressure>> {
    let Some(path) = payload.transcript_path.as_deref() else { return Ok(None) };
    let Some(mut file) = files::open(path)? else { return Ok(None) };
    let Some(tokens) = transcript::tokens_in_use(&mut file).map_err(files::cannot("read", path))? else {
        return Ok(None);
    };
    let length = file.metadata().map_err(files::cannot("read", path))?.len();
    let id = payload.session()?;
    if QuietMarker::of(&id, &machine.environment).is_set() {
        return Ok(None);
    }
    let settings = Policies::load_for_results(machine).context;
    Sessions::of(&machine.environment)?.update(&id, |session| {
        let memory = &mut session.pressure;
        // Kept for `context status`, which has no payload.
        memory.window = payload.window.or(memory.window);
        if memory.announced > Band::Calm && transcript::compacted_since(&mut file, memory.checked_to).unwrap_or(false) {
            memory.rearm();
        }
        let pressure = Pressure::measure(tokens, memory.window, memory.has_outgrown, &settings);
        let is_news = memory.is_news(pressure);
        if is_news || (memory.announced > Band::Calm && length.abs_diff(memory.checked_to) > LONGEST_RESCAN) {
            memory.checked_to = length;
        }
        is_news.then_some(pressure)
    })
}

/// The same for a client that only says how full the context is. A fall shows that it has compacted.
fn reported_news(payload: &Payload, machine: &Machine) -> Result<Option<Pressure>> {
    // At the end of a turn, nothing more reaches the agent.
    let usage = (payload.event != Event::Stop).then(|| payload.adapter.usage(payload, &machine.environment));
    let Some(usage) = usage.flatten() else { return Ok(None) };
    let Some(budget) = Policies::load_for_results(machine).context.budget.or(usage.limit) else { return Ok(None) };
    let (pressure, id) = (Pressure { tokens: usage.used, budget, has_outgrown: false }, payload.session()?);
    if QuietMarker::of(&id, &machine.environment).is_set() {
        return Ok(None);
    }
    Sessions::of(&machine.environment)?.update(&id, |session| {
        if pressure.band() == Band::Calm {
            session.pressure.rearm();
        }
        session.pressure.is_news(pressure).then_some(pressure)
    })
}
