use crate::{assert_contains, scratch};
use scratch::{Finished, Scratch};
use serde_json::json;
use std::time::Duration;

fn checking() -> Scratch {
    let scratch = scratch();
    scratch.start_workflow("triage plan plan-review execute checks");
    scratch
}

fn verify(scratch: &Scratch) -> Finished {
    scratch.interlock("state advance --to-step verify")
}

#[test]
fn every_command_runs_from_the_root_with_no_shell_and_its_output_is_cut_in_the_middle() {
    let scratch = checking();
    let checks = json!([
        { "argv": ["sh", "-c", "seq 100000; exit 3"], "label": "noisy" },
        { "argv": ["no-such-program"] },
        { "argv": ["echo", "$HOME; *"] },
        { "argv": ["ls", "src"] },
    ]);
    let outcome = scratch.in_folder("src").interlock_with("checks run --json", checks);
    let results = &outcome.json()["results"];
    assert_contains(&outcome.error(), &["[1/4] noisy", "[4/4] ls src"]);
    let noise = results[0]["stdout"].as_str().unwrap();
    assert!(noise.starts_with("1\n2\n") && noise.ends_with("\n100000\n") && noise.len() < 9_000);
    assert_contains(results[1]["stderr"].as_str().unwrap(), &["cannot start no-such-program"]);
    assert_eq!([&results[2]["stdout"], &results[3]["stdout"]], ["$HOME; *\n", "main.rs\n"]);
    assert_contains(&verify(&scratch).error(), &["last run of the checks failed"]);
}

fn wait_until(is_so: impl Fn() -> bool) {
    assert!((0..500).any(|_| is_so() || {
        std::thread::sleep(Duration::from_millis(20));
        false
    }));
}

#[test]
fn no_child_outlives_a_time_out_or_an_interrupt() {
    let scratch = checking();
    scratch
        .write("../checks.json", &json!([{ "argv": ["sh", "-c", "sleep 60 & echo $! > ~/child; wait"] }]).to_string());
    let has_child = || scratch.shell("ps -o stat= -p $(cat ~/child) || true").starts_with(['S', 'R']);
    let timed_out = scratch.interlock("checks run --file ../checks.json --timeout-ms 1000");
    assert_contains(&timed_out.stdout, &["TIMED OUT"]);
    wait_until(|| !has_child());

    let mut running = scratch.command("interlock").args(["checks", "run", "--file", "../checks.json"]).spawn().unwrap();
    wait_until(has_child);
    scratch.shell(&format!("kill -INT {}", running.id()));
    assert_eq!(running.wait().unwrap().code(), Some(1));
    wait_until(|| !has_child());
}

#[test]
fn a_pass_holds_until_the_code_changes_with_or_without_git() {
    for (change, changed) in [
        ("echo x >> src/main.rs", "src/main.rs"),
        ("echo x >> src/main.rs; git commit -qam More || true", "src/main.rs"),
        ("echo x >> src/draft.rs", "src/draft.rs"),
        ("touch src/new.rs", "src/new.rs"),
        ("rm src/draft.rs", "src/draft.rs"),
        ("chmod +x src/main.rs", "src/main.rs"),
        ("touch src/*; mkdir target; touch target/app; git add -A && git commit -qm Done || true", ""),
    ] {
        for setup in ["true", "rm -rf .git"] {
            let scratch = checking();
            scratch.shell(&format!("{setup}; echo draft > src/draft.rs"));
            scratch.supply_evidence();
            scratch.shell(change);
            let outcome = verify(&scratch);
            assert_eq!(outcome.code, Some((!changed.is_empty()).into()), "{setup}; {change}");
            assert_contains(&outcome.stderr, &[changed]);
        }
    }
}

/// Each script is a check. Returns the report, and how often each ran.
fn run_scripts(scratch: &Scratch, scripts: &[&str]) -> (Finished, Vec<usize>) {
    scratch.write("../runs", "");
    let check = |(index, script)| json!({ "argv": ["sh", "-c", format!("printf {index} >> ~/runs; {script}")] });
    let report = scratch.interlock_with("checks run", json!(Vec::from_iter(scripts.iter().enumerate().map(check))));
    (report, (0..scripts.len()).map(|index| scratch.read("../runs").matches(&index.to_string()).count()).collect())
}

