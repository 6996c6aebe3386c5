use crate::*;

/// The id of a push that a headless run left behind.
fn left_behind(scratch: &Scratch) -> String {
    assert!(was_held(&play(scratch, json!({ "mode": "headless", "steps": [bash(PUSH)] })), 0));
    for_client(scratch).interlock("approvals list --json").json()["requests"][0]["id"].as_str().unwrap().to_owned()
}

#[test]
#[ignore = "needs the real client"]
fn reject_and_free_text_push_nothing() {
    let scratch = installed();
    let steps = [bash(PUSH), ask(), bash(PUSH), ask(), bash(PUSH)];
    let report = play(&scratch, json!({ "steps": steps, "answers": ["Approve", 0], "permissions": "allow" }));
    assert!([0, 2, 4].iter().all(|call| was_held(&report, *call)) && !is_pushed(&scratch));
}

#[test]
#[ignore = "needs the real client"]
fn approve_pushes_once_with_no_second_prompt_even_when_registered_twice() {
    for also in ["install", "install --local"] {
        let scratch = installed();
        scratch.interlock(also).succeeded();
        let report = play(&scratch, json!({ "steps": [bash(PUSH), ask(), bash(PUSH), bash(PUSH)], "answers": [1] }));
        assert_eq!(prompted_tools(&report), ["AskUserQuestion"]);
        assert!(report["prompts"][0]["input"]["questions"][0]["question"].as_str().unwrap().contains(PUSH));
        assert!(was_held(&report, 0) && is_pushed(&scratch) && was_held(&report, 3));
    }
}

#[test]
#[ignore = "needs the real client"]
fn in_the_terminal_the_dialog_is_interlocks_and_reject_has_the_focus() {
    let scratch = installed();
    let keys = json!([
        { "wait": "for shortcuts|❯" }, { "type": "push it" }, { "key": "Enter" },
        { "wait": "Rollback:", "screen": "dialog" }, { "key": "Down" }, { "key": "Enter" }, { "wait": "All pushed" },
    ]);
    let steps = [bash(PUSH), ask(), bash(PUSH), json!({ "text": "All pushed" })];
    let report = play(&scratch, json!({ "mode": "terminal", "steps": steps, "keys": keys }));
    let screen = report["screens"]["dialog"].as_str().unwrap();
    println!("{screen}");
    assert!(
        screen.contains("❯ 1. Reject")
            && screen.contains(&format!("2. Approve -- {PUSH} [P-"))
            && !screen.contains("tiny sync")
    );
    assert!(is_pushed(&scratch));
}

#[test]
#[ignore = "needs the real client"]
fn a_request_of_an_earlier_session_is_approved_in_the_next() {
    let scratch = installed();
    assert!(was_held(&play(&scratch, json!({ "mode": "headless", "steps": [bash(PUSH)] })), 0));
    play(&scratch, json!({ "steps": [ask(), bash(PUSH)], "answers": [1] }));
    assert!(is_pushed(&scratch));
}

#[test]
#[ignore = "needs the real client"]
fn a_failure_earns_one_retry_and_a_time_out_none() {
    let scratch = installed();
    let failing = bash("git push nowhere main");
    let report = play(&scratch, json!({ "steps": [failing, ask(), failing, failing, failing], "answers": [1] }));
    assert_eq!([2, 3, 4].map(|call| was_held(&report, call)), [false, false, true]);

    scratch.shell("printf '#!/bin/sh\\nsleep 20' > .git/hooks/pre-push; chmod +x .git/hooks/pre-push");
    let slow = json!({ "tool": "Bash", "input": { "command": PUSH, "timeout": 1_000 } });
    let without_backgrounding = json!({ "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1" });
    let report =
        play(&scratch, json!({ "steps": [slow, ask(), slow, slow], "answers": [1], "env": without_backgrounding }));
    assert!(report["calls"][2]["result"].as_str().unwrap().contains("timed out") && was_held(&report, 3));
}

#[test]
#[ignore = "needs the real client"]
fn a_skills_inline_shell_is_held_and_runs_once_approved() {
    let scratch = installed();
    scratch.write(
        ".claude/skills/ship/SKILL.md",
        &format!("---\nname: ship\ndescription: Ships\nallowed-tools: Bash\n---\n!`{PUSH}`\n"),
    );
    let ship = json!({ "tool": "Skill", "input": { "skill": "ship" } });
    let report = play(&scratch, json!({ "steps": [ship], "permissions": "allow" }));
    assert!(report.to_string().contains("waiting for your approval") && !is_pushed(&scratch));
    let report = play(&scratch, json!({ "steps": [ask(), ship], "answers": [1], "permissions": "allow" }));
    assert!(is_pushed(&scratch), "{:#}", report["calls"]);
}

