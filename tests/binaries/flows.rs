//! `workflow start`, the default way forward, and the built-in flows other than tdd.

use crate::{assert_contains, race, scratch};
use scratch::Scratch;
use serde_json::json;

const ADVANCE: &str = "interlock state advance";
const USER_POLICY: &str = "../.config/interlock/policy.toml";

fn statuses(scratch: &Scratch) -> String {
    let roadmap = scratch.interlock("roadmap read --json").json()["roadmap"].clone();
    let status = |phase: &serde_json::Value| phase["status"].as_str().unwrap().to_owned();
    roadmap.as_array().unwrap().iter().map(status).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_quick_fix_needs_passing_checks_and_leaves_nothing_else_in_git() {
    let scratch = scratch();
    for round in 1..=2 {
        assert!(scratch.bash("interlock workflow start Typo --flow quick").is_silent());
        let started = scratch.in_folder("src").interlock("workflow start Typo --flow Quick").succeeded().stdout;
        assert_contains(&started, &["flow:  quick", "step:  execute", &format!("0{round}-typo")]);
        assert!(scratch.write_tool("src/main.rs").is_silent() && scratch.bash(ADVANCE).is_silent());
        scratch.write("src/main.rs", &round.to_string());
        scratch.interlock("state advance").succeeded();
        assert_contains(&scratch.interlock("state advance").error(), &["haven't been run in this phase"]);
        scratch.run_checks("false");
        assert_contains(&scratch.interlock("state advance").error(), &["last run of the checks failed"]);
        scratch.run_checks("true");
        assert!(scratch.bash(ADVANCE).is_silent());
        scratch.interlock("state advance").succeeded();
        assert_eq!(scratch.step(), "idle");
        assert_eq!(scratch.shell("git status --porcelain -uall"), " M src/main.rs\n");
    }
    assert!(!scratch.path(".interlock/phases").exists());
    assert_contains(&scratch.interlock("state advance").error(), &["is idle", "workflow start"]);
}

#[test]
fn the_default_flow_is_full_and_the_default_way_takes_every_step_to_idle() {
    let scratch = scratch();
    scratch.interlock("workflow start Login").succeeded();
    scratch.interlock("roadmap add Billing --deps login").succeeded();
    for step in "triage research discuss plan plan-review execute checks verify review learn".split(' ') {
        assert_eq!(scratch.step(), step);
        scratch.supply_evidence();
        assert_eq!(scratch.bash(ADVANCE).verdict(), if step == "plan-review" { "hold" } else { "pass" }, "{step}");
        scratch.interlock("state advance").succeeded();
    }
    assert_eq!([scratch.step(), statuses(&scratch)], ["idle", "complete in-progress"]);
    assert!(scratch.path("docs/learn/index.md").exists());
}

#[test]
fn a_bad_start_or_phase_is_refused_and_changes_nothing() {
    let scratch = scratch();
    assert_contains(
        &scratch.interlock("workflow start A --flow qick").error(),
        &["no flow `qick`", "full, quick, tdd"],
    );
    assert_contains(&scratch.interlock("workflow start ../").error(), &["needs a letter or a digit"]);
    assert!(!scratch.path(".interlock").exists());
    scratch.start_workflow("");
    let before = scratch.read(".interlock/state.json");
    assert_contains(&scratch.interlock("workflow start Billing").error(), &["depends on `Login`"]);
    assert_contains(&scratch.interlock("roadmap add LOGIN --deps Z").error(), &["`Login` already", "depends on `Z`"]);
    assert_eq!(scratch.read(".interlock/state.json"), before);
}

#[test]
fn a_start_takes_up_the_phase_of_its_name_or_goes_before_the_roadmap() {
    let scratch = scratch();
    scratch.start_workflow("");
    let started = scratch.interlock("workflow start Hotfix --flow quick").succeeded().stdout;
    assert_contains(&started, &["03-hotfix", "`Login` is pending again"]);
    scratch.interlock("todo add --title Tidy").succeeded();
    scratch.interlock("todo update --id tidy --status done").succeeded();
    scratch.interlock("phase skip").succeeded();
    assert_eq!([scratch.step(), statuses(&scratch)], ["idle", "in-progress pending skipped"]);
    assert_contains(&scratch.interlock("workflow start login --flow tdd").succeeded().stdout, &["01-login (of 3)"]);
    assert_contains(&scratch.interlock("status").stdout, &["idle → [red] → green → refactor", "in flow `tdd`"]);
    assert_contains(&scratch.interlock("status --line").stdout, &["01-login 1/3 [tdd: red]"]);
}

#[test]
fn a_roadmap_that_is_full_of_finished_phases_starts_anew() {
    let scratch = scratch();
    scratch.interlock("workflow init").succeeded();
    let phase =
        |number| json!({ "name": format!("Fix {number}"), "status": if number < 99 { "complete" } else { "pending" } });
    scratch.interlock_with("roadmap create", json!((1..=99).map(phase).collect::<Vec<_>>())).succeeded();
    assert_contains(&scratch.interlock("workflow start More").error(), &["99 phases", "roadmap create"]);
    scratch.interlock("phase skip").succeeded();
    assert_contains(&scratch.interlock("workflow start More").succeeded().stdout, &["01-more (of 1)"]);
}

#[test]
fn changing_flow_in_mid_phase_is_held_however_it_is_spelled() {
    let scratch = scratch();
    scratch.start_workflow("triage plan");
    for command in [
        "interlock workflow start Login --flow quick",
        "interlock workflow start --flow=quick Other",
        "interlock workflow start Other",
        "cd src && interlock --json workflow start Other --flow \"$(cat flow)\"",
        "cd \"$X\" && interlock workflow start Other --flow quick",
        "cd /tmp && interlock workflow start Other --flow quick --checkout ~/project",
    ] {
        assert_contains(&scratch.dialog(command), &["leaves the workflow's steps"]);
    }
    assert!(scratch.bash("interlock workflow start Other --flow qick").is_silent(), "the command refuses that");
    assert!(scratch.bash("interlock roadmap add Later").is_silent());
    scratch.interlock("workflow start Login --flow quick").succeeded();
    assert!(scratch.write_tool("src/main.rs").is_silent());
}

#[test]
fn the_policy_limits_the_flows_that_an_agent_starts_and_a_project_can_only_narrow_that() {
    let scratch = scratch();
    scratch.write(USER_POLICY, "[workflow]\nflows = [\"TDD\", \"quick\"]");
    scratch.write(".interlock/policy.toml", "[workflow]\nflows = [\"tdd\", \"full\"]");
    for flow in ["quick", "full", "$NAME"] {
        let refusal = scratch.bash(&format!("interlock workflow start Fix --flow {flow}"));
        assert_eq!(refusal.verdict(), "deny");
        assert_contains(&refusal.reason(), &["may not start flow", "policy.toml:", "one of: tdd"]);
    }
    assert_contains(&scratch.as_agent().interlock("workflow start Fix --flow quick").error(), &["may not start"]);
    scratch.interlock("workflow init").succeeded();
    assert_eq!(scratch.bash("interlock state advance --to-step triage").verdict(), "deny");
    assert_contains(&scratch.as_agent().interlock("state advance").error(), &["may not start flow `full`"]);
    assert!(scratch.bash("interlock workflow start Fix").is_silent());
    assert_eq!(scratch.as_agent().interlock("workflow start Fix --json").json()["flow"], "tdd");
    scratch.interlock("workflow start Fix --flow quick").succeeded();
    assert!(scratch.bash(ADVANCE).is_silent(), "a flow that a person has started goes on");
}

#[test]
fn of_racing_default_advances_none_passes_a_step_without_its_evidence() {
    let scratch = scratch();
    scratch.interlock("workflow start Login").succeeded();
    let codes = race(16, || scratch.interlock("state advance").code);
    assert_eq!((codes.iter().filter(|code| **code == Some(0)).count(), scratch.step().as_str()), (1, "research"));
}

#[test]
fn after_a_reviews_small_fix_only_the_checks_are_redone() {
    let scratch = scratch();
    scratch.start_workflow("triage plan plan-review execute checks verify review");
    scratch.supply_evidence();
    assert_contains(&scratch.write_tool("src/main.rs").reason(), &["small fix", "--to-step checks"]);
    assert!(scratch.bash("interlock state advance --to-step checks").is_silent());
    scratch.interlock("state advance --to-step checks").succeeded();
    scratch.write("src/main.rs", "fixed");
    assert_contains(&scratch.interlock("state advance").error(), &["has changed since the checks passed"]);
    scratch.run_checks("true");
    scratch.shell("interlock state advance; interlock todo add --title Tidy");
    scratch.interlock("todo update --id tidy --status done --verification-criterion ac-1").succeeded();
    scratch.interlock("state advance").succeeded();
    assert_eq!(scratch.step(), "learn");
}

#[test]
fn a_small_fix_stands_in_for_no_audit_and_ends_at_any_other_way() {
    let scratch = scratch();
    scratch.start_workflow("triage plan plan-review execute checks verify review");
    scratch.shell("interlock state advance --to-step checks; interlock state advance");
    assert_contains(&scratch.interlock("state advance").error(), &["audits/REVIEWER.md` is missing"]);
    scratch.advance("checks execute checks");
    assert_contains(&scratch.interlock("state advance --to-step review").error(), &["verify, execute"]);
    scratch.advance("verify review");
    assert_contains(&scratch.interlock("state advance").error(), &["hasn't been written since"]);
}
