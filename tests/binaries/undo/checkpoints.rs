//! What a script destroys comes back from the checkpoint, and is told at once.

use super::{snapshots, tree};
use crate::{assert_contains, scratch};
use scratch::{Scratch, ended};
use serde_json::json;

/// With unsaved work of each kind, a checkpoint of it, and `./tool`, which runs `script` out of the judge's sight.
fn with_tool(script: &str) -> Scratch {
    let scratch = scratch();
    scratch.write("../script", script);
    scratch.shell(
        "printf '#!/bin/sh\\nsh \"$HOME/$(echo tpircs | rev)\"' > tool; chmod +x tool; printf 'data\\ndist\\n' >> .gitignore
        echo old > src/hidden.rs; git add -A; git commit -qm Tool; git update-index --assume-unchanged src/hidden.rs
        mkdir -p src/data src/drafts dist; echo built > dist/app
        for it in main.rs hidden.rs notes.md data/dev.db drafts/one.md; do echo \"only $it\" > src/$it; done",
    );
    assert!(scratch.checkpoint().is_silent());
    scratch
}

#[test]
fn work_of_each_kind_comes_back_and_only_its_removal_or_emptying_is_told() {
    for (script, told) in [
        ("rm src/notes.md", "removed src/notes.md"),
        (": > src/data/dev.db", "emptied src/data/dev.db"),
        ("rm -r src/drafts; : > src/main.rs", "removed src/drafts/one.md, and emptied src/main.rs"),
        ("rm src/hidden.rs", "removed src/hidden.rs"),
        ("git show HEAD:src/main.rs > src/main.rs", ""),
        ("echo formatted > src/notes.md", ""),
        ("chmod 600 src/notes.md", ""),
    ] {
        let scratch = with_tool(script);
        let (before, repository) = (tree(&scratch.path("src")), tree(&scratch.path(".git")));
        let reply = scratch.play("./tool");
        assert!(tree(&scratch.path(".git")) == repository, "saving changed .git");
        if told.is_empty() {
            assert!(reply.is_silent() && scratch.stop().is_silent(), "{script}");
        } else {
            let id = snapshots(&scratch)[0]["id"].as_str().unwrap().to_owned();
            assert_contains(&reply.to_agent(), &[told, &format!("interlock undo {id}")]);
            assert_contains(&scratch.send(&ended(&scratch.bash_call("ls"))).to_user(), &[told, &id]);
            assert!(scratch.stop().is_silent());
        }
        scratch.interlock("undo --last").succeeded();
        assert_eq!(tree(&scratch.path("src")), before, "{script}");
    }
}

#[test]
fn builds_renames_growing_logs_and_commits_take_nothing() {
    for script in [
        "rm -r dist",
        "mv src/notes.md src/renamed.md",
        "echo more >> src/data/dev.db",
        "git add -A; git commit -qm All",
    ] {
        let scratch = with_tool(script);
        assert!(scratch.play("./tool").is_silent(), "{script}");
        assert!(snapshots(&scratch).is_empty(), "{script}");
    }
}

#[test]
fn nothing_is_told_of_named_files_stashes_or_the_agents_scratch_files() {
    let scratch = with_tool("rm probe.py");
    for command in ["echo 'print(1)' > probe.py", "./tool", "rm src/notes.md; ./tool", "git stash -uq"] {
        assert!(scratch.play(command).is_silent(), "{command}");
    }
    scratch.interlock("undo --last --path probe.py").succeeded();
    assert_eq!(scratch.read("probe.py"), "print(1)\n");
}

#[test]
fn the_users_own_changes_are_kept_but_are_no_call_to_take_back() {
    let scratch = with_tool("rm src/notes.md");
    scratch.play("./tool");
    scratch.write("src/main.rs", "typed by hand");
    scratch.checkpoint();
    scratch.interlock("undo --last").succeeded();
    assert_eq!(
        (scratch.read("src/notes.md").trim(), scratch.read("src/main.rs").trim()),
        ("only notes.md", "typed by hand")
    );
    assert_contains(&scratch.interlock("undo --path src/main.rs").stdout, &["(between calls)", "replaced src/main.rs"]);
}

#[test]
fn a_loss_that_another_session_finds_first_still_belongs_to_its_call() {
    let scratch = with_tool("rm src/notes.md");
    let call = scratch.bash_call("./tool");
    scratch.shell("./tool");
    scratch.in_session("other").checkpoint();
    assert_contains(&scratch.checkpoint_after(&call).to_agent(), &["removed src/notes.md"]);
    assert_eq!(snapshots(&scratch).iter().map(|it| it["command"].clone()).collect::<Vec<_>>(), [json!("./tool")]);
}

