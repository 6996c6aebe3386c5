use crate::{PUSH, assert_contains, scratch};
use scratch::Scratch;
use serde_json::{Value, json};

/// 2026-03-01T00:00Z
const MARCH: u64 = 1_772_323_200_000;
const HOUR: u64 = 3_600_000;

/// Each entry is the hour from the start of March, a verdict, a rule, and how often it comes.
fn with_log(entries: &[(u64, &str, &str, usize)]) -> Scratch {
    let scratch = scratch();
    let lines = entries.iter().map(|&(hour, verdict, rule, times)| {
        let time = MARCH + hour * HOUR;
        let entry =
            json!({ "version": 1, "time": time, "verdict": verdict, "rule": rule, "repository": scratch.project });
        format!("{entry}\n").repeat(times)
    });
    scratch.write("../.local/state/interlock/audit/audit.jsonl", &lines.collect::<String>());
    scratch
}

fn counts(row: &Value) -> [u64; 5] {
    ["held", "denied", "approved", "rejected", "undone"].map(|name| row[name].as_u64().unwrap())
}

#[test]
fn bars_are_drawn_to_scale_for_every_day_and_rule() {
    let scratch = with_log(&[
        (0, "hold", "git.push-protected", 39),
        (1, "approve", "git.push-protected", 30),
        (2, "allow", "git.push-protected", 30),
        (23, "ask", "git.push-protected", 1),
        (48, "hold", "git.clean", 1),
        (49, "reject", "git.clean", 1),
        (50, "deny", "workflow.gate", 10),
    ]);
    let expected = "\
█ 41 held, ░ 10 denied; 30 approved, 1 rejected, 0 undone

day (UTC)           held  denied  approved  rejected  undone
2026-03-01            40       0        30         0       0  ████████████████████
2026-03-02             0       0         0         0       0
2026-03-03             1      10         0         1       0  █░░░░░

rule                held  denied  approved  rejected  undone
git.push-protected    40       0        30         0       0  ████████████████████
workflow.gate          0      10         0         0       0  ░░░░░
git.clean              1       0         0         1       0  █

To relax a rule
";
    assert_contains(&scratch.interlock("log --summary").stdout, &[expected]);
    let summary = scratch.interlock("log --summary --json --since 2026-03-02").json();
    assert_eq!((&summary["days"][0]["day"], counts(&summary["total"])), (&json!("2026-03-03"), [1, 10, 0, 1, 0]));
    assert_eq!(scratch.interlock("log --summary --verdict allow").stdout, "No interruptions.\n");
}

#[test]
fn a_long_log_draws_its_last_month_and_counts_all() {
    let scratch = with_log(&[0, 9, 10, 40].map(|day| (day * 24, "hold", "git.clean", 1)));
    let text = scratch.interlock("log --summary").stdout;
    assert_eq!(text.matches("\n2026-").count(), 31);
    assert_contains(&text, &["4 held", "\n2026-03-11", "Only the last 31 days"]);
    assert_eq!(scratch.interlock("log --summary --json").json()["days"].as_array().unwrap().len(), 4);
}

#[test]
fn a_call_that_is_undone_counts_once_under_the_rule_that_held_it() {
    let scratch = scratch();
    let latest = || scratch.interlock("undo --json").json()["snapshots"][0]["id"].as_str().unwrap().to_owned();
    let summary = || scratch.interlock("log --summary --json").json();
    scratch.choose(&scratch.bash(PUSH).request(), 0);
    scratch.shell("echo a > a.md; echo b > b.md");
    // The harness makes the held call twice.
    scratch.play("git clean -f");
    let cleaned = latest();
    scratch.interlock(&format!("undo {cleaned} --dry-run")).succeeded();
    assert_eq!(counts(&summary()["total"]), [3, 0, 1, 1, 0]);

    // In two goes, then with nothing left to do, and then the restore is taken back.
    scratch.shell(&format!(
        "for only in --path=a.md '' ''; do interlock undo {cleaned} $only; done; interlock undo --last"
    ));
    scratch.play("rm a.md");
    scratch.interlock("undo --last").succeeded();
    let summary = summary();
    assert_eq!(counts(&summary["total"]), [3, 0, 1, 1, 2]);
    assert_eq!((&summary["rules"][0]["rule"], counts(&summary["rules"][0])), (&json!("git.clean"), [2, 0, 1, 0, 1]));
    assert_contains(&scratch.interlock("log --summary").stdout, &["2 undone", "\n(no rule) "]);
    let undone = scratch.interlock("log --verdict undone --json").json();
    let commands = undone["entries"].as_array().unwrap().iter().map(|entry| &entry["command"]);
    assert!(commands.eq(["git clean -f", "git clean -f", "rm a.md"].map(Value::from).iter()), "{undone:#}");
}
