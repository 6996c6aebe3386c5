use crate::{assert_contains, race, scratch};
use scratch::Scratch;
use std::collections::BTreeSet;

/// The id and the path.
pub fn new(scratch: &Scratch, arguments: &str) -> (String, String) {
    let made = scratch.interlock(&format!("plan new {arguments} --json")).succeeded().json();
    (made["id"].as_str().unwrap().into(), made["path"].as_str().unwrap().into())
}

/// A scope, research, a design and a plan.
pub fn chain(scratch: &Scratch, title: &str) -> [(String, String); 4] {
    let scope = new(scratch, &format!("scope --title {title} --mode detailed"));
    let research = new(scratch, &format!("research --title Next --from {}", scope.0));
    let design = new(scratch, &format!("design --title Next --complexity LOW --from {}", research.0));
    let plan = new(scratch, &format!("plan --title {title} --from {}", design.0));
    [scope, research, design, plan]
}

pub fn edit(scratch: &Scratch, path: &str, old: &str, new: &str) {
    assert_contains(&scratch.read(path), &[old]);
    scratch.write(path, &scratch.read(path).replace(old, new));
}

#[test]
fn each_kind_counts_alone_and_inherits_ids_mode_and_risk() {
    let scratch = scratch();
    scratch.write("docs/plans/.scope/2020-01-01-007-scope.md", "");
    let [scope, research, design, plan] = chain(&scratch.in_folder("src"), "Refunds-for-the-Shop");
    assert_eq!(
        [&scope.0[10..], &research.0[10..], &design.0[10..], &plan.0[10..]],
        ["-001-scope", "-001-research", "-001-design", "-001"]
    );
    assert_eq!(scratch.path(format!("docs/plans/.design/{}.md", design.0)), scratch.path(design.1));
    assert_eq!(scratch.path(format!("docs/plans/{}-refunds-shop.md", plan.0)), scratch.path(&plan.1));
    let links = format!("scope-id: {}\nresearch-id: {}\ndesign-id: {}\n", scope.0, research.0, design.0);
    let inherited = ["interactionMode: detailed", "risk_level: CRITICAL", "complexity: LOW", "tier: deep"];
    assert_contains(&scratch.read(&plan.1), &[&inherited[..], &[&links]].concat());
}

#[test]
fn racing_artifacts_get_distinct_ids_also_after_a_deletion() {
    let scratch = scratch();
    let first: BTreeSet<_> = race(32, || new(&scratch, "plan --title Same")).into_iter().collect();
    std::fs::remove_file(&first.iter().nth(4).unwrap().1).unwrap();
    let all = first.into_iter().chain(race(32, || new(&scratch, "plan --title Other")));
    assert_eq!(all.map(|(id, _)| id).collect::<BTreeSet<_>>().len(), 64);
    assert_eq!(scratch.files("docs/plans").len(), 63);
}

#[test]
fn the_id_of_a_deleted_artifact_is_not_given_out_again() {
    let scratch = scratch();
    for number in ["-001", "-002", "-003"] {
        for (id, _) in chain(&scratch, "Colours") {
            assert_eq!(&id[10..14], number);
        }
        std::fs::remove_dir_all(scratch.path("docs")).unwrap();
    }
    assert_eq!(scratch.shell("git status --porcelain"), "");
}

#[test]
fn an_id_from_another_checkout_stays_taken_while_a_commit_or_a_link_shows_it() {
    let scratch = scratch();
    let day = new(&scratch, "scope --title One").0[..10].to_owned();
    scratch.write(format!("docs/plans/{day}-004-theirs.md"), "");
    scratch.shell("git add -A; git commit -qm Theirs; git rm -q docs/plans/*.md; git commit -qm Gone");
    assert_eq!(new(&scratch, "plan --title Ours").0, format!("{day}-005"));
    scratch.write(".interlock/phases/01-login/plan.md", &format!("---\nplan-id: {day}-008\n---\n"));
    scratch.write(format!("docs/plans/{day}-002-old.md"), &format!("---\nscope-id: {day}-020-scope\n---\n"));
    assert_eq!(new(&scratch, "plan --title Ours").0, format!("{day}-009"));
    assert_eq!(new(&scratch, "scope --title Two").0, format!("{day}-021-scope"));
}

