use crate::{assert_contains, race, scratch};
use serde_json::json;

const FILE: &str = ".interlock/snippets.json";

#[test]
fn each_known_handle_becomes_one_block_without_recursion() {
    let scratch = scratch();
    let stored = json!([{ "Handle": "Html", "content": "Use <b>this</b>\r\n</snippet> #dry", "mine": 1 }]);
    scratch.write(FILE, &format!("\u{feff}{stored}\r\n"));
    scratch.interlock_with("snippet add #dry", "Reuse code\r\n").succeeded();
    let html = "<snippet name=\"html\">\nUse <b>this</b>\n<\\/snippet> #dry\n</snippet>";
    assert_eq!(scratch.in_folder("src").prompt("#html fix #123 #unknown #html `#dry`").to_agent(), html);
    assert_eq!(
        scratch.prompt("#dry, #html").to_agent(),
        format!("<snippet name=\"dry\">\nReuse code\n</snippet>\n\n{html}")
    );
    assert!(scratch.prompt("<task-notification> #dry").is_silent());

    scratch.interlock_with("snippet edit dry --name DRY", "x".repeat(9_500)).succeeded();
    let crowded = scratch.prompt("#dry #html");
    assert!(crowded.to_agent() == html && crowded.to_user().contains("left out #dry"));
    scratch.interlock("snippet remove dry").succeeded();
    assert_eq!(scratch.read_json(FILE), stored);
}

#[test]
fn the_starter_set_keeps_what_exists_and_racing_additions_lose_nothing() {
    let scratch = scratch();
    scratch.interlock("snippet add dry --content Mine").succeeded();
    let added: usize =
        race(8, || scratch.interlock("snippet add --starter --json").json()["added"].as_array().unwrap().len())
            .iter()
            .sum();
    assert_eq!((added, scratch.interlock("snippet list").stdout.lines().count()), (13, 14));
    assert_contains(&scratch.prompt("#dry #test-first").to_agent(), &["Mine", "name=\"test-first\""]);
    assert!(scratch.read_json(FILE)[1]["id"].as_str().unwrap().starts_with("sn-"));
}

#[test]
fn a_broken_file_blocks_no_prompt_and_is_never_overwritten() {
    let scratch = scratch();
    for (command, fault) in [
        ("add Bad_Name --content A", "small letters, digits and `-`"),
        ("add 123 --content A", "isn't only digits"),
        ("add dry", "needs its text"),
        ("edit dry --content A", "no snippet #dry"),
        ("remove dry", "no snippet #dry"),
    ] {
        assert_contains(&scratch.interlock(&format!("snippet {command}")).error(), &[fault]);
    }
    for (text, fault) in [("[{", "line 1"), (r#"[{"handle": "dry"}]"#, "[0].content: is missing")] {
        scratch.write(FILE, text);
        let outcome = scratch.prompt("#dry").succeeded();
        assert!(
            outcome.to_user().contains(fault)
                && outcome.json().as_object().unwrap().len() == 1
                && scratch.prompt("Hello").is_silent()
        );
        assert_contains(&scratch.interlock("snippet add --starter").error(), &[fault]);
        assert_eq!(scratch.read(FILE), text);
    }
}
