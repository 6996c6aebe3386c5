//! From the last release's programs to these, with everything that a user may have left half done.

use crate::install::run_registered;
use crate::install_packaged::place_programs;
use crate::{PUSH, assert_contains, scratch};
use scratch::Scratch;

const PROGRAMS: &str = "../.cargo/bin";
const SETTINGS: [(&str, &str); 3] = [
    ("--project", ".claude/settings.json"),
    ("--local", ".claude/settings.local.json"),
    ("--user", "../.claude/settings.json"),
];
const PENDING: &str = "terraform destroy";
const APPROVED: &str = "npm publish";
const TRUSTED: &str = "helm uninstall api";

/// As `cargo install` does: in the place of whatever is there.
fn cargo_install(scratch: &Scratch, from: &Scratch) {
    scratch.shell(&format!("rm -rf {PROGRAMS}"));
    place_programs(from, PROGRAMS);
}

#[expect(clippy::disallowed_methods, reason = "the last release is built outside the project")]
fn last_release(current: &Scratch) -> Scratch {
    let mut release = current.clone();
    let folder = std::env::var_os("INTERLOCK_TEST_LAST_RELEASE");
    release.binaries = folder.expect("INTERLOCK_TEST_LAST_RELEASE names the folder of its programs").into();
    release
}

/// One who runs what is in `~/.cargo/bin`.
fn user(current: &Scratch) -> Scratch {
    let folder = current.home.join(".cargo/bin");
    let mut user = current.with("PATH", format!("{}:{}", folder.display(), current.shell("echo $PATH").trim()));
    user.binaries = folder;
    user
}

/// Returns the id of the request that is still open.
fn leave_work_half_done(user: &Scratch) -> String {
    user.write(".interlock/policy.toml", "[verdicts]\n\"helm.uninstall\" = \"pass\"\n");
    held(user, TRUSTED);
    user.interlock_in_terminal("trust", "y").succeeded();

    user.write("src/main.rs", "fn main() { unsaved() }\n");
    user.choose(&held(user, "git reset --hard"), 1);
    assert_eq!(user.bash("git reset --hard").verdict(), "allow");
    user.shell("git reset -q --hard");

    user.start_workflow("triage plan");
    user.choose(&held(user, APPROVED), 1);
    held(user, PENDING)
}

/// The id of the request. The releases word a hold differently.
#[track_caller]
fn held(user: &Scratch, command: &str) -> String {
    let reason = user.bash(command).reason();
    reason[reason.find("P-").unwrap()..][..10].to_owned()
}

#[test]
#[ignore = "needs the last release's programs, which .ci/run builds"]
fn requests_a_snapshot_trust_and_a_workflow_are_all_used_after_an_upgrade() {
    let current = scratch();
    let user = user(&current);
    cargo_install(&user, &last_release(&current));
    assert!(user.interlock("install --help").succeeded().stdout != current.interlock("install --help").stdout);
    SETTINGS.iter().for_each(|(flag, _)| drop(user.interlock(&format!("install {flag}")).succeeded()));
    let pending = leave_work_half_done(&user);

    cargo_install(&user, &current);
    for (flag, file) in SETTINGS {
        let guard = || run_registered(&user, &user.read_json(file), "PreToolUse", &user.bash_call(PUSH)).verdict();
        assert_eq!(guard(), "hold", "{flag}: the earlier entries start the new programs");
        assert!(!user.interlock(&format!("install {flag}")).succeeded().stdout.contains("you wrote or edited"));
        assert_eq!(user.read_json(file)["hooks"]["PreToolUse"].as_array().unwrap().len(), 1, "{flag}");
        assert_eq!(guard(), "hold", "{flag}");
    }
    assert_eq!(user.interlock("doctor").succeeded().stdout.matches("every event's hook answers").count(), 3);

    assert_eq!(user.bash(TRUSTED).verdict(), "pass");
    assert_eq!([user.bash(APPROVED).verdict(), user.bash(APPROVED).verdict()], ["allow", "hold"]);
    assert_contains(&user.interlock("approvals list").succeeded().stdout, &[&pending, PENDING]);
    user.choose(&pending, 1);
    assert_eq!(user.bash(PENDING).verdict(), "allow");

    assert_eq!((user.step().as_str(), user.write_tool("src/login.rs").verdict().as_str()), ("plan", "deny"));
    user.advance("plan-review execute");
    assert_eq!(user.write_tool("src/login.rs").verdict(), "pass");

    user.interlock("undo --last").succeeded();
    assert_eq!(user.read("src/main.rs"), "fn main() { unsaved() }\n");
    assert_contains(&user.interlock("log").succeeded().stdout, &["git reset --hard", APPROVED]);

    SETTINGS.iter().for_each(|(flag, _)| drop(user.interlock(&format!("uninstall {flag}")).succeeded()));
    for (_, file) in SETTINGS {
        assert!(!user.path(file).exists() && !user.path(file).with_file_name("skills").exists(), "{file}");
    }
}
