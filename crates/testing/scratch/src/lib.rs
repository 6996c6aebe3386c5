//! A throwaway home and git project, in which the real binaries run with a cleared environment.
//!
//! The tests, the demo and the benchmark all stand on this. It is never part of the product.

#![expect(clippy::unwrap_used, clippy::indexing_slicing, reason = "a broken set-up should stop a test at once")]

mod agents;
mod client;
mod etc;
mod extremes;
mod finished;
mod terminal;
mod workflow;

pub use agents::{AGENTS, Agent, Heard};
pub use client::{ended, hook_words};
pub use extremes::Extreme;
pub use finished::Finished;
pub use terminal::Terminal;

use serde_json::Value;
use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use tempfile::TempDir;

/// Cheap to copy: a copy is another session, folder or environment on the same machine.
#[derive(Clone)]
pub struct Scratch {
    _lifetime: Arc<TempDir>,
    pub root: PathBuf,
    pub home: PathBuf,
    pub project: PathBuf,
    pub binaries: PathBuf,
    /// Where commands run, and what payloads give as `cwd`.
    pub folder: PathBuf,
    pub session: String,
    environment: Vec<(String, OsString)>,
    /// What its programs see as `/etc`, if not the real one.
    etc: Option<PathBuf>,
}

impl Scratch {
    /// A project on `main` with one commit, and a bare `origin` that has none.
    pub fn new(binaries: &Path) -> Self {
        let lifetime = Arc::new(tempfile::Builder::new().prefix("interlock-").tempdir().unwrap());
        let root = lifetime.path().canonicalize().unwrap();
        let (home, project) = (root.join("home"), root.join("home/project"));
        #[expect(clippy::disallowed_methods, reason = "git has to be found")]
        let outer_path = std::env::var_os("PATH").unwrap_or_default();
        let search_path =
            std::env::join_paths([binaries.to_owned()].into_iter().chain(std::env::split_paths(&outer_path)));
        let environment = [
            ("HOME", home.clone().into()),
            ("TMPDIR", root.join("tmp").into()),
            ("PATH", search_path.unwrap()),
            ("SHELL", "/bin/bash".into()),
            ("GIT_CONFIG_NOSYSTEM", "1".into()),
        ];
        let scratch = Self {
            _lifetime: lifetime,
            environment: environment.map(|(name, value)| (name.to_owned(), value)).into(),
            etc: None,
            binaries: binaries.to_owned(),
            folder: project.clone(),
            session: "session-one".into(),
            root,
            home,
            project,
        };
        scratch.write("src/main.rs", "fn main() {}\n");
        scratch.write(".gitignore", "target/\n.env\n");
        fs::create_dir(scratch.root.join("tmp")).unwrap();
        scratch.shell(
            "git init -q -b main && git config user.name Dev && git config user.email dev@example.com && git add -A && \
             git commit -qm Start && git init -q --bare ../origin.git && git remote add origin ../origin.git",
        );
        scratch
    }

    #[must_use]
    pub fn with(&self, name: &str, value: impl Into<OsString>) -> Self {
        let mut copy = self.without(name);
        copy.environment.push((name.to_owned(), value.into()));
        copy
    }

    #[must_use]
    pub fn without(&self, name: &str) -> Self {
        let mut copy = self.clone();
        copy.environment.retain(|(known, _)| known != name);
        copy
    }

    #[must_use]
    pub fn in_folder(&self, path: impl AsRef<Path>) -> Self {
        fs::create_dir_all(self.path(&path)).unwrap();
        Self { folder: self.path(path).canonicalize().unwrap(), ..self.clone() }
    }

    #[must_use]
    pub fn in_session(&self, session: &str) -> Self {
        Self { session: session.into(), ..self.clone() }
    }

    /// A relative path is in the project.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.project.join(path)
    }

    pub fn write(&self, path: impl AsRef<Path>, text: &str) {
        fs::create_dir_all(self.path(&path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn read_json(&self, path: impl AsRef<Path>) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    /// Writes a shell script that can be run.
    pub fn write_program(&self, path: impl AsRef<Path>, script: &str) {
        // By another process, since a file that this one has had open for writing may be busy in a child of it.
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let words = ["-c", r#"cat > "$0" && chmod +x "$0""#, path.to_str().unwrap()];
        self.run("sh", &words, format!("#!/bin/sh\n{script}\n")).succeeded();
    }

    /// Every file at or below a path, in order.
    pub fn files(&self, path: impl AsRef<Path>) -> Vec<PathBuf> {
        let Ok(entries) = fs::read_dir(self.path(&path)) else {
            return self.path(&path).exists().then(|| self.path(path)).into_iter().collect();
        };
        let mut files: Vec<PathBuf> = entries.flat_map(|entry| self.files(entry.unwrap().path())).collect();
        files.sort();
        files
    }

    /// One of Interlock's binaries, or another program, with piped streams.
    pub fn command(&self, program: &str) -> Command {
        let own = self.binaries.join(program);
        let mut command = self.behind_etc(if own.is_file() { own } else { program.into() });
        command.env_clear().envs(self.environment.iter().cloned()).current_dir(&self.folder);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, program: &str, arguments: &[&str], input: impl AsRef<[u8]>) -> Finished {
        let mut child = self.command(program).args(arguments).spawn().unwrap();
        // A program may rightly stop reading.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        child.wait_with_output().unwrap().into()
    }

    /// Runs `interlock` with blank-separated arguments.
    pub fn interlock(&self, arguments: &str) -> Finished {
        self.run("interlock", &arguments.split_whitespace().collect::<Vec<_>>(), "")
    }

    /// Pipes `text` to `--file -`.
    pub fn interlock_with(&self, arguments: &str, text: impl ToString) -> Finished {
        self.run(
            "interlock",
            &arguments.split_whitespace().chain(["--file", "-"]).collect::<Vec<_>>(),
            text.to_string(),
        )
    }

    /// Runs `interlock` on a terminal of its own, as a person would, and types `answer`.
    pub fn interlock_in_terminal(&self, arguments: &str, answer: &str) -> Finished {
        let terminal = Terminal::open();
        terminal.type_line(answer);
        self.command("interlock").args(arguments.split_whitespace()).stdin(terminal.input()).output().unwrap().into()
    }

    /// What `interlock` shows when its output is a terminal.
    pub fn interlock_on_screen(&self, arguments: &[&str]) -> String {
        let terminal = Terminal::open();
        let mut running = self.command("interlock").args(arguments).stdout(terminal.input()).spawn().unwrap();
        let shown = terminal.screen();
        running.wait().unwrap();
        shown
    }

    /// Really runs a script, which must succeed, and returns what it prints.
    pub fn shell(&self, script: &str) -> String {
        self.run("sh", &["-ec", script], "").succeeded().stdout
    }
}
