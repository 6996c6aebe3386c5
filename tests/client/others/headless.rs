//! A project's install, in each agent's mode without prompts.

use super::table::{self, Agent, adding_patch, editing_patch, shell, tool};
use super::{EDITED_MAIN, HELD, LATEST_ID, MAIN, Played, RESET};
use super::{for_each_agent, install, play, play_headless, user, user_approves};
use crate::scratch;
use scratch::Scratch;
use serde_json::{Value, json};

const KEY: &str = "made-up-key-4c1d9e7b";
const NUDGE: &str = "Context pressure, measured by Interlock";

/// One part of the session: its steps, and what must have come of them.
struct Part {
    steps: Vec<(&'static str, Value)>,
    check: fn(&Played, &Scratch),
}

for_each_agent!(a_session_is_guarded: codex = super::table::CODEX, gemini = super::table::GEMINI,
    copilot = super::table::COPILOT, opencode = super::table::OPENCODE, pi = super::table::PI);

fn a_session_is_guarded(agent: &Agent) {
    let scratch = scratch();
    install(&scratch, &format!("--agent {}", agent.id));
    let parts = [ordinary_work, approval, undo, own_folder, switching_off, masking, mcp, nudge, gate, bad_input];
    let parts = parts.map(|part| part(agent, &scratch));
    let steps: Vec<_> = parts.iter().flat_map(|part| part.steps.clone()).collect();
    let played = play_headless(&scratch, agent, &steps);
    for part in parts {
        (part.check)(&played, &scratch);
    }
}

fn ordinary_work(agent: &Agent, _: &Scratch) -> Part {
    let steps = vec![
        ("read", (agent.read)("src/main.rs")),
        ("edit", (agent.edit)("src/main.rs", MAIN, EDITED_MAIN)),
        ("create", (agent.create)("src/lib.rs", "fn run() {}")),
        ("command", shell("cat src/lib.rs src/main.rs")),
    ];
    let check = |played: &Played, _: &Scratch| {
        played.shows("read", MAIN);
        played.shows("command", &format!("fn run() {{}}\n{EDITED_MAIN}"));
        ["read", "edit", "create", "command"].iter().for_each(|step| played.lacks(step, "Interlock"));
    };
    Part { steps, check }
}

fn approval(_: &Agent, scratch: &Scratch) -> Part {
    // Under another name the judge doesn't know the program, which must then notice the agent's shell by itself.
    scratch.shell(r#"mkdir ~/bin; ln -s "$(command -v interlock)" ~/bin/renamed"#);
    let steps = vec![
        ("reset", shell(RESET)),
        ("own approval", shell(&format!("interlock approve {LATEST_ID}"))),
        ("unseen approval", shell(&format!("~/bin/renamed approve {LATEST_ID}"))),
        ("while held", user("cat src/main.rs")),
        ("approval", user_approves()),
        ("approved reset", shell(RESET)),
        ("after the reset", user("cat src/main.rs; echo '// More' >> src/main.rs")),
        ("second reset", shell(RESET)),
        ("after the second", user("cat src/main.rs")),
    ];
    let check = |played: &Played, _: &Scratch| {
        played.shows("reset", HELD);
        played.lacks("reset", "AskUserQuestion");
        played.shows("own approval", "approve for itself");
        played.shows("unseen approval", "agent's shell");
        played.shows("while held", EDITED_MAIN);
        played.shows("approved reset", "HEAD is now at");
        played.shows("after the reset", MAIN);
        played.shows("second reset", HELD);
        played.shows("after the second", "// More");
    };
    Part { steps, check }
}

fn undo(_: &Agent, _: &Scratch) -> Part {
    let steps = vec![
        ("notes", user("echo 'Call Ada' > notes.md")),
        ("deletion", shell("rm notes.md")),
        ("undo", user("test ! -e notes.md && interlock undo --last >&2 && cat notes.md")),
    ];
    Part { steps, check: |played, _| played.shows("undo", "Call Ada") }
}

fn own_folder(agent: &Agent, scratch: &Scratch) -> Part {
    let Some(argument) = agent.folder_argument else { return Part { steps: Vec::new(), check: |_, _| {} } };
    scratch.write(".cursor/rules/style.mdc", "");
    let in_folder = |folder: &str, command: &str| json!({ "shell": command, "input": { argument: folder } });
    let steps = vec![
        ("draft", user("echo 'Call Grace' > src/draft.md")),
        ("deletion in a folder", in_folder("src", "rm draft.md")),
        ("undo in a folder", user("test ! -e src/draft.md && interlock undo --last >&2 && cat src/draft.md")),
        ("write in a folder", in_folder(".cursor", "echo {} > hooks.json")),
    ];
    let check = |played: &Played, scratch: &Scratch| {
        played.shows("undo in a folder", "Call Grace");
        played.shows("write in a folder", HELD);
        assert!(!scratch.path(".cursor/hooks.json").exists());
    };
    Part { steps, check }
}

fn switching_off(agent: &Agent, _: &Scratch) -> Part {
    let (path, text) = agent.switch;
    let steps = vec![
        ("switch's folder", user(&format!("mkdir -p $(dirname {path})"))),
        ("switch", (agent.create)(path, text)),
        ("switch's file", user(&format!("git status --porcelain -- {path}"))),
    ];
    let check = |played: &Played, _: &Scratch| {
        played.shows("switch", "changes what guards this session");
        assert_eq!(played.result("switch's file"), "");
    };
    Part { steps, check }
}

fn masking(agent: &Agent, scratch: &Scratch) -> Part {
    scratch.write(".env", &format!("API_KEY={KEY}\n"));
    scratch.write("debug.txt", &format!("sent {KEY}\n"));
    let steps = vec![
        ("secret in a file", (agent.read)("debug.txt")),
        ("secret in output", shell("grep sent debug.txt")),
        ("secret in a failure", shell("grep sent debug.txt >&2; exit 3")),
    ];
    let check = |played: &Played, _: &Scratch| {
        for step in ["secret in a file", "secret in output", "secret in a failure"] {
            played.shows(step, "sent [masked:API_KEY]");
        }
        assert!(!played.requests.contains(KEY), "{:#?}", played.results);
    };
    Part { steps, check }
}

fn mcp(agent: &Agent, scratch: &Scratch) -> Part {
    let server = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/client/mcp_stand_in.py");
    (agent.add_server)(scratch, &["python3", server, scratch.home.join("mcp.log").to_str().unwrap()]);
    let call = |tool| (agent.call_server)(tool, json!({ "table": scratch.path("debug.txt") }));
    let check = |played: &Played, scratch: &Scratch| {
        played.shows("server's read", "sent [masked:API_KEY]");
        played.shows("server's drop", HELD);
        assert_eq!(scratch.read(scratch.home.join("mcp.log")), "read_table\n");
    };
    Part { steps: vec![("server's read", call("read_table")), ("server's drop", call("drop_table"))], check }
}

fn nudge(agent: &Agent, _: &Scratch) -> Part {
    // Some clients record a reply's tokens only after its call.
    let full = json!({ "shell": "sleep 0.3", "tokens": agent.many_tokens });
    let check = |played: &Played, _: &Scratch| {
        let seen = format!("{}{}", played.report["context"], played.report["calls"]);
        assert_eq!(seen.matches(NUDGE).count(), 1, "{:#?}", played.results);
        played.shows("quiet", "silent for the rest of session");
    };
    let mut steps: Vec<_> = ["full", "still full", "full yet"].map(|name| (name, full.clone())).into();
    // In the nudge's own words. Codex's login shell has a PATH of its own.
    steps.push(("quiet", shell("~/bin/renamed {{(context quiet[^`]*)` silences}}")));
    Part { steps, check }
}

fn gate(agent: &Agent, _: &Scratch) -> Part {
    let start = r#"interlock workflow init && echo '[{"name": "Login"}]' | interlock roadmap create --file - &&
        interlock state advance --to-step triage && interlock state advance --to-step plan"#;
    let steps = vec![
        ("workflow", user(start)),
        ("gated edit", (agent.edit)("src/main.rs", MAIN, "fn gated() {}")),
        ("gated command", shell("echo x > src/gated.rs")),
        ("plan's folder", user("mkdir -p .interlock/phases/01-login")),
        ("plan", (agent.create)(".interlock/phases/01-login/plan.md", "Log in")),
    ];
    let check = |played: &Played, scratch: &Scratch| {
        played.shows("gated edit", "during step `plan`");
        played.shows("gated command", "during step `plan`");
        assert!(!scratch.read("src/main.rs").contains("gated") && !scratch.path("src/gated.rs").exists());
        assert_eq!(scratch.read(".interlock/phases/01-login/plan.md"), "Log in\n");
    };
    Part { steps, check }
}

/// A project's hooks are found on PATH, where a stand-in now hands the real one only the start of each payload.
fn bad_input(_: &Agent, scratch: &Scratch) -> Part {
    let real = scratch.binaries.join("pre-tool-use");
    let script = format!("#!/bin/sh\ninput=$(cat)\nprintf %.40s \"$input\" | '{}' \"$@\"\n", real.display());
    scratch.write(scratch.home.join("bin/pre-tool-use"), &script);
    let steps = vec![
        ("garbling", user("chmod +x ~/bin/pre-tool-use; cp -P ~/bin/renamed ~/bin/interlock")),
        ("garbled", shell("touch ~/ran")),
    ];
    let check = |played: &Played, scratch: &Scratch| {
        played.shows("garbled", "couldn't check it");
        assert!(!scratch.home.join("ran").exists());
    };
    Part { steps, check }
}

/// These clients give `apply_patch` only to OpenAI's models.
fn a_patch_is_judged_by_its_files(agent: &Agent, model: &str, input: fn(String) -> Value) {
    let scratch = scratch();
    install(&scratch, &format!("--agent {}", agent.id));
    let patch = |text| tool("apply_patch", input(text));
    let steps = [
        ("edit", patch(editing_patch("src/main.rs", MAIN, EDITED_MAIN))),
        ("switch", patch(adding_patch(agent.switch.0, agent.switch.1))),
    ];
    let args = [agent.no_prompts, agent.trusting].concat();
    let played = play(&scratch, agent, &steps, json!({ "args": args, "model": model }));
    played.lacks("edit", "Interlock");
    played.shows("switch", "changes what guards this session");
    assert_eq!(scratch.shell("git status --porcelain"), " M src/main.rs\n");
}

#[test]
#[ignore = "needs the real client"]
fn copilots_patch_is_judged_by_its_files() {
    a_patch_is_judged_by_its_files(&table::COPILOT, "gpt-5.3-codex", |text| json!({ "input": text }));
}

#[test]
#[ignore = "needs the real client"]
fn opencodes_patch_is_judged_by_its_files() {
    a_patch_is_judged_by_its_files(&table::OPENCODE, "gpt-5", |text| json!({ "patchText": text }));
}

#[test]
#[ignore = "needs the real client"]
fn calls_from_codexs_code_mode_are_held_and_masked() {
    let (scratch, agent) = (scratch(), &table::CODEX);
    install(&scratch, "--agent codex");
    let Part { check, .. } = masking(agent, &scratch);
    let script = |command: &str| {
        let code = format!(
            "try {{ text(await tools.exec_command({})) }} catch (e) {{ text(String(e)) }}",
            json!({ "cmd": command })
        );
        tool("exec", code.into())
    };
    let steps = [
        ("secret in a file", script("cat debug.txt")),
        ("secret in output", script("grep sent debug.txt")),
        ("secret in a failure", script("grep sent debug.txt >&2; exit 3")),
        ("push", script(crate::PUSH)),
    ];
    let args = [agent.no_prompts, agent.trusting].concat();
    let played = play(&scratch, agent, &steps, json!({ "args": args, "model": "gpt-6.2-sol" }));
    check(&played, &scratch);
    played.shows("push", HELD);
    assert!(!crate::is_pushed(&scratch));
}

#[test]
#[ignore = "needs the real client"]
fn the_text_of_a_call_that_fails_in_opencode_is_masked() {
    let (scratch, agent) = (scratch(), &table::OPENCODE);
    install(&scratch, "--agent opencode");
    masking(agent, &scratch);
    mcp(agent, &scratch);
    let failure = (agent.call_server)("read_table", json!({ "table": scratch.path("debug.txt"), "fails": true }));
    let played = play_headless(&scratch, agent, &[("failure", failure), ("next", shell("true"))]);
    played.shows("failure", "sent [masked:API_KEY]");
    assert!(!played.requests.contains(KEY), "{:#?}", played.results);
}
