//! The real binaries, in a scratch home with a cleared environment.

#![cfg(test)]

mod against_git;
mod agents;
mod approval_dialogs;
mod approval_grants;
mod approval_inbox;
mod approval_lists;
mod approval_notifiers;
mod approval_repeats;
mod approval_routes;
mod audit_log;
mod bad_input;
mod captured_payloads;
mod checks;
mod checks_shared;
mod colours;
mod compaction;
mod docs;
mod doctor;
mod doctor_agents;
mod explain;
mod explain_words;
mod faults;
mod flows;
mod flows_of_teams;
mod flows_tdd;
mod formats;
mod formats_undo;
mod gate;
mod git_repositories;
mod handoff;
mod handoff_terminals;
mod housekeeping;
mod injected_faults;
mod install;
mod install_agents;
mod install_guard_only;
mod install_packaged;
mod install_without_shell;
mod launchers;
mod layers;
mod leaks;
mod learnings;
mod limits;
mod log_summary;
mod managed_install;
mod managed_policy;
mod map_files;
mod maps;
mod masking;
mod memory_audit;
mod modes;
mod plan_artifacts;
mod plan_in_workflow;
mod plan_joins;
mod plan_sizing;
mod policy;
mod pr_review;
mod pressure;
mod replay;
mod scenes;
mod scripts;
mod secret_writes;
mod sessions;
mod shell_aliases;
mod snapshots;
mod snippets;
mod stakes;
mod subagents;
mod todos;
mod transcripts;
mod trust;
mod undo;
mod upgrade;
mod validate;
mod validate_audits;
mod workflow;
mod workflow_evidence;
mod workflow_oversight;
mod worktrees;

use scratch::Scratch;
use std::path::{Path, PathBuf};

const PUSH: &str = "git push origin main";

fn scratch() -> Scratch {
    Scratch::new(Path::new(env!("CARGO_BIN_EXE_interlock")).parent().unwrap())
}

fn request_files(scratch: &Scratch) -> Vec<PathBuf> {
    let state = scratch.files(scratch.home.join(".local/state/interlock"));
    let is_record = |path: &PathBuf| path.parent().unwrap().ends_with("requests") && !path.ends_with("pending.list");
    state.into_iter().filter(is_record).collect()
}

fn pending_list(scratch: &Scratch) -> PathBuf {
    request_files(scratch)[0].with_file_name("pending.list")
}

/// Makes every request and grant older, as if time had passed.
fn age_requests(scratch: &Scratch, minutes: i64) {
    shift_requests(scratch, -minutes);
}

fn shift_requests(scratch: &Scratch, minutes: i64) {
    for path in request_files(scratch).into_iter().chain([pending_list(scratch)]) {
        let mut record = scratch.read_json(&path);
        let listed =
            (0..record["headlines"].as_array().map_or(0, Vec::len)).map(|at| format!("/headlines/{at}/created"));
        for pointer in listed.chain(["/created", "/state/at", "/pruned"].map(String::from)) {
            if let Some(time) = record.pointer_mut(&pointer).filter(|time| time.is_number()) {
                *time = (time.as_i64().unwrap() + minutes * 60_000).into();
            }
        }
        scratch.write(path, &record.to_string());
    }
}

#[track_caller]
fn assert_contains(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// Runs `job` on that many threads at once.
fn race<T: Send>(count: usize, job: impl Fn() -> T + Sync) -> Vec<T> {
    std::thread::scope(|threads| {
        let running: Vec<_> = (0..count).map(|_| threads.spawn(&job)).collect();
        running.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}
