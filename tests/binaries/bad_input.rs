use crate::{assert_contains, scratch};
use scratch::{Finished, Scratch};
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

#[test]
fn a_closed_pipe_is_no_error_and_no_color_is_respected() {
    let scratch = scratch().with("TERM", "xterm");
    for arguments in ["rules", "rules --json", "--help", "completions zsh", "man"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = scratch.command("interlock").args(arguments.split(' ')).stdout(writer).output().unwrap();
        assert!(Finished::from(ended).is_silent(), "{arguments}");
    }
    let is_styled = |scratch: Scratch| scratch.interlock("--help").stdout.contains('\x1b');
    let forced = scratch.with("CLICOLOR_FORCE", "1");
    assert_eq!([scratch, forced.with("NO_COLOR", "1"), forced].map(is_styled), [false, false, true]);
}

#[test]
fn the_help_lists_every_command_in_a_group_and_the_everyday_ones_first() {
    let scratch = scratch();
    let help = scratch.interlock("--help").succeeded().stdout;
    let headings: Vec<&str> = help.lines().filter(|line| line.ends_with(':')).collect();
    assert_eq!(headings[0], "Everyday:");
    assert!(headings.ends_with(&["Plumbing, for the agent:", "Options:", "Examples:"]), "{help}");

    // The completions come from the parser alone.
    let script = r#"eval "$(interlock completions bash)"; COMP_WORDS=(interlock ""); COMP_CWORD=1
        _interlock interlock "" interlock; echo "${COMPREPLY[@]}""#;
    let known = scratch.run("bash", &["-c", script], "").stdout;
    let commands: Vec<&str> = known.split_whitespace().filter(|it| !it.starts_with('-') && *it != "help").collect();
    assert!(commands.len() > 30, "{known}");
    for command in commands {
        let count = help.matches(&format!("\n  {command} ")).count();
        assert_eq!(count, 1, "place `{command}` in one group of crates/app/cli/src/manual/groups.rs");
    }
}

#[test]
fn bash_completes_a_verb_and_every_command_has_a_man_page() {
    let scratch = scratch();
    let script = r#"eval "$(interlock completions bash)"; COMP_WORDS=(interlock state adv); COMP_CWORD=2
        _interlock interlock adv state; echo "${COMPREPLY[@]}""#;
    assert_eq!(scratch.run("bash", &["-c", script], "").stdout, "advance\n");
    scratch.interlock("man --dir man").succeeded();
    assert_contains(&scratch.read("man/interlock-state-advance.1"), &[".TH", "Examples:"]);
}
