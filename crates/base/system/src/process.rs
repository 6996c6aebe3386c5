//! Runs another program for a limited time, in a process group of its own, so that none of its children outlives it.

use crate::files::cannot;
use model::Result;
use model::text::one_line;
use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use std::collections::VecDeque;
use std::io::Read;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

const PAUSE: Duration = Duration::from_millis(2);
/// A child that left the group may hold the pipes open for ever.
const LONGEST_DRAIN: Duration = Duration::from_millis(500);

/// Ctrl-C doesn't reach another process group, so this process outlives the signal to end the group itself.
static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let flag = Arc::default();
    [SIGINT, SIGTERM, SIGHUP]
        .into_iter()
        .for_each(|signal| drop(signal_hook::flag::register(signal, Arc::clone(&flag))));
    flag
});

pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Ordering::Relaxed)
}

/// Ends this process without the clean-up of std and the C library, which costs a hook several page faults.
pub fn exit_at_once(code: u8) -> ! {
    signal_hook::low_level::exit(code.into())
}

pub struct Ended {
    /// None after a signal.
    pub code: Option<i32>,
    pub has_timed_out: bool,
    pub stdout: String,
    pub stderr: String,
}

pub fn start(command: &mut Command) -> Result<Child> {
    if is_interrupted() {
        return Err(model::Problem::new("interrupted"));
    }
    let started = command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    started.map_err(cannot("start", Path::new(command.get_program())))
}

/// Waits for a child of [`start`]. Of each stream, the first and the last `kept` bytes are kept.
pub fn finish(mut child: Child, limit: Duration, kept: usize) -> Result<Ended> {
    let readers = [Excerpt::read(child.stdout.take(), kept), Excerpt::read(child.stderr.take(), kept)];
    let lost = |error| model::Problem::new(format!("cannot wait for a program: {error}"));
    let began = Instant::now();
    while child.try_wait().map_err(lost)?.is_none() && began.elapsed() < limit && !is_interrupted() {
        std::thread::sleep(PAUSE);
    }
    let has_timed_out = child.try_wait().map_err(lost)?.is_none();
    // It fails only if the group is empty already.
    let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
    let code = child.wait().map_err(lost)?.code();
    let ended = Instant::now();
    while readers.iter().any(|reader| Arc::strong_count(reader) > 1) && ended.elapsed() < LONGEST_DRAIN {
        std::thread::sleep(PAUSE);
    }
    let [stdout, stderr] = readers.map(|reader| reader.lock().map(|mut excerpt| excerpt.text()).unwrap_or_default());
    Ok(Ended { code, has_timed_out, stdout, stderr })
}

#[derive(Default)]
struct Excerpt {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    skipped: usize,
}

impl Excerpt {
    fn read(stream: Option<impl Read + Send + 'static>, kept: usize) -> Arc<Mutex<Self>> {
        let shared = Arc::new(Mutex::new(Self::default()));
        let excerpt = Arc::clone(&shared);
        std::thread::spawn(move || {
            let (Some(mut stream), mut buffer) = (stream, [0; 8 << 10]) else { return };
            while let (Ok(count @ 1..), Ok(mut excerpt)) = (stream.read(&mut buffer), excerpt.lock()) {
                excerpt.add(buffer.split_at(count).0, kept);
            }
        });
        shared
    }

    fn add(&mut self, bytes: &[u8], kept: usize) {
        let (head, tail) = bytes.split_at(bytes.len().min(kept - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        self.skipped += self.tail.drain(..self.tail.len().saturating_sub(kept)).count();
    }

    fn text(&mut self) -> String {
        let gap = if self.skipped > 0 { format!("\n[{} bytes left out]\n", self.skipped) } else { String::new() };
        String::from_utf8_lossy(&[&self.head, gap.as_bytes(), self.tail.make_contiguous()].concat()).into_owned()
    }
}

/// What a launcher prints, if it succeeds. It has no time limit, and what it starts lives on.
pub fn launcher_output(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_owned();
    let output = command.output().map_err(cannot("launch with", Path::new(&program)))?;
    if !output.status.success() {
        let said = one_line(&String::from_utf8_lossy(&output.stderr), 300);
        return Err(cannot("launch with", Path::new(&program))(format!("{}; {said}", output.status)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// What `--version` prints, as text and as numbers.
pub fn version_of(program: &str) -> Option<(String, Vec<u32>)> {
    let child = start(Command::new(program).arg("--version").stdin(Stdio::null())).ok()?;
    let printed = finish(child, Duration::from_secs(5), 200).ok()?.stdout;
    let version = printed.split_whitespace().find(|word| word.starts_with(|first: char| first.is_ascii_digit()))?;
    Some((version.into(), version.split('.').map_while(|number| number.parse().ok()).collect()))
}
