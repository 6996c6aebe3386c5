//! The flow tdd.

use crate::{assert_contains, scratch};
use scratch::Scratch;
use serde_json::json;

const LIBRARY: &str = "pub fn add() -> u8 {\n    1\n}\n\n#[cfg(test)]\n#[allow(unused)]\nmod tests {\n    #[test]\n    \
    fn adds() {\n        assert_eq!(super::add(), 2, \"}\");\n    }\n}\n\npub fn later() {}\n";

fn red() -> Scratch {
    let scratch = scratch();
    scratch.write("src/lib.rs", LIBRARY);
    for path in ["app/cart.js", "app/cart.test.js", "lib/a.py", "tests/test_a.py", "target/a.test.js"] {
        scratch.write(path, "text");
    }
    scratch.shell("git add -A; git commit -qm More; interlock workflow start Sum --flow tdd");
    scratch
}

fn go_on(scratch: &Scratch, check: &str) {
    scratch.run_checks(check);
    scratch.interlock("state advance").succeeded();
}

/// Each case has the steps that allow it, beside refactor.
fn assert_gated<T: std::fmt::Debug>(cases: &[(T, &str)], verdict: impl Fn(&Scratch, &T) -> String) {
    let scratch = red();
    for (step, check) in [("red", "false"), ("green", "true"), ("refactor", "true")] {
        for (case, allowed) in cases {
            let is_allowed = step == "refactor" || allowed.contains(step);
            assert_eq!(verdict(&scratch, case), if is_allowed { "pass" } else { "deny" }, "{case:?} in {step}");
        }
        go_on(&scratch, check);
    }
    assert_eq!(scratch.step(), "idle");
}

#[test]
fn red_writes_only_tests_and_green_only_code() {
    let cases = [
        ("app/cart.test.js", "red"),
        ("pkg/sum_test.go", "red"),
        ("src/test/java/SumTest.java", "red"),
        ("spec/sum_spec.rb", "red"),
        ("tests/sum.rs", "red"),
        ("app/cart.js", "green"),
        ("package.json", "green"),
        ("src/new.rs", "green"),
        ("tests/../lib/a.py", "green"),
        ("target/out", "red green"),
    ];
    assert_gated(&cases, |scratch, path| scratch.write_tool(path).verdict());
}

#[test]
fn so_does_the_shell_also_through_a_folder_or_a_pattern() {
    let cases = [
        ("mkdir -p pkg/sum && echo x > pkg/sum/sum_test.go", "red"),
        ("sed -i s/a/b/ tests/*.py", "red"),
        ("rm -r tests", "red"),
        ("echo x >> app/cart.js", "green"),
        ("sed -i s/a/b/ lib/*.py", "green"),
        ("rm -r lib", "green"),
        ("rm -r target", "red green"),
        ("sed -i s/a/b/ app/*.js", ""),
        ("rm -r app", ""),
        ("mv tests/test_a.py lib/b.py", ""),
        ("cat >> src/main.rs <<'E'\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn runs() {}\n}\nE", "red"),
        ("echo 'fn more() {}' >> src/lib.rs", "green"),
        ("sed -i s/a/b/ src/main.rs", "green"),
        ("sed -i s/2/1/ src/lib.rs", ""),
        ("rm src/lib.rs", ""),
    ];
    assert_gated(&cases, |scratch, command| scratch.bash(command).verdict());
}

#[test]
fn an_edit_of_a_rust_file_counts_as_what_it_changes() {
    let cases = [
        (("add(), 2", "add(), 3"), "red"),
        (("    #[test]\n", "    #[test]\n    fn more() {}\n\n    #[test]\n"), "red"),
        (("pub fn later() {}\n", "pub fn later() {}\n\n// More.\n#[cfg(test)] mod more;\n"), "red"),
        (("pub fn later", "#[tokio::test]\nasync fn waits() {\n    go();\n}\n\npub fn later"), "red"),
        (("    1\n", "    2\n"), "green"),
        (("later() {}", "later() { go() }"), "green"),
        (("pub fn add", "/// Adds.\npub fn add"), "green"),
        (("add(", "sum("), ""),
        (("#[cfg(test)]\n", ""), ""),
    ];
    assert_gated(&cases, |scratch, (old, new)| {
        let path = scratch.path("src/lib.rs");
        let edit = json!({ "file_path": path, "old_string": old, "new_string": new, "replace_all": true });
        let whole = format!("\u{feff}{}", LIBRARY.replace(old, new).replace('\n', "\r\n"));
        let verdict = scratch.send(&scratch.call("Edit", edit)).verdict();
        assert_eq!(
            scratch.send(&scratch.call("Write", json!({ "file_path": path, "content": whole }))).verdict(),
            verdict
        );
        verdict
    });
}

#[test]
fn red_is_left_only_with_a_check_that_ran_and_failed_on_these_files() {
    let scratch = red();
    let refusal = || scratch.interlock("state advance").error();
    assert_contains(&scratch.write_tool("lib/a.py").reason(), &["writes tests", "once that fails"]);
    assert_contains(&refusal(), &["haven't been run"]);
    scratch.run_checks("true");
    assert_contains(&refusal(), &["must fail"]);
    assert_contains(&scratch.interlock("state advance --to-step refactor").error(), &["allowed steps are: green"]);
    scratch.run_checks("no-such-program");
    assert_contains(&refusal(), &["no check has run to its end"]);
    assert_contains(&scratch.run_checks("false").stdout, &["This step needs that failure"]);
    scratch.write("tests/test_a.py", "changed");
    assert_contains(&refusal(), &["changed since the checks failed (tests/test_a.py)"]);
    go_on(&scratch, "false");
    assert_contains(&refusal(), &["cannot leave step `green`", "checks failed"]);
}

#[test]
fn a_mended_test_may_pass_at_once_and_further_cycles_need_nobody() {
    let scratch = red();
    go_on(&scratch, "false");
    scratch.interlock("state advance --to-step red").succeeded();
    scratch.run_checks("false");
    assert_contains(&scratch.interlock("state advance --to-step refactor").error(), &["checks failed"]);
    scratch.run_checks("true");
    assert_contains(&scratch.interlock("state advance").error(), &["must fail", "--to-step refactor"]);
    scratch.interlock("state advance --to-step refactor").succeeded();
    for _ in 0..4 {
        assert!(scratch.bash("interlock state advance --to-step red").is_silent());
        scratch.interlock("state advance --to-step red").succeeded();
        go_on(&scratch, "false");
        go_on(&scratch, "true");
    }
    assert_eq!(scratch.interlock("state advance --json").json()["roadmap"][0]["status"], "complete");
}

#[test]
fn a_write_that_the_gate_could_not_see_is_reported() {
    let scratch = red();
    scratch.shell("echo x >> tests/test_a.py; echo x >> lib/a.py");
    let told = "Interlock: 1 file changed during step `red`, which writes only other files: lib/a.py";
    assert_eq!(scratch.stop().to_user(), told);
    go_on(&scratch, "false");
    scratch.shell("echo x >> tests/test_a.py; echo x >> lib/a.py");
    assert_contains(&scratch.stop().to_user(), &["1 file", "`green`", "tests/test_a.py"]);
}

#[test]
fn a_policy_adds_its_own_places_for_tests() {
    let scratch = red();
    scratch.write(".interlock/policy.toml", "[workflow]\ntests = [\"t/**\"]");
    assert_eq!(scratch.write_tool("t/sum.t").verdict(), "deny");
    scratch.interlock_in_terminal("trust", "y").succeeded();
    assert!(scratch.write_tool("t/sum.t").is_silent());
}
