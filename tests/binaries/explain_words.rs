//! `interlock explain` with no quotes around the command.

use crate::{assert_contains, scratch};
use serde_json::json;

#[test]
fn bare_words_are_explained_as_the_same_command_in_quotes() {
    let scratch = scratch();
    for (command, verdict) in [
        ("git push -f", "hold"),
        ("git push -f --help", "pass"),
        ("df -h", "pass"),
        ("ls -h --version", "pass"),
        ("git checkout -- src/main.rs", "hold"),
        ("git submodule update --checkout lib", "pass"),
        ("gh pr view --json title", "pass"),
        ("git commit -m 'a; git push -f'", "pass"),
        ("echo '$(git push -f)' '|' '' '*'", "pass"),
        ("sh -c 'git push -f'", "hold"),
        ("NOTE='two words' EMPTY= git push -f", "hold"),
        ("psql -h db -c 'drop table users'", "hold"),
    ] {
        let quoted = scratch.run("interlock", &["explain", command], "").succeeded().stdout;
        assert_eq!(scratch.shell(&format!("interlock explain {command}")), quoted);
        assert!(quoted.starts_with(verdict), "{command}: {quoted}");
    }
}

#[test]
fn its_own_flags_work_before_the_command_and_json_after_it_too() {
    let scratch = scratch();
    for arguments in [
        "--json explain git push -f",
        "explain --json git push -f",
        "explain git push -f --json",
        "explain 'git push -f' --json",
        "explain 'git push -f' --checkout . --json",
        "--checkout . explain --checkout=. git push -f --json",
        "explain --json -- git push -f",
    ] {
        let explained = scratch.run("sh", &["-c", &format!("interlock {arguments}")], "").succeeded().json();
        assert_eq!(explained["parts"][0]["words"], json!(["git", "push", "-f"]), "{arguments}");
    }
    assert_contains(&scratch.interlock("explain -- npm ls --json").stdout, &["pass: ", "\nnpm ls --json\n"]);
    for arguments in ["--help", "-h git push", "'git push' --help"] {
        assert_contains(&scratch.shell(&format!("interlock explain {arguments}")), &["Usage: interlock explain"]);
    }
}

#[test]
fn a_command_that_is_half_in_quotes_is_refused() {
    let scratch = scratch();
    let explain = |words: &[&str]| scratch.run("interlock", &[&["explain"], words].concat(), "");
    assert_contains(&explain(&["git push", "origin", "main"]).error(), &["`origin` follows", "all of the command"]);
    assert_contains(&explain(&["git push", "-f"]).error(), &["`-f` follows"]);
    assert_contains(&explain(&[]).error(), &["COMMAND"]);
    scratch.write("my tools/run", "");
    assert_contains(&explain(&["my tools/run", "now"]).succeeded().stdout, &["'my tools/run' now"]);
}

#[test]
fn the_guard_takes_the_bare_words_for_text() {
    let scratch = scratch();
    scratch.start_workflow("triage");
    for command in [
        "git push -f origin main",
        "rm -rf ~",
        "cat .env",
        "--json interlock approve P-3fa91c2e",
        "interlock workflow reset --confirm",
        "sh -c 'rm -rf /'",
    ] {
        assert!(scratch.bash(&format!("interlock explain {command}")).is_silent(), "{command}");
    }
    assert_eq!(scratch.bash("interlock explain ls && git push origin main").verdict(), "hold");
}
