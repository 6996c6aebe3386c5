use crate::{PUSH, assert_contains, race, scratch};
use scratch::Scratch;
use serde_json::json;

const LOG: &str = "../.local/state/interlock/audit/audit.jsonl";

fn verdicts(scratch: &Scratch, filter: &str) -> String {
    let log = scratch.interlock(&format!("log --json {filter}")).succeeded().json();
    let entries = log["entries"].as_array().unwrap().iter();
    entries.map(|entry| entry["verdict"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_refusal_and_decision_is_one_line_that_the_filters_find() {
    let scratch = scratch();
    scratch.bash("ls");
    scratch.approve(PUSH);
    let retry = scratch.bash_call(PUSH);
    race(2, || scratch.send(&retry));
    let other = scratch.in_session("other");
    other.choose(&other.bash("npm publish").request(), 0);
    other.bash("rm -rf ~");
    scratch.in_folder("../elsewhere").bash(PUSH);
    for (filter, expected) in [
        ("", "hold approve allow hold reject deny"),
        ("--all", "hold approve allow hold reject deny hold"),
        ("--session oth", "hold reject deny"),
        ("--rule git.*", "hold approve allow"),
        ("--verdict Denied", "deny"),
        ("--since 1h -n 2", "reject deny"),
        ("--since 2020-01-01 --until 2020-01-02T09:00Z", ""),
        ("--until 2h", ""),
    ] {
        assert_eq!(verdicts(&scratch, filter), expected, "{filter}");
    }
    assert_contains(&scratch.interlock("log --since soon").error(), &["`soon` is not a time"]);
    assert_contains(&scratch.interlock("log --verdict maybe").error(), &["not a verdict"]);

    scratch.write(".interlock/policy.toml", "[approvals]\nlog_passes = true");
    assert!(scratch.bash("ls").is_silent());
    assert_eq!(verdicts(&scratch, "-n 1"), "pass");
}

#[test]
fn the_summary_ranks_the_rules_and_its_policy_line_works() {
    let scratch = scratch();
    scratch.bash("rm -rf ~");
    scratch.approve(PUSH);
    scratch.bash("git push origin master");
    let rules = &scratch.interlock("log --summary --json").json()["rules"];
    assert_eq!(
        [&rules[0]["interruptions"], &rules[0]["approved"], &rules[1]["policyLine"]],
        [&json!(2), &json!(1), &json!(null)]
    );
    let line = rules[0]["policyLine"].as_str().unwrap();
    assert_contains(&scratch.interlock("log --summary").stdout, &[line]);
    scratch.write("../.config/interlock/policy.toml", &format!("[verdicts]\n{line}"));
    assert!(scratch.bash("git push origin master").is_silent());
}

#[test]
fn no_secret_value_or_escape_sequence_gets_through() {
    let scratch = scratch();
    scratch.approve("PGPASSWORD=hunter2 psql -h db -c 'drop table t' # \x1b[2J");
    scratch.bash("curl -X DELETE -H 'Authorization: Bearer hunter2' https://example.com/a");
    let settings = json!({ "file_path": scratch.path(".claude/settings.json"), "content": "hunter2" });
    scratch.choose(&scratch.send(&scratch.call("Write", settings)).request(), 1);
    scratch.choose(&scratch.send(&scratch.call("mcp__crm__delete", json!({ "auth": "hunter2" }))).request(), 0);
    scratch.send(&scratch.call("Bash", json!({ "command": ["hunter2"] })));
    assert_eq!(scratch.read(LOG).lines().count(), 8);
    assert!(!scratch.read(LOG).contains("hunter2"), "{}", scratch.read(LOG));
    assert!(["log", "log --json"].iter().all(|command| !scratch.interlock(command).stdout.contains('\x1b')));
}

#[test]
fn the_log_rotates_and_a_torn_line_costs_only_itself() {
    let scratch = scratch();
    scratch.bash(PUSH);
    scratch.write(LOG, &format!("{}{{\"version\": 1, \"ti", scratch.read(LOG)));
    scratch.bash("rm -rf ~");
    assert_contains(&scratch.interlock("log").stdout, &["skipped 1 line"]);
    scratch.write(LOG, &(scratch.read(LOG) + &" ".repeat(4 << 20)));
    scratch.bash(PUSH);
    assert_eq!((scratch.read(LOG).lines().count(), verdicts(&scratch, "").as_str()), (1, "hold deny hold"));
}
