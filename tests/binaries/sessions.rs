use crate::{assert_contains, scratch};
use scratch::Scratch;
use serde_json::{Value, json};

fn say(scratch: &Scratch, content: Value) {
    scratch
        .append_row(&json!({ "type": "user", "message": { "content": content }, "timestamp": "2026-01-01T00:00:00Z" }));
}

#[test]
fn a_title_is_the_first_line_that_a_person_typed() {
    let scratch = scratch();
    let blocks = json!([{ "type": "text", "text": "<ide_selection>a\nb</ide_selection>" }, { "type": "text", "text": "Fix it" }]);
    for (number, (content, title)) in [
        (json!("  Add login \nand more"), "Add login".into()),
        (json!("é".repeat(41)), "é".repeat(40) + "…"),
        (json!("x".repeat(40)), "x".repeat(40)),
        (
            json!("<file path=\"a\">text</file><selection>s</selection>Use <div> and <file"),
            "Use <div> and <file".into(),
        ),
        (blocks, "Fix it".into()),
        (json!("<command-name>/clear</command-name>"), "New chat".into()),
    ]
    .into_iter()
    .enumerate()
    {
        let session = scratch.in_session(&format!("session-{number}"));
        session.append_row(&json!({ "type": "user", "isMeta": true, "message": { "content": "A caveat" } }));
        say(&session, content);
        session.stop().succeeded();
        assert_eq!(scratch.interlock(&format!("session show session-{number} --json")).json()["title"], title);
    }
}

#[test]
fn the_index_is_saved_at_each_stop_and_listed_without_a_transcript() {
    let scratch = scratch();
    let (other, elsewhere) = (scratch.in_session("session-two"), scratch.in_session("third").in_folder("../elsewhere"));
    scratch.stop();
    say(&scratch, json!("Add login"));
    let todos = json!([{ "content": "Write the form", "status": "pending" }]);
    let call = json!({ "type": "tool_use", "id": "t", "name": "TodoWrite", "input": { "todos": todos } });
    scratch.append_row(&json!({ "type": "assistant", "message": { "content": [call] } }));
    scratch.use_tokens(1_234);
    scratch.write("../.claude/tasks/session-two/1.json", r#"{"subject": "Bill", "status": "completed"}"#);
    for session in [&other, &elsewhere, &scratch, &scratch] {
        session.stop().succeeded();
    }
    assert_contains(
        &scratch.interlock("session show session-o").stdout,
        &["[pending] Write the form", "user: Add login", "assistant: Done."],
    );
    assert_eq!(
        scratch.interlock("session resume session-one").stdout,
        format!("cd {} && claude --resume session-one\n", scratch.project.display())
    );

    std::fs::remove_file(scratch.transcript()).unwrap();
    let list = scratch.interlock("session list --json").json();
    let [first, second] = list["sessions"].as_array().unwrap().as_slice() else { panic!("{list}") };
    assert_eq!(
        json!([list["activeId"], first["title"], first["tokens"], first["createdAt"]]),
        json!(["session-one", "Add login", 1_234, 1_767_225_600_000_u64])
    );
    assert_eq!([&first["todos"], &second["todos"]], [&todos, &json!([{ "content": "Bill", "status": "completed" }])]);

    assert_contains(&scratch.interlock("session resume session-one").error(), &["can't be resumed"]);
    assert_contains(&scratch.interlock("session delete session").error(), &["ambiguous"]);
    scratch.interlock("session delete session-one").succeeded();
    assert_contains(&scratch.interlock("session show session-one").error(), &["unknown"]);
    assert_eq!(scratch.interlock("session list --all").stdout.lines().count(), 2);
}
