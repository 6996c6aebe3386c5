//! Installing from a package, whose folder doesn't last.

use crate::install::run_registered;
use crate::{PUSH, assert_contains, scratch};
use model::programs::{ALL, KEPT_IN};
use scratch::{Finished, Scratch};

const PACKAGE: &str = "../.npm/_npx/1f/node_modules/interlock-guard-linux-x64/bin";
const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// Puts the programs in `folder`, by another process so that none of this one's children holds them open.
pub(crate) fn place_programs(scratch: &Scratch, folder: &str) {
    let script = r#"to=$1; shift; mkdir -p "$to"; for name; do ln "$0/$name" "$to" || cp "$0/$name" "$to"; done"#;
    let words = [&["-ec", script, scratch.binaries.to_str().unwrap(), folder], &ALL[..]].concat();
    scratch.run("sh", &words, "").succeeded();
}

pub(crate) fn run_from(scratch: &Scratch, folder: &str, arguments: &str) -> Finished {
    let arguments: Vec<&str> = arguments.split_whitespace().collect();
    scratch.run(scratch.path(folder).join("interlock").to_str().unwrap(), &arguments, "")
}

fn with_package() -> Scratch {
    let scratch = scratch().with("PATH", SYSTEM_PATH);
    place_programs(&scratch, PACKAGE);
    scratch
}

fn kept(scratch: &Scratch) -> String {
    scratch.home.join(KEPT_IN).display().to_string()
}

#[test]
fn every_scope_and_agent_is_still_guarded_once_the_package_is_gone() {
    let scratch = with_package();
    let others = "--agent codex,gemini,copilot,cursor,opencode,pi";
    for flags in ["", "--local", "--user", others, &format!("--user {others}")] {
        run_from(&scratch, PACKAGE, &format!("install {flags}")).succeeded();
    }
    scratch.shell("rm -r ../.npm");
    // npm's launcher has no hooks beside it.
    scratch.write_program("../npm/bin/interlock", "exit 1");
    let scratch = scratch.with("PATH", format!("{}/npm/bin:{SYSTEM_PATH}", scratch.home.display()));
    for file in [".claude/settings.json", ".claude/settings.local.json", "../.claude/settings.json"] {
        let held = run_registered(&scratch, &scratch.read_json(file), "PreToolUse", &scratch.bash_call(PUSH));
        assert_eq!(held.verdict(), "hold", "{file}");
    }
    let diagnosis =
        run_from(&scratch, &kept(&scratch), "doctor --agent claude,codex,gemini,copilot,cursor,opencode,pi");
    assert_eq!(diagnosis.stdout.matches("every event's hook answers").count(), 15, "{}", diagnosis.stdout);
    assert!(!scratch.read(".claude/settings.json").contains(scratch.home.to_str().unwrap()));
}

#[test]
fn an_upgraded_package_is_noticed_and_replaces_only_what_differs() {
    let scratch = with_package();
    assert_contains(
        &run_from(&scratch, PACKAGE, "install --user").stdout,
        &[&format!("add {} to PATH", kept(&scratch))],
    );
    assert_contains(&run_from(&scratch, PACKAGE, "doctor").succeeded().stdout, &["are this package's", "0 warnings"]);

    let (program, earlier) = (format!("{}/pre-compact", kept(&scratch)), "#!/bin/sh\nexit 0\n");
    scratch.write_program(&program, "exit 0");
    scratch.shell(&format!("ln {program} ../running"));
    assert_contains(&run_from(&scratch, PACKAGE, "doctor").stdout, &["aren't this package's (pre-compact)"]);
    let upgrade = run_from(&scratch, PACKAGE, "install --user --json").succeeded().json();
    assert_eq!(upgrade["written"], serde_json::json!([program]));
    assert_eq!(scratch.read("../running"), earlier, "a running program is replaced, not rewritten");
    assert_eq!(std::fs::read_dir(kept(&scratch)).unwrap().count(), ALL.len());

    assert_contains(
        &run_from(&scratch, PACKAGE, "uninstall --user").stdout,
        &[&format!("left     {}", kept(&scratch))],
    );
}

#[test]
fn a_folder_that_cannot_take_the_programs_leaves_no_hook_behind() {
    let scratch = with_package();
    scratch.write("../.local/share", "");
    for flags in ["--user", "--user --agent codex"] {
        assert_contains(&run_from(&scratch, PACKAGE, &format!("install {flags}")).error(), &[&kept(&scratch)]);
    }
    assert!(!scratch.path("../.claude").exists() && !scratch.path("../.codex").exists());
}

#[test]
fn after_npx_the_user_and_the_agent_can_run_interlock() {
    let scratch = with_package();
    let home = scratch.home.display();
    scratch.write_program("../.npm/_npx/1f/node_modules/.bin/interlock", "exit 1");
    let path = format!("{home}/.local/bin:{SYSTEM_PATH}");
    let under_npx = scratch.with("PATH", format!("{home}/.npm/_npx/1f/node_modules/.bin:{path}"));
    assert!(!run_from(&under_npx, PACKAGE, "install --user").succeeded().stdout.contains("warning"));
    assert_contains(&scratch.with("PATH", &path).shell("interlock doctor"), &["0 warnings"]);

    let start = scratch.payload("SessionStart", serde_json::json!({ "source": "startup" }));
    let hook = scratch.with("CLAUDE_ENV_FILE", scratch.path("../start.sh"));
    run_registered(&hook, &scratch.read_json("../.claude/settings.json"), "SessionStart", &start).succeeded();
    assert_eq!(scratch.shell(". ../start.sh; command -v interlock").trim(), format!("{}/interlock", kept(&scratch)));

    // The link would hide this one, and its upgrades.
    scratch.write_program("../npm/bin/interlock", "exit 1");
    run_from(&scratch.with("PATH", format!("{path}:{home}/npm/bin")), PACKAGE, "install --user").succeeded();
    assert!(!scratch.path("../.local/bin/interlock").is_symlink());
}
