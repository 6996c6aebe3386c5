//! Secrets are masked in the tools' results.

use crate::{assert_contains, scratch};
use scratch::{Finished, Scratch};
use serde_json::{Value, json};

pub const KEY: &str = "made-up-key-4c1d9e7b";

pub fn with_secret() -> Scratch {
    let scratch = scratch();
    scratch.write(".env", &format!("PORT=3000\nAPI_KEY={KEY}\n"));
    scratch
}

fn ended(scratch: &Scratch, call: &Value, result: Value) -> Finished {
    scratch.send_changed(call, json!({ "hook_event_name": "PostToolUse", "tool_response": result })).succeeded()
}

fn replacement(reply: &Finished) -> Value {
    reply.json()["hookSpecificOutput"]["updatedToolOutput"].clone()
}

/// What the model sees of a command's output.
fn seen_of(scratch: &Scratch, call: &Value, output: &str) -> String {
    let reply = ended(scratch, call, json!({ "stdout": output }));
    replacement(&reply)["stdout"].as_str().unwrap_or(output).to_owned()
}

fn seen(scratch: &Scratch, output: &str) -> String {
    seen_of(scratch, &scratch.bash_call("./report"), output)
}

#[test]
fn each_tools_result_keeps_its_shape() {
    let scratch = with_secret();
    let image = json!({ "type": "image", "data": KEY });
    let results = |text: &str| {
        [
            ("Bash", json!({ "stdout": format!("3000 {text}"), "stderr": text, "interrupted": false })),
            ("Read", json!({ "type": "text", "file": { "filePath": "a", "content": text, "numLines": 1 } })),
            ("Edit", json!({ "originalFile": text, "structuredPatch": [{ "oldStart": 1, "lines": [text] }] })),
            ("mcp__db__query", json!([{ "type": "text", "text": text }, image])),
            ("mcp__db__query", json!(text)),
        ]
    };
    for ((tool, result), (_, masked)) in results(KEY).into_iter().zip(results("[masked:API_KEY]")) {
        let call = scratch.call(tool, json!({ "command": "x", "file_path": "a" }));
        assert_eq!(replacement(&ended(&scratch, &call, result)), masked);
    }
    assert!(ended(&scratch, &scratch.bash_call("ls"), json!({ "stdout": "PORT=3000" })).is_silent());
}

#[test]
fn what_real_encoders_make_of_a_secret_is_masked() {
    let scratch = scratch();
    scratch.write(".env", &format!("# {}\nAPI_KEY={KEY}\n", "a comment ".repeat(3)));
    for (command, expected) in [
        ("printf app:$API_KEY | base64", "YXBwO[masked:API_KEY]\n"),
        ("printf $API_KEY | od -An -tx1 | tr -d ' \n'", "[masked:API_KEY]"),
    ] {
        let output = scratch.shell(&format!(". ./.env; {command}"));
        assert_eq!(seen(&scratch, &output), expected, "{command}");
    }
    let wrapped = seen(&scratch, &scratch.shell("base64 < .env | tr -d '\n' | fold -w 76"));
    assert!(wrapped.ends_with("[masked:API_KEY]\n[masked:API_KEY]o="), "{wrapped}");
    assert_eq!(scratch.bash("base64 .env").verdict(), "hold");
}

#[test]
fn output_that_was_cut_inside_a_character_is_still_masked() {
    let scratch = with_secret();
    let mut payload = scratch::ended(&scratch.bash_call("./report"));
    payload["tool_response"] = json!({ "stdout": format!("\\ud83d {KEY} HALF") });
    let reply = scratch.run("post-tool-use", &[], payload.to_string().replace("HALF", "\\ud83d"));
    assert_eq!(replacement(&reply)["stdout"], "\\ud83d [masked:API_KEY] \u{fffd}");
}

#[test]
fn secrets_come_from_the_environment_and_from_files_all_over_the_project() {
    let scratch = with_secret();
    assert_eq!(seen(&scratch.with("FORGE_TOKEN", "made-up-77aa"), "made-up-77aa"), "[masked:FORGE_TOKEN]");
    scratch.write("apps/api/.env.local", "DB_PASSWORD=made-up-88bb\n");
    let both = format!("{KEY} made-up-88bb");
    assert_eq!(seen(&scratch.in_folder("apps/api/src"), &both), "[masked:API_KEY] [masked:DB_PASSWORD]");
    assert_eq!(seen(&scratch, "a\napps/api/.env.local:made-up-88bb"), "a\napps/api/.env.local:[masked:DB_PASSWORD]");
    scratch.checkpoint();
    assert_eq!(seen(&scratch, &both), "[masked:API_KEY] [masked:DB_PASSWORD]");
    let far =
        seen_of(&scratch, &scratch.bash_call("docker exec api env | sort"), "A=made-up-1\nJWT_SECRET=made-up-99cc");
    assert_eq!(far, "A=made-up-1\nJWT_SECRET=[masked:JWT_SECRET]");
}

