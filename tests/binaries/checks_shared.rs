//! `checks run` and `validate` read the same commands.

use crate::validate::with_tool;
use crate::{assert_contains, scratch};
use scratch::Scratch;
use serde_json::json;

/// At the step `checks`, with a `mark` and an `npm` that note how they were called.
fn checking(policy: &str) -> Scratch {
    let scratch = with_tool(&scratch(), "mark", r#"echo "$1" >> ~/ran"#);
    let scratch = with_tool(&scratch, "npm", r#"echo "npm $*" >> ~/ran"#);
    scratch.write(".interlock/policy.toml", policy);
    scratch.shell("interlock workflow start Fix --flow quick; interlock state advance");
    scratch
}

fn ran(scratch: &Scratch, arguments: &str) -> String {
    scratch.write("../ran", "");
    scratch.interlock(arguments).succeeded();
    scratch.read("../ran").lines().collect::<Vec<_>>().join(", ")
}

#[test]
fn a_check_is_named_once_and_both_commands_run_it() {
    for (policy, both, tests) in [
        ("", "npm test, npm run lint", "npm test"),
        ("[workflow]\nchecks = ['mark a', 'mark b']", "a, b", "a, b"),
        ("[validate]\ntest = 'mark t'", "t, npm run lint", "t"),
        ("[validate]\ntest = 'mark t'\nlint = false\ne2e = 'mark e'", "t", "t, e"),
        ("[validate]\ntest = 'mark t'\nbuild = 'mark a'\n[workflow]\nchecks = ['mark a']", "a, t", "t"),
        ("\u{feff}[Validate]\r\nlint = 'mark l'\r\n", "npm test, l", "npm test"),
    ] {
        let scratch = checking(policy);
        scratch.write("package.json", r#"{"scripts": {"test": "jest", "lint": "eslint ."}}"#);
        assert_eq!(ran(&scratch, "validate ci"), format!("{both}, npm audit"), "{policy}");
        assert_eq!(ran(&scratch, "validate tests"), tests, "{policy}");
        assert_eq!(ran(&scratch, "checks run"), both, "{policy}");
        scratch.interlock("state advance").succeeded();
        assert_eq!(scratch.step(), "idle");
    }
}

#[test]
fn a_make_maven_or_gradle_project_has_usual_checks() {
    for (manifest, program, expected) in [
        ("Makefile", "../tools/make", "all, test"),
        ("pom.xml", "mvnw", "-B -DskipTests package, -B test"),
        ("build.gradle", "gradlew", "assemble, test"),
    ] {
        let scratch = checking("");
        scratch.write(manifest, "all test:\n");
        scratch.write_program(program, r#"echo "$*" >> ~/ran"#);
        assert_eq!(ran(&scratch, "checks run"), expected);
        scratch.interlock("state advance").succeeded();
    }
}

#[test]
fn the_usual_checks_are_offered_as_a_line_that_the_policy_takes() {
    let scratch = checking("");
    scratch.write("package.json", r#"{"scripts": {"test": "jest", "build": "tsc"}}"#);
    let line = scratch.interlock("checks run --json").json()["policyLine"].as_str().unwrap().to_owned();
    assert_contains(&scratch.interlock("checks run").stdout, &["usual commands", &line]);
    scratch.write(".interlock/policy.toml", &format!("[workflow]\n{line}"));
    assert_eq!(ran(&scratch, "checks run"), "npm run build, npm test");
    assert!(!scratch.interlock("checks run").stdout.contains("usual"));
}

#[test]
fn what_validate_names_is_needed_to_open_the_gate() {
    let scratch = checking("[validate]\ntest = 'false'");
    let others = scratch.interlock_with("checks run", json!([{ "argv": ["true"] }]));
    assert_contains(&others.stdout, &["Only the policy's"]);
    assert_contains(&scratch.interlock("state advance").error(), &["haven't been run"]);
    assert_eq!(scratch.interlock("checks run").code, Some(1));
}

#[test]
fn no_usual_command_stands_in_for_one_that_cannot_be_read() {
    for policy in [
        "[validate]\ntest = 'a | b'",
        "[validate]\ntset = 'true'",
        "[validate\ntest = 'true'",
        "[workflow]\nchecks = [1]",
    ] {
        let scratch = checking(policy);
        scratch.write("package.json", r#"{"scripts": {"test": "jest"}}"#);
        assert_contains(&scratch.interlock("checks run").error(), &["can't be read", "policy check"]);
        assert!(!scratch.path("../ran").exists(), "{policy}");
        assert_eq!(scratch.interlock("validate ci").code, Some(1), "{policy}");
    }
}

#[test]
fn a_missing_tool_is_neither_a_pass_nor_a_failing_test() {
    let scratch = with_tool(&checking(""), "python3", "echo 'No module named pytest' >&2; exit 1");
    scratch.write("requirements.txt", "");
    assert_contains(&scratch.interlock("checks run").error(), &["ran no tests", "No module named pytest", "--file"]);
    assert_contains(&scratch.interlock("state advance").error(), &["haven't been run"]);

    scratch.write("package.json", r#"{"scripts": {"test": "jest"}}"#);
    assert_contains(&scratch.interlock("checks run").succeeded().stdout, &["1 of 1 check", "pytest -q: not run"]);
    scratch.shell("rm package.json; interlock workflow start Other --flow tdd");
    scratch.interlock("checks run").error();
    assert_contains(&scratch.interlock("state advance").error(), &["cannot leave step `red`"]);
}

#[test]
fn a_formatter_that_only_lists_files_fails_the_checks() {
    let scratch = with_tool(&with_tool(&checking(""), "go", "true"), "gofmt", "echo main.go");
    scratch.write("go.mod", "");
    let outcome = scratch.interlock("checks run");
    assert_contains(&outcome.stdout, &["lists files", "main.go", "3 of 4", "--file"]);
    assert_contains(&scratch.interlock("state advance").error(), &["failed"]);
}

#[test]
fn the_review_step_asks_for_the_validators_and_lets_them_run() {
    let scratch = with_tool(&scratch(), "mark", r#"echo "$1" >> ~/ran"#);
    scratch.start_workflow("triage plan plan-review execute checks verify review");
    scratch.write(".interlock/policy.toml", "[workflow]\nchecks = ['mark a']");
    assert_contains(&scratch.session_start("startup").to_agent(), &["interlock validate all"]);
    assert!(scratch.bash("interlock validate all").is_silent());
    assert_eq!(ran(&scratch.as_agent(), "validate all"), "a");
    for validator in ["security", "tests", "architecture", "ci"] {
        assert!(scratch.write_tool(&format!(".interlock/phases/01-login/audits/{validator}.md")).is_silent());
    }
}
