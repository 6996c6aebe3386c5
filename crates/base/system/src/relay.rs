//! Runs a program, and passes its output on through a filter as each line ends.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

/// Output with no line's end is passed on at this size.
const LONGEST_LINE: usize = 1 << 20;

/// `filter` gets whole lines, and gives their replacement if they need one. Returns the exit code as a shell would.
pub fn run(mut command: Command, mut filter: impl FnMut(&[u8]) -> Option<String>) -> io::Result<u8> {
    let (mut reader, writer) = UnixStream::pair()?;
    let mut child = command.stdout(OwnedFd::from(writer.try_clone()?)).spawn()?;
    let waiter = std::thread::spawn(move || {
        let status = child.wait();
        // Unlike a pipe, a socket can be ended while a process that the program left behind still has it open.
        writer.shutdown(Shutdown::Write).and(status)
    });
    let (mut piece, mut pending) = (vec![0; 64 << 10], Vec::new());
    loop {
        let length = reader.read(&mut piece)?;
        pending.extend(piece.iter().take(length));
        let is_all_due = length == 0 || pending.len() >= LONGEST_LINE;
        let last_line_end = pending.iter().rposition(|byte| *byte == b'\n').map(|at| at + 1);
        let due = last_line_end.filter(|_| length > 0).or(is_all_due.then_some(pending.len())).unwrap_or(0);
        if due > 0 {
            let lines: Vec<u8> = pending.drain(..due).collect();
            io::stdout().write_all(&filter(&lines).map_or(lines, String::into_bytes))?;
            io::stdout().flush()?;
        }
        if length == 0 {
            let status = waiter.join().map_err(|_| io::Error::other("the program's end was missed"))??;
            return Ok(status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8);
        }
    }
}
