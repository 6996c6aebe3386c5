use crate::{assert_contains, scratch};
use scratch::Scratch;
use serde_json::{Value, json};

fn risk(scratch: &Scratch, text: &str) -> Value {
    scratch.run("interlock", &["plan", "risk", "-", "--patterns", "3", "--json"], text).succeeded().json()
}

#[test]
fn risk_names_the_words_and_what_follows_from_them() {
    let rated = risk(&scratch(), "Two Endpoints for the deployment");
    assert_eq!([&rated["risk_level"], &rated["research"], &rated["validators"][3]], ["HIGH", "optional", "security"]);
    assert_eq!(rated["areas"][0], json!({ "area": "APIs", "category": "HIGH", "words": ["endpoints"] }));
}

#[test]
fn a_project_adds_words_at_once_and_removes_them_once_trusted() {
    let scratch = scratch();
    let policy = "[planning]\nremove_words = [\"Deploy\"]\n[planning.add_words]\npayments = [\"gift voucher\"]\n";
    scratch.write(".interlock/policy.toml", policy);
    assert_eq!(risk(&scratch, "Gift vouchers")["risk_level"], "CRITICAL");
    assert_eq!(risk(&scratch, "deployment")["risk_level"], "MEDIUM");
    assert_eq!(
        risk(&scratch.with("INTERLOCK_POLICY", scratch.path(".interlock/policy.toml")), "deployment")["risk_level"],
        "LOW"
    );

    scratch.write(".interlock/policy.toml", &policy.replace("Deploy", "dploy").replace("payments", "money"));
    assert_contains(
        &scratch.interlock("policy check").stdout,
        &[":2: `dploy` is no risk word", ":4: `money` is not an area"],
    );
}

#[test]
fn the_tier_feeds_the_pause() {
    let scratch = scratch();
    for (flags, tier, recommended, triggers) in [
        ("--complexity LOW --risk LOW --preference auto", "fast", "fast", 0),
        ("--complexity MEDIUM --risk HIGH --preference fast", "standard", "standard", 1),
        ("--complexity HIGH --risk CRITICAL", "deep", "deep", 2),
        ("--complexity very-high --risk low --preference FAST", "fast", "deep", 0),
        ("", "standard", "standard", 0),
    ] {
        let chosen = scratch.interlock(&format!("plan tier {flags} --json")).succeeded().json();
        assert_eq!(
            [&chosen["tier"], &chosen["tier_recommended"], &chosen["required_sections"][0]],
            [tier, recommended, "Overview"]
        );
        let decision =
            scratch.interlock_with("plan pause --phase generate --mode smart --json", chosen).succeeded().json();
        assert_eq!(
            (decision["pause"] == true, decision["triggers"].as_array().unwrap().len()),
            (triggers > 0, triggers)
        );
    }
}

#[test]
fn a_missing_mode_is_smart_with_a_warning() {
    let outcome = scratch().interlock_with("plan pause --phase scope --json", r#"{"learning_gaps": 3}"#).succeeded();
    assert_eq!(outcome.json()["pause"], true);
    assert_contains(&outcome.json()["warnings"][0].to_string(), &["smart is assumed"]);
    assert_contains(&outcome.stderr, &["warning: no interactionMode"]);
}

#[test]
fn bad_input_is_named() {
    let scratch = scratch();
    scratch.write("facts.json", r#"{"patterns": -1, "risk_level": "scary"}"#);
    for (command, faults) in [
        ("plan risk -", &["blank"][..]),
        ("plan risk api --patterns -1", &["--patterns"]),
        ("plan tier --complexity big --risk crtical", &["--complexity: `big`", "--risk: `crtical`"]),
        ("plan pause --phase scope --mode turbo", &["--mode: `turbo`", "detailed, smart, autopilot"]),
        ("plan pause --phase build", &["`build` is not a phase"]),
        ("plan pause --phase research --file facts.json", &["patterns: must be", "risk_level: `scary`"]),
    ] {
        assert_contains(&scratch.interlock(command).error(), faults);
    }
}
