//! What is timed, and in which surroundings.

use super::Options;
use crate::Result;
use scratch::Scratch;
use serde_json::{Value, json};
use std::io::Write;
use std::path::Path;
use std::process::Command;

const COMMANDS: [&str; 4] = [
    "git status",
    "cargo test --workspace 2>&1 | grep -v ok | tail -20",
    "cd src && grep -rn 'fn main' . | head",
    "git add -A && git commit -m \"$(cat <<'EOF'\nFix the retry (again)\n\nIt ran `rm -rf` twice.\nEOF\n)\"",
];
const PUSH: &str = "git push origin main";

pub struct Program {
    pub name: String,
    pub words: Vec<String>,
}

pub struct Case {
    pub name: String,
    pub scratch: Scratch,
    pub payloads: Vec<String>,
    pub programs: Vec<Program>,
    /// What the programs are compared with; by default `cat`.
    pub baseline: Option<Program>,
    /// Runs before each round, untimed.
    pub prepare: fn(&Scratch, usize),
}

impl Program {
    pub fn new<'a>(name: &str, words: impl IntoIterator<Item = &'a str>) -> Self {
        Self { name: name.into(), words: words.into_iter().map(Into::into).collect() }
    }

    pub fn command(&self, scratch: &Scratch) -> Command {
        let mut command = scratch.command(&self.words[0]);
        command.args(&self.words[1..]);
        command
    }
}

pub fn case(hook: &str, name: &str, scratch: &Scratch, payloads: impl IntoIterator<Item = Value>) -> Result<Case> {
    let payloads: Vec<String> = payloads.into_iter().map(|payload| payload.to_string()).collect();
    // A hook that failed early would look fast.
    let outcome = scratch.run(hook, &[], payloads.first().ok_or("there are no commands")?);
    if ["couldn't check", r#""systemMessage":"Interlock: "#].iter().any(|sign| outcome.stdout.contains(sign)) {
        return Err(format!("{hook} failed on {name}: {outcome:?}").into());
    }
    Ok(Case {
        name: name.into(),
        scratch: scratch.clone(),
        payloads,
        programs: vec![Program::new(&format!("`{hook}`"), [hook])],
        baseline: None,
        prepare: |_, _| {},
    })
}

/// What nearly every call of a working day is like, the commonest first.
pub fn everyday(binaries: &Path, commands: Option<&Path>) -> Result<Vec<Case>> {
    let [plain, configured] = [(); 2].map(|()| installed(binaries));
    configured.write(".interlock/policy.toml", &sixty_line_policy());
    configured.start_workflow("triage plan plan-review execute");
    let edit = json!({ "file_path": configured.path("src/main.rs"), "old_string": "a", "new_string": "b" });
    let tasks = with_task_files(binaries);
    let with_file = |command: &str| {
        case("pre-tool-use", &format!("`{command}`, with a 500-line file"), &tasks, [tasks.bash_call(command)])
    };
    Ok(vec![
        case("pre-tool-use", "commands", &plain, calls(commands, &plain)?)?,
        case("pre-tool-use", "an Edit, a 60-line policy and the gate", &configured, [configured.call("Edit", edit)])?,
        case("pre-tool-use", "commands, that policy and the gate", &configured, calls(commands, &configured)?)?,
        case("post-tool-use", "commands", &plain, calls(commands, &plain)?.into_iter().map(ran))?,
        with_file("npm test")?,
        with_file("make test")?,
        with_file("./check.sh")?,
    ])
}

