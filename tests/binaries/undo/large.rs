//! Deletions that are saved by hard links, and the room that they take.

use super::{limit_to_one_megabyte, snapshots, sparse_file};
use crate::{assert_contains, scratch};
use scratch::Scratch;
use std::os::unix::fs::MetadataExt;

/// More files than are copied, so that `many/last`, the largest, is linked.
fn with_many_files() -> Scratch {
    let scratch = scratch();
    (0..2_000).for_each(|number| scratch.write(format!("many/{number}"), "x"));
    scratch.write("many/last", "the original");
    scratch
}

#[test]
fn a_large_deletion_is_saved_by_a_link_that_no_later_edit_passes_off_as_the_original() {
    let scratch = scratch();
    let file = sparse_file(&scratch, "video.raw", 5_000_000_000);
    for _ in 0..2 {
        assert!(scratch.bash("rm video.raw").is_silent());
    }
    assert_eq!(file.metadata().unwrap().nlink(), 2);
    scratch.shell("rm video.raw");
    assert_contains(&scratch.interlock("undo --last --dry-run").succeeded().stdout, &["5,000,000,000 bytes"]);
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_contains(&scratch.interlock("undo --last").error(), &["video.raw", "edited in place"]);
}

#[test]
fn a_linked_file_that_outlives_its_call_gets_a_copy_and_loses_its_second_name() {
    let scratch = with_many_files();
    let names = || scratch.path("many/last").metadata().unwrap().nlink();
    let call = scratch.bash_call("rm -r many");
    assert!(scratch.send(&call).is_silent());
    assert_eq!(names(), 2);
    let id = snapshots(&scratch)[0]["id"].as_str().unwrap().to_owned();
    scratch.checkpoint_after(&call);
    assert_eq!(names(), 1);
    scratch.shell("echo edited > many/last");
    scratch.interlock(&format!("undo {id} --path many/last")).succeeded();
    assert_eq!(scratch.read("many/last"), "the original");
}

#[test]
fn a_file_that_the_call_writes_to_before_it_goes_comes_back_as_it_was() {
    for command in ["mv many old && : > old/last; rm -r old", "sh ~/wipe$(echo .sh); rm -r many"] {
        let scratch = with_many_files();
        scratch.write("../wipe.sh", "echo wiped > many/last");
        if command.contains("wipe") {
            scratch.checkpoint();
        }
        scratch.play(command);
        scratch.interlock("undo --last").succeeded();
        assert_eq!(scratch.read("many/last"), "the original", "{command}");
    }
}

#[test]
fn a_deletion_passes_only_if_pruning_will_keep_it() {
    let scratch = scratch();
    limit_to_one_megabyte(&scratch);
    for name in ["one", "two"] {
        scratch.shell(&format!("git worktree add -q ../{name}"));
        scratch.write(format!("../{name}/draft"), &name.repeat(60_000));
        scratch.in_folder(format!("../{name}")).checkpoint();
    }
    sparse_file(&scratch, "larger.raw", 900_000);
    assert_eq!(scratch.bash("rm larger.raw").verdict(), "hold");
    sparse_file(&scratch, "large.raw", 750_000);
    scratch.play("rm large.raw");
    scratch.interlock("undo --last").succeeded();
    assert_eq!(scratch.path("large.raw").metadata().unwrap().len(), 750_000);
}

#[test]
fn only_a_person_can_forget_a_snapshot_and_that_frees_its_space() {
    let scratch = scratch();
    scratch.write("notes.md", "kept");
    scratch.play("rm notes.md");
    let file = sparse_file(&scratch, "video.raw", 5_000_000_000);
    scratch.play("rm video.raw");
    assert_contains(&scratch.interlock("undo").stdout, &["removed video.raw (5,000 MB)"]);
    let forget = format!("undo {} --forget", snapshots(&scratch)[0]["id"].as_str().unwrap());

    assert_eq!(scratch.bash(&format!("script -qc 'interlock {forget}' /dev/null")).verdict(), "deny");
    assert_contains(&scratch.with("CLAUDECODE", "1").interlock_in_terminal(&forget, "y").error(), &["agent's shell"]);
    assert_contains(&scratch.interlock_in_terminal(&forget, "n").error(), &["video.raw", "stays"]);
    assert_eq!(file.metadata().unwrap().nlink(), 1);

    assert_contains(&scratch.interlock_in_terminal(&forget, "y").succeeded().stdout, &["freed 5,000 MB"]);
    assert_eq!(file.metadata().unwrap().nlink(), 0);
    scratch.interlock("undo --last").succeeded();
    assert_eq!(scratch.read("notes.md"), "kept");
}

#[test]
fn a_data_set_leaves_room_in_the_checkpoint_for_the_rest() {
    let scratch = scratch();
    for folder in ["a", "b", "c"] {
        scratch.shell(&format!("mkdir -p {folder}/set; cd {folder}/set; seq 17000 | xargs touch"));
    }
    scratch.shell("mkdir z; echo only | tee c/users.db z/notes.md");
    scratch.checkpoint();
    let told = scratch.play("perl -e 'eval $ENV{UNSET} . q{unlink glob q(?/*.*)}'").to_agent();
    assert_contains(&told, &["removed c/users.db, z/notes.md"]);
}

#[test]
fn a_file_that_is_only_touched_keeps_its_copy_when_there_is_no_room_for_another() {
    let scratch = scratch();
    sparse_file(&scratch, "data.raw", 300_000);
    scratch.checkpoint();
    limit_to_one_megabyte(&scratch);
    scratch.play("touch data.raw");
    scratch.play("perl -e 'eval $ENV{UNSET} . q{unlink glob q(*.raw)}'");
    scratch.interlock("undo --last").succeeded();
    assert_eq!(scratch.path("data.raw").metadata().unwrap().len(), 300_000);
}
