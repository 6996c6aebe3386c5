//! Replaces a question that names a request with Interlock's own, so that the person never approves the agent's words.

use crate::{audit, calls};
use adapter::{Asked, Decision, Payload, Questionnaire, Reply};
use approvals::{IdPrefix, Request, messages};
use model::{Problem, Result, Timestamp};
use store::audit::{AuditRecord, AuditVerdict};
use store::{Requests, Selection};
use system::Machine;

pub(super) fn respond(payload: &Payload, questionnaire: Questionnaire, machine: &Machine) -> Reply {
    // Never `allow`: with it, the client would pass answers in the input off as the user's.
    rewrite(payload, questionnaire, machine).unwrap_or_else(|problem| {
        let (rule, command) = (Some(policies::BAD_QUESTION.id.into()), problem.message.clone());
        audit::note(
            AuditRecord {
                verdict: AuditVerdict::Deny,
                rule,
                tool: payload.tool.as_ref().map(|tool| tool.name.clone()).unwrap_or_default(),
                command,
                ..AuditRecord::default()
            },
            payload,
            machine,
        );
        Decision::Deny(format!("Interlock refused this question: {problem}")).into()
    })
}

/// One question of the dialog as it will be shown.
enum Slot<'a> {
    Own(&'a Request),
    Agents(Asked),
}

fn rewrite(payload: &Payload, mut questionnaire: Questionnaire, machine: &Machine) -> Result<Reply> {
    let mentions =
        |question: &Asked| -> Vec<IdPrefix> { question.texts().into_iter().flat_map(IdPrefix::mentioned_in).collect() };
    if questionnaire.questions.iter().all(|question| mentions(question).is_empty()) {
        return Ok(Reply::default());
    }
    let Ok(requests) = Requests::of(machine) else { return Ok(Reply::default()) };
    let (known, now) = (requests.read(Selection::All)?, system::now());

    let mut slots = Vec::new();
    for question in std::mem::take(&mut questionnaire.questions) {
        let named = named_requests(&mentions(&question), &known, now)?;
        slots.extend(named.is_empty().then_some(Slot::Agents(question)));
        for request in named {
            if !slots.iter().any(|slot| matches!(slot, Slot::Own(earlier) if earlier.nonce == request.nonce)) {
                slots.push(Slot::Own(request));
            }
        }
    }
    if slots.iter().all(|slot| matches!(slot, Slot::Agents(_))) {
        return Ok(Reply::default());
    }
    if questionnaire.has_answers() {
        return Err(
            Problem::new("it comes with `answers` filled in, and only the user answers").help("ask again without them")
        );
    }
    let most = payload.adapter.most_questions();
    if slots.len() > most {
        return Err(Problem::new(format!("each request needs a question of its own, and a dialog holds {most}"))
            .help("ask about fewer at once"));
    }

    let mut reply = Reply::default();
    for slot in slots {
        questionnaire.questions.push(match slot {
            Slot::Own(request) => show(request, &requests, payload, machine, &mut reply)?,
            Slot::Agents(question) => question,
        });
    }
    Ok(Reply { questions: Some(questionnaire), ..reply })
}

/// The pending requests that a question names. It is an error to name only ones that are past deciding.
fn named_requests<'a>(ids: &[IdPrefix], known: &'a [Request], now: Timestamp) -> Result<Vec<&'a Request>> {
    let mut pending = Vec::new();
    let mut closed = Ok(());
    // An id that matches nothing here may be anybody's.
    for id in ids.iter().filter(|id| known.iter().any(|request| id.matches(request))) {
        let Some(request) = known.get(id.find(known, now)?) else { continue };
        match request.require_pending(now) {
            Ok(()) => pending.push(request),
            Err(problem) if id.is_whole_id() => closed = Err(problem),
            Err(_) => {}
        }
    }
    if pending.is_empty() { closed.map(|()| pending) } else { Ok(pending) }
}

fn show(
    request: &Request,
    requests: &Requests,
    payload: &Payload,
    machine: &Machine,
    reply: &mut Reply,
) -> Result<Asked> {
    let (moment, seen) = (calls::moment(payload)?, stakes::observe(machine, &request.call.witnesses, stakes::GLANCE));
    let showing = match requests.change(request, |current| current.show(seen.clone(), &moment)) {
        Ok(showing) => showing,
        // It can grant nothing, but the person is still shown the true command.
        Err(problem) => {
            reply.to_user.push(messages::unrecorded_dialog(&problem));
            request.clone().show(seen, &moment)?
        }
    };
    if !showing.is_whole {
        reply.to_user.push(format!("The whole of {}:\n{}", request.id(), request.call.command));
    }
    Ok(Asked::from(&showing.dialog))
}
