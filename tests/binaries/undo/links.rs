//! Files outside the checkout that a call reaches through a link.

use crate::scratch;

#[test]
fn what_is_overwritten_through_a_link_of_the_same_call_comes_back() {
    for command in [
        "ln -s ~/papers/notes.md x && echo hi > x",
        "ln ~/papers/notes.md x; : > x",
        "ln -s ~/papers x && rm x/notes.md",
        "cp -s ~/papers/notes.md x; echo hi > x",
        "cp -l ~/papers/notes.md x; mv x y; echo hi > y",
        "cp -al ~/papers x; truncate -s 0 x/*",
        "cp -al ~/papers x; cp -r update/. x",
    ] {
        let scratch = scratch();
        scratch.write("../papers/notes.md", "only");
        scratch.write("update/notes.md", "new");
        scratch.play(command);
        assert_ne!(scratch.shell("cat ~/papers/notes.md || true"), "only", "{command}");
        scratch.interlock("undo --last").succeeded();
        assert_eq!(scratch.read("../papers/notes.md"), "only", "{command}");
    }
}

#[test]
fn a_restore_reaches_every_name_of_a_hard_linked_file_and_can_be_taken_back() {
    for (name, command) in [
        ("twin", "echo hi > twin"),
        ("../twin", "echo hi > ~/twin"),
        ("node_modules/twin", "echo hi > node_modules/twin"),
        ("twin", "perl -e 'eval $ENV{UNSET} . q{open F, q(>), q(tw).q(in); print F qq(hi\\n)}'"),
    ] {
        let scratch = scratch();
        scratch.shell(&format!("mkdir node_modules; echo only > ~/notes.md; ln ~/notes.md {name}"));
        scratch.checkpoint();
        scratch.play(command);
        for text in ["only\n", "hi\n"] {
            scratch.interlock("undo --last").succeeded();
            assert_eq!([scratch.read("../notes.md"), scratch.read(name)], [text, text], "{command}");
        }
    }
}

#[test]
fn a_restore_writes_through_no_link_to_another_file() {
    let scratch = scratch();
    scratch.shell("echo only > ~/notes.md; echo other > ~/other.md; ln ~/notes.md twin");
    scratch.play("ln -f ~/other.md twin");
    scratch.interlock("undo --last").succeeded();
    assert_eq!(scratch.shell("cat twin ~/other.md"), "only\nother\n");
}

#[test]
fn a_hard_linked_program_comes_back_while_it_runs() {
    let scratch = scratch();
    scratch.shell("cp /bin/cat tool; ln tool twin");
    scratch.play("cp /bin/sh tool");
    let mut running = scratch.command(scratch.path("tool").to_str().unwrap()).spawn().unwrap();
    let said = scratch.interlock("undo --last").succeeded().stdout;
    drop(running.stdin.take());
    running.wait().unwrap();
    // macOS lets a running program be written to.
    let is_parted = scratch.shell("cmp tool /bin/cat && { cmp -s twin /bin/cat || echo parted; }") == "parted\n";
    assert_eq!(said.contains("its other hard links keep the new contents: tool\n"), is_parted, "{said}");
}
