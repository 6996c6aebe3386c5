use crate::{PUSH, assert_contains, scratch};
use scratch::{Finished, Scratch};
use serde_json::Value;

const SETTINGS: &str = ".claude/settings.json";
const SKILL: &str = ".claude/skills/pending-approvals/SKILL.md";
const THEIRS: &str = r#"{
    "zebra": 1,
    "permissions": {"allow": ["Bash(interlock state read:*)"]},
    "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./stop"}]}]}
}"#;

/// Runs the last entry for an event as the client would.
pub(crate) fn run_registered(scratch: &Scratch, settings: &Value, event: &str, payload: &Value) -> Finished {
    let words = scratch::hook_words(&settings["hooks"][event].as_array().unwrap().last().unwrap()["hooks"][0]);
    scratch.run(words[0], &words[1..], payload.to_string())
}

#[test]
fn each_scope_registers_hooks_that_run_and_uninstalls_without_a_trace() {
    for (flag, file, has_path) in [
        ("", SETTINGS, false),
        ("--local", ".claude/settings.local.json", true),
        ("--user", "../.claude/settings.json", true),
    ] {
        let scratch = scratch();
        let scratch = scratch.with("XDG_STATE_HOME", scratch.root.join("state"));
        let snapshot =
            || scratch.files("..").into_iter().map(|path| (std::fs::read(&path).unwrap(), path)).collect::<Vec<_>>();
        let before = snapshot();
        scratch.in_folder("src").interlock(&format!("install {flag}")).succeeded();
        let installed = snapshot();
        scratch.interlock(&format!("install {flag}")).succeeded();
        assert!(snapshot() == installed, "a second run changes nothing");
        assert_eq!(scratch.shell("git status --porcelain").is_empty(), has_path);
        assert_eq!(scratch.read(file).contains(scratch.binaries.to_str().unwrap()), has_path);
        assert_eq!(scratch.read(file).matches("onFailure").count(), 2);

        let settings = scratch.read_json(file);
        assert_eq!(run_registered(&scratch, &settings, "PreToolUse", &scratch.bash_call("rm -rf ~")).verdict(), "deny");
        scratch.interlock(&format!("uninstall {flag}")).succeeded();
        assert!(snapshot() == before, "{flag}: {:#?}", scratch.files(".claude"));
    }
}

#[test]
fn a_teammate_without_interlock_is_told_and_can_work_unless_it_is_required() {
    let scratch = scratch();
    scratch.interlock("install").succeeded();
    let (settings, teammate) = (scratch.read_json(SETTINGS), scratch.with("PATH", "/nowhere"));
    let call = scratch.bash_call(PUSH);
    for event in ["PreToolUse", "PostToolUse", "Stop"] {
        assert!(run_registered(&teammate, &settings, event, &call).is_silent());
    }
    assert_contains(&run_registered(&teammate, &settings, "SessionStart", &call).to_user(), &["not found"]);
    assert_eq!(run_registered(&teammate.with("INTERLOCK_REQUIRED", "1"), &settings, "PreToolUse", &call).code, Some(2));
    assert_contains(&teammate.interlock("install").succeeded().stdout, &["warning", "PATH"]);
}

#[test]
fn other_peoples_settings_keep_their_order_and_come_back_byte_for_byte() {
    for original in [THEIRS.to_owned(), format!("\u{feff}\r\n{}\r\n\r\n", THEIRS.replace('\n', "\r\n")), String::new()]
    {
        let scratch = scratch();
        scratch.write("../dotfiles/settings.json", &original);
        scratch.shell("mkdir .claude; chmod 600 ../dotfiles/*; ln -s ../../dotfiles/settings.json .claude/");
        scratch.interlock("install").succeeded();
        let settings = scratch.read_json("../dotfiles/settings.json");
        if !original.is_empty() {
            assert!(settings.as_object().unwrap().keys().eq(["zebra", "permissions", "hooks"]));
            assert_eq!(settings["hooks"]["Stop"][0]["hooks"][0]["command"], "./stop");
        }
        assert_eq!(scratch.shell("ls -lL .claude/settings.json*").matches("-rw-------").count(), 2);
        scratch.interlock("uninstall").succeeded();
        assert!(scratch.path(SETTINGS).is_symlink());
        assert_eq!((scratch.read(SETTINGS), scratch.files(".claude").len()), (original, 1));
    }
}

