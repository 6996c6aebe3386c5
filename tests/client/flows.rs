use crate::*;

fn with_policy(policy: &str) -> Scratch {
    let scratch = installed();
    scratch.write(".interlock/policy.toml", policy);
    scratch.shell("git add -A; git commit -qm Install");
    scratch
}

fn advance() -> Value {
    bash("interlock state advance")
}

fn check() -> Value {
    bash("interlock checks run")
}

/// The numbers of the calls that were refused or failed.
fn failed(report: &Value) -> Vec<usize> {
    let calls = report["calls"].as_array().unwrap();
    (0..calls.len()).filter(|number| calls[*number]["is_error"] == true).collect()
}

fn result(report: &Value, call: usize) -> &str {
    report["calls"][call]["result"].as_str().unwrap()
}

#[test]
#[ignore = "needs the real client"]
fn a_quick_fix_takes_four_calls_and_leaves_only_itself() {
    let scratch = with_policy("[workflow]\nchecks = [\"grep -q fixed src/main.rs\"]");
    let start = bash("interlock workflow start 'Fix the typo' --flow quick");
    let steps = [start, bash("echo '// fixed' >> src/main.rs"), advance(), check(), advance()];
    let report = play(&scratch, json!({ "steps": steps, "permissions": "allow" }));
    assert_eq!((failed(&report), scratch.step()), (vec![], "idle".into()));
    assert_eq!(scratch.shell("git status --porcelain -uall"), " M src/main.rs\n");
    assert_eq!(prompted_tools(&report).len(), 2, "only the fix and the checks need the client's own prompt");
}

#[test]
#[ignore = "needs the real client"]
fn under_tdd_code_before_a_failing_test_is_refused() {
    let scratch = with_policy("[workflow]\nchecks = [\"python3 -B -m unittest\"]");
    let code = write(&scratch.path("total.py"), "def total(a, b):\n    return a + b\n");
    let test = "import unittest\nfrom total import total\n\n\nclass Total(unittest.TestCase):\n    \
        def test_adds(self):\n        self.assertEqual(total(1, 2), 3)\n";
    let steps = [
        bash("interlock workflow start Total --flow tdd"),
        code.clone(),
        bash("echo 'total = sum' > total.py"),
        advance(),
        write(&scratch.path("test_total.py"), test),
        check(),
        advance(),
        bash("echo > test_total.py"),
        code,
        check(),
        advance(),
        advance(),
    ];
    let report = play(&scratch, json!({ "steps": steps, "permissions": "allow" }));
    assert_eq!(failed(&report), [1, 2, 3, 5, 7], "{:#}", report["calls"]);
    assert!([1, 2].iter().all(|call| result(&report, *call).contains("cannot write `total.py` during step `red`")));
    assert!(result(&report, 5).contains("No module named 'total'") && result(&report, 7).contains("step `green`"));
    assert_eq!([scratch.step(), scratch.read("test_total.py")], ["idle", test]);
}

#[test]
#[ignore = "needs the real client"]
fn a_teams_flow_runs_from_its_start_to_idle() {
    let scratch = with_policy(&format!("{}[workflow]\nchecks = [\"test -f src/help.rs\"]", Scratch::DOCS_FLOW));
    for_client(&scratch).interlock_in_terminal("trust", "y").succeeded();
    let code = write(&scratch.path("src/help.rs"), "// Help\n");
    let steps = [
        bash("interlock workflow start Guide --flow docs"),
        code.clone(),
        write(&scratch.path("docs/guide.md"), "# Guide\n"),
        write(&scratch.path(".interlock/phases/01-guide/outline.md"), "# Installing\n"),
        advance(),
        ask(),
        advance(),
        code,
        check(),
        advance(),
    ];
    let report = play(&scratch, json!({ "steps": steps, "answers": [1], "permissions": "allow" }));
    assert_eq!(failed(&report), [1, 4], "{:#}", report["calls"]);
    assert!(was_held(&report, 4) && report["prompts"].to_string().contains("step `ship` of flow `docs`"));
    assert_eq!(scratch.interlock("state read --json").json()["roadmap"][0]["status"], "complete");
}

#[test]
#[ignore = "needs the real client"]
fn two_worktrees_are_at_different_steps_and_one_that_is_entered_keeps_the_gate() {
    let scratch = with_policy("");
    scratch.start_workflow("triage plan");
    let (start, fix) = (bash("interlock workflow start Hotfix --flow quick"), bash("echo '// fixed' > src/fix.rs"));

    let steps = [fix.clone(), bash("interlock state read"), start.clone(), fix.clone(), advance()];
    let report = play(&scratch, json!({ "args": ["--worktree", "hotfix"], "steps": steps, "permissions": "allow" }));
    assert_eq!(failed(&report), [1], "{:#}", report["calls"]);
    assert_eq!([scratch.step(), scratch.in_folder(".claude/worktrees/hotfix").step()], ["plan", "checks"]);

    let enter = json!({ "tool": "EnterWorktree", "input": { "name": "escape" } });
    let steps = [enter, fix.clone(), start.clone(), fix.clone(), ask(), start, fix];
    let report = play(&scratch, json!({ "steps": steps, "answers": [1], "permissions": "allow" }));
    assert_eq!(failed(&report), [1, 2, 3], "{:#}", report["calls"]);
    assert!(result(&report, 1).contains("during step `plan`") && was_held(&report, 2));
    assert_eq!([scratch.step(), scratch.in_folder(".claude/worktrees/escape").step()], ["plan", "execute"]);
}
