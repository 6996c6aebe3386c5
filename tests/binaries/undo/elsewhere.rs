//! Calls that reach outside their checkout, and users who look from outside it.

use super::{snapshots, undo_folder};
use crate::{assert_contains, scratch};

/// Text for `eval` that can't be worked out isn't read, so only a checkpoint finds what it takes.
const WIPE: &str = "perl -e 'eval $ENV{UNSET} . q{unlink glob q(*.md)}'";

#[test]
fn a_script_that_one_call_runs_in_another_checkout_is_covered() {
    for (setup, folder, command) in [
        ("git init -q ../other", "../other", format!("cd ../other && {WIPE}")),
        ("git init -q ../other; mkdir ../other/src", "../other/src", format!("(cd ~/other/src; {WIPE})")),
        (
            "git init -q ../other",
            "../other",
            "perl -e 'eval $ENV{UNSET} . q{unlink glob qq($ARGV[0]/*.md)}' ../other".into(),
        ),
        ("git worktree add -q .claude/worktrees/a", ".claude/worktrees/a", format!("cd .claude/worktrees/a && {WIPE}")),
    ] {
        let scratch = scratch();
        scratch.shell(setup);
        let notes = format!("{folder}/notes.md");
        scratch.write(&notes, "only");
        scratch.checkpoint();
        assert_contains(&scratch.play(&command).to_agent(), &["removed", "notes.md"]);
        scratch.interlock("undo --last").succeeded();
        assert_eq!(scratch.read(&notes), "only", "{command}");
    }
}

#[test]
fn no_checkpoint_is_made_of_the_home_folder_of_a_plain_folder_or_for_a_call_that_only_reads() {
    for (setup, command) in [
        ("git init -q ~", "cd ~ && ./tool"),
        ("mkdir ~/plain", "cd ~/plain && ./tool"),
        ("git init -q ~/other", "cd ~/other && ls"),
    ] {
        let scratch = scratch();
        scratch.shell(setup);
        assert!(scratch.bash(command).is_silent());
        assert!(!undo_folder(&scratch).exists(), "{command}");
    }
}

#[test]
fn a_file_is_found_and_restored_from_outside_the_repository_whose_session_took_it() {
    let scratch = scratch();
    scratch.write("../papers/thesis.tex", "only");
    scratch.play("rm ~/papers/thesis.tex");
    let id = snapshots(&scratch)[0]["id"].as_str().unwrap().to_owned();
    let there = scratch.in_folder("../papers");
    assert_contains(&there.interlock("undo --path thesis.tex").succeeded().stdout, &[&id, "removed thesis.tex"]);
    assert_contains(&there.interlock(&format!("undo {id:.6}")).error(), &["unknown snapshot"]);
    assert_contains(&there.interlock(&format!("undo {id}")).succeeded().stdout, &["Brought back: thesis.tex"]);
    assert_eq!(scratch.read("../papers/thesis.tex"), "only");
    assert!(!scratch.interlock("undo").stdout.contains("unfinished"));
}

#[test]
fn a_file_that_was_written_through_a_link_is_found_by_the_links_name() {
    let scratch = scratch();
    scratch.shell("echo only > ~/real.md; ln -s ~/real.md link.md");
    scratch.play("echo new > link.md");
    scratch.interlock("undo --last --path link.md").succeeded();
    assert_eq!(scratch.read("../real.md"), "only\n");
}
