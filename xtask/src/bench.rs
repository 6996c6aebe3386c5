//! The whole-process time and peak memory of each hook, beside `cat` on the same payload.

use crate::Result;
use scratch::Scratch;
use serde_json::{Value, json};
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use wait4::Wait4;

const WARM_UP_RUNS: u32 = 20;
const COMMIT: &str =
    "git add -A && git commit -m \"$(cat <<'EOF'\nFix the retry (again)\n\nIt ran `rm -rf` twice.\nEOF\n)\"";

struct Case {
    name: &'static str,
    hook: &'static str,
    scratch: Scratch,
    payload: String,
    /// The hook's times, and `cat`'s.
    times: [Vec<Duration>; 2],
}

pub fn run(binaries: &Path, runs: u32) -> Result {
    let mut cases = cases(binaries)?;
    // By its whole path, as the hooks are, so that neither pays for a search of PATH.
    let cat = cases[0].scratch.shell("command -v cat");
    for round in 0..WARM_UP_RUNS + runs {
        for case in &mut cases {
            // Each goes first half of the time, so that neither profits from the other's warm caches.
            for which in [round as usize % 2, (round as usize + 1) % 2] {
                let time = time(case.scratch.command([case.hook, cat.trim()][which]), &case.payload)?;
                case.times[which].extend((round >= WARM_UP_RUNS).then_some(time));
            }
        }
    }
    println!("{runs} interleaved runs of each; times in microseconds, memory in MiB\n");
    println!(
        "| Hook | Payload | Median | `cat` | Ratio | p99 | `cat` p99 | Peak memory |\n|---|---|--:|--:|--:|--:|--:|--:|"
    );
    for case in &mut cases {
        case.times.iter_mut().for_each(|times| times.sort());
        let at =
            |which: usize, percent: usize| case.times[which][(runs as usize - 1) * percent / 100].as_secs_f64() * 1e6;
        let (median, cat_median, p99, cat_p99) = (at(0, 50), at(1, 50), at(0, 99), at(1, 99));
        let (ratio, memory) = (median / cat_median, peak_memory(case)?);
        println!(
            "| `{}` | {} | {median:.0} | {cat_median:.0} | {ratio:.2} | {p99:.0} | {cat_p99:.0} | {memory:.1} |",
            case.hook, case.name
        );
    }
    Ok(())
}

fn cases(binaries: &Path) -> Result<Vec<Case>> {
    let plain = Scratch::new(binaries);
    plain.interlock("install").succeeded();
    (0..2_000).for_each(|reply| plain.use_tokens(20_000 + reply));
    let configured = Scratch::new(binaries);
    configured.interlock("install").succeeded();
    configured.write(".interlock/policy.toml", &sixty_line_policy());
    configured.start_workflow("triage plan plan-review execute");

    let edit = |scratch: &Scratch| {
        scratch.call("Edit", json!({ "file_path": scratch.path("src/main.rs"), "old_string": "a", "new_string": "b" }))
    };
    let ran = json!({ "tool_name": "Bash", "tool_input": { "command": "ls" }, "tool_response": { "stdout": "src\n".repeat(500) } });
    let pipeline = "cargo test --workspace 2>&1 | grep -v ok | tail -20";
    let case = |hook, name, scratch: &Scratch, payload: Value| Case {
        name,
        hook,
        scratch: scratch.clone(),
        payload: payload.to_string(),
        times: Default::default(),
    };
    let passing = [
        case("pre-tool-use", "`git status`", &plain, plain.bash_call("git status")),
        case("pre-tool-use", "a pipeline", &plain, plain.bash_call(pipeline)),
        case("pre-tool-use", "a commit with a heredoc", &plain, plain.bash_call(COMMIT)),
        case("pre-tool-use", "an Edit", &plain, edit(&plain)),
        case("pre-tool-use", "a pipeline, 60-line policy", &configured, configured.bash_call(pipeline)),
        case("pre-tool-use", "an Edit, that policy and the gate", &configured, edit(&configured)),
        case("post-tool-use", "a Bash result", &plain, plain.payload("PostToolUse", ran)),
        case("stop", "the end of a turn", &plain, plain.payload("Stop", json!({}))),
        case("session-start", "start-up", &plain, plain.payload("SessionStart", json!({ "source": "startup" }))),
    ];
    // A hook that failed early would look fast.
    if let Some(noisy) = passing.iter().find(|case| !case.scratch.run(case.hook, &[], &case.payload).is_silent()) {
        return Err(format!("{} didn't pass in silence", noisy.name).into());
    }
    configured.bash("git push origin main").request();
    let held = case("pre-tool-use", "a held push", &configured, configured.bash_call("git push origin main"));
    Ok(passing.into_iter().chain([held]).collect())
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

fn start(command: &mut Command, payload: &str) -> Result<Child> {
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    child.stdin.take().ok_or("no stdin")?.write_all(payload.as_bytes())?;
    Ok(child)
}

fn time(mut command: Command, payload: &str) -> Result<Duration> {
    let began = Instant::now();
    start(&mut command, payload)?.wait()?;
    Ok(began.elapsed())
}

fn peak_memory(case: &Case) -> Result<f64> {
    // Setting the user makes std fork. A child of vfork would report this process's memory as its own.
    let user = case.scratch.root.metadata()?.uid();
    let usage = start(case.scratch.command(case.hook).uid(user), &case.payload)?.wait4()?;
    Ok(usage.rusage.maxrss as f64 / f64::from(1 << 20))
}
