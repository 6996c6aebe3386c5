//! A machine in a bad state: ordinary work goes on, nothing risky runs unasked, and no grant is doubled.

use crate::{PUSH, assert_contains, request_files, scratch, shift_requests};
use serde_json::json;

#[test]
fn without_a_usable_state_folder_work_goes_on_and_a_hold_becomes_the_clients_prompt() {
    let scratch = scratch();
    scratch.write("../not-a-folder", "");
    for broken in [
        scratch.without("HOME"),
        scratch.with("XDG_STATE_HOME", scratch.home.join("not-a-folder")),
        scratch.in_session("../escape"),
    ] {
        assert!(broken.bash("rm -rf target").is_silent());
        assert_eq!(broken.bash(PUSH).verdict(), "ask");
    }
}

#[test]
fn a_held_lock_never_allows() {
    let scratch = scratch();
    scratch.approve(PUSH);
    let folder = std::fs::File::open(request_files(&scratch)[0].parent().unwrap()).unwrap();
    folder.lock().unwrap();
    assert_eq!(scratch.bash(PUSH).verdict(), "ask");
    folder.unlock().unwrap();
    assert_eq!(scratch.bash(PUSH).verdict(), "allow");
}

#[test]
fn a_torn_or_newer_record_grants_nothing_and_is_left_alone() {
    let scratch = scratch();
    scratch.approve(PUSH);
    let path = request_files(&scratch).remove(0);
    let record = scratch.read(&path);
    for damaged in [record[..record.len() / 2].to_owned(), record.replace("\"version\": 1", "\"version\": 2")] {
        scratch.write(&path, &damaged);
        assert_eq!(scratch.bash(PUSH).verdict(), "hold");
        scratch.session_start("startup").succeeded();
        assert_eq!(scratch.read(&path), damaged);
    }
    assert_contains(&scratch.interlock("approvals list").stdout, &["upgrade"]);
}

#[test]
fn a_full_disk_stops_no_ordinary_work_and_spends_no_grant() {
    let scratch = scratch();
    scratch.approve(PUSH);
    scratch.use_tokens(160_000);
    // With the signal ignored, a write past the size limit fails as it would on a full disk.
    let full = |hook: &str, payload: serde_json::Value| {
        scratch.run("sh", &["-c", &format!("trap '' XFSZ; ulimit -f 0; exec {hook}")], payload.to_string())
    };
    let verdicts = ["rm -rf target", "rm -rf src", PUSH, "npm publish", "rm -rf /"]
        .map(|command| full("pre-tool-use", scratch.bash_call(command)).verdict());
    assert_eq!(verdicts, ["pass", "pass", "ask", "ask", "deny"]);
    for (hook, event) in [
        ("post-tool-use", "PostToolUse"),
        ("session-start", "SessionStart"),
        ("stop", "Stop"),
        ("user-prompt", "UserPromptSubmit"),
        ("pre-compact", "PreCompact"),
    ] {
        full(hook, scratch.payload(event, json!({}))).succeeded();
    }
    assert_eq!([PUSH; 2].map(|command| scratch.bash(command).verdict()), ["allow", "hold"]);
}

#[test]
fn a_clock_that_is_set_back_keeps_no_grant_alive() {
    let scratch = scratch();
    scratch.approve(PUSH);
    shift_requests(&scratch, 60);
    assert_eq!(scratch.bash(PUSH).verdict(), "hold");
    scratch.approve(PUSH);
    assert_eq!([PUSH; 2].map(|command| scratch.bash(command).verdict()), ["allow", "hold"]);
}

#[test]
fn spaces_and_quotes_in_every_path_change_nothing() {
    let first = scratch();
    let (home, bin) = (first.root.join("Ann O'Neil"), first.root.join("Ann O'Neil/my $bin"));
    let mut scratch = first.with("HOME", &home).in_folder(home.join("my project"));
    (scratch.project, scratch.binaries, scratch.home) = (scratch.folder.clone(), bin.clone(), home);
    std::fs::create_dir(&bin).unwrap();
    // By a child, since a file that this process has open for writing can't be run.
    let copy = r#"cd "$0"; cp interlock pre-tool-use post-tool-use session-start stop user-prompt pre-compact "$1""#;
    first.run("sh", &["-c", copy, first.binaries.to_str().unwrap(), bin.to_str().unwrap()], "").succeeded();
    scratch.shell("git init -q -b main");
    scratch.interlock("install --user").succeeded();
    scratch.interlock("doctor").succeeded();
    scratch.approve("npm publish");
    assert_eq!(["npm publish"; 2].map(|command| scratch.bash(command).verdict()), ["allow", "hold"]);
    assert_eq!(["rm -rf build", "rm -rf ~"].map(|command| scratch.bash(command).verdict()), ["pass", "deny"]);
    scratch.start_workflow("triage plan");
    assert_eq!(scratch.write_tool("src/a b.rs").verdict(), "deny");
}

#[test]
fn a_temp_folder_behind_a_symlink_is_still_the_temp_folder() {
    let scratch = scratch();
    let link = scratch.root.join("link");
    std::os::unix::fs::symlink(scratch.root.join("tmp"), &link).unwrap();
    let scratch = scratch.with("TMPDIR", &link);
    for command in ["rm -rf $TMPDIR/build".into(), format!("rm -rf {}/build", link.display())] {
        assert!(scratch.bash(&command).is_silent());
    }
    scratch.use_tokens(160_000);
    scratch.as_agent().interlock("context quiet").succeeded();
    assert!(scratch.stop().is_silent());
    let written = scratch.interlock_with("handoff write --slug a --json", "Text").succeeded().json();
    scratch.prompt(written["prompt"].as_str().unwrap());
    assert_eq!(scratch.bash("ls").verdict(), "deny");
    assert!(scratch.send(&scratch.call("Read", json!({ "file_path": written["file"] }))).is_silent());
}
