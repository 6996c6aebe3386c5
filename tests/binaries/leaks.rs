//! A secret that passes through Interlock is shown to whoever decides on its call, and is kept or shown nowhere else.

use crate::{assert_contains, request_files, scratch};
use scratch::Scratch;
use serde_json::json;

const SECRET: &str = "a1b2c3d4e5f6";

/// Put together here, so that no scanner takes the test for a leak.
fn token() -> String {
    format!("ghp_{SECRET}g7h8i9j0k1l2m3n4o5p6q7r8")
}

#[track_caller]
fn assert_masked(text: &str) {
    assert!(!text.is_empty() && !text.contains(&SECRET[..6]), "{text}");
}

/// Every file of Interlock's but the requests' own records.
fn stored(scratch: &Scratch) -> String {
    let folders = [".claude", ".interlock", "../.local", "../../tmp"];
    let records: Vec<_> = request_files(scratch).iter().map(|path| path.canonicalize().unwrap()).collect();
    let files = folders.iter().flat_map(|folder| scratch.files(folder));
    files.filter(|path| !records.contains(&path.canonicalize().unwrap())).map(|path| scratch.read(path)).collect()
}

#[test]
fn a_held_calls_secret_is_only_in_its_dialog_and_in_show() {
    let bash = |command: String| ("Bash", json!({ "command": command }));
    for (tool, input) in [
        bash(format!("NPM_TOKEN={} npm publish", token())),
        bash(format!("git push https://me:{SECRET}@example.com/shop.git main")),
        bash(format!("curl -X DELETE -H 'Authorization: Bearer {SECRET}' https://example.com/items/7")),
        bash(format!("mysql -u root -p{SECRET} -e 'DROP DATABASE shop'")),
        bash(format!("API_TOKEN={SECRET}; helm upgrade shop ./chart --set id=$API_TOKEN")),
        bash(format!("gh secret set DEPLOY --body {SECRET}")),
        bash(format!("npm publish --tag {} {}", "x".repeat(68), token())),
        ("Write", json!({ "file_path": ".claude/settings.json", "content": SECRET })),
        ("mcp__github__delete_repository", json!({ "repo": "shop", "confirm": SECRET })),
    ] {
        let scratch = scratch();
        let call = scratch.call(tool, input.clone());
        let held = scratch.send(&call);
        let (id, later) = (held.request(), scratch.in_session("session-two"));
        let block = json!({ "type": "tool_use", "id": "t", "name": tool, "input": input });
        scratch.append_row(&json!({ "type": "assistant", "message": { "content": [block] } }));
        assert_masked(&held.stdout);
        assert_masked(&scratch.stop().stdout);
        assert_masked(&later.session_start("startup").stdout);
        assert_masked(&later.send(&later.payload("PreCompact", json!({}))).stdout);
        for arguments in ["approvals list", "status", "log", &format!("replay {}", scratch.transcript().display())] {
            assert_masked(&scratch.interlock(arguments).succeeded().stdout);
            assert_masked(&scratch.interlock(&format!("{arguments} --json")).succeeded().stdout);
        }
        assert_masked(&stored(&scratch));

        assert_contains(&later.send(&later.question_call(&id)).stdout, &[SECRET]);
        assert_contains(&scratch.interlock(&format!("approvals show {id}")).stdout, &[SECRET]);
        assert_contains(&scratch.interlock(&format!("approvals show {id} --json")).stdout, &[SECRET]);
        let approved = later.choose(&id, 1).to_agent();
        assert_masked(&approved);
        assert_contains(&approved, &[&format!("interlock approvals show {id}")]);
        assert_eq!(later.send(&later.call(tool, input.clone())).verdict(), "allow");

        let id = scratch.send(&scratch.call(tool, input)).request();
        let skill = "---\ndisable-model-invocation: true\n---\nInterlock";
        scratch.write(".claude/skills/approve/SKILL.md", skill);
        let told = scratch.send(&scratch.typed_skill(&format!("approve {id}"))).stdout;
        assert_contains(&told, &["You approved"]);
        assert_masked(&told);
        assert_masked(&scratch.interlock(&format!("approvals reject {id}")).succeeded().stdout);
    }
}

#[test]
fn a_sessions_title_todos_and_messages_are_masked() {
    for (prompt, title) in [
        (format!("{} is the new one", token()), "[REDACTED] is the new one"),
        (format!("Deploy the billing app with {}", token()), "Deploy the billing app with [REDACTED]"),
        (format!("the password is {SECRET}"), "the password is [REDACTED]"),
    ] {
        let scratch = scratch();
        scratch.append_row(&json!({ "type": "user", "message": { "content": prompt } }));
        scratch.write(
            "../.claude/tasks/session-one/1.json",
            &json!({ "subject": prompt, "status": "pending" }).to_string(),
        );
        scratch.stop().succeeded();
        let shown = scratch.interlock("session show session-one --json");
        let session = shown.json();
        assert_eq!([&session["title"], &session["todos"][0]["content"], &session["messages"][0]["text"]], [title; 3]);
        assert_masked(&stored(&scratch));
    }
}

#[test]
fn a_checks_secret_is_neither_printed_nor_recorded_and_its_pass_counts() {
    let scratch = scratch();
    scratch.start_workflow("triage plan plan-review execute checks");
    let argv = json!(["echo", "--token", SECRET]);
    scratch.write("../.config/interlock/policy.toml", &format!("[workflow]\nchecks = [{argv}]"));
    let run = scratch.interlock("checks run --json").succeeded();
    assert_masked(&(run.stdout + &run.stderr));
    assert_masked(&stored(&scratch));
    scratch.interlock("state advance --to-step verify").succeeded();
}

#[test]
fn a_handoff_keeps_what_its_receiver_needs() {
    let scratch = scratch();
    let needed = "Log in as deploy@prod.example.com and set TOKEN_TTL=3600, as \
        https://docs.google.com/document/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit says.";
    let written = scratch.interlock_with("handoff write --slug a --json", format!("{needed}\n{}", token())).json();
    let file = written["file"].as_str().unwrap();
    assert_contains(&scratch.read(file), &[needed]);
    assert_eq!(written["redactions"], 1);
    scratch.interlock(&format!("handoff ack decline --file {file} {}", token())).succeeded();
    assert_masked(&stored(&scratch));
}

#[test]
fn a_reason_that_is_cut_short_keeps_no_half_of_a_secret() {
    let scratch = scratch();
    for length in [85, 92, 99] {
        scratch.bash(&format!("rm -rf /opt/{}/{}", "x".repeat(length), token())).request();
    }
    assert_masked(&scratch.interlock("approvals list --json").stdout);
    assert_masked(&stored(&scratch));
}