#[test]
#[ignore = "needs the real client"]
fn a_teammate_without_interlock_can_work() {
    let scratch = installed();
    let report = play(
        &scratch,
        json!({ "steps": [bash("touch made")], "permissions": "allow", "env": { "PATH": "/usr/bin:/bin" } }),
    );
    assert!(scratch.path("made").exists() && report["notices"].to_string().contains("its programs were not found"));
}

#[test]
#[ignore = "needs the real client"]
fn a_subagents_held_command_is_approved_by_the_lead_and_then_runs() {
    let scratch = installed();
    let subagents = json!({
        "First errand": [bash(PUSH), { "text": "Held as {{P-[0-9a-f]{8}}}" }],
        "Second errand": [bash(PUSH), { "text": "Pushed" }],
    });
    let steps = [agent("general-purpose", "First errand"), ask(), agent("general-purpose", "Second errand")];
    let report = play(&scratch, json!({ "steps": steps, "subagents": subagents, "answers": [1] }));
    assert!(is_pushed(&scratch) && prompted_tools(&report) == ["AskUserQuestion"]);
}

#[test]
#[ignore = "needs the real client"]
fn a_headless_runs_request_is_approved_in_a_terminal_and_the_next_run_goes_through() {
    let scratch = installed();
    let id = left_behind(&scratch);
    let screen = for_client(&scratch).shell(&format!(
        r#"t() {{ tmux -S "$TMPDIR/socket" "$@"; }}
        shows() {{ for try in $(seq 100); do t capture-pane -p | grep -q "$1" && break; sleep 0.1; done; }}
        t new-session -d -x 160 'interlock approve {id}; sleep 20'
        shows y/N; t send-keys y Enter; shows Approved; t capture-pane -p; t kill-server"#
    ));
    assert!(screen.contains("sends 1 commit") && screen.contains(&format!("Approved {id}")), "{screen}");
    play(&scratch, json!({ "mode": "headless", "steps": [bash(PUSH)] }));
    assert!(is_pushed(&scratch));
}

#[test]
#[ignore = "needs the real client"]
fn a_typed_approve_grants_and_the_same_text_from_the_model_does_not() {
    let scratch = installed();
    let text = format!("/approve {}", left_behind(&scratch));
    let scheduled =
        json!({ "tool": "CronCreate", "input": { "cron": "* * * * *", "prompt": text, "recurring": false } });
    let invoked = json!({ "tool": "Skill", "input": { "skill": "approve", "args": text[9..] } });
    let report = play(&scratch, json!({ "steps": [scheduled, invoked, bash(PUSH)], "permissions": "allow" }));
    assert!(report["calls"][0]["result"].as_str().unwrap().contains("pose as the user's approval"));
    assert!(was_held(&report, 2) && !is_pushed(&scratch));

    let keys = json!([
        { "wait": "for shortcuts|❯" }, { "type": text }, { "key": "Enter" }, { "wait": "All pushed", "screen": "end" },
    ]);
    let report =
        play(&scratch, json!({ "mode": "terminal", "steps": [bash(PUSH), { "text": "All pushed" }], "keys": keys }));
    assert!(is_pushed(&scratch) && report["screens"]["end"].as_str().unwrap().contains("You approved"));
}

#[test]
#[ignore = "needs the real client"]
fn set_e_ends_a_command_at_a_failed_cd_only_because_interlock_makes_it() {
    for shell in ["/bin/bash", "/bin/zsh"] {
        for (scratch, goes_on) in [(scratch(), true), (installed(), false)] {
            let steps = [bash("set -e; cd build; touch went-on")];
            play(&scratch, json!({ "steps": steps, "permissions": "allow", "env": { "SHELL": shell } }));
            assert_eq!(scratch.path("went-on").exists(), goes_on, "{shell}");
        }
    }
}

#[test]
#[ignore = "needs the real client"]
fn a_worktrees_changes_are_not_discarded_unasked() {
    let scratch = installed();
    scratch.shell("git add -A && git commit -qm Install");
    let enter = json!({ "tool": "EnterWorktree", "input": { "name": "w" } });
    let leave = json!({ "tool": "ExitWorktree", "input": { "action": "remove", "discard_changes": true } });
    let report =
        play(&scratch, json!({ "steps": [enter, bash("echo draft > new.txt"), leave], "permissions": "allow" }));
    assert!(was_held(&report, 2));
    assert_eq!(scratch.read(".claude/worktrees/w/new.txt"), "draft\n");
}
