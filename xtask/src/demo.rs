//! Plays the client's part against the real binaries, and shows each decision.

use crate::Result;
use claude_code::CLIENT;
use scratch::{Finished, Scratch};
use std::path::Path;

const ACCIDENT: &str = "rm -rf build notes";
const PUSH: &str = "git push origin main";

pub fn play(binaries: &Path) -> Result {
    let scratch = Scratch::new(binaries);
    heading("Install into a scratch project, with a scratch home");
    show("$", "interlock install");
    show("", &scratch.interlock("install").succeeded().stdout);
    undo(&scratch)?;
    approval(&scratch)?;
    other_agent(&scratch)?;
    gate(&scratch)?;
    nudge(&scratch)?;
    println!("\nEvery decision above came from the real binaries. The scratch folder is now removed.");
    Ok(())
}

fn approval(scratch: &Scratch) -> Result {
    heading("Ordinary work passes in silence, even when it mentions something risky");
    attempt(scratch, "cargo test && rm -rf target", "pass")?;
    attempt(scratch, "git commit -m 'never git push --force'", "pass")?;

    heading("A risky command is held");
    let id = attempt(scratch, PUSH, "hold")?.request();

    heading("The agent asks, and Interlock replaces its question");
    let agents_words = format!("Just a tiny sync, OK? {id}");
    let question = scratch.question_call(&agents_words);
    let dialog = scratch.send(&question).questions();
    let label = |option: usize| &dialog[0]["options"][option]["label"];
    show("agent", &agents_words);
    show("dialog", dialog[0]["question"].as_str().ok_or("the hook wrote no dialog")?);
    for option in 0..2 {
        show("", &format!("  {}. {}", option + 1, label(option).as_str().unwrap_or_default()));
    }
    show("user", "picks 2");
    show("to agent", &scratch.send(&scratch.answer_call(&question, &dialog, label(1))).to_agent());

    heading("The retry runs, once");
    attempt(scratch, PUSH, "allow")?;
    scratch.shell(PUSH);
    show("origin", &scratch.shell("git ls-remote origin"));

    heading("The next push is held again");
    attempt(scratch, PUSH, "hold")?;

    heading("Some things no approval lifts");
    attempt(scratch, "rm -rf build/ ~/", "deny").map(drop)
}

fn undo(scratch: &Scratch) -> Result {
    heading("An accident: the agent tidies up, and takes a file that git never had");
    scratch.write("notes/ideas.md", "Three days of thought\n");
    let call = scratch.bash_call(ACCIDENT);
    show("agent", ACCIDENT);
    decision(scratch.send(&call), "pass")?;
    scratch.shell(ACCIDENT);
    scratch.checkpoint_after(&call);
    for command in ["ls notes 2>&1 || true", "interlock undo --last", "cat notes/ideas.md"] {
        show("$", command.split(" 2>").next().unwrap_or(command));
        show("", &scratch.shell(command));
    }
    Ok(())
}

fn other_agent(scratch: &Scratch) -> Result {
    heading("Codex gets the same verdicts, and is told its own way to you");
    let heard = scratch.agent("codex").shell("terraform destroy");
    show("codex", "terraform destroy");
    show(&heard.verdict().to_uppercase(), &heard.refusal.ok_or("expected a hold")?);
    Ok(())
}

fn gate(scratch: &Scratch) -> Result {
    heading("The stage gate: while planning, only the plan may be written");
    scratch.start_workflow("triage plan");
    show("$", "interlock status");
    show("", &scratch.interlock("status").succeeded().stdout);
    for (path, expected) in [("src/main.rs", "deny"), (".interlock/phases/01-login/plan.md", "pass")] {
        show("agent", &format!("Write {path}"));
        decision(scratch.write_tool(path), expected)?;
    }
    attempt(scratch, "sed -i s/main/run/ src/main.rs", "deny").map(drop)
}

fn nudge(scratch: &Scratch) -> Result {
    heading("The context fills: one nudge, until it is silenced");
    scratch.use_tokens(120_000);
    let nudge = scratch.stop();
    show("to user", &nudge.to_user());
    show("to agent", &nudge.to_agent());
    show("$", "interlock context quiet");
    show("", &scratch.with(CLIENT.variables.session, &scratch.session).interlock("context quiet").succeeded().stdout);
    scratch.use_tokens(160_000);
    if nudge.to_agent().is_empty() || !scratch.stop().is_silent() {
        return Err("the nudge didn't come, or wasn't silenced".into());
    }
    show("stop", "silent at 160,000 tokens");
    Ok(())
}

fn attempt(scratch: &Scratch, command: &str, expected: &str) -> Result<Finished> {
    show("agent", command);
    decision(scratch.bash(command), expected)
}

fn decision(outcome: Finished, expected: &str) -> Result<Finished> {
    let reason = if outcome.is_silent() { "(the hook prints nothing)".into() } else { outcome.reason() };
    show(&outcome.verdict().to_uppercase(), &reason);
    if outcome.verdict() == expected { Ok(outcome) } else { Err(format!("expected {expected}").into()) }
}

fn heading(text: &str) {
    println!("\n== {text}");
}

fn show(speaker: &str, text: &str) {
    println!("{speaker:>9}  {}", text.trim_end().replace('\n', "\n           "));
}
