//! From what `cargo xtask dist` packs to a held push, on a machine with Node and no Rust.

use crate::*;
use std::io::Write;
use std::time::Instant;

const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// With the client's home, and a PATH that has Node, npm's global programs and the system's.
fn new_machine() -> (Scratch, String) {
    let scratch = scratch();
    let tools = scratch.root.join("tools");
    let link =
        r#"mkdir -p "$0" ../../client/home; for name in node npm npx; do ln -s "$(command -v $name)" "$0"; done"#;
    scratch.run("sh", &["-ec", link, tools.to_str().unwrap()], "").succeeded();
    let path = format!("{}:{}/npm/bin:{SYSTEM_PATH}", tools.display(), scratch.root.display());
    let machine = for_client(&scratch).with("PATH", &path).with("npm_config_prefix", scratch.root.join("npm"));
    assert_eq!(machine.shell("command -v interlock || true"), "");
    // A distribution may have put Rust in /usr/bin.
    ["cargo", "rustc"].iter().for_each(|name| machine.write_program(tools.join(name), "exit 127"));
    (machine, path)
}

/// Runs a script with no network. `$DIST` has the packages.
fn offline(machine: &Scratch, script: &str) -> String {
    let machine = machine.with("DIST", machine.binaries.with_file_name("dist")).with("CLAUDE", client());
    machine.run("unshare", &["--map-root-user", "--net", "sh", "-ec", script], "").succeeded().stdout
}

/// The driver writes the user's settings anew, so it is given those that are there.
fn user_settings(machine: &Scratch) -> Value {
    let settings = std::fs::read_to_string(machine.root.join("client/home/.claude/settings.json"));
    serde_json::from_str(&settings.unwrap_or("{}".into())).unwrap()
}

fn push_and_ask_doctor(machine: &Scratch, path: &str) -> Value {
    let (settings, steps) = (user_settings(machine), [bash(PUSH), bash("interlock doctor")]);
    let scenario = json!({ "settings": settings, "env": { "PATH": path }, "steps": steps, "permissions": "allow" });
    let report = play(machine, scenario);
    assert!(was_held(&report, 0) && !is_pushed(machine), "{}", report["calls"]);
    assert!(report["calls"][1]["result"].as_str().unwrap().contains("The guard works"), "{}", report["calls"][1]);
    report
}

/// The time depends on the machine, so it is shown and not asserted. The test runner would hide `eprintln!`.
fn show_time(route: &str, began: Instant) {
    writeln!(std::io::stderr(), "from {route} to a held push and a check-up: {:.1?}", began.elapsed()).unwrap();
}

#[test]
#[ignore = "needs the real client, npm, and `cargo xtask dist` first"]
fn the_npm_packages_hold_a_push_and_go_on_doing_so_without_npm() {
    let ((machine, path), began) = (new_machine(), Instant::now());
    offline(&machine, r#"npm install --global --offline --ignore-scripts "$DIST"/npm/*.tgz; interlock install --user"#);
    push_and_ask_doctor(&machine, &path);
    show_time("the npm packages", began);
    assert_eq!(machine.shell("interlock no-such-command 2>/dev/null || echo $?"), "1\n");

    // As after a switch to another version of Node.
    std::fs::remove_dir_all(machine.root.join("npm")).unwrap();
    push_and_ask_doctor(&machine, SYSTEM_PATH);
}

#[test]
#[ignore = "needs the real client, npm, and `cargo xtask dist` first"]
fn a_projects_hooks_from_npx_outlive_its_cache() {
    let (machine, path) = new_machine();
    let packages = r#"$(printf -- '--package=%s ' "$DIST"/npm/*.tgz)"#;
    offline(&machine, &format!("npx --yes --offline {packages} interlock install; rm -r ~/.npm"));
    push_and_ask_doctor(&machine, &path);
}

#[test]
#[ignore = "needs the real client, npm, and `cargo xtask dist` first"]
fn the_main_package_alone_says_what_is_missing() {
    let (machine, _) = new_machine();
    let script = r#"npm install --global --offline "$DIST"/npm/interlock-guard-[0-9]*.tgz; ! interlock status 2>&1"#;
    assert!(offline(&machine, script).contains("error: the package interlock-guard-linux-"));
}

#[test]
#[ignore = "needs the real client, npm, and `cargo xtask dist` first"]
fn the_archive_is_a_marketplace_whose_plugin_holds_a_push() {
    let ((machine, path), began) = (new_machine(), Instant::now());
    let script = r#"cd; tar -xzf "$DIST"/*.tar.gz
        "$CLAUDE" plugin marketplace add ./interlock
        "$CLAUDE" plugin install interlock@interlock"#;
    offline(&machine, script);
    let report = push_and_ask_doctor(&machine, &path);
    show_time("the marketplace", began);
    assert!(report["init"]["slash_commands"].as_array().unwrap().contains(&json!("interlock:approve")));
}

#[test]
#[ignore = "needs the real client, npm, and `cargo xtask dist` first"]
fn a_user_who_deleted_the_programs_is_told_why_calls_are_refused() {
    let (machine, _) = new_machine();
    offline(&machine, r#"cd; tar -xzf "$DIST"/*.tar.gz; interlock/bin/interlock install --user; rm -r .local/share"#);
    let scenario = json!({ "settings": user_settings(&machine), "steps": [bash("touch ran")], "permissions": "allow" });
    let report = play(&machine, scenario);
    assert!(report["notices"].to_string().contains("every tool call is refused"), "{}", report["notices"]);
    assert!(report["calls"][0]["is_error"] == true && !machine.path("ran").exists());
}
