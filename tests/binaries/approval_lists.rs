//! Where open requests show up: the CLI, the project's copies, the start of a session and the end of a turn.

use crate::{PUSH, age_requests, assert_contains, pending_list, request_files, scratch};
use std::os::unix::fs::PermissionsExt;

#[test]
fn the_cli_lists_shows_and_rejects() {
    let scratch = scratch();
    assert_contains(&scratch.interlock("approvals list").succeeded().stdout, &["No open requests"]);
    let id = scratch.bash(PUSH).request();
    assert_contains(&scratch.in_folder("src").interlock("approvals list").stdout, &[&id, PUSH, "[push]"]);
    for spelling in [id.clone(), id.to_uppercase(), id[2..6].to_owned()] {
        assert_eq!(scratch.interlock(&format!("approvals show {spelling} --json")).json()["command"], PUSH);
    }
    scratch.choose(&id, 1);
    assert_eq!(scratch.interlock("approvals list --json").json()["requests"][0]["status"], "granted");
    assert_contains(&scratch.interlock(&format!("approvals reject {id}")).succeeded().stdout, &["revoked"]);
    assert_contains(&scratch.interlock(&format!("approvals reject {id}")).error(), &["already decided"]);
    assert_eq!(scratch.bash(PUSH).verdict(), "hold");
}

#[test]
fn a_bad_id_is_told_apart() {
    let scratch = scratch();
    let id = scratch.bash(PUSH).request();
    let path = request_files(&scratch).remove(0);
    let twin = format!("{}{}", &id[2..6], if id.ends_with("0000") { "1111" } else { "0000" });
    scratch.write(path.to_str().unwrap().replace(&id[2..], &twin), &scratch.read(&path).replace(&id[2..], &twin));
    assert_contains(&scratch.interlock(&format!("approvals reject {}", &id[..6])).error(), &["ambiguous", &id, &twin]);
    assert_contains(&scratch.interlock("approvals show P-12").error(), &["not a request id"]);
    assert_contains(&scratch.interlock("approvals show ../../x").error(), &["not a request id"]);
    age_requests(&scratch, 25 * 60);
    assert_contains(&scratch.interlock(&format!("approvals show {id}")).error(), &["expired"]);
}

#[test]
fn an_open_request_has_a_copy_that_git_ignores_and_the_state_is_private() {
    let scratch = scratch();
    let id = scratch.bash("kubectl apply -f app.yaml").request();
    let copy = scratch.read_json(scratch.files(".claude/cache/approvals").pop().unwrap());
    assert!(copy["nonce"].as_str().unwrap().starts_with(&id[2..]));
    assert_eq!(
        [&copy["danger_verb"], &copy["rule"], &copy["scope_signature"]["cli_family"]],
        ["apply", "kubectl.apply", "k8s"]
    );
    assert_eq!(scratch.shell("git status --porcelain"), "");
    assert_eq!(scratch.home.join(".local/state/interlock").metadata().unwrap().permissions().mode() & 0o777, 0o700);
    scratch.choose(&id, 0);
    assert_eq!(scratch.files(".claude/cache/approvals").len(), 1);
}

#[test]
fn a_request_of_an_earlier_session_is_listed_and_can_be_approved() {
    let scratch = scratch();
    let id = scratch.bash(PUSH).request();
    age_requests(&scratch, 90);
    assert!(!scratch.session_start("resume").to_agent().contains("earlier session"));
    let later = scratch.in_session("session-two");
    assert_contains(&later.session_start("startup").to_agent(), &[&id, PUSH, "[push]", "1 h ago", "earlier session"]);
    later.choose(&id, 1);
    assert_eq!(later.bash(PUSH).verdict(), "allow");
}

#[test]
fn only_the_newest_hundred_live_and_their_summary_fits_the_clients_limit() {
    let scratch = scratch();
    let hold = |number| scratch.bash(&format!("{PUSH} # {number}\necho {}", "x".repeat(200))).request();
    let ids: Vec<String> = (0..103).map(hold).collect();
    let listed = scratch.interlock("approvals list").stdout;
    assert!(listed.lines().count() == 100 && !listed.contains(&ids[2]) && listed.contains(&ids[3]));
    let summary = scratch.session_start("startup").to_agent();
    assert!(summary.chars().count() < 10_000 && summary.contains("more: run `interlock approvals list`"));
}

#[test]
fn the_start_of_a_session_follows_each_decision_and_expiry() {
    let scratch = scratch();
    let ids = [PUSH, "npm publish", "git clean -fd"].map(|command| scratch.bash(command).request());
    let listed = || {
        let summary = scratch.session_start("startup").to_agent();
        ids.each_ref().map(|id| summary.contains(id))
    };
    assert_eq!(listed(), [true, true, true]);
    scratch.choose(&ids[0], 1);
    scratch.interlock(&format!("approvals reject {}", ids[1])).succeeded();
    assert_eq!(listed(), [false, false, true]);
    age_requests(&scratch, 23 * 60);
    assert_eq!(listed(), [false, false, true]);
    age_requests(&scratch, 2 * 60);
    assert_eq!(listed(), [false; 3]);
    assert_eq!(scratch.files(".claude/cache/approvals").len(), 1, "only the ignore file stays");
    age_requests(&scratch, 7 * 24 * 60);
    assert_eq!((listed(), request_files(&scratch).len()), ([false; 3], 0));
}

#[test]
fn a_lost_or_torn_list_hides_no_request() {
    let scratch = scratch();
    let first = scratch.bash(PUSH).request();
    scratch.write(pending_list(&scratch), "{\"version\": 1, \"head");
    assert_contains(&scratch.interlock("status").stdout, &[&first]);
    let second = scratch.bash("npm publish").request();
    assert_contains(&scratch.read(pending_list(&scratch)), &[&first[2..], &second[2..]]);
    std::fs::remove_file(pending_list(&scratch)).unwrap();
    assert_contains(&scratch.session_start("startup").to_agent(), &[&first, &second]);
    assert_contains(&scratch.read(pending_list(&scratch)), &[&first[2..], &second[2..]]);
}

#[test]
fn stop_tells_the_user_once_of_a_request_that_nobody_asked_about() {
    let scratch = scratch();
    let (unasked, asked) = (scratch.bash(PUSH).request(), scratch.bash("git clean -fd").request());
    scratch.send(&scratch.question_call(&asked));
    assert!(scratch.in_session("session-two").stop().is_silent());
    let told = scratch.stop();
    assert!(told.to_user().contains(&unasked) && !told.to_user().contains(&asked) && told.to_agent().is_empty());
    scratch.bash(PUSH);
    assert!(scratch.stop().is_silent());
}