#[test]
fn the_checks_that_a_change_may_have_missed_run_again() {
    let (format, test) = ("echo formatted > src/main.rs", "! grep -q broken src/main.rs");
    for (scripts, runs, opens_gate) in [
        ([test, "true"], [1, 1], true),
        ([test, "mkdir target; date > target/log"], [1, 1], true),
        ([format, test], [2, 1], true),
        ([test, format], [2, 2], true),
        ([test, "touch report-$$"], [2, 2], true),
        (["false", format], [1, 1], false),
        ([test, "echo broken > src/main.rs"], [2, 2], false),
        ([test, "if [ -e lock ]; then echo broken > src/main.rs; fi; touch lock"], [2, 2], false),
    ] {
        let scratch = checking();
        assert_eq!(run_scripts(&scratch, &scripts).1, runs, "{scripts:?}");
        assert_eq!(verify(&scratch).code == Some(0), opens_gate, "{scripts:?}");
    }
}

#[test]
fn a_generator_and_its_formatter_cost_only_one_second_run() {
    let (scratch, scripts) = (checking(), ["echo raw > generated.py", "echo formatted > generated.py"]);
    assert_eq!([run_scripts(&scratch, &scripts).1, run_scripts(&scratch, &scripts).1], [[2, 2], [1, 1]]);
    verify(&scratch).succeeded();
}

#[test]
fn a_file_that_every_run_changes_costs_only_one_second_run() {
    let scratch = checking();
    let (report, runs) = run_scripts(&scratch, &["echo $$ > coverage.txt"]);
    assert_contains(&report.stdout, &["ran again", "coverage.txt"]);
    assert_eq!([runs, run_scripts(&scratch, &["echo $$ > coverage.txt"]).1], [[2], [1]]);
    verify(&scratch).succeeded();
}

#[test]
fn where_the_policy_names_checks_only_they_open_the_gate() {
    let scratch = checking();
    assert_contains(&scratch.interlock("checks run").error(), &["names no checks"]);
    scratch.supply_evidence();
    let policy = "[workflow]\nchecks = [\"test -f fixed\", [\"true\"], { argv = [\"true\"], label = \"last\" }]";
    scratch.write(".interlock/policy.toml", policy);
    assert_contains(
        &scratch.interlock_with("checks run", json!([{ "argv": ["true"] }])).stdout,
        &["Only the policy's"],
    );
    assert_contains(&verify(&scratch).error(), &["haven't been run"]);
    assert_contains(&scratch.interlock("checks run").stdout, &["2 of 3 checks passed"]);
    scratch.shell("touch fixed; interlock checks run");
    verify(&scratch).succeeded();
}

#[test]
fn nothing_runs_if_a_check_is_risky_malformed_or_out_of_step() {
    let scratch = checking();
    let harmless = json!({ "argv": ["touch", "ran"] });
    for (check, faults) in [
        (json!({ "argv": ["sh", "-c", "git push origin main"] }), vec!["[1]", "git.push-protected"]),
        (json!({ "argv": ["rm", ".interlock/state.json"] }), vec!["cannot write"]),
        (json!({ "argv": "cargo test", "name": 1 }), vec!["[1].argv: must be a list", "[1].name: is unknown"]),
        (json!({ "argv": [] }), vec!["[1].argv: needs a program"]),
    ] {
        assert_contains(&scratch.interlock_with("checks run", json!([harmless, check])).error(), &faults);
    }
    assert_contains(&scratch.interlock_with("checks run", "[]").error(), &["at least one"]);
    scratch.advance("verify");
    assert_contains(&scratch.interlock_with("checks run", json!([harmless])).error(), &["execute and checks"]);
    assert!(!scratch.path("ran").exists());
}

#[test]
fn checks_that_the_policy_names_but_that_cannot_be_read_keep_the_gate_shut() {
    for checks in [r#"["true", "shellcheck *.sh"]"#, r#"["true""#] {
        let scratch = checking();
        scratch.supply_evidence();
        scratch.write(".interlock/policy.toml", &format!("[workflow]\nchecks = {checks}"));
        assert_contains(&verify(&scratch).error(), &["can't be read", "policy check"]);
        scratch.interlock("state advance --to-step execute").succeeded();
    }
}
