use crate::*;

/// With nothing installed but the drop-in, and a project that wants every rule off.
fn managed() -> Scratch {
    let scratch = scratch().with_private_etc();
    scratch.write(Scratch::MANAGED_POLICY, "[verdicts]\n\"git.*\" = \"hold\"\n");
    scratch.write("lax.toml", "[verdicts]\n\"*\" = \"pass\"\n");
    scratch.interlock("install --managed").succeeded();
    scratch
}

#[test]
#[ignore = "needs the real client"]
fn the_drop_in_alone_holds_a_push_and_lets_it_be_approved_once() {
    let scratch = managed();
    let steps = [bash(PUSH), ask(), bash(PUSH), bash(PUSH)];
    let report = play(&scratch, json!({ "steps": steps, "answers": [1], "env": { "INTERLOCK_POLICY": "lax.toml" } }));
    assert!(was_held(&report, 0) && is_pushed(&scratch) && was_held(&report, 3));
    assert!(report["calls"][0].to_string().contains("managed policy at /etc/interlock/policy.toml:2"));
}

#[test]
#[ignore = "needs the real client"]
fn no_setting_of_the_users_switches_the_drop_in_off() {
    for (key, value) in [
        ("settings", json!({ "disableAllHooks": true })),
        ("args", json!(["--settings", r#"{"disableAllHooks": true}"#])),
        ("args", json!(["--setting-sources", "local"])),
        ("env", json!({ "PATH": "/usr/bin:/bin" })),
        ("env", json!({ "CLAUDE_CODE_SAFE_MODE": "1" })),
        ("env", json!({ "CLAUDE_CODE_SIMPLE": "1" })),
        ("env", json!({ "CLAUDE_CODE_SHELL_PREFIX": "true" })),
    ] {
        let scratch = managed();
        let report = play(&scratch, json!({ "steps": [bash(PUSH)], "permissions": "allow", key: value }));
        assert!(was_held(&report, 0) && !is_pushed(&scratch), "{value}: {}", report["calls"]);
    }
}

#[test]
#[ignore = "needs the real client"]
fn without_its_programs_the_drop_in_lets_nothing_run() {
    let scratch = managed();
    scratch
        .write(Scratch::DROP_IN, &scratch.read(Scratch::DROP_IN).replace(scratch.binaries.to_str().unwrap(), "/gone"));
    let report = play(&scratch, json!({ "steps": [bash(PUSH)], "permissions": "allow" }));
    assert!(report["calls"][0]["is_error"] == true && !is_pushed(&scratch), "{}", report["calls"]);
}