#[test]
fn a_folder_without_git_and_a_nested_repository_are_covered_but_the_home_folder_is_not() {
    for (setup, lost) in [("rm -rf .git", "src/hidden.rs"), ("git init -q lib; echo work > lib/a.c", "lib/a.c")] {
        let scratch = with_tool(&format!("rm {lost}"));
        scratch.shell(setup);
        scratch.checkpoint();
        assert_contains(&scratch.play("./tool").to_agent(), &[lost]);
        scratch.interlock("undo --last").succeeded();
        assert!(scratch.path(lost).exists());
    }
    let scratch = scratch().in_folder("..");
    scratch.write("diary.md", "private");
    scratch.checkpoint();
    assert!(scratch.files(".local/state").is_empty());
}

#[test]
fn a_file_that_was_too_large_to_keep_is_named_with_no_promise() {
    let scratch = with_tool("rm video.raw");
    std::fs::File::create(scratch.path("video.raw")).unwrap().set_len(300_000_000).unwrap();
    scratch.checkpoint();
    let told = scratch.play("./tool").to_agent();
    assert_contains(&told, &["There is no copy of video.raw"]);
    assert!(!told.contains("interlock undo"), "{told}");
}

#[test]
fn a_background_task_is_blamed_for_what_is_gone_when_it_ends_but_not_for_edits() {
    let scratch = with_tool("rm src/notes.md");
    scratch.shell("./tool; echo typed by hand > src/main.rs");
    let prompt = json!({ "prompt": "<task-notification><task-id>b1</task-id></task-notification>" });
    let reply =
        scratch.run("post-tool-use", &["--checkpoint"], scratch.payload("UserPromptSubmit", prompt).to_string());
    assert_contains(&reply.to_agent(), &["a background task", "removed src/notes.md"]);
    assert_contains(&scratch.interlock("undo --last").stdout, &["Brought back: src/notes.md\n"]);
}

#[test]
fn logs_and_an_ignored_out_folder_are_kept_in_silence() {
    let scratch = with_tool("rm -r out run.log");
    scratch.shell("printf 'out\\n*.log\\n' >> .gitignore; mkdir out; echo results | tee out/a.csv run.log");
    scratch.checkpoint();
    assert!(scratch.play("./tool").is_silent());
    scratch.interlock("undo --last").succeeded();
    assert_eq!(scratch.shell("cat out/a.csv run.log"), "results\nresults\n");
}

#[test]
fn a_move_is_a_loss_only_if_files_land_on_each_other() {
    let scratch = with_tool("");
    for command in ["mv src/notes.md src/plans.md", "mv src/data ~/data", "mv src/drafts src/old"] {
        assert!(scratch.play(command).is_silent() && snapshots(&scratch).is_empty(), "{command}");
    }
    scratch.shell("mkdir flat; echo other > src/one.md");
    scratch.checkpoint();
    let before = tree(&scratch.path("src"));
    scratch.play("find src -name one.md -exec mv {} flat/ ';'");
    scratch.interlock("undo --last").succeeded();
    assert_eq!(tree(&scratch.path("src")), before);
}

#[test]
fn another_checkout_is_covered_once_the_session_has_moved_into_it() {
    let scratch = scratch();
    scratch.shell("git init -q ../other; echo work > ../other/notes.md");
    let away = scratch.with("CLAUDE_PROJECT_DIR", &scratch.project).in_folder("../other");
    away.checkpoint_after(&away.bash_call("cd ../other"));
    assert_contains(
        &away.play("perl -e 'eval $ENV{UNSET} . q{unlink glob q(*.md)}'").to_agent(),
        &["removed notes.md"],
    );
    away.interlock("undo --last").succeeded();
    assert_eq!(scratch.read("../other/notes.md"), "work\n");
}

#[test]
fn what_a_script_is_seen_to_remove_is_saved_first_and_still_told() {
    let scratch = with_tool("");
    scratch.write("../outside.md", "kept elsewhere");
    scratch.write("tidy.sh", "rm src/notes.md ../outside.md");
    assert_contains(&scratch.play("sh tidy.sh").to_agent(), &["removed", "src/notes.md", "outside.md"]);
    scratch.interlock("undo --last").succeeded();
    assert_eq!(scratch.read("../outside.md"), "kept elsewhere");
}

#[test]
fn what_a_call_takes_through_a_second_name_or_a_widened_glob_is_its_own() {
    for command in ["ln src/notes.md twin && echo x > twin", "bash -O nocaseglob -c 'rm src/*.MD'"] {
        let scratch = with_tool("");
        scratch.play(command);
        assert_ne!(scratch.shell("cat src/notes.md || true"), "only notes.md\n", "{command}");
        scratch.interlock("undo --last").succeeded();
        assert_eq!(scratch.read("src/notes.md"), "only notes.md\n", "{command}");
    }
}
