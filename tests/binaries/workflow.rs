use crate::{assert_contains, race, scratch};
use serde_json::json;

const CREATE: [&str; 4] = ["roadmap", "create", "--file", "-"];

#[test]
fn a_roadmap_goes_from_idle_back_to_idle() {
    let scratch = scratch();
    assert_contains(&scratch.interlock("state read").error(), &["interlock workflow init"]);
    scratch.in_folder("src").interlock("workflow init").succeeded();
    assert_eq!(scratch.interlock("phase current --json").json(), json!({ "active": false }));
    scratch.advance("triage");
    assert_contains(&scratch.interlock("state advance --to-step plan").error(), &["roadmap create"]);

    scratch.start_workflow("plan");
    let phase = scratch.interlock("phase current --json").json();
    assert_eq!(
        [&phase["NN"], &phase["slug"], &phase["dir"]],
        ["01", "01-login", scratch.path(".interlock/phases/01-login").to_str().unwrap()]
    );
    scratch.advance("plan-review execute checks execute checks verify review learn");
    assert_eq!(scratch.read_json(".interlock/state.json")["iterations"], json!({ "checks": 1 }));
    scratch.advance("plan plan-review execute checks verify review learn");
    assert_eq!(scratch.interlock("roadmap read --json").json()["currentPhase"], 2);
    assert_contains(&scratch.interlock("state advance --to-step research").error(), &["no phase is left"]);
    scratch.advance("idle");
    assert_eq!(scratch.read(".interlock/roadmap.md").matches("| complete |").count(), 2);
}

#[test]
fn a_refused_command_names_the_allowed_steps_and_changes_nothing() {
    let scratch = scratch();
    scratch.start_workflow("triage research");
    let before = scratch.read(".interlock/state.json");
    assert_contains(&scratch.interlock("state advance --to-step execute").error(), &["discuss, plan"]);
    assert_contains(&scratch.interlock("state advance --to-step coding").error(), &["not a step"]);
    assert_contains(&scratch.run("interlock", &CREATE, r#"[{"name": "A"}]"#).error(), &["idle and triage"]);
    assert_contains(&scratch.interlock("workflow reset").error(), &["--confirm"]);
    scratch.interlock("workflow init").succeeded();
    assert_eq!(scratch.read(".interlock/state.json"), before);
}

#[test]
fn a_bad_roadmap_gets_every_violation_with_its_place() {
    let scratch = scratch();
    scratch.interlock("workflow init").succeeded();
    let roadmap = json!([{ "name": "A", "deps": ["B"] }, { "name": "B", "deps": ["a", "Z"] }, { "name": "../" }, { "name": "a" }, { "name": "C", "status": "done" }, { "title": "D" }]);
    let expected = [
        "1: is part of a dependency cycle",
        "2: depends on `Z`",
        "3: its name needs",
        "4: an earlier phase",
        "5: status `done`",
        "6: unknown field `title`",
    ];
    assert_contains(&scratch.run("interlock", &CREATE, roadmap.to_string()).error(), &expected);
    assert_contains(&scratch.run("interlock", &CREATE, "[\n{").error(), &["line 2"]);
    assert_contains(&scratch.run("interlock", &CREATE, "[]").error(), &["1 to 99"]);
}

#[test]
fn a_roadmap_as_people_save_it_reads_like_a_clean_one() {
    let scratch = scratch();
    scratch.interlock("workflow init").succeeded();
    scratch
        .run("interlock", &CREATE, "\u{feff}\r\n[{\"Name\": \"Über / ../ Log-in\", \"status\": \"Pending\"}]\r\n\r\n")
        .succeeded();
    assert_eq!(scratch.interlock("phase current --json").json()["slug"], "01-über-log-in");
}

#[test]
fn of_racing_advances_one_wins() {
    let scratch = scratch();
    scratch.start_workflow("triage");
    let codes = race(16, || scratch.interlock("state advance --to-step plan").code);
    assert_eq!(codes.iter().filter(|code| **code == Some(0)).count(), 1);
}

#[test]
fn a_newer_state_is_never_rewritten() {
    let scratch = scratch();
    scratch.write(".interlock/state.json", r#"{"version": 2, "pipelineStep": "idle"}"#);
    for command in ["state advance --to-step triage", "workflow reset --confirm", "workflow init"] {
        assert_contains(&scratch.interlock(command).error(), &["upgrade"]);
    }
    assert_eq!(scratch.read_json(".interlock/state.json")["version"], 2);
}
