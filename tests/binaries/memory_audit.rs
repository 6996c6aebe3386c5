use crate::{assert_contains, scratch};
use scratch::{Outcome, Scratch};
use serde_json::{Value, json};

fn audit(scratch: &Scratch, words: &str) -> Outcome {
    scratch.as_agent().interlock(&format!("memory audit {words} --json"))
}

fn judge(scratch: &Scratch, items: Value, next_cursor: Value) -> Outcome {
    scratch
        .as_agent()
        .interlock_with("memory audit judge --json", json!({ "items": items, "next_cursor": next_cursor }))
}

fn muninn(scratch: &Scratch, verb: &str, trust: &str) -> Value {
    scratch.call(&format!("mcp__memory__muninn_{verb}"), json!({ "id": "m1", "trust": trust, "vault": "default" }))
}

fn promotable() -> Value {
    json!([{ "id": "m1", "content": "See src/a.rs:7", "trust": "inferred", "proposedTrust": "verified" }])
}

#[test]
fn a_citation_is_needed_for_verified_but_is_not_enough() {
    let scratch = scratch();
    let (cited, plain) = ("Fixed in 3f78685", "It was defaced");
    let rows = [
        (json!("inferred"), cited, json!("verified"), json!("verified")),
        (json!("inferred"), plain, json!("verified"), json!("inferred")),
        (json!("inferred"), cited, json!(null), json!("inferred")),
        (json!("verified"), cited, json!(null), json!("verified")),
        (json!("verified"), cited, json!("untrusted"), json!("inferred")),
        (json!("Verified"), plain, json!("verified"), json!("inferred")),
        (json!("verified"), "", json!(null), json!("verified")),
        (json!("external"), cited, json!("verified"), json!("external")),
        (json!("untrusted"), cited, json!("verified"), json!("untrusted")),
        (json!(null), cited, json!("verified"), json!(null)),
    ];
    let item = |(id, (trust, content, proposed, _)): (usize, &(Value, &str, Value, Value))| json!({ "id": id, "summary": content, "trust": trust, "proposedTrust": proposed });
    let items = rows.iter().enumerate().map(item).chain([json!({ "id": "own", "concept": "memory-audit:cursor" })]);
    audit(&scratch, "start --apply").succeeded();
    let judged = judge(&scratch, items.collect(), json!("next")).json();
    let field =
        |list: &str, name: &str| judged[list].as_array().unwrap().iter().map(|it| it[name].clone()).collect::<Vec<_>>();
    assert_eq!(field("judgments", "proposedTrust"), rows.map(|row| row.3));
    assert_eq!(field("calls", "id"), ["0", "4", "5"]);
}

#[test]
fn an_open_audit_may_only_read_and_change_tiers_as_its_flags_say() {
    let scratch = scratch();
    for (flags, verdict) in
        [("", "deny"), ("--apply --dry-run --auto", "deny"), ("--apply", "hold"), ("--apply --auto", "pass")]
    {
        audit(&scratch, &format!("start {flags}")).succeeded();
        judge(&scratch, promotable(), json!("next")).succeeded();
        let calls = [
            ("trust", "verified"),
            ("trust", "inferred"),
            ("trust", "untrusted"),
            ("forget", ""),
            ("remember", ""),
            ("recall", ""),
        ];
        let verdicts = calls.map(|(verb, trust)| scratch.send(&muninn(&scratch, verb, trust)).verdict());
        assert_eq!(verdicts, [verdict, "deny", "deny", "deny", "deny", "pass"], "{flags}");
        let other = scratch.in_session("two");
        assert!(other.send(&muninn(&other, "remember", "")).is_silent());
        audit(&scratch, "finish").succeeded();
        assert!(scratch.send(&muninn(&scratch, "remember", "")).is_silent());
    }
}

#[test]
fn the_cursor_moves_only_for_a_real_run_whose_changes_succeeded() {
    let scratch = scratch();
    let run = |flags: &str, event: &str, next_cursor: Value| {
        let from = audit(&scratch, &format!("start --resume {flags}")).succeeded().json()["cursor"].clone();
        judge(&scratch, promotable(), next_cursor).succeeded();
        scratch.send_changed(&muninn(&scratch, "trust", "verified"), json!({ "hook_event_name": event }));
        let end = audit(&scratch, "finish").json();
        json!([from, end["cursor"], end["totalProcessed"], end["appliedByTier"]["verified"]])
    };
    assert_eq!(run("--apply", "PostToolUse", json!("a")), json!(["", "a", 1, 1]));
    assert_eq!(run("", "PreToolUse", json!("dry")), json!(["a", "dry", 2, 1]));
    assert_eq!(run("--apply", "PostToolUseFailure", json!("b")), json!(["a", "a", 1, 1]));
    assert_contains(&audit(&scratch, "start --resume --vault other").error(), &["vault mismatch", "--vault default"]);
    assert_eq!(run("--apply", "PostToolUse", json!(null)), json!(["a", "", 2, 2]));
    assert_eq!(audit(&scratch, "start --apply").succeeded().json()["open"], false);

    let file = ".interlock/memory-audit.json";
    scratch.write(file, &scratch.read(file).replace("\"lastRunAt\": \"20", "\"lastRunAt\": \"19"));
    assert_eq!(audit(&scratch, "start --apply --resume").json()["open"], true);
    scratch.write(file, "{");
    assert_contains(&audit(&scratch, "start --resume").succeeded().stdout, &["corrupt"]);
}

#[test]
fn a_bad_vault_limit_or_batch_gets_the_rule_that_it_broke() {
    let scratch = scratch();
    assert_contains(
        &audit(&scratch, "start --vault a/b --limit 0").error(),
        &["--vault: must have 1 to 64", "--limit: must be a whole number from 1"],
    );
    assert_contains(&judge(&scratch, promotable(), json!(null)).error(), &["no open audit"]);
    assert_eq!(audit(&scratch, "start --limit 999").json()["limit"], 200);
    audit(&scratch, "start --limit 1").succeeded();
    assert_contains(&judge(&scratch, json!([{ "id": 1 }, { "id": 2 }]), json!(null)).error(), &["limit is 1"]);
    assert_contains(
        &judge(&scratch, json!([{ "trust": "high" }]), json!(null)).error(),
        &["items[0].trust", "items[0].id"],
    );
}

#[test]
fn an_automatic_audit_keeps_to_what_it_judged_and_reports_what_it_left_undone() {
    let scratch = scratch();
    audit(&scratch, "start --apply --auto --vault work").succeeded();
    judge(&scratch, promotable(), json!(null)).succeeded();
    let verdict = |input: Value| scratch.send(&scratch.call("mcp__memory__muninn_trust", input)).verdict();
    assert_eq!(verdict(json!({ "id": "other", "trust": "verified", "vault": "work" })), "hold");
    assert_eq!(verdict(json!({ "id": "m1", "trust": "verified" })), "deny");
    assert_eq!(audit(&scratch, "finish").json()["notApplied"], json!(["m1"]));
}
