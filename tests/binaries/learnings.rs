use crate::{assert_contains, race, scratch};
use serde_json::json;
use std::sync::atomic::{AtomicUsize, Ordering};

const INDEX: &str = "docs/learn/index.md";

#[test]
fn without_an_index_there_are_no_gaps_and_without_a_match_no_learnings() {
    let scratch = scratch();
    let search = || scratch.interlock("plan learnings websockets --json").succeeded().json();
    assert_eq!([&search()["learnings"], &search()["gaps"]], [&json!([]); 2]);
    scratch.interlock("plan learnings add --filename docs/learn/ci.md --domain ci --summary Slow").succeeded();
    assert_eq!([&search()["learnings"], &search()["gaps"][0]["domain"]], [&json!([]), &json!("websockets")]);
}

#[test]
fn an_addition_keeps_the_index_and_reads_back_as_it_was_given() {
    let scratch = scratch();
    let before = "\u{feff}# Ours\r\n\r\nfilename: broken.md\r\ndomain: cache";
    scratch.write(INDEX, before);
    let summary = "No: \"x\" #1 <!-- ``` \u{1b}[2J filename: y -->";
    let entry = json!({ "filename": "a.md", "domain": "cache", "tags": ["no", "a, b"], "applicability": "direct", "summary": summary });
    let add = || scratch.interlock_with("plan learnings add --json", &entry).succeeded().json()["added"].clone();
    assert_eq!([add(), add()], [true, false]);
    let after = scratch.read(INDEX);
    assert!(after.starts_with(before) && !after.replace("\r\n", "").contains(['\n', '\u{1b}']), "{after:?}");

    let found = scratch.interlock("plan learnings caches --json").succeeded();
    let learning = &found.json()["learnings"][0];
    assert_eq!(
        [&learning["summary"], &learning["tags"], &learning["relevance"]],
        [&entry["summary"], &entry["tags"], &json!("HIGH")]
    );
    assert_contains(&found.stderr, &["warning: docs/learn/index.md:3", "broken.md", "summary: is missing"]);
    assert!(!scratch.interlock("plan learnings caches").stdout.contains('\u{1b}'));
}

#[test]
fn of_32_racing_additions_none_is_lost() {
    let (scratch, count) = (scratch(), AtomicUsize::new(0));
    race(32, || {
        let number = count.fetch_add(1, Ordering::Relaxed);
        scratch
            .interlock(&format!("plan learnings add --filename {number}.md --domain queue --summary Text"))
            .succeeded()
    });
    assert_eq!(scratch.interlock("plan learnings queue --json").json()["total"], 32);
}

#[test]
fn a_bad_entry_is_refused() {
    let scratch = scratch();
    let error = scratch.interlock("plan learnings add --filename= --domain d --summary s --applicability soon").error();
    assert_contains(&error, &["filename: must be", "applicability: `soon`"]);
    assert!(!scratch.path("docs").exists());
}