#[test]
fn starting_over_keeps_every_earlier_text_or_changes_nothing() {
    let scratch = scratch();
    let (id, path) = new(&scratch, "plan --title Colours");
    let again = format!("plan new plan --title Colours --reuse {id}");
    scratch.write(".interlock/replaced", "a file where the folder belongs");
    scratch.write(&path, "Mine");
    assert_contains(&scratch.interlock(&again).error(), &["cannot create"]);
    assert_eq!(scratch.read(&path), "Mine");

    std::fs::remove_file(scratch.path(".interlock/replaced")).unwrap();
    let texts: [&[u8]; 2] = [b"\xef\xbb\xbfFirst\r\n", b"Caf\xe9"];
    let copies = texts.map(|text| {
        std::fs::write(&path, text).unwrap();
        scratch.interlock(&format!("{again} --json")).succeeded().json()["replaced"].as_str().unwrap().to_owned()
    });
    assert_eq!(copies.map(|copy| std::fs::read(copy).unwrap()), texts);
    assert_contains(&scratch.interlock(&again).succeeded().stdout, &[&format!(".interlock/replaced/{id}.3.md")]);
}

#[test]
fn a_retry_keeps_the_id_the_file_and_the_chain() {
    let scratch = scratch();
    let [.., design, plan] = chain(&scratch, "Colours");
    assert_eq!(new(&scratch, &format!("plan --title Shades --preference deep --reuse {}", plan.0)), plan);
    assert_contains(&scratch.read(&plan.1), &["# Shades", &design.0, "detailed", "tier: deep\ntier_recommended: fast"]);
    new(&scratch, &format!("plan --title Shades --risk HIGH --reuse {}", plan.0));
    new(&scratch, &format!("plan --title Shades --reuse {}", plan.0));
    assert_contains(&scratch.read(&plan.1), &["risk_level: HIGH", "tier: deep\ntier_recommended: standard"]);
    assert_eq!(scratch.files("docs/plans").len(), 4);
}

#[test]
fn a_flag_that_the_kind_cannot_hold_is_not_dropped_in_silence() {
    let scratch = scratch();
    let made = scratch.interlock("plan new design --title T --risk CRITICAL --tier deep").succeeded();
    assert_contains(&made.stderr, &["--risk is ignored", "--preference is ignored"]);
}

#[test]
fn what_an_earlier_artifact_lacks_is_assumed_with_a_warning() {
    let scratch = scratch();
    let [_, research, design, _] = chain(&scratch, "Colours");
    edit(&scratch, &research.1, "risk_level: LOW\n", "");
    edit(&scratch, &design.1, "interactionMode: detailed\nstatus: pending\ncomplexity: LOW\n", "");
    let made = scratch.interlock(&format!("plan new plan --title Again --from {} --json", design.0)).succeeded();
    assert_contains(&made.stderr, &["no interactionMode", "no complexity", "no risk_level"]);
    let expected = "interactionMode: smart\nstatus: pending\nrisk_level: MEDIUM\ncomplexity: MEDIUM\ntier: standard";
    assert_contains(&scratch.read(made.json()["path"].as_str().unwrap()), &[expected]);
}

#[test]
fn a_refusal_writes_nothing() {
    let scratch = scratch();
    let (scope, _) = new(&scratch, "scope --title One");
    scratch.write("docs/plans/.design", "a file where the folder belongs");
    for (arguments, fault) in [
        ("scope --title=", "must not be blank"),
        ("scope --title T --mode turbo", "`turbo` is not an interaction mode"),
        ("research --title T --from ../../x", "is not an id"),
        ("research --title T --from 2020-01-01-001-scope", "there is no scope 2020-01-01-001-scope"),
        ("scope --title T --reuse 2020-01-01-001-scope", "there is no scope"),
        (&format!("scope --title T --from {scope}"), "can't follow"),
        (&format!("plan --title T --reuse {scope}"), "not of a plan"),
        ("design --title T", "cannot create"),
    ] {
        assert_contains(&scratch.interlock(&format!("plan new {arguments}")).error(), &[fault]);
    }
    assert_eq!(scratch.files("docs").len(), 2);
}

#[test]
fn every_template_passes_until_it_claims_to_be_complete() {
    let scratch = scratch();
    for (_, path) in chain(&scratch, "Colours") {
        assert_contains(&scratch.interlock(&format!("plan check {path}")).succeeded().stdout, &["is empty"]);
    }
    for (tier, sections) in [("fast", 5), ("standard", 8), ("deep", 9)] {
        let title = "A: \"b\" #c\n---\ntier: none <!-- \x1b[2J";
        let made =
            scratch.run("interlock", &["plan", "new", "plan", "--tier", tier, "--json", "--title", title], "").json();
        let path = made["path"].as_str().unwrap();
        let check = || scratch.interlock(&format!("plan check {}", made["id"].as_str().unwrap()));
        assert_eq!(check().succeeded().stdout.matches("is empty").count(), sections);
        edit(&scratch, path, "status: pending", "status: complete");
        assert_eq!((check().code, check().stdout.matches("error: line").count()), (Some(1), sections));
    }
}