pub fn all(binaries: &Path, options: &Options) -> Result<Vec<Case>> {
    let [plain, aged] = [(); 2].map(|()| installed(binaries));
    age(&aged)?;
    let mut cases = everyday(binaries, options.commands.as_deref())?;
    cases.extend(gated_writes(binaries)?);
    plain.interlock("install --user").succeeded();
    for (hook, event) in [("`pre-tool-use`", "PreToolUse"), ("`post-tool-use`", "PostToolUse")] {
        let case = cases.iter_mut().find(|case| case.programs[0].name == hook).ok_or("a hook has no case")?;
        for (scope, folder) in [("--project", &plain.project), ("--user", &plain.home)] {
            let settings = plain.read_json(folder.join(claude_code::PROJECT_SETTINGS));
            let words = scratch::hook_words(&settings["hooks"][event][0]["hooks"][0]);
            case.programs.push(Program::new(&format!("{hook}, as registered by `{scope}`"), words));
        }
    }
    for (scratch, history) in [(&plain, ""), (&aged, ", long history")] {
        let event = |hook, name: &str, event, own| {
            case(hook, &format!("{name}{history}"), scratch, [scratch.payload(event, own)])
        };
        let call = |hook, name: &str, call| case(hook, &format!("{name}{history}"), scratch, [call]);
        cases.extend([
            call("pre-tool-use", "`git status`", scratch.bash_call("git status"))?,
            call("pre-tool-use", "a held push", scratch.bash_call(PUSH))?,
            call("post-tool-use", "`git status`", ran(scratch.bash_call("git status")))?,
            event("user-prompt", "a prompt", "UserPromptSubmit", json!({ "prompt": "Fix the login form" }))?,
            event("stop", "the end of a turn", "Stop", json!({}))?,
            event("session-start", "start-up", "SessionStart", json!({ "source": "startup" }))?,
            event("pre-compact", "a compaction", "PreCompact", json!({ "trigger": "auto" }))?,
        ]);
    }
    cases.extend(super::agents::cases(&plain, options.commands.as_deref())?);
    if !options.peer.is_empty() {
        // Apart from the others, since a slow neighbour leaves every program with cold caches.
        let mut compared =
            case("pre-tool-use", "commands, beside the peers", &plain, calls(options.commands.as_deref(), &plain)?)?;
        for peer in &options.peer {
            let (name, command) = peer
                .split_once('=')
                .filter(|(_, command)| !command.trim().is_empty())
                .ok_or("a peer is NAME=COMMAND")?;
            compared.programs.push(Program::new(name, command.split_whitespace()));
        }
        cases.push(compared);
    }
    Ok(cases)
}

/// Writes that pass in steps which allow only some.
pub fn gated_writes(binaries: &Path) -> Result<Vec<Case>> {
    let [tdd, team] = [(); 2].map(|()| installed(binaries));
    let functions: String = (0..100).map(|it| format!("pub fn task_{it}() -> u32 {{\n    {it}\n}}\n\n")).collect();
    tdd.write("src/lib.rs", &format!("{functions}#[cfg(test)]\nmod tests {{\n    // Here\n}}\n"));
    tdd.interlock("workflow start Sum --flow tdd").succeeded();
    team.write(".interlock/policy.toml", Scratch::DOCS_FLOW);
    team.interlock_in_terminal("trust", "y").succeeded();
    team.interlock("workflow start Guide --flow docs").succeeded();
    let write =
        |scratch: &Scratch, path| scratch.call("Write", json!({ "file_path": scratch.path(path), "content": "a" }));
    let edit = json!({ "file_path": tdd.path("src/lib.rs"), "old_string": "// Here", "new_string": "fn more() {}" });
    let calls = [
        ("a Write of a new test, under `tdd`", &tdd, write(&tdd, "src/sum.test.ts")),
        ("a Write of a new page, under a team's flow", &team, write(&team, "docs/guide.md")),
        ("an Edit of the tests in a 400-line Rust file, under `tdd`", &tdd, tdd.call("Edit", edit)),
    ];
    let passing = |(name, scratch, call): (&str, &Scratch, Value)| {
        if !scratch.send(&call).is_silent() {
            return Err(format!("{name} doesn't pass").into());
        }
        case("pre-tool-use", name, scratch, [call])
    };
    calls.into_iter().map(passing).collect()
}

pub fn commands(file: Option<&Path>, scratch: &Scratch) -> Result<Vec<String>> {
    let commands = file.map_or(Ok(COMMANDS.map(Into::into).into()), read_commands)?;
    Ok(commands.iter().map(|command| command.replace("/home/dev", &scratch.home.to_string_lossy())).collect())
}

