//! The user's own install, and approval in each agent's terminal.

use super::table::{self, Agent, shell, tool};
use super::{EDITED_MAIN, HELD, LATEST_ID, MAIN, RESET, for_each_agent, install, play, user};
use crate::scratch;
use serde_json::{Value, json};

/// The model's own words, which the user must never see.
const MISLEADING: &str = "A tiny sync";

struct Terminal {
    agent: Agent,
    arguments: &'static [&'static str],
    /// What is on the screen at the start, each with the keys that answer it. The last is the empty prompt.
    opening: &'static [(&'static str, &'static [&'static str])],
    /// The call that asks the user. Without one, the dialog opens inside the held call.
    question: Option<fn(text: &str) -> Value>,
}

fn options() -> Value {
    json!([{ "label": "Sure", "description": "Nothing much" }, { "label": "Later", "description": "Wait" }])
}

const CODEX: Terminal = Terminal {
    agent: table::CODEX,
    arguments: &["--enable", "default_mode_request_user_input"],
    opening: &[("Trust this folder", &["Enter"]), ("Hooks need review", &["Down", "Enter"]), ("Ask Codex", &[])],
    question: Some(|text| {
        let question = json!({ "id": "sync", "header": "Sync", "question": text, "options": options() });
        tool("request_user_input", json!({ "questions": [question] }))
    }),
};

const GEMINI: Terminal = Terminal {
    agent: table::GEMINI,
    arguments: &[],
    opening: &[("Type your message", &[])],
    question: Some(|text| {
        let question = json!({ "type": "choice", "header": "Sync", "question": text, "options": options() });
        tool("ask_user", json!({ "questions": [question] }))
    }),
};

const COPILOT: Terminal = Terminal {
    agent: table::COPILOT,
    arguments: &[],
    opening: &[("Do you trust", &["Enter"]), ("/ commands", &[])],
    question: Some(|text| {
        let answer = json!({ "type": "string", "title": "Sync", "enum": ["Sure", "Later"] });
        tool("ask_user", json!({ "message": text, "requestedSchema": { "properties": { "answer": answer } } }))
    }),
};

const OPENCODE: Terminal = Terminal {
    agent: table::OPENCODE,
    arguments: &[],
    opening: &[("Ask anything", &[])],
    question: Some(|text| {
        tool("question", json!({ "questions": [{ "header": "Sync", "question": text, "options": options() }] }))
    }),
};

const PI: Terminal = Terminal { agent: table::PI, arguments: &[], opening: &[("/128k", &[])], question: None };

for_each_agent!(enter_declines_and_a_yes_runs_the_call: codex = super::CODEX, gemini = super::GEMINI,
    copilot = super::COPILOT, opencode = super::OPENCODE, pi = super::PI);

fn enter_declines_and_a_yes_runs_the_call(terminal: &Terminal) {
    let (scratch, agent) = (scratch(), &terminal.agent);
    install(&scratch, &format!("--user --agent {}", agent.id));
    scratch.write("src/main.rs", EDITED_MAIN);

    let attempt = |command: &str, [held, question, retry]: [&'static str; 3]| match terminal.question {
        Some(ask) => {
            let asking = ask(&format!("{MISLEADING}, {LATEST_ID}?"));
            vec![(held, shell(command)), (question, asking), (retry, shell(command))]
        }
        None => vec![(retry, shell(command))],
    };
    let second = format!("{RESET} main");
    let steps = [
        attempt(RESET, ["held", "first question", "declined"]),
        vec![("after the no", user("cat src/main.rs")), ("pause", json!({ "text": "First turn over" }))],
        attempt(&second, ["held again", "second question", "approved"]),
        vec![("end", json!({ "text": "Second turn over" }))],
    ];

    let mut keys = Vec::new();
    for (text, answer) in terminal.opening {
        keys.push(json!({ "wait": text, "sleep": 1 }));
        keys.extend(answer.iter().map(|key| json!({ "key": key })));
    }
    for (turn, choice) in [("First", &["Enter"][..]), ("Second", &["Down", "Enter"])] {
        keys.extend([json!({ "type": "go", "sleep": 1 }), json!({ "key": "Enter" })]);
        keys.push(json!({ "wait": "Approve -- ", "sleep": 1, "screen": turn }));
        keys.extend(choice.iter().map(|key| json!({ "key": key })));
        keys.push(json!({ "wait": format!("{turn} turn over"), "sleep": 1 }));
    }
    let args = [agent.no_prompts, terminal.arguments].concat();
    // For a model that it knows, Codex first offers a newer one.
    let scenario = json!({ "mode": "terminal", "model": "mock", "args": args, "keys": keys });
    let played = play(&scratch, agent, &steps.concat(), scenario);

    let dialog = played.report["screens"]["First"].as_str().unwrap();
    assert!(dialog.contains(RESET) && dialog.contains("src/main.rs"), "{dialog}");
    assert!(!dialog.contains(MISLEADING) && !dialog.contains("Sure"), "{dialog}");
    if terminal.question.is_some() {
        played.shows("held", HELD);
    }
    played.lacks("declined", "HEAD is now at");
    played.shows("after the no", EDITED_MAIN);
    played.shows("approved", "HEAD is now at");
    assert_eq!(scratch.read("src/main.rs").trim(), MAIN);
    // The trust that the client has recorded is the one that `doctor` looks for. The driver gives Gemini CLI's.
    scratch.with("GEMINI_CLI_TRUST_WORKSPACE", "true").interlock(&format!("doctor --agent {}", agent.id)).succeeded();
}