#[test]
fn check_finds_each_fault_however_the_file_was_saved() {
    let scratch = scratch();
    let [scope, research, design, plan] = chain(&scratch, "Deploy-the-API");
    let (other_scope, clean) = (new(&scratch, "scope --title Other").0, scratch.read(&plan.1));
    for (old, new, code, finding) in [
        ("## Overview", "## 1. OVERVIEW (short)", 0, "passes"),
        ("## ", "# ", 0, "passes"),
        ("Risk Analysis & Mitigation", "Risks and Mitigations", 0, "passes"),
        ("type: plan", "type: design", 1, "its folder makes it a plan"),
        ("## Learning Gaps", "```\n## Learning Gaps\n```", 1, "`Learning Gaps` is missing"),
        ("tier: standard", "tier: deep", 1, "`Cross-System Integration Map` is missing"),
        ("tier: standard", "tier: huge", 1, "`huge` is not a tier"),
        ("tier: standard\n", "", 1, "tier is missing"),
        ("tier: standard", "tier: fast", 1, "below the risk floor"),
        (
            "HIGH\ncomplexity: LOW\ntier: standard",
            "LOW\ntier: fast",
            1,
            &format!("HIGH risk, as docs/plans/.research/{}", research.0),
        ),
        ("complexity: LOW\ntier: standard", "tier: deep", 1, "complexity is missing"),
        (&scope.0, &other_scope, 1, &format!("scope-id must be {}", scope.0)),
        (&design.0, "2020-01-01-001-design", 1, "there is no design"),
        (&design.0, &scope.0, 1, "must be the id of a design"),
        (&design.0, "", 1, "design-id is missing"),
        (&design.0, "none", 0, "warning: it rests on no design"),
        (&format!("plan-id: {}", plan.0), "plan-id: 2020-01-01-001", 1, "the file's name says"),
        ("detailed", "autopilot", 0, "warning: interactionMode has changed"),
        ("interactionMode: detailed\n", "", 0, "warning: no interactionMode"),
        ("## Implementation Units", "## Implementation Units\n### Unit 1: All", 0, "fewer than the 2 phases"),
    ] {
        let text = clean.replace(old, new);
        for text in [format!("\u{feff}\r\n{}", text.replace('\n', "\r\n\r\n").replace("tier:", "Tier:")), text] {
            scratch.write(&plan.1, &text);
            let checked = scratch.interlock(&format!("plan check {}", plan.1));
            assert_contains(&checked.stdout, &[finding]);
            assert_eq!(checked.code, Some(code), "{checked:#?}");
        }
    }
}

#[test]
fn the_list_has_every_artifact_the_newest_first_and_names_a_broken_one() {
    let scratch = scratch();
    assert_contains(&scratch.interlock("plan list").succeeded().stdout, &["No plans"]);
    let [scope, research, design, plan] = chain(&scratch, "Refunds");
    let old = "\u{feff}---\r\nTitle: \"Old \\e[2J\"\r\nStatus: Complete\r\ntier: fast\r\n---\r\n";
    scratch.write("docs/plans/2020-01-01-002-old.md", old);
    scratch.write("docs/plans/2020-01-01-010-broken.md", "---\ntier: huge\n---\n");
    scratch.write("docs/plans/README.md", "No plan");

    let all = scratch.in_folder("src").interlock("plan list --json").succeeded().json();
    let ids: Vec<&str> = all["plans"].as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap()).collect();
    assert_eq!(ids, [&*plan.0, &design.0, &research.0, &scope.0, "2020-01-01-010", "2020-01-01-002"]);
    assert_eq!([&all["plans"][0]["path"], &all["plans"][3]["kind"]], [&*plan.1, "scope"]);

    let listed = scratch.interlock("plan list plan").succeeded();
    let day = &plan.0;
    assert_eq!(
        listed.stdout,
        format!(
            "id              status      tier  title          path
{day}  pending     deep  Refunds        docs/plans/{day}-refunds.md
2020-01-01-010  unreadable  -     -              docs/plans/2020-01-01-010-broken.md
2020-01-01-002  complete    fast  Old \\u{{1b}}[2J  docs/plans/2020-01-01-002-old.md
"
        )
    );
    assert_contains(&listed.stderr, &["010-broken.md", "`huge` is not a tier"]);
    assert_contains(&scratch.interlock("plan list poem").error(), &["not a kind of artifact"]);
    let reviewer = serde_json::json!({ "agent_id": "a1", "agent_type": "code-review" });
    scratch.interlock("install").succeeded();
    assert!(scratch.send_changed(&scratch.bash_call("interlock plan list"), reviewer).is_silent());
}
