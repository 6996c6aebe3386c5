//! How an agent wants its hooks written.

use crate::registration::Registration;
use installer::hook_lists::Positions;
use installer::launcher::{self, MANAGED, MARK, REQUIRED};
use installer::{Comments, InstallScope};
use model::text::shell_quoted;
use serde_json::{Map, Value, json};
use std::path::Path;

pub(crate) const GUARD: &str = "pre-tool-use";
pub(crate) const AFTER_CALL: &str = "post-tool-use";
pub(crate) const SESSION_START: &str = "session-start";
pub(crate) const PROMPT: &str = "user-prompt";
pub(crate) const STOP: &str = "stop";

pub(crate) struct HookTable {
    /// Each event with its binary. The first two are the ones before and after a call.
    pub events: &'static [(&'static str, &'static str)],
    /// The item for an event's list, given its binary and its command.
    pub item: fn(&str, String) -> Value,
    /// The field of a hook that has its time-out, and the value that means one second.
    pub timeout: (&'static str, f64),
    /// The field that makes the agent refuse a call when the guard fails, if it has one.
    pub fail_closed: Option<&'static str>,
    pub shell: HookShell,
    pub when_missing: WhenMissing,
    pub comments: Comments,
    pub positions: Positions,
    /// Whether the file needs `"version": 1`.
    pub is_versioned: bool,
}

/// What runs a hook's command.
pub(crate) enum HookShell {
    Bash,
    /// Bash, after the agent has put the environment's value in the place of each `$NAME`.
    BashAfterExpansion,
    /// The user's own, perhaps with a redirection added to the end. Only one simple command is safe there.
    Unknown,
}

/// What is printed for a teammate who doesn't have Interlock.
pub(crate) struct WhenMissing {
    /// The field of the reply to a session's start that gets through.
    pub notice: &'static str,
    /// The reply that lets a call run, where silence doesn't.
    pub pass: Option<&'static str>,
    /// The reply that refuses a call, given the reason, where stderr doesn't get through.
    pub refusal: Option<fn(&str) -> Value>,
}

impl HookTable {
    /// A list for each event. Without a folder they hold no machine's path, and so can be committed.
    pub fn entries(&self, place: &Registration, folder: Option<&Path>) -> Map<String, Value> {
        let entry = |&(event, binary): &(&str, &str)| {
            (event.to_owned(), json!([(self.item)(binary, self.command(event, binary, place, folder))]))
        };
        self.events.iter().map(entry).collect()
    }

    fn command(&self, event: &str, binary: &str, place: &Registration, folder: Option<&Path>) -> String {
        let start = launcher::start(binary, &format!(" --agent {}", place.agent.client.id), folder);
        let script = format!("{start}; {}{MARK}", self.fallback(event, binary, place.scope));
        match self.shell {
            HookShell::Bash => script,
            HookShell::BashAfterExpansion => hidden_from_expansion(&script),
            HookShell::Unknown => format!("/bin/sh -c {}", shell_quoted(&script)),
        }
    }

    fn fallback(&self, event: &str, binary: &str, scope: InstallScope) -> String {
        let WhenMissing { notice, pass, refusal } = self.when_missing;
        let refusal =
            |reason| refusal.map_or(format!("echo \"{reason}\" >&2"), |reply| format!("echo '{}'", reply(reason)));
        if scope == InstallScope::Managed {
            if binary == GUARD { format!("{}; exit 2", refusal(MANAGED)) } else { "exit 0".into() }
        } else if binary == GUARD {
            launcher::if_required(&refusal(REQUIRED))
                + &pass.map(|reply| format!("; echo '{reply}'")).unwrap_or_default()
        } else if event.eq_ignore_ascii_case("SessionStart") {
            format!("echo '{}'", json!({ notice: launcher::NOT_FOUND }))
        } else {
            "exit 0".into()
        }
    }
}

/// The same script, with no `$NAME` in it: a variable becomes `${NAME-}`, and a quoted `$` ends its quotes.
fn hidden_from_expansion(script: &str) -> String {
    let mut hidden = String::new();
    let mut is_quoted = false;
    let mut characters = script.chars().peekable();
    while let Some(character) = characters.next() {
        hidden.push(character);
        match character {
            '\'' => is_quoted = !is_quoted,
            '\\' if !is_quoted => hidden.extend(characters.next()),
            '$' if is_quoted => hidden.push_str("''"),
            '$' => {
                let name = std::iter::from_fn(|| characters.next_if(|next| next.is_alphanumeric() || *next == '_'));
                hidden += &format!("{{{}-}}", name.collect::<String>());
            }
            _ => {}
        }
    }
    hidden
}

/// A hook in a group of its own, which matches every tool.
pub(crate) fn grouped(binary: &str, hook: &Value) -> Value {
    if [GUARD, AFTER_CALL].contains(&binary) {
        json!({ "matcher": "*", "hooks": [hook] })
    } else {
        json!({ "hooks": [hook] })
    }
}
