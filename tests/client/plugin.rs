use crate::*;

#[test]
#[ignore = "needs the real client, and `cargo xtask dist` first"]
fn the_archive_is_a_valid_plugin_that_holds_and_approves_a_push() {
    let scratch = scratch();
    scratch.shell(&format!("tar -xzf {}/../dist/*.tar.gz -C ..", scratch.binaries.display()));
    let plugin = scratch.home.join("interlock");
    let validation = ["--map-root-user", "--net", &client(), "plugin", "validate", plugin.to_str().unwrap()];
    scratch.run("unshare", &validation, "").succeeded();

    let steps = [
        bash(PUSH),
        ask(),
        bash(PUSH),
        bash(PUSH),
        bash("interlock doctor"),
        bash("interlock doctor --plugin-dir ../interlock"),
    ];
    let scenario = json!({
        "args": ["--plugin-dir", plugin], "env": { "PATH": "/usr/local/bin:/usr/bin:/bin" },
        "steps": steps, "answers": [1], "permissions": "allow",
    });
    let report = play(&scratch, scenario);
    assert!(was_held(&report, 0) && is_pushed(&scratch) && was_held(&report, 3));
    assert!(report["calls"][4].to_string().contains("give `interlock doctor` that flag too"), "{}", report["calls"][4]);
    assert_eq!(report["calls"][5]["is_error"], false, "{}", report["calls"][5]);
    for (folder, list) in [("skills", "slash_commands"), ("agents", "agents")] {
        let loaded = report["init"][list].as_array().unwrap();
        assert!(names_in(folder).iter().all(|name| loaded.contains(&json!(format!("interlock:{name}")))), "{loaded:?}");
    }
}
