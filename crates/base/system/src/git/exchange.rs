//! Runs git with bytes for its input, and takes the bytes that it prints.

use super::command;
use crate::{Deadline, files};
use model::text::one_line;
use model::{Problem, Result};
use std::ffi::OsStr;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;

const MOST_PRINTED: u64 = 256_000_000;

/// A failure comes with git's own words.
pub fn exchange<S: AsRef<OsStr>>(
    folder: &Path,
    words: impl IntoIterator<Item = S>,
    input: Vec<u8>,
    deadline: Deadline,
) -> Result<Vec<u8>> {
    converse(command(folder, words), folder, input, deadline)
}

/// Not generic, so that the code for its threads exists once.
fn converse(mut git: Command, folder: &Path, input: Vec<u8>, deadline: Deadline) -> Result<Vec<u8>> {
    let time_left = deadline.check()?;
    // A partial clone would otherwise fetch what it lacks.
    git.env("GIT_NO_LAZY_FETCH", "1").stdin(Stdio::piped()).stderr(Stdio::piped());
    let mut git = git.spawn().map_err(files::cannot("start git in", folder))?;
    let (stdin, stdout, stderr) = (git.stdin.take(), git.stdout.take(), git.stderr.take());
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(&input)));
    thread::spawn(move || sender.send(read(stdout)));
    let complaint = thread::spawn(move || read(stderr));
    let printed = match receiver.recv_timeout(time_left) {
        Ok(printed) if printed.len() as u64 <= MOST_PRINTED => printed,
        unfinished => {
            let _ = git.kill().and_then(|()| git.wait());
            return Err(if unfinished.is_ok() { Problem::new("it is over 256 MB") } else { deadline.missed() });
        }
    };
    if git.wait().is_ok_and(|status| status.success()) {
        return Ok(printed);
    }
    let complaint = complaint.join().unwrap_or_default();
    Err(Problem::new(format!("git says: {}", one_line(String::from_utf8_lossy(&complaint).trim(), 200))))
}

fn read(stream: Option<impl Read>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = stream.map(|stream| stream.take(MOST_PRINTED + 1).read_to_end(&mut bytes));
    bytes
}
