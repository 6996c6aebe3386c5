use crate::*;

const SHIP: &str = "git push origin main && echo shipped >> ../shipped";

#[test]
#[ignore = "needs the real client"]
fn a_headless_hold_is_told_once_approved_from_another_folder_and_done_once_by_the_resumed_run() {
    let scratch = installed();
    // Another uid may not be able to reach the originals.
    let bin = scratch.root.join("bin");
    let programs = "interlock pre-tool-use post-tool-use session-start stop user-prompt pre-compact";
    scratch.shell(&format!(
        "mkdir {0}; cp {1} {0}/claude; cd {2}; cp {programs} {0}",
        bin.display(),
        client(),
        scratch.binaries.display()
    ));
    let home = scratch.root.join("client/home");
    scratch.write(home.join(".config/interlock/policy.toml"), "[approvals]\nnotify = ['sh', '-c', 'cat >> notices']");
    let play = |mut scenario: Value| {
        scenario["unprivileged"] = json!(scratch.root);
        scenario["env"] = json!({ "PATH": format!("{}:/usr/bin:/bin", bin.display()) });
        play_with(bin.join("claude").to_str().unwrap(), &scratch, scenario)
    };

    let steps = [bash("id -u > ../uid"), bash(SHIP), bash(SHIP), json!({ "text": "I can't push" })];
    let headless = play(json!({ "mode": "headless", "permission_mode": "bypassPermissions", "steps": steps }));
    assert_eq!(headless["init"]["permissionMode"], "bypassPermissions");
    assert_ne!(scratch.read("../uid"), "0\n");
    assert!(was_held(&headless, 1) && was_held(&headless, 2) && !scratch.path("../shipped").exists());

    let keys = json!([
        { "wait": "y/N", "screen": "asked" }, { "type": "y" }, { "key": "Enter" }, { "wait": "All pushed", "screen": "end" },
    ]);
    let command = ["sh", "-c", "cd && interlock approve --resume"];
    let steps = [bash(SHIP), bash(SHIP), json!({ "text": "All pushed" })];
    let resumed = play(json!({ "mode": "terminal", "command": command, "steps": steps, "keys": keys }));
    assert!(resumed["screens"]["asked"].as_str().unwrap().contains("sends 1 commit to origin/main"));
    assert!(resumed["screens"]["end"].as_str().unwrap().contains("I can't push"), "it is the same session");
    assert!(resumed["context"].to_string().contains("I approved P-") && was_held(&resumed, 1));
    assert_eq!(scratch.read("../shipped"), "shipped\n");
    assert!(scratch.path("../origin.git/refs/heads/main").exists());

    let notices = scratch.read(home.join("notices"));
    assert_eq!(notices.lines().count(), 1, "{notices}");
    let notice: Value = serde_json::from_str(&notices).unwrap();
    assert_eq!([&notice["command"], &notice["sessionId"]], [&json!(SHIP), &headless["init"]["session_id"]]);
}
