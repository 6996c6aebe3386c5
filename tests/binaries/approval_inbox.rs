//! One inbox for every repository, and carrying on the session that asked.

use crate::{PUSH, age_requests, assert_contains, request_files, scratch};
use scratch::Scratch;
use serde_json::json;

fn other_repository(scratch: &Scratch, name: &str) -> Scratch {
    let other = scratch.in_folder(scratch.home.join(name)).in_session(&format!("session-{name}"));
    other.shell("git init -q -b main");
    other
}

/// At home, with a stand-in for the client that notes where and how it is started.
fn at_home(scratch: &Scratch) -> Scratch {
    scratch
        .write_program("../bin/claude", r#"printf '%s|' "$PWD" "$@" >> ~/resumed; echo >> ~/resumed; exit ${CODE:-0}"#);
    let path = format!("{}:{}", scratch.home.join("bin").display(), scratch.shell("echo $PATH").trim());
    scratch.with("PATH", path).in_folder(&scratch.home)
}

fn resumed(scratch: &Scratch) -> Vec<String> {
    scratch.shell("touch ~/resumed; cat ~/resumed; rm ~/resumed").lines().map(Into::into).collect()
}

#[test]
fn an_agent_is_not_shown_the_secrets_of_another_repositorys_request() {
    let scratch = scratch();
    let shop = other_repository(&scratch, "shop");
    let id = shop.bash("npm publish --//r/:_authToken=hunter2hunter2").request();
    for (reader, is_shown) in [
        (scratch.as_agent(), false),
        (scratch.clone(), true),
        (shop.in_session("later").as_agent(), true),
        (shop.in_folder(&scratch.home).as_agent(), true),
    ] {
        for flag in ["", " --json"] {
            let shown = reader.interlock(&format!("approvals show {id}{flag}")).succeeded().stdout;
            assert!(shown.contains("npm publish") && shown.contains("hunter2") == is_shown, "{shown}");
        }
    }
}

#[test]
fn every_repository_is_listed_from_any_folder() {
    let scratch = scratch();
    let (shop, home) = (other_repository(&scratch, "shop"), at_home(&scratch));
    assert_eq!(home.interlock("approvals list --all --exit-code").succeeded().stdout, "No open requests.\n");
    let ids =
        [scratch.bash(PUSH).request(), shop.bash("npm publish --otp=1 --//r/:_authToken=hunter2hunter2").request()];

    let listed = home.interlock("approvals list --all").succeeded().stdout;
    assert_contains(&listed, &[&ids[0], &ids[1], "home/project", "home/shop"]);
    assert!(!listed.contains("hunter2"), "{listed}");
    assert_eq!(home.interlock("approvals list --all --exit-code").code, Some(1));
    let newest = home.interlock("approvals list --all --json").json()["requests"][0].clone();
    assert_eq!(
        [&newest["id"], &newest["project"], &newest["client"]],
        [&json!(ids[1]), &json!(shop.folder), &json!("claude")]
    );

    let hint = home.interlock("approvals list --exit-code").succeeded().stdout;
    assert_eq!(
        hint,
        "No open requests here. 2 requests waiting in other repositories: `interlock approvals list --all`\n"
    );
    assert_contains(&shop.interlock("approvals list").stdout, &[&ids[1], "1 request waiting in other"]);
    age_requests(&scratch, 25 * 60);
    assert_eq!(home.interlock("approvals list --all").stdout, "No open requests.\n");
}

#[test]
fn a_torn_record_hides_no_other_repositorys_request() {
    let scratch = scratch();
    let torn = scratch.bash(PUSH).request();
    scratch.write(request_files(&scratch).remove(0), "{\"version\": 1, \"non");
    scratch.write("../.local/state/interlock/repositories/stray", "");
    let id = other_repository(&scratch, "shop").bash("npm publish").request();
    assert_contains(&scratch.interlock("approvals list --all").succeeded().stdout, &[&id, "warning: cannot read"]);
    assert_contains(&scratch.interlock(&format!("approvals show {torn}")).error(), &["unknown", "cannot read"]);
}

#[test]
fn an_id_is_shown_approved_and_rejected_from_another_folder_as_in_its_own() {
    let scratch = scratch();
    let home = at_home(&scratch);
    scratch.write("src/main.rs", "changed");
    let (reset, push) = (scratch.bash("git reset --hard").request(), scratch.bash(PUSH).request());
    let show = format!("approvals show {reset} --json");
    assert_eq!(home.interlock(&show).succeeded().stdout, scratch.interlock(&show).stdout);
    assert_contains(&home.interlock(&show).stdout, &["src/main.rs"]);

    home.interlock_in_terminal(&format!("approvals approve {reset}"), "y").succeeded();
    home.interlock(&format!("approvals reject {push}")).succeeded();
    assert_eq!(scratch.files(".claude/cache/approvals").len(), 1, "only the ignore file stays");
    assert_contains(&scratch.interlock("log").stdout, &["approve", "reject"]);
    assert_eq!(scratch.bash("git reset --hard").verdict(), "allow");
    assert_ne!(scratch.bash(PUSH).request(), push);
}

#[test]
fn a_request_whose_checkout_is_gone_can_still_be_closed() {
    let scratch = scratch();
    let id = other_repository(&scratch, "shop").bash(PUSH).request();
    scratch.shell("rm -rf ../shop");
    let home = at_home(&scratch);
    assert_contains(&home.interlock_in_terminal(&format!("approve {id} --resume"), "y").error(), &["cannot resume"]);
    home.interlock(&format!("approvals reject {id}")).succeeded();
    assert!(!scratch.home.join("shop").exists());
}

#[test]
fn approve_without_an_id_goes_through_the_open_requests_oldest_first() {
    let scratch = scratch();
    let (shop, home) = (other_repository(&scratch, "shop"), at_home(&scratch));
    assert_eq!(home.interlock_in_terminal("approve", "y").succeeded().stdout, "No open requests.\n");
    let calls = [(&scratch, PUSH), (&shop, "npm publish"), (&shop, "cargo publish"), (&scratch, "terraform destroy")];
    let ids = calls.map(|(place, command)| place.bash(command).request());

    let quit = home.interlock_in_terminal("approve", "\nq").succeeded();
    assert!(quit.stderr.contains(&ids[1]) && !quit.stderr.contains(&ids[2]), "{quit:?}");
    assert_eq!(quit.stdout, "4 requests still open.\n");
    // A grave call has no grant for the session, so `s` decides nothing.
    let asked = home.interlock_in_terminal("approve", "y\nr\ns\n\u{4}").succeeded();
    assert_contains(&asked.stderr, &["[1 of 4]", "sends 1 commit to origin/main", "[4 of 4]", "Terraform workspace"]);
    assert_contains(
        &asked.stdout,
        &[&format!("Approved {}", ids[0]), &format!("Rejected {}", ids[1]), "2 requests still"],
    );
    assert_eq!(scratch.bash(PUSH).verdict(), "allow");
    let still_open = [1, 2, 3].map(|at| calls[at].0.bash(calls[at].1).request() == ids[at]);
    assert_eq!(still_open, [false, true, true]);
}

#[test]
fn a_yes_prints_the_command_that_resumes_the_session_and_the_flag_runs_it() {
    let scratch = scratch();
    let (started, home) = (scratch.in_folder("it's here"), at_home(&scratch));
    let id = scratch.in_folder("src").with("CLAUDE_PROJECT_DIR", &started.folder).bash(PUSH).request();
    home.interlock_in_terminal(&format!("approve {id} --resume"), "n").error();
    assert!(resumed(&home).is_empty());

    let said = home.interlock_in_terminal(&format!("approve {id}"), "y").succeeded().stdout;
    assert!(resumed(&home).is_empty());
    home.shell(said.lines().last().unwrap());
    let by_hand = resumed(&home);
    assert_contains(&by_hand[0], &[&format!("{}|--resume|session-one|I approved {id}.", started.folder.display())]);
    home.interlock_in_terminal(&format!("approve {id} --resume"), "").succeeded();
    assert_eq!(resumed(&home), by_hand);

    let failed = home.with("CODE", "3").interlock_in_terminal(&format!("approve {id} --resume"), "");
    assert_contains(&failed.error(), &["exit status: 3", "the approval stands"]);
    assert_eq!(scratch.in_folder("src").bash(PUSH).verdict(), "allow");
}

#[test]
fn each_session_with_an_approved_request_is_resumed_once() {
    let scratch = scratch();
    let (shop, home) = (other_repository(&scratch, "shop"), at_home(&scratch));
    let ids = [&scratch, &shop, &scratch.in_folder("src"), &other_repository(&scratch, "blog")]
        .map(|place| place.bash(PUSH).request());
    home.interlock_in_terminal("approve --resume", "y\ny\ny\nr").succeeded();
    let resumed = resumed(&home);
    assert_eq!(resumed.len(), 2, "{resumed:?}");
    assert_contains(&resumed[0], &["home/project|--resume|session-one|", &ids[0], &ids[2]]);
    assert_contains(&resumed[1], &["home/shop|--resume|session-shop|", &ids[1]]);
}

#[test]
fn nothing_is_started_for_an_unknown_client_or_an_id_that_looks_like_a_flag() {
    let scratch = scratch();
    let home = at_home(&scratch);
    scratch.bash(PUSH).request();
    let path = request_files(&scratch).remove(0);
    scratch.write(&path, &scratch.read(&path).replace("\"claude\"", "\"newcomer\""));
    scratch.in_session("--dangerously-skip-permissions").bash("npm publish").request();
    assert_contains(
        &home.interlock_in_terminal("approve --resume", "y\ny").error(),
        &["of newcomer", "no command is known"],
    );
    assert!(resumed(&home).is_empty());
}

#[test]
fn the_agent_approves_by_none_of_these_routes() {
    let scratch = scratch();
    let (home, id) = (at_home(&scratch), scratch.bash(PUSH).request());
    for verb in ["approve", "approvals approve"] {
        for rest in ["", "--resume", &id, &format!("--resume {id}")] {
            let arguments = format!("{verb} {rest}");
            assert_contains(&home.as_agent().interlock_in_terminal(&arguments, "y").error(), &["agent's shell"]);
            assert_contains(
                &home.run("sh", &["-c", &format!("interlock {arguments}")], "y\n").error(),
                &["no terminal"],
            );
            let disguised =
                format!("cd ~ && yes | env -u CLAUDECODE script -qc 'interlock --json {arguments}' /dev/null");
            assert_contains(&scratch.bash(&disguised).reason(), &["guard.self-approval"]);
        }
    }
    assert_contains(&scratch.bash(&format!("interlock approvals notify {id}")).reason(), &["guard.run-hook"]);
    assert!(scratch.bash("interlock approvals list --all").is_silent() && resumed(&home).is_empty());
    assert_eq!(scratch.bash(PUSH).request(), id);
}
