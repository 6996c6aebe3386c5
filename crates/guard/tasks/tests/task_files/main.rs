//! Package scripts, Taskfiles and mise's tasks, as tables.

#![allow(clippy::unwrap_used)]

mod mise;
mod packages;
mod rails;
#[path = "../support/mod.rs"]
mod support;
mod taskfile;

use interlock_tasks::{Step, UNKNOWN};
use support::Recorder;

/// Each row is `CALL => STEP; STEP`, with `unread NAME` for a task that wasn't read and `none` if no task runs.
/// A `?` stands for unknown text, on both sides.
#[track_caller]
fn check(files: &[(&str, &str)], table: &str) {
    let mut differences = String::new();
    for row in table.lines().map(str::trim).filter(|row| !row.is_empty()) {
        let (call, expected) = row.split_once(" =>").unwrap();
        let mut recorder = Recorder::with_files(files);
        let outcome = recorder.follow(&call.replace('?', UNKNOWN));
        let mut told = recorder.texts();
        match outcome {
            Some(outcome) => told.extend(outcome.unread.iter().map(|name| format!("unread {name}"))),
            None => told.push("none".into()),
        }
        let told = told.join("; ").replace(UNKNOWN, "?").replace('\n', "\\n");
        if told != expected.trim() {
            differences += &format!("{row}\n  but: {told}\n");
        }
    }
    assert!(differences.is_empty(), "{differences}");
}

fn steps(files: &[(&str, &str)], call: &str) -> Vec<Step> {
    let mut recorder = Recorder::with_files(files);
    recorder.follow(call).unwrap();
    recorder.steps
}

fn variable<'a>(step: &'a Step, name: &str) -> Option<&'a str> {
    step.variables.iter().rfind(|(own, _)| own == name).map(|(_, value)| value.as_str())
}