#[test]
fn a_file_saved_on_windows_or_with_a_stray_byte_gives_the_same_secrets() {
    let scratch = scratch();
    let bytes = [b"\xef\xbb\xbfAPI_KEY=", KEY.as_bytes(), b"\r\n# caf\xe9\r\n"].concat();
    std::fs::write(scratch.path(".env"), bytes).unwrap();
    assert_eq!(seen(&scratch, KEY), "[masked:API_KEY]");
}

#[test]
fn a_committed_value_is_no_secret() {
    let scratch = with_secret();
    scratch.write(".env.local", "TEST_KEY=made-up-77aa\n");
    scratch.write("compose.yaml", "key: made-up-77aa\n");
    scratch.shell("git config grep.lineNumber true && git add compose.yaml");
    assert_eq!(seen(&scratch, "made-up-77aa"), "[masked:TEST_KEY]");
    scratch.shell("git commit -qm Compose");
    assert_eq!(seen(&scratch, &format!("made-up-77aa {KEY}")), "made-up-77aa [masked:API_KEY]");
}

#[test]
fn git_starts_only_for_a_value_that_it_has_not_been_asked_about() {
    let scratch = with_secret().with("INTERLOCK_LOG", "debug");
    let asks_git =
        |output: &str| ended(&scratch, &scratch.bash_call("./report"), json!(output)).stderr.contains("grep");
    assert_eq!([asks_git("3000"), asks_git(KEY), asks_git(KEY)], [false, true, false]);
}

#[test]
fn each_agent_is_told_once_what_a_marker_means() {
    let scratch = with_secret();
    let told = |agent: Option<&str>| {
        let mut call = scratch.bash_call("./report");
        call["agent_id"] = json!(agent);
        ended(&scratch, &call, json!({ "stdout": KEY })).to_agent().contains("[masked:NAME]")
    };
    assert_eq!([told(None), told(None), told(Some("a1")), told(Some("a1"))], [true, false, true, false]);
    scratch.session_start("compact");
    assert!(told(None));
}

#[test]
fn only_the_call_that_was_approved_to_show_a_secret_shows_it() {
    let scratch = with_secret();
    let approved = |command: &str| {
        scratch.approve(command);
        let call = scratch.bash_call(command);
        assert_eq!(scratch.send(&call).verdict(), "allow");
        call
    };
    assert_eq!(seen_of(&scratch, &approved("cat .env"), KEY), KEY);
    assert_eq!(seen_of(&scratch, &scratch.bash_call("cat .env"), KEY), "[masked:API_KEY]");
    assert_eq!(seen_of(&scratch, &approved(crate::PUSH), KEY), "[masked:API_KEY]");

    scratch.write("../.config/interlock/policy.toml", "[approvals]\nmode = \"prompt\"\n");
    let asked = scratch.bash_call("cat .env");
    assert_eq!(scratch.send(&asked).verdict(), "ask");
    assert_eq!(seen_of(&scratch, &asked, KEY), KEY);
}

#[test]
fn the_user_can_switch_masking_off_but_an_untrusted_project_cannot() {
    let scratch = with_secret();
    scratch.write(".interlock/policy.toml", "[secrets]\nmask = false\n");
    assert_eq!(seen(&scratch, KEY), "[masked:API_KEY]");
    scratch.write("../.config/interlock/policy.toml", "[secrets]\nmask = false\n");
    assert_eq!(seen(&scratch, KEY), KEY);
}

#[test]
fn the_user_hears_of_a_secret_that_could_not_be_masked() {
    let scratch = with_secret();
    let failure = |agent: Option<&str>| {
        let changes = json!({ "hook_event_name": "PostToolUseFailure", "error": KEY, "agent_id": agent });
        scratch.send_changed(&scratch.bash_call("./report"), changes)
    };
    let notification = scratch.prompt(&format!("<task-notification><event>{KEY}</event></task-notification>"));
    let of_lead = failure(None);
    assert_eq!(failure(Some("a1")).to_user(), "");
    let after_subagent = ended(&scratch, &scratch.bash_call("ls"), json!({}));
    for reply in [notification, of_lead, after_subagent] {
        assert_contains(&reply.to_user(), &["the model was shown the value of API_KEY"]);
        assert!(!reply.stdout.contains(KEY));
    }
}

#[test]
fn a_secret_in_the_users_own_files_is_masked_and_its_marker_may_not_replace_it() {
    let scratch = scratch();
    scratch.write("../.netrc", &format!("machine a.test login dev password {KEY}\n"));
    scratch.write("../.aws/credentials", "[default]\naws_secret_access_key = made-up-8e2f7a\n");
    scratch.shell("mkfifo ../.npmrc; mkdir ../.pypirc");
    let masked = "[masked:.netrc] [masked:aws_secret_access_key]";
    assert_eq!(seen(&scratch, &format!("{KEY} made-up-8e2f7a")), masked);
    assert_contains(
        &scratch.bash("echo 'password [masked:.netrc]' > ~/.netrc").reason(),
        &["only stands for a secret"],
    );
}

