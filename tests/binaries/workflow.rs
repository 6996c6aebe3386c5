use crate::{assert_contains, race, scratch};
use serde_json::json;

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
    assert_contains(&scratch.interlock_with("roadmap create", r#"[{"name": "A"}]"#).error(), &["idle and triage"]);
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
        "[0]: is part of a dependency cycle",
        "[1]: depends on `Z`",
        "[2]: its name needs",
        "[3]: an earlier phase",
        "[4].status: must be one of",
        "[5].title: is unknown",
        "[5].name: is missing",
    ];
    assert_contains(&scratch.interlock_with("roadmap create", roadmap).error(), &expected);
    assert_contains(&scratch.interlock_with("roadmap create", "[\n{").error(), &["line 2"]);
    assert_contains(&scratch.interlock_with("roadmap create", "[]").error(), &["1 to 99"]);
}

#[test]
fn a_roadmap_as_people_save_it_reads_like_a_clean_one() {
    let scratch = scratch();
    scratch.interlock("workflow init").succeeded();
    scratch
        .interlock_with(
            "roadmap create",
            "\u{feff}\r\n[{\"Name\": \"Über / ../ Log-in\", \"status\": \"Pending\"}]\r\n\r\n",
        )
        .succeeded();
    assert_eq!(scratch.interlock("phase current --json").json()["slug"], "01-über-log-in");
}

#[test]
fn of_racing_advances_one_wins() {
    let scratch = scratch();
    scratch.start_workflow("triage");
    let codes = race(32, || scratch.interlock("state advance --to-step plan").code);
    assert_eq!(codes.iter().filter(|code| **code == Some(0)).count(), 1);
    assert_eq!(scratch.read(".interlock/ledger.jsonl").matches(r#""from":"triage","to":"plan""#).count(), 1);
}

#[test]
fn a_kill_at_any_point_leaves_the_old_state_or_the_new() {
    let scratch = scratch();
    scratch.start_workflow("");
    for delay in (0..60).map(|round| std::time::Duration::from_micros(round * 250)) {
        let from = scratch.step();
        let to = if from == "idle" { "triage" } else { "idle" };
        let mut advancing = scratch.command("interlock").args(["state", "advance", "--to-step", to]).spawn().unwrap();
        std::thread::sleep(delay);
        advancing.kill().and_then(|()| advancing.wait()).unwrap();
        assert!([from.as_str(), to].contains(&scratch.step().as_str()));
    }
    assert!(
        scratch
            .read(".interlock/ledger.jsonl")
            .lines()
            .all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok())
    );
}

#[test]
fn a_skipped_phase_gives_way_to_the_next_and_every_change_is_in_the_ledger() {
    let scratch = scratch();
    scratch.start_workflow("triage plan");
    let skipped = scratch.interlock("phase skip --json").json();
    assert_eq!([&skipped["pipelineStep"], &skipped["roadmap"][0]["status"]], ["triage", "skipped"]);
    scratch.shell("interlock workflow pause; interlock workflow resume; interlock phase skip");
    assert_contains(&scratch.interlock("phase skip").error(), &["no phase is active"]);
    scratch.interlock("workflow reset --confirm").succeeded();
    let event = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["event"].as_str().unwrap().to_owned();
    assert_eq!(
        scratch.read(".interlock/ledger.jsonl").lines().map(event).collect::<Vec<_>>().join(", "),
        "workflow init, roadmap create, state advance, state advance, phase skip, workflow pause, workflow resume, phase skip, workflow reset"
    );
}

#[test]
fn status_draws_the_pipeline_and_has_one_line_for_the_client() {
    let scratch = scratch();
    assert_contains(&scratch.interlock("status").succeeded().stdout, &["No workflow"]);
    scratch.start_workflow("triage plan");
    scratch.shell("interlock confidence log --score 0.3 --stage plan --rationale Unsure; interlock confidence log --score .75 --stage plan --rationale Surer");
    let id = scratch.bash(crate::PUSH).request();
    scratch.use_tokens(83_500);
    let page = scratch.with("CLAUDE_CODE_SESSION_ID", &scratch.session).interlock("status").stdout;
    assert_contains(&page, &["Phase 1 of 2: Login", "discuss → [plan] → plan-review", "0.75 at plan", &id, "(50%)"]);
    let line = scratch.in_folder("..").run(
        "interlock",
        &["status", "--line"],
        scratch.payload("Status", json!({})).to_string(),
    );
    assert_eq!(line.stdout, "interlock · 01-login 1/2 [plan] · 1 held · context 50%\n");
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

#[test]
fn triage_without_a_roadmap_names_the_way_forward() {
    let scratch = scratch();
    scratch.interlock("workflow init").succeeded();
    let text = scratch.interlock("state advance --to-step triage").succeeded().stdout;
    assert_contains(&text, &["next:  idle; to go forward, run `interlock roadmap create`"]);
}
