//! `preferences`, `branch guard` and `repo cleanup-apply`.

use crate::{assert_contains, scratch};
use serde_json::{Value, json};

const CONFIG: &str = ".interlock/config.json";

#[test]
fn preferences_merge_by_section_and_keep_the_rest_of_the_file() {
    let scratch = scratch();
    assert_eq!(scratch.interlock("preferences read --json").json(), json!({}));
    scratch.write(
        CONFIG,
        "\u{feff}{\"mine\": 1,\r\n\"Preferences\": {\"Branching\": {\"defaultbranch\": \"trunk\", \"old\": 1}}}\r\n",
    );
    let change = json!({ "branching": { "old": null, "types": ["feat"] }, "pr": { "draft": true } });
    scratch.interlock_with("preferences write", change).succeeded();
    let merged = json!({ "branching": { "defaultBranch": "trunk", "types": ["feat"] }, "pr": { "draft": true } });
    assert_eq!(scratch.read_json(CONFIG), json!({ "version": 1, "mine": 1, "preferences": merged }));

    let bad = json!({ "colour": {}, "commits": 3, "branching": { "guardedBranches": ["a", 1] } });
    let faults = ["colour: is unknown", "commits: must be an object", "branching.guardedBranches[1]"];
    assert_contains(&scratch.interlock_with("preferences write", bad).error(), &faults);
    assert_eq!(scratch.interlock("preferences read --json").json(), merged);
    assert_eq!(scratch.interlock_with("preferences write --json", json!({ "pr": null })).json()["pr"], Value::Null);
    scratch.write(CONFIG, r#"{"branching": {}}"#);
    assert_contains(&scratch.interlock("preferences read").error(), &["must be inside"]);
    scratch.write(CONFIG, "{ broken");
    assert_contains(&scratch.interlock_with("preferences write", "{}").error(), &["config.json", "line 1"]);
    assert_eq!(scratch.read(CONFIG), "{ broken");
}

#[test]
fn the_branch_guard_knows_where_head_is() {
    let prefer = r#"echo '{"branching": {"defaultBranch": "trunk", "guardedBranches": ["release/*"]}}' | interlock preferences write --file -"#;
    for (script, code) in [
        ("interlock branch guard".into(), 1),
        ("interlock branch guard --default-branch trunk".into(), 0),
        ("git switch -q --detach; interlock branch guard".into(), 1),
        ("git worktree add -q ../fix; cd ../fix/src; interlock branch guard".into(), 0),
        ("git init -q -b topic --ref-format=reftable ../new || git init -q -b topic ../new; cd ../new; interlock branch guard".into(), 0),
        (format!("{prefer}; interlock branch guard"), 0),
        (format!("{prefer}; git switch -qc release/2; interlock branch guard"), 1),
    ] {
        assert_eq!(scratch().run("sh", &["-c", &script], "").code, Some(code), "{script}");
    }
}

fn finding(action: &str, path: &str, target: &str) -> Value {
    json!({ "file_path": path, "recommended_action": action, "target_path": target })
}

#[test]
fn a_finding_is_previewed_and_then_applied() {
    let scratch = scratch();
    scratch.shell("touch stray 'a [1].log' notes; printf 'target\\r\\n.env' > .gitignore");
    let findings =
        [finding("delete", "stray", ""), finding("move", "notes", "docs/"), finding("gitignore", "a [1].log", "")];
    for finding in &findings {
        let before = scratch.shell("git status --porcelain");
        assert_contains(&scratch.interlock_with("repo cleanup-apply", finding).stdout, &["Nothing was changed"]);
        assert_eq!(scratch.shell("git status --porcelain"), before);
        scratch.in_folder("src").interlock_with("repo cleanup-apply --confirm", finding).succeeded();
    }
    scratch.interlock_with("repo cleanup-apply --confirm", &findings[2]).succeeded();
    assert!(scratch.path("docs/notes").is_file());
    assert_eq!(scratch.read(".gitignore"), "target\r\n.env\r\n/a\\ \\[1].log\r\n");
    assert_eq!(
        scratch.shell("interlock undo --last > /dev/null; git status --porcelain"),
        " M .gitignore\n?? docs/\n?? stray\n"
    );
}

#[test]
fn a_cleanup_is_no_way_out_of_the_project_or_around_the_gate_or_the_guard() {
    let scratch = scratch();
    scratch.shell("touch ../outside .env; ln -s .. up; mkdir target; touch target/log");
    for (action, path, target, fault) in [
        ("delete", "src/..", "", "root"),
        ("delete", "../outside", "", "outside the project"),
        ("delete", "up/outside", "", "outside the project"),
        ("delete", ".GIT/HEAD", "", "in .git"),
        ("move", "src", ".interlock/src", "in .git or .interlock"),
        ("move", "src/main.rs", ".gitignore", "exists already"),
        ("gitignore", "a\n*", "", "control character"),
        ("delete", ".env", "", "files.delete-secret"),
    ] {
        let outcome = scratch
            .with("CLAUDECODE", "1")
            .interlock_with("repo cleanup-apply --confirm", finding(action, path, target));
        assert_contains(&outcome.error(), &[fault]);
    }
    scratch.start_workflow("triage");
    let piped =
        |path| format!("echo '{}' | interlock repo cleanup-apply --file - --confirm", finding("delete", path, ""));
    let unknown = "interlock repo cleanup-apply --file /tmp/later.json --confirm".into();
    assert_eq!(
        [piped("src"), piped("target/log"), unknown].map(|command| scratch.bash(&command).verdict()),
        ["deny", "pass", "deny"]
    );
}
