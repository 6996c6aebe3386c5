use crate::{PUSH, assert_contains, scratch};
use scratch::Scratch;
use std::path::PathBuf;

const GUARD_SKILLS: &str = "approve\nbring-back\npending-approvals\n";
const SETTINGS: &str = ".claude/settings.json";
const OTHER_SKILL: &str = ".claude/skills/workflow/SKILL.md";

fn contents(scratch: &Scratch, folder: &str) -> Vec<(String, PathBuf)> {
    scratch.files(folder).into_iter().map(|path| (scratch.read(&path), path)).collect()
}

#[test]
fn each_scope_gets_three_skills_that_work_and_uninstalls_without_a_trace() {
    for (flag, folder) in [("", ".claude"), ("--local", ".claude"), ("--user", "../.claude")] {
        let scratch = scratch();
        let said = scratch.interlock(&format!("install --guard-only {flag}")).succeeded().stdout;
        assert_contains(&said, &["only the guard's skills", "--full"]);
        assert_eq!(scratch.shell(&format!("ls {folder}/skills")), GUARD_SKILLS);
        assert!(!scratch.path(folder).join("agents").exists());

        let checkup = scratch.interlock("doctor --json").succeeded().json();
        let mut complaints = checkup["checks"].as_array().unwrap().iter().filter(|check| check["status"] != "ok");
        // The machine may have an old client.
        assert!(complaints.all(|check| check["cure"] == "run `claude update`"), "{checkup:#}");

        scratch.interlock(&format!("uninstall {flag}")).succeeded();
        assert!(!scratch.path(folder).exists(), "{flag}");
    }
}

#[test]
fn the_hooks_are_the_same_and_a_typed_approval_is_spent() {
    let (full, guard) = (scratch(), scratch());
    full.interlock("install").succeeded();
    guard.interlock("install --guard-only").succeeded();
    assert_eq!(guard.read_json(SETTINGS)["hooks"], full.read_json(SETTINGS)["hooks"]);
    assert!(guard.read(SETTINGS).contains("approvals show") && !guard.read(SETTINGS).contains("state advance"));
    guard.send(&guard.typed_skill(&format!("approve {}", guard.bash(PUSH).request())));
    assert_eq!(guard.bash(PUSH).verdict(), "allow");
}

#[test]
fn a_later_run_keeps_the_choice_unless_it_names_the_other() {
    let scratch = scratch();
    scratch.interlock("install --guard-only").succeeded();
    let guard_only = contents(&scratch, ".claude");
    scratch.interlock("install").succeeded();
    assert_eq!(contents(&scratch, ".claude"), guard_only);

    scratch.shell("interlock install --full; interlock install");
    assert!(scratch.path(OTHER_SKILL).exists() && scratch.read(SETTINGS).contains("state advance"));
    assert_contains(&scratch.interlock("install --guard-only").stdout, &["removed", OTHER_SKILL]);
    assert_eq!(contents(&scratch, ".claude"), guard_only);
    assert_contains(&scratch.interlock("install --guard-only --full").error(), &["cannot be used with"]);
}

#[test]
fn what_is_the_users_own_stays() {
    let scratch = scratch();
    let theirs = r#"{"permissions": {"allow": ["Bash(interlock todo:*)"]}}"#;
    scratch.write(SETTINGS, theirs);
    scratch.interlock("install").succeeded();
    let copy = scratch.read(".claude/skills/scope/SKILL.md");
    scratch.write(OTHER_SKILL, "My own words");
    assert_contains(&scratch.interlock("install --guard-only").stdout, &["you wrote or edited it"]);
    scratch.write(".claude/skills/scope/SKILL.md", &copy);
    scratch.shell("interlock install; interlock uninstall");
    assert_eq!(scratch.shell("ls .claude/skills"), "scope\nworkflow\n");
    assert_eq!(scratch.read(SETTINGS), theirs);
}

#[test]
fn one_persons_full_install_stays_out_of_a_project_that_has_the_guard_alone() {
    let scratch = scratch();
    scratch.shell("interlock install --guard-only; git add -A; git commit -qm Guard; interlock install --local");
    assert_eq!(scratch.shell("interlock install > /dev/null; git status --porcelain"), "");
    assert!(scratch.path(OTHER_SKILL).exists());
    scratch.interlock("uninstall --local").succeeded();
    assert_eq!(scratch.shell("ls .claude/skills; git status --porcelain --ignored"), GUARD_SKILLS);
}

#[test]
fn one_persons_guard_alone_takes_nothing_from_the_project() {
    let scratch = scratch();
    scratch.shell("interlock install; git add -A; git commit -qm All; interlock install --local");
    assert_contains(&scratch.interlock("install --local --guard-only").stdout, &["the other scope"]);
    assert_eq!(scratch.shell("git status --porcelain"), "");
    scratch.interlock("uninstall").succeeded();
    assert_eq!(scratch.shell("ls .claude/skills"), GUARD_SKILLS);
}
