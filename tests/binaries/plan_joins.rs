use crate::plan_artifacts::{chain, edit};
use crate::{assert_contains, scratch};

#[test]
fn a_linked_plan_must_pass_on_both_moves_towards_execute() {
    let scratch = scratch();
    scratch.start_workflow("triage plan");
    let [.., (id, path)] = chain(&scratch, "Refunds");
    let advance = |step: &str| scratch.interlock(&format!("state advance --to-step {step}"));
    for (link, fault) in
        [("2020-01-01-001", "there is no plan"), ("soon", "`soon` is not an id"), ("[", "not valid YAML")]
    {
        scratch.write_artifact("plan.md", &format!("---\nplan-id: {link}\n---\nPlan"));
        assert_contains(&advance("plan-review").error(), &["01-login/plan.md", fault]);
    }
    scratch.write_artifact("plan.md", &format!("\u{feff}---\r\nPlan_ID: {id}\r\n---\r\nPlan"));
    for step in ["plan-review", "execute"] {
        edit(&scratch, &path, "tier: deep", "tier: fast");
        let before = scratch.step();
        assert_contains(&advance(step).error(), &["cannot leave step", &id, "below the risk floor"]);
        assert_eq!(scratch.step(), before);
        edit(&scratch, &path, "tier: fast", "tier: deep");
        advance(step).succeeded();
        scratch.write_artifact("plan-review.md", "Fine");
    }
    std::fs::remove_file(path).unwrap();
    advance("plan").succeeded();
}

const TO_LEARN: &str = "plan-review execute checks verify review learn";

#[test]
fn completing_a_phase_indexes_its_lesson() {
    let scratch = scratch();
    scratch.start_workflow(&format!("triage plan {TO_LEARN} execute checks verify review learn"));
    assert!(!scratch.path("docs/learn").exists(), "the way back completes nothing");
    scratch.write_artifact("learn.md", "# Lessons\n\nCookies: set\nSameSite.\n\nMore.");
    assert_contains(&scratch.interlock("state advance --to-step plan").succeeded().stdout, &["docs/learn/index.md"]);
    scratch.advance(TO_LEARN);
    scratch.write_artifact("learn.md", "---\ndomain: invoices\napplicability: direct\nsummary: Round once\n---\nText");
    scratch.interlock("state advance --to-step idle").succeeded();
    assert_eq!(
        scratch.interlock("plan learnings login,invoice").stdout,
        "HIGH    .interlock/phases/02-billing/learn.md  Round once\n\
         MEDIUM  .interlock/phases/01-login/learn.md  Cookies: set SameSite.\n"
    );
}

#[test]
fn a_lesson_that_cannot_be_indexed_stops_nobody() {
    let scratch = scratch();
    scratch.start_workflow(&format!("triage plan {TO_LEARN}"));
    scratch.write_artifact("learn.md", "---\napplicability: maybe\n---\nText");
    assert_contains(&scratch.interlock("state advance --to-step plan").succeeded().stdout, &["warning", "`maybe`"]);
    scratch.advance(TO_LEARN);
    scratch.write(".interlock/policy.toml", "[workflow]\nalways_writable = []");
    scratch.supply_evidence();
    let advanced = scratch.interlock("state advance --to-step idle --json").succeeded().json();
    assert_contains(advanced["lesson"].as_str().unwrap(), &["always_writable"]);
    assert!(!scratch.path("docs/learn").exists());
}

#[test]
fn units_become_todos_once() {
    let scratch = scratch();
    let [.., (id, path)] = chain(&scratch, "Colours");
    let tasks = |flags: &str| scratch.interlock(&format!("plan tasks {id} {flags}"));
    assert_contains(&tasks("").error(), &["no plan with units"]);
    let units =
        "### Phase 1: Base\n#### Unit 1: Palette\nIn theme.rs\n##### Risks\nFew\n### Phase 2\n#### Unit 2 – Switch\n";
    edit(&scratch, &path, "## Risk Analysis", &format!("{units}## Risk Analysis"));
    assert_eq!(tasks("--dry-run").stdout, "new    Palette\nnew    Switch\n");
    assert_eq!(tasks("").stdout, "added  palette  Palette\nadded  switch  Switch\n");
    assert_eq!(tasks("").stdout, "kept   palette  Palette\nkept   switch  Switch\n");
    let todos = scratch.interlock("todo list --json").json();
    assert_eq!(todos["total"], 2);
    assert_eq!(
        [&todos["todos"][0]["body"], &todos["todos"][0]["source"]],
        ["In theme.rs\n##### Risks\nFew", &format!("plan:{id}")]
    );
}

#[test]
fn todos_keep_the_order_of_the_plan() {
    let scratch = scratch();
    let [.., (id, path)] = chain(&scratch, "Colours");
    let titles: Vec<String> = ('a'..='z').rev().map(String::from).collect();
    edit(&scratch, &path, "## Risk Analysis", &format!("- {}\n## Risk Analysis", titles.join("\n- ")));
    scratch.interlock(&format!("plan tasks {id}")).succeeded();
    let todos = scratch.interlock("todo list --json").json();
    let listed: Vec<&str> = todos["todos"].as_array().unwrap().iter().map(|it| it["title"].as_str().unwrap()).collect();
    assert_eq!(listed, titles);
}

#[test]
fn the_cli_is_no_way_around_the_gate() {
    let scratch = scratch();
    scratch.start_workflow("triage research");
    scratch.shell("git init -q ../other");
    let writers = ["plan new scope --title T", "plan new plan --title T", "plan learnings add --file entry.json"];
    let others =
        ["plan learnings 'add a cache'", "plan check x.md", "plan tasks x.md", "node create --map m --title T"];
    let verdict = |command: &str| scratch.bash(&format!("cd src && interlock {command}")).verdict();
    assert_eq!(writers.map(verdict), ["pass"; 3]);
    scratch.write(".interlock/policy.toml", "[workflow]\nalways_writable = []");
    assert_eq!(
        (writers.map(verdict), others.map(verdict)),
        (["deny"; 3].map(String::from), ["pass"; 4].map(String::from))
    );
    assert_eq!(scratch.bash("cd ../other && interlock plan new scope --title T").verdict(), "pass");
    assert_ne!(verdict("node create --map m --title T --file ../.env"), "pass");
}