#[test]
fn uninstall_keeps_what_the_user_added_or_edited_since() {
    let scratch = scratch();
    scratch.write(SETTINGS, THEIRS);
    scratch.interlock("install").succeeded();
    scratch.write(SETTINGS, &scratch.read(SETTINGS).replace("\"zebra\": 1", "\"zebra\": 2"));
    scratch.write(SKILL, "My own words");
    assert_contains(&scratch.interlock("install").stdout, &["left", "SKILL.md"]);
    assert_contains(&scratch.interlock("uninstall").stdout, &["left", "SKILL.md", "interlock-backup"]);
    assert_eq!(scratch.read(SKILL), "My own words");
    assert_eq!(scratch.read_json(SETTINGS), serde_json::from_str::<Value>(&THEIRS.replace(": 1", ": 2")).unwrap());
}

#[test]
fn a_second_run_upgrades_what_an_earlier_version_wrote() {
    let scratch = scratch();
    scratch.interlock("install").succeeded();
    let (settings, skill) = (scratch.read(SETTINGS), scratch.read(SKILL));
    scratch.write(SETTINGS, &settings.replace("IFS=:", "older"));
    scratch.write(SKILL, "An older text");
    let mut manifest = scratch.read_json(".claude/interlock-manifest.json");
    manifest["files"]["skills/pending-approvals/SKILL.md"] =
        model::Fingerprint::of(["An older text"]).to_string().into();
    scratch.write(".claude/interlock-manifest.json", &manifest.to_string());
    scratch.interlock("install").succeeded();
    assert_eq!((scratch.read(SETTINGS), scratch.read(SKILL)), (settings, skill));
}

#[test]
fn the_two_scopes_of_a_project_share_their_skills() {
    let scratch = scratch();
    assert_contains(
        &scratch.shell("interlock install --local; interlock install; git status --porcelain -uall"),
        &[&format!("?? {SKILL}")],
    );
    scratch.interlock("uninstall").succeeded();
    assert!(scratch.path(SKILL).exists());
    scratch.interlock("uninstall --local").succeeded();
    assert!(!scratch.path(".claude").exists());
}

#[test]
fn settings_that_cannot_be_used_are_named_and_nothing_changes() {
    for (text, cause) in [
        ("{\n  \"a\": 1,\n}", "line 3 column 1"),
        ("[]", "expected a map"),
        (r#"{"hooks": {"Stop": {}}}"#, "`hooks.Stop` is not a list"),
    ] {
        let scratch = scratch();
        scratch.write(SETTINGS, text);
        assert_contains(&scratch.interlock("install").error(), &["settings.json", cause]);
        assert_eq!((scratch.read(SETTINGS).as_str(), scratch.files(".claude").len()), (text, 1));
    }
    assert_contains(&scratch().in_folder("..").interlock("install").error(), &["not a project", "--user"]);
}

#[test]
fn a_backup_that_stays_is_still_kept_out_of_commits() {
    let scratch = scratch();
    scratch.write(".claude/settings.local.json", r#"{"env": {"TOKEN": "1"}}"#);
    scratch.shell(
        "interlock install --local; sed -i.old s/TOKEN/KEY/ .claude/settings.local.json; interlock uninstall --local",
    );
    assert_eq!(scratch.shell("git check-ignore .claude/*backup").lines().count(), 1);
}

#[test]
fn settings_that_cannot_be_written_leave_nothing_behind() {
    let scratch = scratch();
    scratch.shell("mkdir .claude; ln -s ../src/main.rs/settings.json .claude/");
    assert_contains(&scratch.interlock("install").error(), &["cannot write"]);
    assert_eq!(scratch.shell("ls .claude"), "settings.json\n");
}
