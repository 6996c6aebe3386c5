//! The ways to decide other than the dialog's Approve.

use crate::{PUSH, age_requests, assert_contains, race, scratch};
use serde_json::json;

const SKILL: &str = ".claude/skills/approve/SKILL.md";
const APPLY: &str = "kubectl --context staging apply -f app.yaml";

#[test]
fn a_typed_approve_grants_once_even_when_the_hook_is_registered_twice() {
    let scratch = scratch();
    scratch.interlock("install").succeeded();
    scratch.write(SKILL, &format!("\u{feff}{}", scratch.read(SKILL).replace('\n', "\r\n")));
    let typed = scratch.typed_skill(&format!("approve {}", &scratch.bash(PUSH).request()[..6]));
    let outcomes = race(2, || scratch.send(&typed));
    assert!(outcomes.iter().all(|outcome| outcome.to_agent().contains("The user approved")));
    assert_eq!(outcomes.iter().filter(|outcome| outcome.to_user().contains(PUSH)).count(), 1);
    assert_eq!([scratch.bash(PUSH).verdict(), scratch.bash(PUSH).verdict()], ["allow", "hold"]);
}

#[test]
fn an_approve_that_the_model_could_have_sent_or_with_a_bad_id_grants_nothing() {
    let scratch = scratch();
    scratch.interlock("install").succeeded();
    let (old, unknown) = (scratch.bash("git reset --hard").request(), "P-0123456789ab");
    age_requests(&scratch, 25 * 60);
    let id = scratch.bash(PUSH).request();
    let refusal = |given: &str| {
        let reply = scratch.send(&scratch.typed_skill(&format!("approve {given}"))).json();
        assert_eq!(reply["continue"], false);
        reply["stopReason"].as_str().unwrap().to_owned()
    };
    for (given, cause) in [(old.as_str(), "expired"), (unknown, "unknown"), ("all", "not a request id"), ("", &id)] {
        assert_contains(&refusal(given), &[cause]);
    }
    let scheduled = scratch.payload("UserPromptSubmit", json!({ "prompt": format!("/approve {id}") }));
    assert!(scratch.send(&scheduled).is_silent());
    scratch.write(SKILL, &scratch.read(SKILL).replace("invocation: true", "invocation: false"));
    assert_contains(&refusal(&id), &["disable-model-invocation"]);
    assert_eq!(scratch.bash(PUSH).request(), id);
}

#[test]
fn only_a_person_at_a_terminal_approves_for_any_session_until_the_request_would_expire() {
    let scratch = scratch();
    let approve = format!("approve {}", scratch.bash(PUSH).request());
    assert_contains(&scratch.interlock(&approve).error(), &["no terminal"]);
    assert_contains(&scratch.with("CLAUDECODE", "1").interlock_in_terminal(&approve, "y").error(), &["agent's shell"]);
    assert_contains(&scratch.interlock_in_terminal(&approve, "").error(), &[PUSH, "At stake:", "stays open"]);
    assert_eq!(scratch.interlock("approvals list --exit-code").code, Some(1));

    scratch.interlock_in_terminal(&approve, "Y").succeeded();
    assert_contains(&scratch.interlock_in_terminal(&approve, "y").error(), &["already decided"]);
    scratch.interlock("approvals list --exit-code").succeeded();
    age_requests(&scratch, 23 * 60);
    let later = scratch.in_session("session-two");
    assert_eq!([later.bash(PUSH).verdict(), later.bash(PUSH).verdict()], ["allow", "hold"]);

    scratch.interlock_in_terminal(&format!("approve {}", later.bash(PUSH).request()), "y").succeeded();
    age_requests(&scratch, 25 * 60);
    assert_eq!(later.bash(PUSH).verdict(), "hold");
}

#[test]
fn a_repeatable_rule_can_be_allowed_in_one_place_for_the_session() {
    let scratch = scratch();
    scratch.write("../.kube/config", "current-context: staging");
    let id = scratch.bash(APPLY).request();
    scratch.choose(&id, 2);
    scratch.shell("git commit -q --allow-empty --author 'Sam <sam@example.com>' -m Theirs; git branch topic HEAD~");
    scratch.shell("git push -q origin HEAD:topic; git commit -q --amend --allow-empty -m Other");
    scratch.shell("git push -q origin HEAD:other");
    scratch.choose(&scratch.bash("git push --force-with-lease origin topic").request(), 2);
    age_requests(&scratch, 60);
    for (command, verdict) in [
        (APPLY, "allow"),
        (APPLY, "allow"),
        ("kubectl apply --context staging -f other.yaml", "allow"),
        ("make && kubectl apply --context staging -f other.yaml", "pass"),
        ("kubectl --context prod apply -f app.yaml", "hold"),
        ("kubectl apply -f app.yaml", "allow"),
        ("aws eks update-kubeconfig --name prod && kubectl apply -f app.yaml", "hold"),
        ("kubectl --context staging apply --prune -f app.yaml", "hold"),
        ("kubectl --context staging delete -f app.yaml", "hold"),
        ("git push origin topic --force-with-lease", "allow"),
        ("git push --force-with-lease origin topic:other", "hold"),
        ("git push --force origin topic", "hold"),
    ] {
        assert_eq!(scratch.bash(command).verdict(), verdict, "{command}");
    }
    assert_eq!(scratch.in_session("session-two").bash(APPLY).verdict(), "hold");
    scratch.interlock(&format!("approvals reject {id}")).succeeded();
    assert_eq!(scratch.bash(APPLY).verdict(), "hold");
}

#[test]
fn a_grave_deletion_is_never_offered_for_the_session() {
    let scratch = scratch();
    for command in ["kubectl delete pod api", "git push origin :topic", &format!("{APPLY} && rm -rf ~/old")] {
        let shown = scratch.send(&scratch.question_call(&scratch.bash(command).request())).questions();
        assert_eq!(shown[0]["options"].as_array().unwrap().len(), 2, "{command}");
    }
}

#[test]
fn prompt_mode_leaves_the_question_to_the_client() {
    let scratch = scratch();
    scratch.write(".interlock/policy.toml", "[approvals]\nmode = \"Prompt\"");
    scratch.write("src/main.rs", "changed");
    let asked = scratch.bash("git reset --hard");
    assert_eq!([asked.verdict(), scratch.bash("rm -rf ~").verdict()], ["ask", "deny"]);
    assert_contains(&asked.reason(), &["At stake:", "src/main.rs"]);
    assert_contains(&scratch.interlock("approvals list").stdout, &["No open requests"]);
    assert_contains(&scratch.interlock("undo").stdout, &["git reset --hard"]);
}
