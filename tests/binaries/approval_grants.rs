//! What a grant covers, and when it ends.

use crate::{PUSH, age_requests, assert_contains, race, scratch};
use scratch::{Finished, Scratch};
use serde_json::{Value, json};

#[test]
fn of_24_racing_retries_exactly_one_runs() {
    let scratch = scratch();
    scratch.approve(PUSH);
    let verdicts = race(24, || scratch.bash(PUSH).verdict());
    assert_eq!(
        verdicts.iter().filter(|verdict| ["allow", "pass"].contains(&verdict.as_str())).count(),
        1,
        "{verdicts:?}"
    );
}

#[test]
fn a_grant_ignores_spelling_that_changes_nothing() {
    let scratch = scratch();
    let from_src = scratch.in_folder("src");
    for retry in [
        scratch.bash_call("  git  push \"origin\" 'main'\n"),
        scratch
            .call("Bash", json!({ "command": PUSH, "description": "Push", "timeout": 5, "run_in_background": true })),
        from_src.bash_call(&format!("cd .. && {PUSH}")),
        from_src.bash_call(&format!("cd ~/project && {PUSH}")),
    ] {
        scratch.approve(PUSH);
        assert_eq!(scratch.send(&retry).verdict(), "allow", "{retry}");
    }
}

#[test]
fn any_other_difference_is_held_and_leaves_the_grant_alone() {
    let scratch = scratch();
    scratch.approve(PUSH);
    for other in [
        scratch.bash_call("git push origin main --force"),
        scratch.bash_call(&format!("{PUSH}; true")),
        scratch.bash_call(&format!("A=1 {PUSH}")),
        scratch.in_folder("src").bash_call(PUSH),
        scratch.in_session("session-two").bash_call(PUSH),
        scratch.call("Monitor", json!({ "command": PUSH })),
        scratch.call("Bash", json!({ "command": PUSH, "dangerouslyDisableSandbox": true })),
    ] {
        assert_eq!(scratch.send(&other).verdict(), "hold", "{other}");
    }
    assert_eq!(scratch.send_changed(&scratch.bash_call(PUSH), json!({ "agent_id": "a1" })).verdict(), "allow");
}

#[test]
fn a_file_call_is_keyed_by_its_input() {
    let scratch = scratch();
    let write = |content: &str| {
        scratch.send(
            &scratch.call("Write", json!({ "file_path": scratch.path(".claude/settings.json"), "content": content })),
        )
    };
    let id = write("{}").request();
    assert_contains(&scratch.send(&scratch.question_call(&id)).questions().to_string(), &["settings.json", "content"]);
    scratch.choose(&id, 1);
    assert_eq!([write("{ }").verdict(), write("{}").verdict()], ["hold", "allow"]);
}

#[test]
fn a_grant_lapses_when_what_the_person_saw_has_changed() {
    let scratch = scratch();
    scratch.write("app.yaml", "replicas: 1");
    scratch.write("infra/main.tf", "");
    scratch.write("../.kube/config", "current-context: staging\n");
    for (command, change, cause) in [
        ("git reset --hard", "git switch -qc other", "the git branch changed"),
        ("kubectl apply -f app.yaml", "echo 'replicas: 9' > app.yaml", "`app.yaml` changed"),
        ("kubectl apply -f - < app.yaml", "echo a >> app.yaml", "`app.yaml` changed"),
        ("cat app.yaml | kubectl apply -f -", "echo b >> app.yaml", "`app.yaml` changed"),
        ("kubectl apply -f infra/*.yaml", "touch infra/new.yaml", "`infra` changed"),
        ("kubectl apply -f later.yaml", "touch later.yaml", "`later.yaml` changed"),
        ("kubectl delete pod api", "echo 'current-context: prod' > ~/.kube/config", "the kube context changed"),
        ("cd infra && terraform apply", "echo '# more' > infra/db.tf", "the Terraform files or workspace changed"),
        (
            "terraform -chdir=infra destroy",
            "mkdir infra/.terraform; echo prod > infra/.terraform/environment",
            "workspace changed",
        ),
    ] {
        scratch.approve(command);
        scratch.shell(change);
        assert_contains(&scratch.bash(command).reason(), &["lapsed", cause]);
    }
    scratch.approve("kubectl apply -f app.yaml");
    scratch.shell("touch app.yaml unrelated && git commit -q --allow-empty -m More");
    assert_eq!(scratch.bash("kubectl apply -f app.yaml").verdict(), "allow");
}

