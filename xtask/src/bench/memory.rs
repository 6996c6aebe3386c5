//! A program's peak memory.
//!
//! A child's figure includes its parent's memory at the fork, so a fresh, small `xtask` starts the program.

use super::cases::{Case, Program};
use crate::Result;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use wait4::Wait4;

const RUNS: usize = 50;

/// In MiB, over the longest payloads.
pub(super) fn peak(program: &Program, case: &Case) -> Result<f64> {
    let mut payloads: Vec<&String> = case.payloads.iter().collect();
    payloads.sort_by_key(|payload| std::cmp::Reverse(payload.len()));
    let xtask = std::env::current_exe()?;
    let arguments: Vec<&str> = ["peak-memory"].into_iter().chain(program.words.iter().map(String::as_str)).collect();
    let mut peak = 0_f64;
    for payload in payloads.into_iter().take(RUNS) {
        peak = peak.max(case.scratch.run(&xtask.to_string_lossy(), &arguments, payload).stdout.trim().parse()?);
    }
    Ok(peak / f64::from(1 << 20))
}

/// Runs the program on this process's input, and prints its peak in bytes.
pub fn print_peak(words: &[String]) -> Result {
    let mut command = Command::new(&words[0]);
    // Setting the user makes std fork. A child of vfork would share all of this process's memory.
    command.args(&words[1..]).uid(std::fs::metadata(".")?.uid()).stdout(Stdio::null());
    println!("{}", command.spawn()?.wait4()?.rusage.maxrss);
    Ok(())
}
