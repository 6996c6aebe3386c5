use crate::{PUSH, assert_contains, request_files, scratch};
use serde_json::json;

#[test]
fn the_guard_refuses_input_that_it_cannot_read_and_the_other_hooks_only_tell() {
    let scratch = scratch();
    let whole = scratch.bash_call("ls").to_string();
    let panicking = scratch.with("INTERLOCK_TEST_PANIC", "1");
    let mut cases = vec![
        (&scratch, Vec::new(), "is empty"),
        (&scratch, whole.as_bytes()[..whole.len() / 2].to_vec(), "truncated"),
        (&scratch, b"\xff\xfe not JSON".to_vec(), "not a hook's JSON"),
        (&scratch, b"{}".to_vec(), "hook_event_name"),
        (&scratch, vec![b' '; (64 << 20) + 1], "larger than 64 MiB"),
    ];
    // Only a debug build can be made to panic.
    cases.extend(cfg!(debug_assertions).then(|| (&panicking, whole.clone().into_bytes(), "panicked")));
    for (scratch, input, cause) in cases {
        let refusal = scratch.run("pre-tool-use", &[], &input);
        assert_eq!(refusal.verdict(), "deny");
        assert_contains(&refusal.stderr, &[cause]);
        for hook in ["post-tool-use", "session-start", "stop", "user-prompt"] {
            assert_contains(&scratch.run(hook, &[], &input).succeeded().to_user(), &[cause]);
        }
    }
}

#[test]
fn a_tool_call_without_its_command_is_refused() {
    let scratch = scratch();
    for input in [json!({}), json!({ "command": 7 }), json!("ls")] {
        assert_contains(&scratch.send(&scratch.call("Bash", input)).reason(), &["the input of Bash"]);
    }
}

#[test]
fn unknown_tools_events_and_fields_pass() {
    let scratch = scratch();
    assert!(scratch.send(&scratch.call("Teleport", json!([1, 2]))).is_silent());
    assert!(scratch.send(&scratch.payload("NextYearsEvent", json!({ "source": {}, "error": 3 }))).is_silent());
    assert!(
        scratch
            .send(&json!({ "hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": { "command": "ls" } }))
            .is_silent()
    );
}

#[test]
fn large_ordinary_calls_pass_and_those_past_a_limit_are_held() {
    let scratch = scratch();
    let write = scratch.call("Write", json!({ "file_path": scratch.path("big.txt"), "content": "x".repeat(10 << 20) }));
    assert!(scratch.send(&write).is_silent());
    assert!(
        scratch.bash(&format!("cat > notes.md <<'E'\n{}E", "some (text) with rm -rf /\n".repeat(20_000))).is_silent()
    );
    assert!(scratch.bash(&vec!["true"; 900].join(" && ")).is_silent());
    for (command, cause) in [
        (format!("echo {}", "x".repeat(1 << 20)), "longer than 1 MiB"),
        (format!("{}ls{}", "( ".repeat(40), " )".repeat(40)), "nest"),
        (format!("{}ls", "eval ".repeat(10)), "more than 8 levels"),
        (format!("echo {}", "{".repeat(200_000)), "can't be read"),
    ] {
        let outcome = scratch.bash(&command);
        assert_eq!(outcome.verdict(), "hold");
        assert_contains(&outcome.reason(), &[cause]);
        let failure = json!({ "hook_event_name": "PostToolUseFailure", "error": "Exit code 1" });
        assert!(scratch.send_changed(&scratch.bash_call(&command), failure).is_silent());
    }
}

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
fn diagnostics_go_to_stderr_only_when_asked_for() {
    let outcome = scratch().with("INTERLOCK_LOG", "debug").bash("ls").succeeded();
    assert_eq!(outcome.stdout, "");
    assert_contains(&outcome.stderr, &["ReadOnly"]);
}

#[test]
fn the_cli_exits_1_on_wrong_usage_and_reports_errors_as_json() {
    let scratch = scratch();
    assert_contains(&scratch.interlock("aprovals list").error(), &["approvals"]);
    for arguments in ["state read --json", "--json state advance"] {
        let outcome = scratch.interlock(arguments);
        assert!(outcome.json()["error"]["message"].is_string() && outcome.code == Some(1), "{outcome:#?}");
    }
}
