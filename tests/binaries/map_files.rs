use crate::maps::{ids, node};
use crate::{assert_contains, scratch};
use scratch::Scratch;

const SECOND: &str = ".interlock/maps/m/002-second.md";

/// Node 2 is `second`, between a root and a child that it blocks.
fn written(second: &str) -> Scratch {
    let scratch = scratch();
    scratch.write(".interlock/maps/m/001-root.md", "---\nstatus: open\n---\n# Root\n");
    scratch.write(".interlock/maps/m/010-last.md", "---\nanswers: 002\nblocked-by: [002]\n---\n# Last\n");
    scratch.write(".interlock/maps/m/README.md", "No node");
    scratch.write(SECOND, second);
    scratch
}

#[test]
fn how_a_node_was_saved_changes_nothing() {
    let clean = "---\nstatus: open\nmode: hitl\nanswers: 1\nblocked-by: []\noptions:\n- a\n- b\n---\n# Second\nWhy\n";
    let views = |text: &str| {
        let scratch = written(text);
        ["walk --json", "frontier", "round", "diagram"].map(|verb| node(&scratch, verb).succeeded().stdout)
    };
    let expected = views(clean);
    for text in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace("# Second", "<!-- mine -->\n# Second").replace("answers: 1", "answers: 1 #1 is the root"),
        format!("\n{}", clean.replace('\n', " \n\n")),
        clean.replace("status: open\nmode: hitl", "Status: OPEN\nMODE: Hitl"),
        clean.replace("1\nblocked-by: []", "'001-root'\nblocked_by:"),
    ] {
        assert_eq!(views(&text), expected, "{text:?}");
    }
}

#[test]
fn an_update_keeps_every_other_byte() {
    let before = "\u{feff}---\n# mine\nOwner: Kim\nSTATUS:  Open  # soon\nanswers: 001\nBlocked_By:\n  - 1\n\n---\n\
        #  Second \n\n```\n## Answer\n```\n\n## ANSWER\n\nA hunch.\n\n## Notes\nTrailing  ";
    for ending in ["\n", "\r\n"] {
        let scratch = written(&before.replace('\n', ending));
        let update =
            ["node", "update", "2", "--map", "m", "--blocked-by=", "--title", "Two", "--answer", "Yes\n## Notes"];
        for _ in 0..2 {
            scratch.run("interlock", &update, "").succeeded();
            let after = before.replace("Open", "resolved").replace("\n  - 1", " []").replace("Second", "Two");
            assert_eq!(
                scratch.read(SECOND),
                after.replace("hunch.\n", "hunch.\n\nYes\n\\## Notes\n").replace('\n', ending)
            );
        }
        assert_eq!(ids(node(&scratch, "frontier --json")), "010");
    }
}

#[test]
fn a_first_answer_gets_its_heading_and_fog_its_options() {
    let scratch = written("---\nstatus: fog\nanswers: 1\n---\n# Second");
    scratch.interlock_with("node update 2 --map m --status open", "---\noptions: [a, b]\n---\nClearer").succeeded();
    node(&scratch, "update 2 --answer a").succeeded();
    let expected = "---\nstatus: resolved\nanswers: 1\noptions: [a, b]\n---\n# Second\n\nClearer\n\n## Answer\n\na\n";
    assert_eq!(scratch.read(SECOND), expected);
}

#[test]
fn a_later_answer_joins_one_that_a_person_wrote() {
    let scratch = written("---\nanswers: 1\n---\n# Second\n## Answer:\nPerhaps\nnot\n");
    std::fs::rename(scratch.path(SECOND), scratch.path(".interlock/maps/m/2. Second.md")).unwrap();
    let updated = node(&scratch, "update 2 --answer Yes").succeeded();
    assert_eq!(updated.stdout, "002  Second [resolved, hitl] → Perhaps not / Yes\n");
}

#[test]
fn a_broken_map_names_its_file() {
    for (fields, faults) in [
        ("answers: 10", &["`answers` makes a cycle", "010-last.md"][..]),
        ("answers: 1\nblocked-by: 10", &["`blocked-by` makes a cycle", "010-last.md"]),
        ("answers: 1\nblocked-by: 2", &["`blocked-by` makes a cycle"]),
        ("answers: 7\nblocked-by: 1, 8", &["`answers` names 007", "`blocked-by` names 008"]),
        ("status: open", &["only the root", "001-root.md"]),
        ("answers: one\nstatus: done", &["answers: `one`", "status: `done`"]),
        ("answers: 1\0\nstatus: resolved", &["line 2 is not valid YAML"]),
        ("answers: #1", &["`answers: #1`, `#` starts a comment"]),
        ("answers: 1\nblocked-by: 1, #10", &["`#` starts a comment"]),
        ("answers: 1\nStatus: resolved\nstatus: open", &["is given twice"]),
        ("answers: 1\nstauts: resolved\nblockd-by: 1", &["misspelt `status`", "misspelt `blocked-by`"]),
        ("answers: 1\nblocked-by: 11", &["`blocked-by` names 011"]),
        ("answers: 1\nmode: a: b", &["line 3 is not valid YAML"]),
    ] {
        let scratch = written(&format!("---\n{fields}\n---\n# Second\n"));
        for verb in ["frontier", "walk", "round", "diagram", "create --title T --answers 1"] {
            assert_contains(&node(&scratch, verb).error(), &[faults, &["002-second.md"]].concat());
        }
    }
    let scratch = written("---\nanswers: 7\n---\n");
    node(&scratch, "update 2 --answers 1").succeeded();
    scratch.write(".interlock/maps/m/2-copy.MD", &scratch.read(SECOND));
    assert_contains(&node(&scratch, "walk").error(), &["002-second.md and", "2-copy.MD have the duplicate id"]);
}

#[test]
fn a_refused_change_changes_nothing() {
    let scratch = written("---\nanswers: 1\n---\n# Second\n```\n");
    scratch.write("odd.json", r#"{"options": ["a", "A"], "recomended": "a"}"#);
    scratch.write("other.json", r#"{"options": ["a", "b"], "recommended": "c"}"#);
    let contents = || scratch.files(".interlock/maps").iter().map(|path| scratch.read(path)).collect::<Vec<_>>();
    let before = contents();
    for (arguments, faults) in [
        ("create --map m --title T", &["only the root"][..]),
        ("create --map m --title T --answers 9", &["names 009"]),
        ("create --map new --title T --answers 9", &["names 009"]),
        ("create --map ../m --title T", &["not a map's name"]),
        ("create --map m --title T --answers 1 --file odd.json", &["options[1]: repeats", "recomended: is unknown"]),
        ("create --map m --title T --answers 1 --file other.json", &["recommended: must be the label"]),
        ("update 2 --map m --blocked-by 10", &["cycle"]),
        ("update 2 --map m --answer Yes", &["002-second.md: a code fence"]),
        ("update 2 --map m --answer=", &["blank"]),
        ("update 2 --map m", &["nothing to change"]),
        ("update 9 --map m --status open", &["has no node 009"]),
        ("walk --map new", &["no map `new`; the maps are m"]),
    ] {
        assert_contains(&scratch.interlock(&format!("node {arguments}")).error(), faults);
    }
    assert_eq!(contents(), before);
}
