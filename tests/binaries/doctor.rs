use crate::{assert_contains, scratch};
use scratch::Scratch;

fn diagnosis(scratch: &Scratch, code: i32) -> String {
    let outcome = scratch.interlock("doctor");
    assert_eq!(outcome.code, Some(code), "{outcome:#?}");
    outcome.stdout
}

#[test]
fn each_scope_is_found_and_run_and_nothing_is_left_behind() {
    for flag in ["", "--local", "--user"] {
        let scratch = scratch();
        assert_contains(&diagnosis(&scratch, 1), &["isn't installed", "cure: run `interlock install`"]);
        scratch.interlock(&format!("install {flag}")).succeeded();
        let before = scratch.files("..");
        assert_contains(&diagnosis(&scratch, 0), &["run as registered, it holds", "0 problems, 0 warnings"]);
        assert_eq!(scratch.files(".."), before);
        assert_eq!(diagnosis(&scratch.in_folder("src"), 0).contains("this subfolder isn't guarded"), flag.is_empty());
    }
}

#[test]
fn each_fault_is_named_and_only_a_guard_that_would_not_work_fails() {
    let edit = |change: &str| format!("sed -i.old '{change}' .claude/settings.json");
    for (damage, cause, code) in [
        (r#"echo '{"disableAllHooks": true}' > .claude/settings.local.json"#.into(), "`disableAllHooks`", 1),
        ("echo , >> .claude/settings.json".into(), "cannot parse", 1),
        (edit(r#"s/"\*"/"Edit"/"#), "matcher `Edit`", 1),
        (edit("s/pre-tool-use/stop/g"), "it runs `stop` in place of `pre-tool-use`", 1),
        (edit("s/PreToolUse/PreToolUsed/"), "no hook is registered (PreToolUse)", 1),
        (edit("s/\"Stop\"/\"Stopped\"/"), "no hook is registered (Stop)", 0),
        ("touch ../.local".into(), "state folder", 1),
        ("mkdir -p ../.local/state/interlock; touch ../.local/state/interlock/repositories".into(), "state folder", 1),
        (r#"echo '{"env": {"PATH": "/nowhere"}}' > .claude/settings.local.json"#.into(), "wasn't found", 1),
        (edit("s/\"timeout\": 10/\"timeout\": 0.001/"), "`timeout`", 1),
        (format!("interlock install --user; {}", edit("s/pre-tool-use/gone/g")), "wasn't found", 0),
        ("rm -r .claude/skills/approve".into(), "`/approve` won't work", 0),
        ("mkdir .interlock; echo x > .interlock/state.json".into(), "corrupt", 0),
        ("interlock install --user".into(), "duplicated", 0),
        ("mkdir .interlock; echo 'presets = 1' > .interlock/policy.toml".into(), "did you mean `preset`", 0),
    ] {
        let scratch = scratch();
        scratch.shell(&format!("interlock install; {damage}"));
        assert_contains(&diagnosis(&scratch, code), &[cause, "cure: "]);
    }
}

#[test]
fn programs_that_are_missing_old_or_mute_are_found_out() {
    let scratch = scratch();
    scratch.interlock("install").succeeded();
    assert_contains(&diagnosis(&scratch.with("PATH", "/usr/bin:/bin"), 1), &["wasn't found", "on PATH"]);

    scratch.write("../old/pre-tool-use", "#!/bin/sh\necho '{\"systemMessage\": \"pre-tool-use 0.0.1\"}'");
    scratch.shell("touch ../old/interlock; chmod +x ../old/*");
    let shadowed = scratch.with("PATH", format!("{}/old:{}", scratch.home.display(), scratch.binaries.display()));
    assert_contains(&diagnosis(&shadowed, 1), &["version 0.0.1", "it let `git push --force origin main` through"]);
}