#[test]
fn a_monitors_filter_masks_whole_lines_and_ends_as_its_command_does() {
    let scratch = with_secret();
    scratch.write("log", KEY);
    for (script, output, code) in [
        ("cat log; echo; cat log; exit 3", "[masked:API_KEY]\n[masked:API_KEY]", 3),
        ("head -c 9 log; sleep 0.1; tail -c +10 log; echo", "[masked:API_KEY]\n", 0),
        ("echo \"${CLAUDE_PROJECT_DIR-unset}\"; exec cat log", "unset\n[masked:API_KEY]", 0),
        ("echo last; kill -TERM $$", "last\n", 143),
    ] {
        let ran = scratch.with("CLAUDE_PROJECT_DIR", &scratch.project).run(
            "post-tool-use",
            &["--mask-lines", "sh", script],
            "",
        );
        assert_eq!((ran.stdout.as_str(), ran.code), (output, Some(code)), "{script}");
    }
    // Neither of these would end if a line were kept back, or if what the command leaves behind were waited for.
    scratch.shell("post-tool-use --mask-lines sh 'echo a; until [ -s seen ]; do sleep 0.05; done' > seen");
    scratch.shell(
        "post-tool-use --mask-lines sh '(until [ -e ended ] || [ ! -e log ]; do sleep 0.05; done) &'; touch ended",
    );

    let bytes = r"seq 300000; head -c 3000000 /dev/zero; printf '\377\r\n\376'";
    scratch.write("print", bytes);
    scratch.shell("sh print > plain; post-tool-use --mask-lines sh 'sh print' | cmp - plain");
    assert_contains(&scratch.run("post-tool-use", &["--mask-lines"], "").stderr, &["needs a shell"]);
}

#[test]
fn a_monitors_filter_masks_a_private_key_that_comes_line_by_line() {
    let scratch = with_secret();
    let line = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7";
    let lines = |key: &str| format!("-----BEGIN PRIVATE KEY-----\n{key}\n{key}\n-----END PRIVATE KEY-----\n{line}\n");
    scratch.write("log", &lines(line));
    // Each line waits until the one before has come out.
    scratch.write("print", "n=0; while read -r it; do echo \"$it\"; n=$((n+1)); until [ $(wc -l < seen) -ge $n ]; do sleep 0.01; done; done < log");
    scratch.shell("post-tool-use --mask-lines sh 'sh print' > seen");
    assert_eq!(scratch.read("seen"), lines("[masked:private-key]"));
}

#[test]
fn a_secret_from_the_home_folder_stays_out_of_the_timeline_and_of_files_that_git_takes() {
    let scratch = crate::scratch();
    scratch.write("../.netrc", &format!("machine a.test login dev password {KEY}\n"));
    assert_eq!(scratch.bash(&format!("echo {KEY} > login.txt")).verdict(), "hold");
    assert_eq!(scratch.bash(&format!("echo {KEY} > .env")).verdict(), "pass");

    scratch.write("notes.md", "Unsaved\n");
    scratch.play(&format!("rm notes.md; true {KEY}"));
    let timeline = scratch.interlock("undo --json").succeeded().stdout;
    assert!(timeline.contains("true [masked:.netrc]") && !timeline.contains(KEY), "{timeline}");
}

#[test]
fn no_known_value_is_stored() {
    let scratch = with_secret();
    scratch.write("../.config/interlock/policy.toml", "[approvals]\nlog_passes = true\n");
    seen(&scratch, KEY);
    scratch.bash(&format!("./report {KEY}"));
    assert_contains(&scratch.dialog(&format!("{} -o {KEY}", crate::PUSH)), &["-o [masked:API_KEY]"]);
    let stored = [scratch.files("../.local"), scratch.files(".claude")].concat();
    assert!(stored.len() > 3 && stored.iter().all(|path| !scratch.read(path).contains(KEY)), "{stored:#?}");
}

#[test]
fn the_trap_rewrites_only_the_clients_own_file_and_keeps_the_exit_status() {
    let scratch = with_secret().in_folder("it's here");
    scratch.write("it's here/log", KEY);
    scratch.with("CLAUDE_ENV_FILE", scratch.path("../start.sh")).session_start("startup");
    let tasks = format!("../claude-{}/tasks", scratch.shell("id -u").trim());
    for (file, expected) in [(format!("{tasks}/a.output"), "[masked:API_KEY]"), ("tasks/a.output".into(), KEY)] {
        scratch.write(&file, "");
        let script = r#"exec >>"$0"; . ~/start.sh; set -e; cat log; exit 3"#;
        let ran = scratch.run("bash", &["-c", script, scratch.path(&file).to_str().unwrap()], "");
        assert_eq!((ran.code, scratch.read(&file).as_str()), (Some(3), expected));
    }
}
