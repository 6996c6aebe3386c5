//! Calls that run a script or a task: the dialog, the grant, the user's policy and the gate.

use crate::{assert_contains, scratch};
use scratch::Scratch;

const SHIP: &str = "npm run ship";
const CHAIN: &str = "npm run ship → scripts/release.sh:3: git push --force";

fn with_release_script() -> Scratch {
    let scratch = scratch();
    scratch.write("package.json", r#"{"scripts": {"ship": "sh scripts/release.sh", "deploy": "fly deploy"}}"#);
    scratch.write("scripts/release.sh", "#!/bin/sh\necho going\ngit push --force\n");
    scratch
}

#[test]
fn the_agent_the_dialog_and_explain_all_show_the_chain() {
    let scratch = with_release_script();
    assert_contains(&scratch.bash(SHIP).reason(), &[CHAIN]);
    assert_contains(&scratch.dialog(SHIP), &[CHAIN]);
    assert_contains(&scratch.run("interlock", &["explain", SHIP], "").stdout, &[CHAIN]);
    let parts = scratch.run("interlock", &["explain", "--json", SHIP], "").json()["parts"].clone();
    assert!(parts.as_array().unwrap().iter().any(|part| part["chain"] == CHAIN), "{parts}");
}

#[test]
fn ruby_perl_php_and_wireit_are_read_from_their_files() {
    let scratch = scratch();
    let wireit = r#"{"scripts": {"ship": "wireit"}, "wireit": {"ship": {"command": "git push --force"}}}"#;
    for (command, file, text) in [
        ("bundle exec ruby x.rb go", "x.rb", "`git push --force` if ARGV[0] == 'go'"),
        ("perl x.pl go", "x.pl", "system 'git', 'push', '--force' if shift eq 'go';"),
        ("php x.php go", "x.php", "<?php if ($argv[1] == 'go') exec('git push --force');"),
        (SHIP, "package.json", wireit),
    ] {
        scratch.write(file, text);
        assert_contains(&scratch.bash(command).reason(), &[&format!("{command} → {file}:1: git push --force")]);
    }
    assert!(scratch.bash("ruby x.rb; perl x.pl stay; php x.php stay").is_silent());
}

#[test]
fn a_grant_lapses_when_a_file_in_the_chain_changes() {
    let scratch = with_release_script();
    scratch.approve(SHIP);
    assert_eq!(scratch.bash(SHIP).verdict(), "allow");
    for (change, cause) in [
        ("echo 'echo more' >> scripts/release.sh", "`release.sh` changed"),
        ("sed -i 's/\"sh /\"tsc; sh /' package.json", "`package.json` changed"),
    ] {
        scratch.approve(SHIP);
        scratch.shell(change);
        assert_contains(&scratch.bash(SHIP).reason(), &["waiting for your approval", cause]);
    }
}

#[test]
fn what_a_user_says_of_the_call_or_of_such_names_stands() {
    let pass = |command: &str| format!("[[rule]]\ncommand = \"{command}\"\nverdict = \"pass\"\n");
    for (policy, command, expected) in [
        (pass(SHIP), SHIP, "pass"),
        (pass(SHIP), "npm run deploy", "hold"),
        (pass(SHIP), "npm run ship; git push --force", "hold"),
        (pass(SHIP) + "[verdicts]\n\"git.*\" = \"hold\"", SHIP, "pass"),
        (pass("release.sh"), "sh scripts/release.sh", "pass"),
        (pass("release.sh"), SHIP, "pass"),
        (pass("fly deploy"), "npm run deploy", "pass"),
        ("[verdicts]\n\"script.deploy\" = \"pass\"".to_owned(), "npm run deploy", "pass"),
        ("[verdicts]\n\"script.deploy\" = \"deny\"".to_owned(), "npm run deploy", "deny"),
        ("[[rule]]\ncommand = \"echo going\"\nverdict = \"deny\"".to_owned(), SHIP, "deny"),
    ] {
        let scratch = with_release_script();
        scratch.write("../.config/interlock/policy.toml", &policy);
        assert_eq!(scratch.bash(command).verdict(), expected, "{command} under {policy}");
    }
}

#[test]
fn the_gate_and_the_modes_see_what_a_task_writes() {
    let makefile =
        "fix:\n\tsed -i s/a/b/ src/main.rs\ntest:\n\trm -rf target/$$RUN ./$$NAME; cargo test > target/log\n";
    let [gated, exploring] = [(); 2].map(|()| scratch());
    gated.start_workflow("triage plan");
    exploring.send(&exploring.typed_skill("explore"));
    for scratch in [gated, exploring] {
        scratch.write("Makefile", makefile);
        assert_contains(&scratch.bash("make fix").reason(), &["cannot write `src/main.rs`", "Makefile:2"]);
        assert!(scratch.bash("make test").is_silent());
    }
}

#[test]
fn no_secret_from_a_file_or_the_environment_reaches_a_request() {
    const SECRET: &str = "made-up-4c1d9e7b2a6f8053";
    let scratch = scratch().with("DEPLOY_CODE", SECRET);
    scratch.write(".env", &format!("SIGNING={SECRET}\n"));
    scratch.write("Makefile", "include .env\nup:\n\tfly deploy --a $(SIGNING) --b $(DEPLOY_CODE)\n");
    let reason = scratch.bash("make up").reason() + &scratch.dialog("make up");
    assert_contains(&reason, &["Makefile:3: fly deploy"]);
    assert!(!reason.contains(SECRET), "{reason}");
}

#[test]
fn a_long_script_is_read_and_one_that_is_no_text_or_too_large_passes() {
    let scratch = scratch();
    let long = "echo \"$(date) step\"\n".repeat(200);
    scratch.write("long.sh", &format!("{long}dropdb shop\n"));
    assert_contains(&scratch.bash("sh long.sh").reason(), &["long.sh:201: dropdb shop"]);

    scratch
        .shell(r"printf '\357\273\277#!/bin/sh\n# caf\351\ndropdb shop\n' > saved.sh; printf 'dropdb shop\0' > binary");
    assert_contains(&scratch.bash("./saved.sh").reason(), &["saved.sh:3: dropdb shop"]);

    scratch.write("old.sh", "here=`dirname \\`pwd\\``\nfind . -exec ls -- \\{} \\;\ndropdb shop\n");
    assert_contains(&scratch.bash("sh old.sh").reason(), &["old.sh:3: dropdb shop"]);

    scratch.write("huge.sh", &"true\n".repeat(500_000));
    scratch.shell("mkfifo pipe.sh");
    for command in ["./binary", "sh huge.sh", "sh pipe.sh"] {
        assert!(scratch.bash(command).is_silent(), "{command}");
    }
}

#[test]
fn known_text_for_eval_is_judged_at_the_line_that_hands_it_over() {
    let scratch = scratch();
    for (command, verdict) in [
        (r#"ruby -e 'eval %q{system("git push -f")}'"#, "hold"),
        (r#"perl -e 'eval q{system("git push -f")}'"#, "hold"),
        (r#"php -r 'eval("system(\"git push -f\");");'"#, "hold"),
        (r#"python3 -c 'import os; exec("""os.system("git push -f")""")'"#, "hold"),
        (r#"node -e 'eval(`require("child_process").execSync("git push -f")`)'"#, "hold"),
        (r#"ruby -e 'eval %q{puts "git push -f"}'"#, "pass"),
        (r#"ruby -e 'eval %q{system("git push -f")} if false'"#, "pass"),
        (r#"perl -e '$again = q{eval $again}; eval $again'"#, "pass"),
        (r#"python3 -c 'exec(input())'"#, "pass"),
    ] {
        assert_eq!(scratch.bash(command).verdict(), verdict, "{command}");
    }
    scratch.write("ship.rb", "code = 'puts \"é\"; system(\"git push -f\")'\n\neval code\n");
    assert_contains(&scratch.dialog("ruby ship.rb"), &["ship.rb:3"]);
}
