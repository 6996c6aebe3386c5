//! A link that a call makes is followed by its later steps.

use crate::{assert_none_wrong, judge_in, objections};
use interlock_judge::{Judgement, Policy};
use model::fake::FakeWorld;

fn judged(call: &str) -> Judgement {
    let mut world = FakeWorld::default().file(".env", "API_KEY=made-up").file("plain", "text");
    for path in ["/home/dev/notes.md", "/home/dev/papers/a.md", "/home/dev/papers/deep/b.md", "new/a.md", "v2/app"] {
        world = world.file(path, "text");
    }
    let world = world.link("old", "/home/dev/notes.md").link("box/inner", "/home/dev/notes.md");
    judge_in(&world.link("current", "/home/dev/papers"), &Policy::default(), call)
}

/// What the call's last part changes.
fn changes(call: &str) -> String {
    let judgement = judged(call);
    let effects = judgement.parts.last().unwrap().effects.iter().filter(|access| access.action.changes());
    let shown: Vec<String> = effects.map(ToString::to_string).collect();
    shown.join(", ").replace("/home/dev/project/", "").replace("/home/dev", "~").replace(" (recursively)", "")
}

fn assert_all_change(rows: &[(&str, &str)]) {
    assert_none_wrong(rows.iter().filter_map(|(call, expected)| {
        let found = changes(call);
        (found != *expected).then(|| format!("{call}: {found}"))
    }));
}

#[test]
fn a_write_lands_where_the_link_leads() {
    let calls = [
        "ln -s ~/notes.md x && echo hi > x",
        "ln -s ~/notes.md; echo hi > notes.md",
        "ln -s ../../notes.md src/x; echo hi > src/x",
        "ln -sr ../notes.md src/x; echo hi > src/x",
        "ln -st src ~/notes.md; echo hi > src/notes.md",
        "ln -s ~/*.md src; echo hi > src/notes.md",
        "ln -s ~ x; echo hi > x/notes.md",
        "ln -s ~/papers x; echo hi > x/../notes.md",
        "ln -s ~ x; cd x && echo hi > notes.md",
        "ln -s ~/notes.md x; ln -s x y; cp plain y",
        "ln ~/notes.md x; : > x",
        "ln ../notes.md src/x; : > src/x",
        "link ~/notes.md x; : > x",
        "cp -s ~/notes.md x; truncate -s 0 x",
        "cp -l ~/notes.md src; echo hi > src/notes.md",
        "ln -s ~/notes.md x; mv x y; echo hi > y",
        "ln -s ~/notes.md src/x; mv src lib; echo hi > lib/x",
        "mv old x; echo hi > x",
        "cp -P old x; echo hi > x",
        "cp -r box other; echo hi > other/inner",
        "mv box a; mv a b; echo hi > b/inner",
        "t=$(mktemp -d); ln -s ~/notes.md $t/x; echo hi > $t/x",
        "sh -c 'ln -s ~/notes.md x'; echo hi > x",
    ];
    assert_all_change(&calls.map(|call| (call, "writes ~/notes.md")));
}

#[test]
fn folders_and_globs_lead_through_links_too() {
    assert_all_change(&[
        ("ln -s ~/papers x && rm -rf x/*", "deletes ~/papers/*"),
        ("ln -s ~/notes.md src/x.md; truncate -s 0 src/*.md", "writes src/*.md, writes ~/notes.md"),
        ("cp -al ~/papers x; echo hi > x/deep/b.md", "writes ~/papers/deep/b.md"),
        ("cp -rs ~/papers x; truncate -s 0 x/*.md", "writes x/*.md, writes ~/papers/a.md"),
        ("cp -al ~/papers x; cp -r new/. x", "writes x, writes ~/papers"),
        ("ln -s ~/notes.md src/a.md; cp -r new/. src", "writes src, writes ~/notes.md"),
        ("ln -s \"$folder\" x; rm -rf x/build", "deletes …/build"),
        ("ln -s ~/\"$name\" x; echo hi > x", "writes ~/…"),
    ]);
}

#[test]
fn what_takes_only_the_link_leaves_its_target_alone() {
    assert_all_change(&[
        ("ln -s ~/papers x; rm -rf x", "deletes x"),
        ("ln ~/notes.md x; rm x", "deletes x"),
        ("ln -s ~/notes.md x; rm x; echo hi > x", "writes x"),
        ("ln -s ~/notes.md x; mv plain x; echo hi > x", "writes x"),
        ("ln -s ~/notes.md x; mv x y; echo hi > x", "writes x"),
        ("ln -s ~/notes.md x; cp x y; echo hi > y", "writes y"),
        ("cp -al ~/papers x; rm -rf x/*", "deletes x/*"),
        ("cp -al ~/papers x; echo hi > x/other.md", "writes x/other.md"),
        ("cp -r ~/papers x; echo hi > x/a.md", "writes x/a.md"),
        ("ssh web ln -s ~/notes.md $PWD/x; echo hi > x", "writes x"),
    ]);
}

#[test]
fn where_the_link_may_not_be_made_both_outcomes_count() {
    assert_all_change(&[
        ("ln -s ~/notes.md plain; echo hi > plain", "writes ~/notes.md, writes plain"),
        ("make && ln -s ~/notes.md x; echo hi > x", "writes ~/notes.md, writes x"),
        ("ln -sfn v2 current; rm -rf current/*", "deletes v2/*, deletes ~/papers/*"),
        ("rm current; ln -s v2 current; rm -rf current/*", "deletes v2/*, deletes ~/papers/*"),
    ]);
}

#[test]
fn the_path_rules_see_the_real_target() {
    let rows: [(&str, &[&str]); 7] = [
        ("ln -s ~/papers x && rm -rf x/*", &["files.delete-elsewhere"]),
        ("ln .env x; cat x", &["secrets.show-file"]),
        ("ln -s .env x; echo hi > x", &["files.replace-secret"]),
        ("ln -s /etc/hosts x; echo hi > x", &["machine.system-file"]),
        ("ln -sfn v2 current && rm -rf current/*", &[]),
        ("ln -s ~/notes.md x && cat x && rm x", &[]),
        ("ln -s \"$(which node)\" node && ./node --version", &[]),
    ];
    assert_none_wrong(rows.iter().filter_map(|(call, expected)| {
        let found = objections(&judged(call));
        (found != *expected).then(|| format!("{call}: {found:?}"))
    }));
}
