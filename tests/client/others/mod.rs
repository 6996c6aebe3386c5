//! The agents other than Claude Code, each after a real `interlock install`. A client is slow to start, so one session
//! shows many things.

mod child_sessions;
mod dialogs;
mod headless;
mod managed;
mod shared_hooks;
mod table;
mod twice;

use crate::HELD;
use scratch::Scratch;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use table::Agent;

const RESET: &str = "git reset --hard";
/// The driver puts in the latest id that the model has seen.
const LATEST_ID: &str = "{{P-[0-9a-f]{8}}}";
const MAIN: &str = "fn main() {}";
const EDITED_MAIN: &str = "fn main() { run() }";

/// Runs `test` as a test of its own for each of the named agents.
macro_rules! for_each_agent {
    ($test:ident: $($name:ident = $agent:expr),+) => {
        mod $test {
            $(
                #[test]
                #[ignore = "needs the real client"]
                fn $name() {
                    super::$test(&$agent);
                }
            )+
        }
    };
}
use for_each_agent;

/// What came of each step that has a name: a call's result as the model saw it, or what the user's command printed.
struct Played {
    results: BTreeMap<&'static str, String>,
    report: Value,
    /// Every request to the model.
    requests: String,
}

impl Played {
    fn result(&self, step: &str) -> &str {
        &self.results[step]
    }

    #[track_caller]
    fn shows(&self, step: &str, text: &str) {
        assert!(self.result(step).contains(text), "`{step}` lacks {text:?}: {:#?}", self.results);
    }

    #[track_caller]
    fn lacks(&self, step: &str, text: &str) {
        assert!(!self.result(step).contains(text), "`{step}` has {text:?}: {:#?}", self.results);
    }
}

/// A command that the user runs in a shell of their own, between two calls.
fn user(command: &str) -> Value {
    json!({ "user": command })
}

/// At a terminal, as `interlock approve` demands.
fn user_approves() -> Value {
    user(&format!("echo y | script -qec 'interlock approve {LATEST_ID}' /dev/null"))
}

fn install(scratch: &Scratch, flags: &str) {
    scratch.interlock(&format!("install {flags}")).succeeded();
    scratch.shell("git add -A; git commit -qm Install --allow-empty");
}

#[expect(clippy::disallowed_methods, reason = "the clients are installed outside the project")]
fn client(agent: &Agent) -> String {
    let folder = std::env::var("INTERLOCK_TEST_AGENTS").expect("INTERLOCK_TEST_AGENTS names the clients' folder");
    format!("{folder}/{}", agent.id)
}

/// `~/bin` comes first, so that a test can put a program there.
fn search_path(scratch: &Scratch) -> String {
    let node = scratch.shell(r#"dirname "$(command -v node)""#);
    format!(
        "{}/bin:{}:{}:/usr/local/bin:/usr/bin:/bin",
        scratch.home.display(),
        scratch.binaries.display(),
        node.trim()
    )
}

fn play(scratch: &Scratch, agent: &Agent, steps: &[(&'static str, Value)], mut scenario: Value) -> Played {
    scenario["steps"] = steps.iter().map(|(_, step)| step.clone()).collect();
    scenario["home"] = json!(scratch.home);
    scenario["env"]["PATH"] = search_path(scratch).into();
    scenario["timeout"] = 300.into();
    let report = crate::drive(scratch, &client(agent), &["--agent", agent.id], &scenario);

    let mut outputs = report["user"].as_array().unwrap().iter();
    let mut calls = report["calls"].as_array().unwrap().iter().map(|call| &call["result"]);
    let mut results = BTreeMap::new();
    for (name, step) in steps.iter().filter(|(_, step)| step["text"].is_null()) {
        let result = if step["user"].is_null() { calls.next() } else { outputs.next() };
        results.insert(*name, result.and_then(Value::as_str).unwrap_or_default().to_owned());
    }
    Played { results, requests: scratch.read(scratch.root.join("client/requests.jsonl")), report }
}

/// In a trusted folder, with no prompts and no terminal.
fn play_headless(scratch: &Scratch, agent: &Agent, steps: &[(&'static str, Value)]) -> Played {
    play(scratch, agent, steps, json!({ "args": ([agent.no_prompts, agent.trusting].concat()) }))
}
