use crate::examples::*;
use interlock_approvals::{HeldCall, Request};
use model::{Cloud, Fingerprint, Observation, Witness};

fn standing() -> Request {
    answered(APPROVE_FOR_SESSION, vec![pushing("main", "a1")])
}

#[test]
fn a_standing_grant_serves_its_own_session_for_a_day() {
    for (moment, stands) in
        [(moment("call", DAY), true), (moment("call", DAY + 1), false), (in_other_session(moment("call", 1)), false)]
    {
        assert_eq!(standing().stands_for(&moment), stands, "{moment:?}");
    }
}

#[test]
fn a_standing_grant_covers_the_same_rules_in_the_same_place() {
    let main = || vec![pushing("main", "b2")];
    let more_rules = Some(vec!["git.push".into(), "git.push-tags".into()]);
    for (case, call, seen, is_covered) in [
        ("other commits and words", call("git push"), main(), true),
        ("another branch", push(), vec![pushing("next", "a1")], false),
        ("one more branch", push(), vec![pushing("main", "a1"), pushing("next", "a1")], false),
        ("no known place", push(), Vec::new(), false),
        ("from another checkout", HeldCall { project: "/other".into(), ..push() }, main(), false),
        ("one more rule", HeldCall { repeatable_rules: more_rules, ..push() }, main(), false),
        ("a rule that must ask", HeldCall { repeatable_rules: None, ..push() }, main(), false),
        ("without the sandbox", HeldCall { disables_sandbox: true, ..push() }, main(), false),
    ] {
        assert_eq!(standing().covers(&Request { call, ..pending() }, &seen), is_covered, "{case}");
    }
}

#[test]
fn a_grant_for_one_call_covers_no_other() {
    let request = answered(APPROVE, vec![pushing("main", "a1")]);
    assert!(!request.stands_for(&moment("call", 1)));
    assert!(!request.covers(&pending(), &[pushing("main", "a1")]));
}

#[test]
fn the_dialog_offers_a_grant_for_a_rule_only_where_it_can_name_the_place() {
    let context = |named: Option<&str>| -> Observation {
        observed(Witness::KubeContext { named: named.map(Into::into), config: None }, "staging")
    };
    let after_other_parts = || HeldCall { changes_first: true, ..push() };
    for (call, seen, place) in [
        (push(), pushing("main", "a1"), Some("origin/main")),
        (push(), context(None), Some("kube context staging")),
        (after_other_parts(), context(Some("staging")), Some("kube context staging")),
        (after_other_parts(), context(None), None),
        (push(), on_branch("main"), None),
        (HeldCall { command: "x".repeat(3000), ..push() }, pushing("main", "a1"), None),
    ] {
        let dialog = Request { call, ..pending() }.show(vec![seen], &moment("dialog", 0)).unwrap().dialog;
        let expected = place.map(|place| format!("Approve for this session -- git.push on {place} [P-8072af80]"));
        assert_eq!(dialog.options.get(2).map(|option| option.label.clone()), expected);
    }
}

/// A request that no rule's grant could cover, whose held parts do `steps`.
fn routine(steps: &[&str]) -> Request {
    let routine_steps = Some(steps.iter().map(|step| Fingerprint::of([step])).collect());
    Request { call: HeldCall { repeatable_rules: None, routine_steps, ..push() }, ..pending() }
}

#[test]
fn a_grant_for_the_same_call_outlasts_new_work_but_not_a_new_target() {
    let context = |name| observed(Witness::KubeContext { named: None, config: None }, name);
    let profile = |name| observed(Witness::CloudProfile { cloud: Cloud::Aws, named: None }, name);
    let plan = |text| observed(Witness::Plan("plan.md".into()), text);
    let file = |text| observed(Witness::Contents("app.yaml".into()), text);
    let workspace = |name: &str, files| Observation {
        stake: Some(name.into()),
        ..observed(Witness::Terraform { folder: "/project".into(), workspace: None }, files)
    };
    for (then, now, is_covered) in [
        (pushing("main", "a1"), pushing("main", "b2"), true),
        (on_branch("main"), on_branch("topic"), true),
        (file("old"), file("new"), true),
        (workspace("dev", "old"), workspace("dev", "new"), true),
        (context("kind"), context("kind"), true),
        (pushing("main", "a1"), pushing("release", "a1"), false),
        (context("kind"), context("prod"), false),
        (profile("dev"), profile("prod"), false),
        (workspace("dev", "old"), workspace("prod", "old"), false),
        (plan("one"), plan("two"), false),
    ] {
        let mut request = routine(&["step"]);
        request.grant_standing(vec![then.clone()], second(1)).unwrap();
        assert_eq!(request.covers(&routine(&["step"]), std::slice::from_ref(&now)), is_covered, "{then:?} {now:?}");
    }
}

#[test]
fn a_grant_for_the_same_call_covers_no_other_command_or_step() {
    let mut request = routine(&["one", "two"]);
    let dialog = request.show(Vec::new(), &moment("dialog", 0)).unwrap().dialog;
    let label = "Approve for this session -- git push origin main in this folder [P-8072af80]";
    assert_eq!(dialog.options[2].label, label);
    answer(&mut request, label, &moment("dialog", 0)).unwrap();
    for (case, other, is_covered) in [
        ("fewer steps", routine(&["two"]), true),
        ("a new step", routine(&["one", "three"]), false),
        ("another command or folder", Request { key: Fingerprint::of(["other"]), ..routine(&["one"]) }, false),
        ("no longer routine", pending(), false),
    ] {
        assert_eq!(request.covers(&other, &[]), is_covered, "{case}");
    }
}

#[test]
fn a_grave_call_gets_no_standing_grant_from_a_terminal_either() {
    let mut request = Request { call: HeldCall { repeatable_rules: None, ..push() }, ..pending() };
    assert!(request.grant_standing(Vec::new(), second(1)).is_err());
    assert!(!request.stands_for(&moment("call", 2)));
}

#[test]
fn a_dialog_about_other_steps_decides_nothing() {
    let mut requests = vec![routine(&["one"])];
    let dialog = requests[0].show(Vec::new(), &moment("dialog", 0)).unwrap().dialog;
    interlock_approvals::attempt(&mut requests, routine(&["two"]), None, &moment("again", 1));
    assert_eq!(answer(&mut requests[0], &dialog.options[2].label, &moment("dialog", 2)), None);
}
