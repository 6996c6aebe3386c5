//! Programs that nobody reads from, and whose children may live on.

use crate::files::cannot;
use model::text::one_line;
use model::{Problem, Result};
use rustix::process::{Pid, Signal, kill_process_group};
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const PAUSE: Duration = Duration::from_millis(10);
const KEPT_BYTES: u64 = 4 << 10;

/// Starts a program and forgets it.
pub fn start(command: &mut Command) -> Result<()> {
    spawn(command.stdin(Stdio::null())).map(drop)
}

/// The same for a program that reads all of `input` at once.
pub fn start_on(command: &mut Command, input: &[u8]) -> Result<()> {
    let stdin = spawn(command.stdin(Stdio::piped()))?.stdin;
    stdin
        .map_or(Ok(()), |mut stdin| stdin.write_all(input))
        .map_err(cannot("write to", Path::new(command.get_program())))
}

/// A client waits until a hook's pipes are closed, and may end its process group.
fn spawn(command: &mut Command) -> Result<Child> {
    let started = command.process_group(0).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    started.map_err(cannot("start", Path::new(command.get_program())))
}

/// Runs a program on `input`. It is an error if it fails, or is still running after `limit`, when it is ended.
pub fn feed(command: &mut Command, input: &str, limit: Duration) -> Result<()> {
    // Files, since a pipe would block on a program that doesn't read, or on a child that outlives it.
    let files = file_with(input).and_then(|input| {
        let errors = tempfile::tempfile()?;
        Ok((input, errors.try_clone()?, errors))
    });
    let (input, stderr, errors) = files.map_err(cannot("write in", Path::new("the temp folder")))?;
    let started = command.process_group(0).stdin(input).stdout(Stdio::null()).stderr(stderr).spawn();
    let mut child = started.map_err(|error| Problem::new(format!("it can't be started: {error}")))?;
    let began = Instant::now();
    while began.elapsed() < limit && !crate::process::is_interrupted() {
        match child.try_wait().map_err(|error| Problem::new(format!("it can't be waited for: {error}")))? {
            Some(status) if status.success() => return Ok(()),
            Some(status) => return Err(Problem::new(format!("it failed with {status}{}", start_of(errors)))),
            None => std::thread::sleep(PAUSE),
        }
    }
    // These fail only if it has ended meanwhile.
    let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
    let _ = child.wait();
    Err(Problem::new(format!("it hangs, and was ended after {} s", began.elapsed().as_secs())))
}

fn file_with(text: &str) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(text.as_bytes())?;
    file.rewind()?;
    Ok(file)
}

/// What the program said, after a colon.
fn start_of(mut errors: File) -> String {
    let mut bytes = Vec::new();
    let _ = errors.rewind().and_then(|()| errors.take(KEPT_BYTES).read_to_end(&mut bytes));
    let said = one_line(&String::from_utf8_lossy(&bytes), 300);
    if said.is_empty() { said } else { format!(": {said}") }
}
