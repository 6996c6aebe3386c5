//! The user's aliases, which Claude Code keeps in a snapshot of their shell.

use crate::{assert_contains, scratch};
use scratch::Scratch;
use std::fs;

const SNAPSHOT: &str = "../.claude/shell-snapshots/snapshot-bash-abc.sh";
const CHAIN: &str = "gpf! → alias gpf!: git push --force";

fn with_aliases() -> Scratch {
    let scratch = scratch();
    scratch.write(SNAPSHOT, "# Aliases\nalias -- gpf!='git push --force'\nalias -- scrap='rm -f'\n");
    scratch
}

#[test]
fn an_alias_is_held_for_what_it_runs_until_it_is_approved() {
    let scratch = with_aliases();
    assert_contains(&scratch.dialog("gpf!"), &[CHAIN]);
    scratch.approve("gpf!");
    assert_eq!(scratch.bash("gpf!").verdict(), "allow");
}

#[test]
fn a_pass_for_the_alias_covers_what_it_runs_and_nothing_after_it() {
    let scratch = with_aliases();
    scratch.write("../.config/interlock/policy.toml", "[[rule]]\ncommand = \"gpf!\"\nverdict = \"pass\"\n");
    assert!(scratch.bash("gpf!").is_silent());
    assert_contains(&scratch.bash("gpf!; dropdb shop").reason(), &["waiting for your approval"]);
}

#[test]
fn what_an_alias_deletes_is_saved_first() {
    let scratch = with_aliases();
    scratch.write("notes.md", "the only copy\n");
    assert!(scratch.bash("scrap notes.md").is_silent());
    fs::remove_file(scratch.path("notes.md")).unwrap();
    scratch.interlock("undo --last").succeeded();
    assert_eq!(scratch.read("notes.md"), "the only copy\n");
}

#[test]
fn a_sessions_first_command_is_judged_by_the_snapshot_of_the_last_one() {
    let scratch = with_aliases();
    scratch.play("ls");
    fs::remove_file(scratch.path(SNAPSHOT)).unwrap();
    assert_contains(&scratch.in_session("two").bash("gpf!").reason(), &[CHAIN]);

    scratch.write(SNAPSHOT, "# Aliases\n");
    assert!(scratch.in_session("two").bash("gpf!").is_silent());
}

#[test]
fn another_agent_gets_none_of_claude_codes_aliases() {
    assert_eq!(with_aliases().agent("gemini").shell("gpf!").verdict(), "pass");
}
