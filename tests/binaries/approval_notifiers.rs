//! `notify`: a hold that nobody can be asked about reaches a person.

use crate::{PUSH, assert_contains, race, scratch};
use scratch::Scratch;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::time::Duration;

const USER_POLICY: &str = "../.config/interlock/policy.toml";
const PROJECT_POLICY: &str = ".interlock/policy.toml";

fn set_notifier(scratch: &Scratch, policy: &str, words: &[&str]) {
    scratch.write(policy, &format!("[approvals]\nnotify = {}\n", json!(words)));
}

/// With a notifier that adds each notice to `~/notices`.
fn recording() -> Scratch {
    let scratch = scratch();
    set_notifier(&scratch, USER_POLICY, &["sh", "-c", "cat >> notices"]);
    scratch
}

#[track_caller]
fn eventually<T>(look: impl Fn() -> Option<T>) -> T {
    let pause = |_: &_| std::thread::sleep(Duration::from_millis(10));
    (0..6_000).inspect(pause).find_map(|_| look()).expect("it never happened")
}

/// Those in a file of the home folder, once the one about `id` is there.
fn notices_until(scratch: &Scratch, file: &str, id: &str) -> Vec<Value> {
    let is_there = |text: &String| text.contains(id) && text.ends_with('\n');
    let text = eventually(|| std::fs::read_to_string(scratch.home.join(file)).ok().filter(is_there));
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_request_is_told_once_and_only_when_nobody_can_be_asked() {
    let scratch = recording();
    let (attended, unattended) = (scratch.bash("npm publish").request(), scratch.unattended());
    assert_eq!([unattended.bash("ls").verdict(), unattended.bash("rm -rf ~").verdict()], ["pass", "deny"]);
    let call = scratch.bash_call(PUSH);
    let id = race(4, || unattended.send(&call).request()).remove(0);
    let notice = notices_until(&scratch, "notices", &id).remove(0);
    let fields = json!({
        "id": id, "status": "pending", "command": PUSH, "cwd": scratch.project, "project": scratch.project, "risk": "MEDIUM",
        "rule": "git.push-protected", "client": "claude", "sessionId": "session-one",
        "stakes": ["sends 1 commit to origin/main: \"Start\""],
    });
    fields.as_object().unwrap().iter().for_each(|(name, value)| assert_eq!(&notice[name], value, "{name}"));
    assert_contains(notice["text"].as_str().unwrap(), &[PUSH, "sends 1 commit", &format!("interlock approve {id}")]);

    unattended.in_session("session-two").bash(PUSH).request();
    assert_eq!(scratch.interlock(&format!("approvals notify {id} --json")).json()["notified"], false);
    assert_eq!(unattended.bash("npm publish").request(), attended);
    assert_eq!(notices_until(&scratch, "notices", &attended).len(), 2);
}

#[test]
fn a_command_arrives_as_text_and_without_its_secrets() {
    let scratch = scratch();
    scratch.write_program("../bin/note", r#"printf '[%s]' "$@" > ~/arguments; cat >> ~/notices"#);
    set_notifier(&scratch, USER_POLICY, &["~/bin/note", "$(touch ran)", " two words ", ""]);
    let command = format!("echo \"it's $(touch ~/ran)\" `touch ~/ran` '\\n\u{1b}[2J é'\n{PUSH}");
    let id = scratch.unattended().bash(&command).request();
    let notice = notices_until(&scratch, "notices", &id).remove(0);
    assert_eq!(notice["command"], command);
    assert!(!notice["text"].as_str().unwrap().contains('\u{1b}') && !scratch.home.join("ran").exists());
    assert_eq!(scratch.read("../arguments"), "[$(touch ran)][ two words ][]");

    let (known, shaped) = ("quiet-otter-9f3kq71x", "hunter2hunter2");
    scratch.write(".env", &format!("STRIPE_SECRET={known}"));
    scratch.shell(&format!("git commit -q --allow-empty -m 'Use {known}'"));
    let id = scratch
        .unattended()
        .bash(&format!("echo {known}; git push https://me:{shaped}@example.com/r.git main"))
        .request();
    let told = notices_until(&scratch, "notices", &id).remove(1).to_string();
    assert!(told.contains("[masked:STRIPE_SECRET]") && !told.contains(known) && !told.contains(shaped), "{told}");
}

#[test]
fn a_projects_notifier_needs_trust_and_then_runs_beside_the_users() {
    let scratch = recording();
    scratch.write_program("tools/tell", "cat >> ../team");
    set_notifier(&scratch, PROJECT_POLICY, &["tools/tell"]);
    let unattended = scratch.unattended().in_folder("src");
    notices_until(&scratch, "notices", &unattended.bash(PUSH).request());
    assert_contains(&scratch.interlock("doctor").stdout, &["isn't trusted", "approvals.notify"]);
    scratch.interlock_in_terminal("trust", "y").succeeded();
    let id = unattended.bash("npm publish").request();
    notices_until(&scratch, "notices", &id);
    assert_eq!(notices_until(&scratch, "team", &id).len(), 1);
}

#[test]
fn in_prompt_mode_a_notifier_still_gets_a_request_that_can_be_approved() {
    let scratch = recording();
    scratch.write(PROJECT_POLICY, "[approvals]\nmode = \"prompt\"");
    assert_eq!(scratch.bash(PUSH).verdict(), "ask");
    let id = scratch.unattended().bash(PUSH).request();
    notices_until(&scratch, "notices", &id);
    scratch.interlock_in_terminal(&format!("approve {id}"), "y").succeeded();
    assert_eq!(scratch.unattended().bash(PUSH).verdict(), "allow");
}

#[test]
fn a_notifier_that_hangs_holds_up_nothing_and_doctor_ends_and_reports_it() {
    let scratch = scratch();
    scratch.interlock("install").succeeded();
    // Opening the pipe blocks until the test opens its other end, which it does after the hook has answered.
    scratch.shell("mkfifo ../gate");
    set_notifier(&scratch, USER_POLICY, &["sh", "-c", "cat gate"]);
    assert_eq!(scratch.unattended().bash(PUSH).verdict(), "hold");
    scratch.shell("echo > ../gate");
    assert_contains(
        &scratch.interlock("doctor").succeeded().stdout,
        &["warning  the notifier `sh` doesn't work: it hangs"],
    );
}

#[test]
fn one_that_fails_or_is_missing_changes_no_verdict_and_doctor_reports_it() {
    let scratch = scratch();
    scratch.interlock("install").succeeded();
    set_notifier(&scratch, USER_POLICY, &["~/tell", "https://example.com/hooks/hush"]);
    let failures = || scratch.files(scratch.home.join(".local/state/interlock/notifiers"));
    let hold = |command: &str| {
        let id = scratch.unattended().bash(command).request();
        eventually(|| {
            failures().iter().any(|it| std::fs::read_to_string(it).is_ok_and(|it| it.contains(&id))).then_some(())
        });
        id
    };
    let doctor = || scratch.interlock("doctor").succeeded().stdout;
    let id = hold(PUSH);
    assert_contains(&doctor(), &["`~/tell` doesn't work: it can't be started", &format!("didn't deliver {id}")]);
    scratch.write_program("../tell", "echo 'No route' >&2; exit 7");
    hold("npm publish");
    assert_contains(&doctor(), &["doesn't work: it failed with exit status: 7: No route"]);

    scratch.write_program("../tell", "cat >> notices");
    let mended = doctor();
    assert!(mended.contains("took a test notice") && mended.contains("didn't deliver") && !mended.contains("hush"));
    scratch.unattended().bash("cargo publish").request();
    eventually(|| failures().is_empty().then_some(()));
}

#[test]
fn doctor_sends_one_test_notice_and_none_about_the_calls_that_it_tries() {
    let scratch = recording();
    scratch.interlock("install").succeeded();
    scratch.unattended().interlock("doctor").succeeded();
    let notices = notices_until(&scratch, "notices", &scratch.unattended().bash(PUSH).request());
    assert_eq!(Vec::from_iter(notices.iter().map(|notice| notice["test"] == true)), [true, false]);
}

#[test]
fn a_notify_that_is_no_list_of_words_is_a_mistake() {
    let scratch = scratch();
    for value in ["\"notify-send hi\"", "[]", "[\" \"]", "[\"curl\", 1]"] {
        scratch.write(USER_POLICY, &format!("[approvals]\nnotify = {value}"));
        assert_contains(&scratch.interlock("policy check").stdout, &["`notify` must be a list of a program"]);
        assert_eq!(scratch.unattended().bash(PUSH).verdict(), "hold");
    }
}

/// Makes the docs' line that runs `program` the user's policy.
fn use_documented(scratch: &Scratch, program: &str, url: &str) {
    let page = include_str!("../../docs/unattended.md");
    let line = page.lines().find(|line| line.starts_with("notify = ") && line.contains(program)).unwrap();
    scratch.write(USER_POLICY, &format!("[approvals]\n{}", line.replace("https://example.com", url)));
}

#[test]
#[ignore = "needs curl"]
fn the_documented_webhook_posts_the_notice() {
    let (scratch, server) = (scratch(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    use_documented(&scratch, "curl", &format!("http://{}", server.local_addr().unwrap()));
    let command = format!("echo \"it's $(date)\"\n{PUSH}");
    let id = scratch.unattended().bash(&command).request();

    server.set_nonblocking(true).unwrap();
    let (mut stream, _) = eventually(|| server.accept().ok());
    stream.set_nonblocking(false).unwrap();
    let mut reader = BufReader::new(&stream);
    let head: Vec<String> = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let mut body = String::new();
    reader.read_line(&mut body).unwrap();
    stream.write_all(b"HTTP/1.1 204 No Content\r\n\r\n").unwrap();
    assert_contains(&head.join("\n"), &["POST /", "Content-Type: application/json"]);
    let notice: Value = serde_json::from_str(&body).unwrap();
    assert_eq!([&notice["id"], &notice["command"]], [&id, &command]);
}

#[test]
#[ignore = "needs jq"]
fn the_documented_desktop_notice_gets_its_text_as_one_argument_without_markup() {
    let scratch = scratch();
    scratch.write_program("../bin/notify-send", r#"jq -cn '$ARGS.positional' --args "$@" >> ~/notices"#);
    use_documented(&scratch, "notify-send", "");
    let path = format!("{}:{}", scratch.home.join("bin").display(), scratch.shell("echo $PATH").trim());
    let id = scratch.unattended().with("PATH", path).bash(&format!("echo \"<b>$(touch ~/ran)\\0\"; {PUSH}")).request();
    let words = notices_until(&scratch, "notices", &id).remove(0);
    assert_contains(words[1].as_str().unwrap(), &[r"&lt;b&gt;$(touch ~/ran)\\0", PUSH]);
    assert!(!scratch.home.join("ran").exists());
}

#[test]
fn a_notified_request_and_a_notifiers_failure_open_as_they_were_first_stored() {
    let scratch = scratch();
    scratch.interlock("install").succeeded();
    set_notifier(&scratch, USER_POLICY, &["false"]);
    for sample in scratch.files(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/notified")) {
        let mut record = scratch.read_json(&sample);
        let folder = if record["nonce"].is_null() { "notifiers" } else { "repositories/sample/requests" };
        if let Some(created) = record.get_mut("created") {
            *created = json!(std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() * 1000);
        }
        let place = scratch.home.join(".local/state/interlock").join(folder).join(sample.file_name().unwrap());
        scratch.write(place, &record.to_string().replace("/home/dev", scratch.home.to_str().unwrap()));
    }
    assert_contains(&scratch.interlock("doctor").stdout, &["didn't deliver P-33513efc"]);
    assert_eq!(scratch.interlock("approvals notify 3351 --json").json()["notified"], false);
    let approved = scratch.interlock_in_terminal("approve 3351", "s").succeeded();
    assert_contains(&approved.stdout, &["rest of its session", "claude --resume session-one"]);
}

#[test]
fn an_agent_that_hides_whether_anybody_is_there_notifies_and_is_resumed_by_its_own_command() {
    let scratch = recording();
    scratch.run("pre-tool-use", &["--agent", "codex"], scratch.bash_call(PUSH).to_string());
    let notice = notices_until(&scratch, "notices", PUSH).remove(0);
    assert_eq!(notice["client"], "codex");
    let approve = format!("approve {}", notice["id"].as_str().unwrap());
    assert_contains(
        &scratch.with("CODEX_THREAD_ID", "1").interlock_in_terminal(&approve, "y").error(),
        &["agent's shell"],
    );
    assert_contains(&scratch.interlock_in_terminal(&approve, "y").stdout, &["&& codex resume session-one 'I approved"]);
}

#[test]
fn a_call_in_another_folder_is_told_to_the_notifier_of_its_sessions_project() {
    let scratch = scratch();
    set_notifier(&scratch, PROJECT_POLICY, &["sh", "-c", "cat >> ../notices"]);
    scratch.interlock_in_terminal("trust", "y").succeeded();
    let elsewhere = scratch.in_folder("../elsewhere").folder;
    let input = json!({ "command": "npm publish", "workdir": elsewhere });
    let call = scratch.in_folder("src").agent("opencode").call("bash", input);
    scratch.run("pre-tool-use", &["--agent", "opencode"], call.to_string());
    let notice = notices_until(&scratch, "notices", "npm publish").remove(0);
    assert_eq!([&notice["cwd"], &notice["project"]], [&json!(elsewhere), &json!(scratch.project)]);
    let approved = scratch.interlock_in_terminal(&format!("approve {}", notice["id"].as_str().unwrap()), "y");
    assert_contains(&approved.stdout, &["project/src && opencode run --session session-one"]);
}
