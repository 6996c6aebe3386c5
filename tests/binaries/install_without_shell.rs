//! The hooks that every call waits for, which `--user` and `--local` register with no shell around them.

use crate::install::run_registered;
use crate::install_packaged::{place_programs, run_from};
use crate::{PUSH, assert_contains, scratch};
use serde_json::{Value, json};

const SETTINGS: &str = "../.claude/settings.json";

fn events_without_shell(settings: &Value) -> Vec<&String> {
    let events = settings["hooks"].as_object().unwrap().iter();
    events.filter(|(_, groups)| groups.to_string().contains(r#""args""#)).map(|(event, _)| event).collect()
}

#[test]
fn a_client_that_ignores_the_arguments_still_runs_the_guard() {
    for (folder, events) in [("../bin", &["PreToolUse", "PostToolUse", "PostToolUseFailure"][..]), ("../my $bin", &[])]
    {
        let scratch = scratch();
        place_programs(&scratch, folder);
        run_from(&scratch, folder, "install --user").succeeded();
        let settings = scratch.read_json(SETTINGS);
        assert_eq!(events_without_shell(&settings), events);
        let command = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
        assert_eq!(scratch.run("/bin/sh", &["-c", command], scratch.bash_call(PUSH).to_string()).verdict(), "hold");
        assert_contains(
            settings["hooks"]["PostToolUse"][1]["hooks"][0]["command"].as_str().unwrap(),
            &["--checkpoint"],
        );
    }
}

#[test]
fn an_entry_with_a_shell_is_upgraded_in_its_place_and_one_by_hand_stays() {
    let scratch = scratch();
    let group = |hook: Value| json!({ "hooks": [hook] });
    let earlier = group(json!({ "type": "command", "command": r#"h=/old/pre-tool-use; exec "$h" # interlock"# }));
    let by_hand = group(json!({ "type": "command", "command": "/theirs/pre-tool-use", "args": [] }));
    scratch.write(SETTINGS, &json!({ "hooks": { "PreToolUse": [earlier, by_hand] } }).to_string());
    scratch.interlock("install --user").succeeded();
    let groups = scratch.read_json(SETTINGS)["hooks"]["PreToolUse"].clone();
    assert_eq!(groups[0]["hooks"][0]["command"], json!(scratch.binaries.join("pre-tool-use")));
    assert_eq!(groups.as_array().unwrap()[1..], *std::slice::from_ref(&by_hand));
    scratch.interlock("uninstall --user").succeeded();
    assert_eq!(scratch.read_json(SETTINGS), json!({ "hooks": { "PreToolUse": [by_hand] } }));
}

#[test]
fn programs_that_are_gone_are_named_with_the_way_out_and_prompts_still_work() {
    let scratch = scratch();
    place_programs(&scratch, "../bin");
    run_from(&scratch, "../bin", "install --user").succeeded();
    scratch.shell("rm -r ../bin");
    let run = |event| run_registered(&scratch, &scratch.read_json(SETTINGS), event, &json!({}));
    let folder = scratch.home.join("bin").display().to_string();
    assert_contains(&run("SessionStart").to_user(), &[&folder, "every tool call is refused", "install --user"]);
    assert!(run("UserPromptSubmit").is_silent() && run("Stop").is_silent());
    assert_contains(&scratch.interlock("doctor").stdout, &["PROBLEM", "wasn't found"]);
}
