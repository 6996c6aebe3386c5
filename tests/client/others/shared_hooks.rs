//! Copilot CLI also runs the hooks in a project's Claude Code settings.

use super::table::{COPILOT, shell};
use super::{EDITED_MAIN, HELD, MAIN, RESET, install, play_headless, user, user_approves};
use crate::scratch;

fn each_call_is_answered_once(installs: &[&str]) {
    let scratch = scratch();
    installs.iter().for_each(|flags| install(&scratch, flags));
    let steps = [
        ("read", (COPILOT.read)("src/main.rs")),
        ("edit", (COPILOT.edit)("src/main.rs", MAIN, EDITED_MAIN)),
        ("reset", shell(RESET)),
        ("while held", user("cat src/main.rs")),
        ("approval", user_approves()),
        // A second hook would find the grant spent, and hold the call again.
        ("approved reset", shell(RESET)),
        ("notes", user("echo 'Call Ada' > notes.md")),
        ("deletion", shell("rm notes.md")),
        ("snapshots", user("interlock undo --json")),
    ];
    let played = play_headless(&scratch, &COPILOT, &steps);
    played.shows("read", MAIN);
    played.lacks("edit", "Interlock");
    assert_eq!(played.result("reset").matches(HELD).count(), 1, "{:#?}", played.results);
    played.shows("while held", EDITED_MAIN);
    played.shows("approved reset", "HEAD is now at");
    assert_eq!(played.result("snapshots").matches("rm notes.md").count(), 1, "{:#?}", played.results);
}

#[test]
#[ignore = "needs the real client"]
fn claude_codes_committed_install_guards_copilot_and_locks_nobody_out() {
    each_call_is_answered_once(&["--agent claude"]);
}

#[test]
#[ignore = "needs the real client"]
fn with_both_installs_copilot_gets_one_answer() {
    each_call_is_answered_once(&["--agent claude", "--agent copilot"]);
}

#[test]
#[ignore = "needs the real client"]
fn copilot_runs_the_local_hooks_that_claude_code_starts_with_no_shell() {
    each_call_is_answered_once(&["--agent claude --local"]);
}