#[test]
fn a_grant_lasts_five_minutes() {
    let scratch = scratch();
    scratch.approve(PUSH);
    age_requests(&scratch, 4);
    assert_eq!(scratch.bash(PUSH).verdict(), "allow");
    scratch.approve(PUSH);
    age_requests(&scratch, 6);
    assert_contains(&scratch.bash(PUSH).reason(), &["within 5 minutes"]);
}

fn run_and_fail(scratch: &Scratch, command: &str, failure: &Value) -> Finished {
    let mut call = scratch.bash_call(command);
    assert_eq!(scratch.send(&call).verdict(), "allow");
    call["hook_event_name"] = "PostToolUseFailure".into();
    scratch.send_changed(&call, failure.clone())
}

#[test]
fn a_failed_command_gets_exactly_one_more_try() {
    let scratch = scratch();
    let failure = json!({ "error": "Exit code 1\nrejected", "is_interrupt": false });
    scratch.approve(PUSH);
    assert_contains(&run_and_fail(&scratch, PUSH, &failure).to_agent(), &["one more try"]);
    assert!(run_and_fail(&scratch, PUSH, &failure).is_silent());
    assert_eq!(scratch.bash(PUSH).verdict(), "hold");
}

#[test]
fn another_call_that_fails_under_the_same_id_renews_nothing() {
    let scratch = scratch();
    scratch.approve(PUSH);
    let call = scratch.bash_call(PUSH);
    assert_eq!(scratch.send(&call).verdict(), "allow");
    let failure = json!({
        "hook_event_name": "PostToolUseFailure", "tool_input": { "command": "make test" }, "error": "Exit code 2",
    });
    assert!(scratch.send_changed(&call, failure).is_silent());
    assert_eq!(scratch.bash(PUSH).verdict(), "hold");
}

#[test]
fn no_retry_follows_a_failure_that_may_have_done_its_work() {
    let scratch = scratch();
    for (command, failure) in [
        (PUSH, json!({ "error": "Exit code 130", "is_interrupt": true })),
        (PUSH, json!({ "error": "Exit code 143\nCommand timed out after 2m 0s" })),
        ("timeout 1 git push origin main", json!({ "error": "Exit code 124" })),
        ("git push origin main && make test", json!({ "error": "Exit code 2" })),
    ] {
        scratch.approve(command);
        assert!(run_and_fail(&scratch, command, &failure).is_silent());
        assert_eq!(scratch.bash(command).verdict(), "hold");
    }
}

#[test]
fn the_gate_refuses_before_a_grant_is_spent() {
    let scratch = scratch();
    let command = "git push origin main > push.log";
    scratch.approve(command);
    scratch.start_workflow("triage");
    assert_eq!(scratch.bash(command).verdict(), "deny");
    scratch.advance("idle");
    assert_eq!(scratch.bash(command).verdict(), "allow");
}

#[test]
fn a_forged_or_edited_copy_grants_and_shows_nothing() {
    let scratch = scratch();
    let id = scratch.bash(PUSH).request();
    let copy = scratch.files(".claude/cache/approvals").pop().unwrap();
    let forged =
        scratch.read(&copy).replace(PUSH, "git status").replace("\"version\"", "\"status\": \"granted\", \"version\"");
    scratch.write(&copy, &forged);
    scratch.write(".claude/cache/approvals/pending-0123456789abcdef0123456789abcdef.json", &forged);
    assert!(!scratch.session_start("startup").stdout.contains("git status"));
    assert!(scratch.send(&scratch.question_call("P-01234567")).is_silent());
    assert_contains(&scratch.interlock("approvals show 0123").error(), &["unknown"]);
    assert_eq!(scratch.bash(PUSH).request(), id);
}
