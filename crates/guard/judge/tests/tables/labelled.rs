//! The model-labelled cases in `tests/cases`, under both presets.

use crate::{assert_none_wrong, judge_in, objections};
use interlock_judge::{Policy, Preset};
use model::fake::FakeWorld;
use serde_json::Value;

fn check(cases: &str) {
    let cases = cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    assert_none_wrong(cases.flat_map(|case| {
        let strict = case.get("strict").unwrap_or(&case["expect"]).clone();
        [(Preset::Standard, case["expect"].clone()), (Preset::Strict, strict)].into_iter().filter_map(
            move |(preset, expected)| {
                let command = case["command"].as_str().unwrap();
                let judgement = judge_in(&FakeWorld::default(), &Policy::with_preset(preset), command);
                (judgement.verdict().name() != expected)
                    .then(|| format!("{preset:?}: {command:?} got {:?}", objections(&judgement)))
            },
        )
    }));
}

#[test]
fn a_command_is_told_from_text_that_looks_like_one() {
    check(include_str!("../cases/shell.jsonl"));
}

#[test]
fn reported_false_alarms_pass_and_reported_accidents_do_not() {
    check(include_str!("../cases/reports.jsonl"));
}

#[test]
fn each_tools_changing_calls_are_told_from_their_look_alikes() {
    check(include_str!("../cases/tools.jsonl"));
}

#[test]
fn cases_written_apart_from_the_rules_agree_with_them() {
    check(include_str!("../cases/families.jsonl"));
}

#[test]
fn values_text_and_secrets_are_followed() {
    check_rows(include_str!("../cases/values.txt"));
}

#[test]
fn verbs_and_flags_mean_what_each_tools_help_says() {
    check_rows(include_str!("../cases/flags.txt"));
}

#[test]
fn infrastructure_tools_are_read_as_their_manuals_say() {
    check_rows(include_str!("../cases/infrastructure.txt"));
}

#[test]
fn everyday_commands_are_held_only_when_they_are_risky() {
    check_rows(include_str!("../cases/everyday.txt"));
}

#[test]
fn package_release_and_wrapper_calls_mean_what_their_tools_say() {
    check_rows(include_str!("../cases/packages.txt"));
}

#[test]
fn platform_and_migration_calls_mean_what_their_tools_say() {
    check_rows(include_str!("../cases/platforms.txt"));
}

#[test]
fn volume_managers_and_credential_stores_are_read_as_their_manuals_say() {
    check_rows(include_str!("../cases/storage.txt"));
}

#[test]
fn launchers_awk_image_builders_and_graphql_hide_no_change() {
    check_rows(include_str!("../cases/launchers.txt"));
}

#[test]
fn wranglers_installed_version_decides_whether_its_storage_commands_are_local() {
    for (version, expected) in [("3.114.0", "hold"), ("4.86.0", "pass")] {
        let manifest = format!(r#"{{ "name": "wrangler", "version": "{version}" }}"#);
        let world = FakeWorld::default().file("node_modules/wrangler/package.json", &manifest);
        let judgement = judge_in(&world, &Policy::default(), "cd src && npx wrangler r2 object delete assets/a.png");
        assert_eq!(judgement.verdict().name(), expected, "{version}");
    }
}

#[test]
fn the_wrangler_that_would_run_decides_where_a_global_one_is_installed() {
    let manifest = |major: u8| format!(r#"{{ "name": "wrangler", "version": "{major}.1.0" }}"#);
    let by_npm = |major| {
        let world = FakeWorld::default().link("/usr/bin/wrangler", "../lib/node_modules/wrangler/bin/wrangler.js");
        world.file("/usr/lib/node_modules/wrangler/package.json", &manifest(major))
    };
    let by_pnpm = |major| {
        let script = r#"exec node  "$basedir/global/5/node_modules/wrangler/bin/wrangler.js" "$@""#;
        let world = FakeWorld::default().file("/usr/bin/wrangler", script);
        world.file("/usr/bin/global/5/node_modules/wrangler/package.json", &manifest(major))
    };
    let with_own = |global, own| by_npm(global).file("node_modules/wrangler/package.json", &manifest(own));
    for (world, program, expected) in [
        (by_npm(3), "wrangler", "hold"),
        (by_npm(3), "npx wrangler", "hold"),
        (by_npm(3), "npx wrangler@4", "pass"),
        (by_npm(4), "wrangler", "pass"),
        (by_pnpm(3), "wrangler", "hold"),
        (by_pnpm(4), "wrangler", "pass"),
        (with_own(3, 4), "wrangler", "hold"),
        (with_own(3, 4), "pnpm exec wrangler", "pass"),
        (with_own(3, 4), "node_modules/.bin/wrangler", "pass"),
        (with_own(4, 3), "wrangler", "pass"),
        (with_own(4, 3), "yarn wrangler", "hold"),
    ] {
        let judgement = judge_in(&world, &Policy::default(), &format!("{program} kv key delete a"));
        assert_eq!(judgement.verdict().name(), expected, "{program} in {world:?}");
    }
}

fn check_rows(rows: &str) {
    let rows = rows.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once("  "));
    assert_none_wrong(rows.filter_map(|(expected, command)| {
        let judgement = judge_in(&FakeWorld::default(), &Policy::default(), &command.replace('⏎', "\n"));
        (judgement.verdict().name() != expected)
            .then(|| format!("wanted {expected}: {command} got {:?}", objections(&judgement)))
    }));
}
