//! Sessions, worktrees and copies of one hook that work on the same timeline at once.

use super::{assert_no_object_is_missing, limit_to_one_megabyte, snapshots, undo_folder};
use crate::{race, scratch};
use scratch::{Scratch, ended};

const ROUNDS: usize = 8;

/// `./tool NAME` removes `NAME.md`, out of the judge's sight.
fn with_tool() -> Scratch {
    let scratch = scratch();
    scratch.write("tool", "#!/bin/sh\nrm \"$(echo \"$1\" | rev | rev).md\"");
    scratch.shell("chmod +x tool; git add tool; git commit -qm Tool");
    scratch
}

/// Each session loses its own file and gets it back, again and again, among edits that have to be pruned.
fn lose_and_undo_at_once(sessions: [(Scratch, &str); 2]) {
    limit_to_one_megabyte(&sessions[0].0);
    let work = |scratch: &Scratch, command: &str| {
        let (notes, log) = (format!("{}.md", scratch.session), format!("{}.txt", scratch.session));
        for round in 0..ROUNDS {
            let text = format!("{} {round}\n", scratch.session);
            scratch.write(&notes, &text);
            scratch.write(&log, &text.repeat(12_000));
            scratch.play(&format!("echo short > {log}"));
            scratch.play(command);
            assert!(!scratch.path(&notes).exists());
            let undo = scratch.as_agent().interlock("undo --last --json").succeeded().json();
            assert_eq!(undo["written"], serde_json::json!([scratch.folder.join(&notes)]), "{undo}");
            assert_eq!(scratch.read(&notes), text);
        }
    };
    std::thread::scope(|threads| {
        for (scratch, command) in &sessions {
            threads.spawn(|| work(scratch, command));
        }
    });
    let scratch = &sessions[0].0;
    scratch.checkpoint();
    assert_no_object_is_missing(scratch);
    let objects = scratch.files(undo_folder(scratch).join("objects"));
    assert!(objects.iter().map(|object| object.metadata().unwrap().len()).sum::<u64>() < 1_000_000);
}

#[test]
fn two_sessions_in_one_checkout_each_get_their_own_files_back() {
    let scratch = scratch();
    lose_and_undo_at_once([(scratch.in_session("one"), "rm one.md"), (scratch.in_session("two"), "rm two.md")]);
}

#[test]
fn two_worktrees_each_get_their_own_files_back() {
    let scratch = with_tool();
    scratch.shell("git worktree add -q ../second");
    let mut second = scratch.in_folder("../second").in_session("two");
    second.project = second.folder.clone();
    lose_and_undo_at_once([(scratch.in_session("one"), "./tool one"), (second, "./tool two")]);
}

#[test]
fn a_hook_that_is_registered_twice_leaves_one_snapshot_and_one_notice() {
    let scratch = with_tool();
    for round in 1..=ROUNDS {
        scratch.shell(&format!("echo {round} > named.md; echo unseen {round} > unseen.md"));
        race(2, || scratch.checkpoint());
        let command = "rm named.md; ./tool unseen";
        let call = scratch.bash_call(command);
        assert_eq!(race(2, || scratch.send(&call).is_silent()), [true; 2]);
        scratch.shell(command);
        let replies = race(2, || scratch.checkpoint_after(&call).stdout);
        assert_eq!(replies.concat().matches("removed unseen.md").count(), 1);
        let told = race(2, || scratch.send(&ended(&scratch.bash_call("ls"))).stdout);
        assert_eq!(told.concat().matches("removed unseen.md").count(), 1);
        let all = snapshots(&scratch);
        assert_eq!((all.len(), &all[0]["files"]), (round, &2.into()));
    }
}

#[test]
fn a_call_with_unseen_effects_waits_for_the_checkpoint_that_is_under_way() {
    let scratch = with_tool();
    let git = scratch.shell("command -v git");
    let script =
        format!("[ -e ~/started ] || {{ touch ~/started; sleep 0.3; touch ~/resumed; }}\nexec {} \"$@\"", git.trim());
    scratch.write_program("../slow/git", &script);
    let slow =
        scratch.with("PATH", format!("{}:{}", scratch.path("../slow").display(), scratch.shell("echo $PATH").trim()));
    let tool = scratch.bash_call("./tool notes");
    std::thread::scope(|threads| {
        threads.spawn(|| slow.checkpoint_after(&tool));
        scratch.shell("for try in $(seq 1000); do [ -e ~/started ] && exit; sleep 0.01; done; exit 1");
        assert!(scratch.bash("./tool notes").is_silent());
        assert!(scratch.path("../resumed").exists());
    });
}
