//! What the hooks and the shims in `shims/` say to each other. `shims/hooks.ts` has the same two shapes.

use crate::sent::Sent;
use adapter::json::{self, parsed};
use adapter::{Adapter, Decision, DialogAnswers, Output, Payload, Reply, Usage};
use model::Result;
use serde::Deserialize;
use serde_json::{Map, Value, json};

#[derive(Deserialize)]
struct OwnFields {
    tokens: Option<u64>,
    token_limit: Option<u64>,
    exit_code: Option<i32>,
    #[serde(default)]
    is_unattended: bool,
}

pub(crate) fn read<'a>(sent: Sent<'a>, input: &[u8], adapter: &'static dyn Adapter) -> Result<Payload<'a>> {
    let (event, own): (_, OwnFields) = (sent.usual_event(), json::input(input)?);
    Ok(Payload {
        usage: own.tokens.map(|used| Usage { used, limit: own.token_limit.filter(|limit| *limit > 0) }),
        // `timeout` exits with 124, and a shell with over 128 after a signal.
        failed_by_itself: own.exit_code.is_some_and(|code| (1..124).contains(&code) || code == 128),
        is_unattended: own.is_unattended,
        ..sent.into_payload(adapter, event)
    })
}

/// Never empty, so that a shim can tell a pass from a hook that ended early.
pub(crate) fn write(reply: Reply) -> Output {
    let (context, notice) = (reply.context(), reply.notice());
    let decision = reply.decision.filter(|decision| !matches!(decision, Decision::Allow(_))).map(|it| it.words());
    let (decision, reason) = decision.map_or(("pass", None), |(name, reason)| (name, Some(reason)));
    let fields = [
        ("decision", json!(decision)),
        ("reason", json!(reason)),
        ("request", json!(reply.request)),
        ("input", reply.input.unwrap_or_else(|| json!(reply.questions))),
        ("result", reply.result.map(|result| result.0).unwrap_or_default()),
        ("context", json!(context)),
        ("notice", json!(notice)),
    ];
    let given = fields.into_iter().filter(|(_, value)| !value.is_null());
    Output::json(given.map(|(name, value)| (name.to_owned(), value)).collect::<Map<_, _>>())
}

/// A shim gives the labels that were chosen, as a list for each question.
pub(crate) fn answers(payload: &Payload) -> Option<DialogAnswers> {
    let response: Value = parsed(payload.result)?;
    let questions = payload.tool_call().ok()?.questionnaire().ok()?.questions;
    Some(DialogAnswers::of(questions, |position, _| {
        let labels = response.get("answers")?.get(position)?.as_array()?;
        labels.first().filter(|_| labels.len() == 1)?.as_str()
    }))
}
