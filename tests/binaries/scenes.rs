//! The model-labelled cases in `tests/cases`, whose verdicts depend on what is on the disk.
//!
//! A blank line starts a new scene. In it, `= TEXT` is a line of shell that is really run to set it up, `$ NAME=VALUE`
//! is a variable of the hook's, and any other line is a verdict and a command, in which ⏎ stands for a newline.

use crate::{assert_contains, scratch};
use serde_json::json;

fn check(cases: &str) {
    let mut wrong = Vec::new();
    for scene in cases.split("\n\n").filter(|scene| !scene.starts_with('#')) {
        let mut scratch = scratch();
        for line in scene.lines() {
            if let Some(script) = line.strip_prefix("= ") {
                scratch.shell(script);
            } else if let Some((name, value)) = line.strip_prefix("$ ").and_then(|it| it.split_once('=')) {
                scratch = scratch.with(name, value.replace('~', &scratch.home.to_string_lossy()));
            } else {
                let (expected, command) = line.split_once("  ").unwrap();
                let reply = scratch.bash(&command.replace('⏎', "\n"));
                if reply.verdict() != expected {
                    wrong.push(format!("wanted {expected}: {command} got {:?}", reply.reason().lines().next()));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn a_step_that_can_fail_is_judged_under_both_outcomes() {
    check(include_str!("../cases/failing-steps.txt"));
}

#[test]
fn git_is_read_as_git_reads_it() {
    check(include_str!("../cases/git.txt"));
}

#[test]
fn forcing_deleting_and_cleaning_are_held_only_when_they_may_lose_work() {
    check(include_str!("../cases/git-losses.txt"));
}

#[test]
fn tests_seeds_and_migrations_are_kept_from_productions_database() {
    check(include_str!("../cases/production.txt"));
}

#[test]
fn a_hold_for_production_names_the_variable_and_its_file_and_the_grant_depends_on_that_file() {
    let scratch = scratch();
    scratch.write(".env", "DATABASE_URL=postgres://app:made-up-7731@db.prod.example.com/app\n");
    let dialog = scratch.dialog("pytest");
    assert_contains(&dialog, &["DATABASE_URL in .env"]);
    assert!(!dialog.contains("made-up-7731"), "{dialog}");
    scratch.approve("pytest");
    scratch.write(".env", "DATABASE_URL=postgres://app:made-up-7731@db.prod.example.com/billing\n");
    assert_contains(&scratch.bash("pytest").reason(), &["lapsed", "`.env` changed"]);
}

#[test]
fn a_hold_for_rails_names_the_key_or_the_variable_that_its_settings_use() {
    let scratch = scratch();
    scratch.write("config/database.yml", "test:\n  url: <%= ENV['SHOP'] || 'postgres://a:made-up-7731@prod/a' %>\n");
    let dialog = scratch.dialog("bin/rails test");
    assert_contains(&dialog, &["url in config/database.yml"]);
    assert!(!dialog.contains("made-up-7731"), "{dialog}");
    scratch.approve("bin/rails test");
    scratch.shell("echo '  pool: 5' >> config/database.yml");
    assert_contains(&scratch.bash("bin/rails test").reason(), &["lapsed", "`database.yml` changed"]);
    scratch.write(".env", "SHOP=postgres://prod/a\n");
    assert_contains(&scratch.bash("bundle exec rspec").reason(), &["SHOP in .env"]);
}

#[test]
fn globs_letter_case_and_zsh_hide_no_path() {
    check(include_str!("../cases/paths.txt"));
}

#[test]
fn a_dry_run_is_believed_only_of_a_script_that_listens() {
    check(include_str!("../cases/dry-runs.txt"));
}

#[test]
fn the_plugin_is_not_switched_off_unasked() {
    check(include_str!("../cases/switching-off.txt"));
}

#[test]
fn no_agents_hooks_are_switched_off_unasked() {
    check(include_str!("../cases/agents.txt"));
}

#[test]
fn a_hold_names_the_step_whose_failure_it_is_about() {
    assert_contains(&scratch().bash("cd build; rm -rf *").reason(), &["the whole project", "if `cd build` fails"]);
}

#[test]
fn where_a_pass_counts_on_set_e_the_command_is_given_a_real_exit() {
    let scratch = scratch();
    let rewritten = |command: &str| {
        let reply = scratch.send(&scratch.call("Bash", json!({ "command": command, "timeout": 9 })));
        assert_eq!(reply.verdict(), "pass");
        reply.json()["hookSpecificOutput"]["updatedInput"].clone()
    };
    for (command, expected) in [
        ("set -e; cd build; rm -rf *", "set -e; cd build || exit; rm -rf *"),
        ("set -e\ntrue && cd build 2>&1\nrm -rf *", "set -e\ntrue && { cd build 2>&1 || exit; }\nrm -rf *"),
        (
            "set -eo pipefail; git checkout nope | cat; rm -rf src",
            "set -eo pipefail; git checkout nope | cat || exit; rm -rf src",
        ),
        ("set -e; cd é; cd b; rm -rf *", "set -e; cd é || exit; cd b || exit; rm -rf *"),
    ] {
        assert_eq!(rewritten(command), json!({ "command": expected, "timeout": 9 }));
        // As the client runs it.
        assert_ne!(scratch.run("bash", &["-c", "eval \"$0\" && pwd", expected], "").code, Some(0));
        assert!(scratch.path("src/main.rs").exists());
    }
    for command in
        ["set -e; cd src; ls", "cd build; ls", "set -e; git checkout nope | cat", "bash -ec 'cd build; rm -rf *'"]
    {
        assert!(rewritten(command).is_null(), "{command}");
    }
}

#[test]
fn a_glob_with_too_many_names_to_check_for_links_is_held() {
    let scratch = scratch();
    scratch.shell("mkdir many && cd many && seq 20001 | xargs touch");
    assert_eq!(scratch.bash("rm -rf many/*/notes").verdict(), "hold");
    assert_eq!(scratch.bash("rm -f many/*").verdict(), "pass");
}

#[test]
fn leaving_a_worktree_and_discarding_its_changes_is_held_and_can_be_undone() {
    let scratch = scratch();
    scratch.shell("git worktree add -q .claude/worktrees/w -b w && echo draft > .claude/worktrees/w/new.txt");
    let inside = scratch.in_folder(".claude/worktrees/w");
    let leave = |input| inside.send(&inside.call("ExitWorktree", input));
    assert!(leave(json!({ "action": "keep" })).is_silent());
    assert!(leave(json!({ "action": "remove" })).is_silent());

    let discarding = json!({ "action": "remove", "discard_changes": true });
    let id = leave(discarding.clone()).request();
    assert_contains(&inside.send(&inside.question_call(&id)).questions().to_string(), &["new.txt"]);
    inside.choose(&id, 1);
    assert_eq!(leave(discarding).verdict(), "allow");
    scratch.shell("git worktree remove --force .claude/worktrees/w");
    scratch.interlock("undo --last").succeeded();
    assert_eq!(scratch.read(".claude/worktrees/w/new.txt"), "draft\n");
}
