//! The whole-process time and peak memory of each hook, beside `cat` on the same payloads.

pub mod agents;
mod approvals;
pub mod cases;
pub mod masking;
pub mod memory;
mod session;
mod undo;

use crate::Result;
use cases::{Case, Program};
use scratch::{Extreme, Scratch};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const WARM_UP_RUNS: usize = 10;

#[derive(clap::Args)]
pub struct Options {
    /// Runs of each program on each kind of payload
    #[arg(long, default_value_t = 500, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// JSON lines with a `command` each, to time in place of the built-in ones; each runs at least once
    #[arg(long, value_name = "FILE")]
    commands: Option<PathBuf>,
    /// Another PreToolUse hook to time on the same commands, as blank-separated words
    #[arg(long, value_name = "NAME=COMMAND")]
    peer: Vec<String>,
    /// Time only a scripted session of 200 calls in this Claude Code executable, with Interlock and without
    #[arg(long, value_name = "CLIENT")]
    session: Option<PathBuf>,
    /// How many sessions of each kind
    #[arg(long, default_value_t = 5, requires = "session", value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Time the programs in this folder, and build nothing
    #[arg(long, value_name = "DIR")]
    pub binaries: Option<PathBuf>,
}

pub fn run(binaries: &Path, options: &Options) -> Result {
    if let Some(client) = &options.session {
        return session::run(binaries, client, options.rounds);
    }
    println!("Times are in microseconds, and memory is in MiB.\n");
    println!(
        "| Program | Payload | Runs | Median | Times `cat` | p99 | Times `cat`'s p99 | Peak memory |\n|---|---|--:|--:|--:|--:|--:|--:|"
    );
    cases::all(binaries, options)?
        .iter()
        .try_for_each(|case| measure(case, case.payloads.len().max(options.runs as usize)))?;
    approvals::run(binaries, options.runs as usize)?;
    masking::run(binaries, options.runs as usize)?;
    undo::run(binaries, options.runs as usize)?;
    let scratch = Scratch::new(binaries);
    let time = |extreme: &Extreme| {
        let began = Instant::now();
        scratch.send_capped(&extreme.payload);
        began.elapsed()
    };
    let times: Vec<Duration> = scratch.extremes().iter().map(time).collect();
    let slowest = times.iter().max().ok_or("there are no calls")?;
    println!("\nOf {} calls at or past a limit, in 1 GiB of memory, the slowest took {slowest:.1?}.", times.len());
    Ok(())
}

fn measure(case: &Case, runs: usize) -> Result {
    // By its whole path, as the hooks are, so that neither pays for a search of PATH.
    let cat = Program::new("`cat`", [case.scratch.shell("command -v cat").trim()]);
    let programs: Vec<&Program> = [case.baseline.as_ref().unwrap_or(&cat)].into_iter().chain(&case.programs).collect();
    let mut times = vec![Vec::new(); programs.len()];
    for (round, payload) in case.payloads.iter().cycle().take(WARM_UP_RUNS + runs).enumerate() {
        (case.prepare)(&case.scratch, round);
        // Each goes first equally often, so that none profits from another's warm caches.
        for which in (0..programs.len()).map(|turn| (turn + round) % programs.len()) {
            let (mut command, began) = (programs[which].command(&case.scratch), Instant::now());
            start(&mut command, payload)?.wait()?;
            times[which].extend((round >= WARM_UP_RUNS).then(|| began.elapsed()));
        }
    }
    times.iter_mut().for_each(|times: &mut Vec<Duration>| times.sort());
    let at = |which: usize, percent: usize| times[which][(runs - 1) * percent / 100].as_secs_f64() * 1e6;
    for (which, program) in programs.iter().enumerate().skip(1) {
        let (median, p99, memory) = (at(which, 50), at(which, 99), memory::peak(program, case)?);
        let (ratio, p99_ratio) = (median / at(0, 50), p99 / at(0, 99));
        println!(
            "| {} | {} | {runs} | {median:.0} | {ratio:.2} | {p99:.0} | {p99_ratio:.2} | {memory:.1} |",
            program.name, case.name
        );
    }
    Ok(())
}

fn start(command: &mut Command, payload: &str) -> Result<Child> {
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    child.stdin.take().ok_or("no stdin")?.write_all(payload.as_bytes())?;
    Ok(child)
}