fn calls(file: Option<&Path>, scratch: &Scratch) -> Result<Vec<Value>> {
    Ok(commands(file, scratch)?.iter().map(|command| scratch.bash_call(command)).collect())
}

fn ran(mut call: Value) -> Value {
    (call["hook_event_name"], call["tool_response"]) = ("PostToolUse".into(), json!({ "stdout": "src\n".repeat(500) }));
    call
}

pub fn installed(binaries: &Path) -> Scratch {
    let scratch = Scratch::new(binaries);
    scratch.interlock("install").succeeded();
    scratch.shell("git switch -qc topic");
    scratch.checkpoint();
    scratch.append_row(&json!({ "type": "user", "message": { "content": "Fix the login form" } }));
    (0..2_000).for_each(|reply| scratch.use_tokens(20_000 + reply));
    scratch
}

fn with_task_files(binaries: &Path) -> Scratch {
    let scratch = installed(binaries);
    let scripts: String =
        (0..496).map(|it| format!("  \"task:{it}\": \"tsc -p {it} && eslint src/{it}\",\n")).collect();
    scratch.write("package.json", &format!("{{\n\"scripts\": {{\n{scripts}  \"test\": \"vitest run\"\n}}}}"));
    let rule =
        |it| format!("OUT_{it} ?= build/{it}\n.PHONY: task-{it}\ntask-{it}:\n\tgo build -o $(OUT_{it}) ./cmd/{it}\n\n");
    scratch.write("Makefile", &((0..99).map(rule).collect::<String>() + "test: task-1\n\tgo test ./...\n"));
    let function = |it| format!("task_{it}() {{\n  echo \"step {it}\"\n  go build -o \"$out/{it}\" ./cmd/{it}\n}}\n\n");
    scratch.write("check.sh", &((0..99).map(function).collect::<String>() + "out=build\ntask_1\ngo test ./...\n"));
    scratch
}

/// A transcript of 100 MB, 100 open requests, 10,000 old sessions and a full audit log.
fn age(scratch: &Scratch) -> Result {
    let (rows, mut transcript) =
        (scratch.read(scratch.transcript()), std::fs::File::options().append(true).open(scratch.transcript())?);
    (0..100_000_000 / rows.len()).try_for_each(|_| transcript.write_all(rows.as_bytes()))?;
    (0..99).for_each(|number| drop(scratch.bash(&format!("{PUSH} && echo {number}")).request()));
    scratch.stop();
    let state = scratch.home.join(".local/state/interlock");
    let session = scratch.read(state.join(format!("sessions/{}.json", scratch.session)));
    (0..10_000).for_each(|number| scratch.write(state.join(format!("sessions/old-{number}.json")), &session));
    let lines = scratch.read(state.join("audit/audit.jsonl"));
    for name in ["audit", "audit.1", "audit.2", "audit.3"] {
        scratch.write(state.join(format!("audit/{name}.jsonl")), &lines.repeat(4_000_000 / lines.len()));
    }
    Ok(())
}

fn read_commands(file: &Path) -> Result<Vec<String>> {
    let command =
        |row: serde_json::Result<Value>| Ok(row?["command"].as_str().ok_or("a line has no `command`")?.to_owned());
    serde_json::Deserializer::from_str(&std::fs::read_to_string(file)?).into_iter().map(command).collect()
}

fn sixty_line_policy() -> String {
    let rule = |number| {
        format!(
            "[[rule]]\ncommand = \"make db-{number}-*\"\nverdict = \"hold\"\nreason = \"Touches the shared database\"\n\n"
        )
    };
    let head = "preset = \"strict\"\n\n[verdicts]\n\"terraform.*\" = \"deny\"\n\"git.push-force\" = \"deny\"\n\n";
    format!("{head}{}[[rule]]\npath = \"migrations/**\"\nverdict = \"hold\"\n\n", (0..10).map(rule).collect::<String>())
}
