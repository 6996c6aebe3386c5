//! What each step needs before it is left, and what is caught afterwards.

use crate::{assert_contains, race, scratch};
use scratch::Scratch;
use serde_json::json;

const VERIFICATION: &str = ".interlock/phases/01-login/verify.json";

fn refusal(scratch: &Scratch, to: &str) -> String {
    scratch.interlock(&format!("state advance --to-step {to}")).error()
}

#[test]
fn no_step_is_left_without_its_evidence_from_a_subfolder_or_a_worktree_either() {
    for folder in ["src", "../linked", ".claude/worktrees/entered"] {
        let scratch = scratch();
        scratch.shell("git worktree add -q ../linked; git worktree add -q .claude/worktrees/entered");
        let session = scratch.in_folder(folder);
        if folder == "../linked" { &session } else { &scratch }.start_workflow("triage research");
        for (to, lacking) in [
            ("discuss", "research.md` is missing"),
            ("plan", "context.md` is missing"),
            ("plan-review", "plan.md` is missing"),
            ("execute", "plan-review.md` is missing"),
            ("checks", "execute/summary.md` is missing"),
            ("verify", "haven't been run"),
            ("review", "verify.json` is missing"),
            ("learn", "audits/REVIEWER.md` is missing"),
            ("plan", "learn.md` is missing"),
            ("plan-review", "02-billing/plan.md` is missing"),
        ] {
            assert_contains(&refusal(&session, to), &[lacking]);
            session.advance(to);
        }
    }
}

#[test]
fn an_artifact_counts_only_if_written_since_its_step_was_entered() {
    let scratch = scratch();
    scratch.start_workflow("triage plan plan-review plan");
    scratch.shell("git add -A; git commit -qm Plan; git worktree add -q .claude/worktrees/a");
    for session in [scratch.clone(), scratch.in_folder(".claude/worktrees/a")] {
        assert_contains(&refusal(&session, "plan-review"), &["hasn't been written since"]);
    }
    scratch.shell("rm -r .interlock/phases");
    scratch.write_artifact("plan.md", "\u{feff}\r\n \r\n");
    assert_contains(&refusal(&scratch, "plan-review"), &["is empty"]);
    scratch.advance("plan-review execute checks verify review");
    scratch.write_artifact("audits/Notes.txt", "Not an audit");
    assert_contains(&refusal(&scratch, "learn"), &["is missing"]);
}

#[test]
fn the_same_text_counts_again_if_a_call_writes_it_and_not_if_only_its_time_changes() {
    const PLAN: &str = ".interlock/phases/01-login/plan.md";
    let scratch = scratch();
    scratch.start_workflow("triage plan plan-review plan");
    let text = scratch.read(PLAN);
    for command in
        [&format!("touch {PLAN}"), &format!("sed -i s/absent/x/ {PLAN}"), "git stash -uq && git stash pop -q"]
    {
        scratch.play(command);
        assert_contains(&refusal(&scratch, "plan-review"), &["hasn't been written since"]);
    }
    scratch.play(&format!("cp {PLAN} ../plan.md; cat ../plan.md > {PLAN}"));
    scratch.interlock("state advance --to-step plan-review").succeeded();

    scratch.interlock("state advance --to-step plan").succeeded();
    assert!(scratch.write_tool(PLAN).is_silent());
    assert_contains(&refusal(&scratch, "plan-review"), &["hasn't been written since"]);
    scratch.write(PLAN, &text);
    scratch.interlock("state advance --to-step plan-review").succeeded();
}

#[test]
fn verify_json_is_checked_as_it_is_written_and_only_a_pass_goes_on() {
    let scratch = scratch();
    scratch.start_workflow("triage plan plan-review execute checks verify");
    let unmet = Scratch::PASSING.replace("\"met\": true", "\"met\": false");
    let odd = json!({ "status": "OK", "criteria": [{ "criterionId": "a", "met": "yes" }] }).to_string();
    for (text, faults) in [
        (unmet.as_str(), vec!["criteria[0]: is blocking and not met"]),
        (r#"{"status": "PASS", "criteria": []}"#, vec!["criteria: is empty"]),
        (&unmet.replace("true", "false"), vec!["criteria: each is not met"]),
        (&Scratch::PASSING.replace("Tried it", " "), vec!["criteria[0]: is blocking and has no evidence"]),
        (
            &odd,
            vec![
                "status: must be one of",
                "criteria[0].met: must be true or false",
                "criteria[0].evidence: is missing",
            ],
        ),
        ("{\n\"status\": PASS}", vec!["line 2"]),
    ] {
        let write = scratch.call("Write", json!({ "file_path": scratch.path(VERIFICATION), "content": text }));
        assert_contains(&scratch.send(&write).reason(), &faults);
        for command in [format!("cat > {VERIFICATION} <<'E'\n{text}\nE"), format!("echo '{text}' | tee {VERIFICATION}")]
        {
            assert_contains(&scratch.bash(&command).reason(), &faults);
        }
        scratch.write(VERIFICATION, text);
        assert_contains(&refusal(&scratch, "review"), &faults);
    }
    assert!(scratch.bash(&format!("./verify.sh > {VERIFICATION}")).is_silent());

    scratch.write(VERIFICATION, &unmet.replace("PASS", "FAIL"));
    assert_contains(&refusal(&scratch, "review"), &["is FAIL, not PASS", "--to-step execute"]);
    let edit = |new: &str| {
        scratch
            .call("Edit", json!({ "file_path": scratch.path(VERIFICATION), "old_string": "FAIL", "new_string": new }))
    };
    assert_eq!([scratch.send(&edit("PASS")).verdict(), scratch.send(&edit("STALLED")).verdict()], ["deny", "pass"]);

    let extra = r#"{"criterionId": "ac-2", "description": "Fast", "met": false, "evidence": "", "Blocking": false}"#;
    let optional = Scratch::PASSING.replace(']', &format!(", {extra}]")).replace("PASS", "pass");
    scratch.write(VERIFICATION, &format!("\u{feff}{optional}\r\n"));
    scratch.interlock("state advance --to-step review").succeeded();
}

#[test]
fn a_file_that_changed_out_of_turn_is_reported_once_and_blocks_nothing() {
    let scratch = scratch();
    scratch.shell("echo earlier > before.txt");
    scratch.start_workflow("triage plan");
    scratch.supply_evidence();
    scratch.shell("mkdir target specs; touch target/app specs/a.md src/main.rs; git add -A; git commit -qm Plan");
    assert!(scratch.stop().is_silent());

    scratch.shell("echo sneaked >> src/main.rs; git commit -qam Sneak; rm before.txt");
    let told: String = race(2, || scratch.stop().succeeded().to_user()).concat();
    assert_eq!(told, "Interlock: 2 files changed during step `plan`, which writes no code: before.txt, src/main.rs");
    assert!(scratch.stop().is_silent());

    scratch.write("src/new.rs", "");
    let advanced = scratch.interlock("state advance --to-step plan-review --json").succeeded().json();
    assert_eq!(advanced["changedOutOfTurn"], json!(["src/new.rs"]));
    scratch.shell("interlock workflow pause; echo hotfix >> src/main.rs; interlock workflow resume");
    assert!(scratch.stop().is_silent());
}
