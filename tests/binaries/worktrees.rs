//! Which workflow gates a session in which worktree.

use crate::{assert_contains, scratch};
use scratch::Scratch;

const FOLDERS: [&str; 2] = [".claude/worktrees/a", "../b"];
const START: &str = "workflow start Hotfix --flow quick";

fn planning() -> Scratch {
    let scratch = scratch();
    scratch.shell("git worktree add -q .claude/worktrees/a; git worktree add -q ../b");
    scratch.start_workflow("triage plan");
    scratch
}

/// As its hooks see a session that started in one folder and is now in another.
fn session(scratch: &Scratch, id: &str, started_in: &str, now_in: &str) -> Scratch {
    let session = scratch.in_session(id).as_agent().with("CLAUDE_PROJECT_DIR", scratch.in_folder(started_in).folder);
    session.in_folder(started_in).session_start("startup").succeeded();
    session.in_folder(now_in)
}

/// The agent's own commands aren't told where the session started.
fn shell_of(session: &Scratch) -> Scratch {
    session.without("CLAUDE_PROJECT_DIR")
}

fn verdict(session: &Scratch) -> String {
    session.bash("echo x > src/a.py").verdict()
}

#[test]
fn a_session_that_starts_in_a_worktree_has_its_own_state() {
    for folder in FOLDERS {
        let scratch = planning();
        let native = session(&scratch, "native", folder, folder);
        assert_eq!((verdict(&native).as_str(), native.session_start("compact").to_agent().as_str()), ("pass", ""));
        assert_contains(&shell_of(&native).interlock("state advance").error(), &["has no workflow"]);
        assert!(native.bash("interlock workflow start Sum --flow tdd").is_silent());
        shell_of(&native).interlock("workflow start Sum --flow tdd").succeeded();
        assert_eq!([scratch.step(), shell_of(&native).step()], ["plan", "red"]);
        assert_contains(&native.bash("echo x > src/a.py").reason(), &["step `red`"]);
        assert!(native.bash("echo x > src/a_test.py").is_silent());
        assert_contains(&native.write_tool("src/a_test.py").reason(), &["step `plan`"]);
    }
}

#[test]
fn a_session_that_enters_one_keeps_its_gate_even_where_another_has_a_state() {
    for folder in FOLDERS {
        let scratch = planning();
        let visitor = session(&scratch, "visitor", "", folder);
        assert_eq!(verdict(&visitor), "deny");
        shell_of(&session(&scratch, "native", folder, folder)).interlock(START).succeeded();
        assert_contains(&visitor.bash("echo x > src/a.py").reason(), &["step `plan`", "--checkout"]);
        assert!(visitor.bash("echo x > .interlock/phases/01-login/plan.md").is_silent());
        assert_contains(&visitor.session_start("compact").to_agent(), &["step `plan`", "step `execute`"]);
        assert_eq!(visitor.bash("interlock workflow init").verdict(), "hold");
    }
}

#[test]
fn starting_a_flow_in_an_entered_worktree_is_held_and_then_lifts_the_gate_only_there() {
    for folder in FOLDERS {
        let scratch = planning();
        let visitor = session(&scratch, "visitor", "", folder);
        let from_afar = format!("cd {folder} && interlock {START}");
        assert_eq!(visitor.in_folder("").bash(&from_afar).verdict(), "hold");
        visitor.approve(&format!("interlock {START}"));
        shell_of(&visitor).interlock(START).succeeded();
        assert_eq!([verdict(&visitor), verdict(&visitor.in_folder("")), scratch.step()], ["pass", "deny", "plan"]);
        assert_eq!(visitor.write_tool("src/a.py").verdict(), "deny");

        let cleared = visitor.in_session("cleared").as_agent();
        cleared.session_start("clear").succeeded();
        assert_eq!(verdict(&cleared), "pass");
    }
}

#[test]
fn from_an_idle_checkout_that_needs_nobody_and_a_later_step_there_does_not_follow() {
    let scratch = scratch();
    scratch.shell("git worktree add -q .claude/worktrees/a; interlock workflow init");
    let visitor = session(&scratch, "visitor", "", FOLDERS[0]);
    assert!(visitor.bash(&format!("interlock {START}")).is_silent());
    shell_of(&visitor).interlock(START).succeeded();
    scratch.start_workflow("triage plan");
    assert_eq!(verdict(&visitor), "pass");
}

#[test]
fn another_worktree_is_no_way_around_the_gate_even_if_git_ignores_it() {
    let scratch = planning();
    scratch.shell("echo .trees/ >> .git/info/exclude; git worktree add -q .trees/c; git init -q ../unrelated");
    let lead = session(&scratch, "lead", "", "");
    for (command, verdict) in [
        ("cd ../b && echo x > src/a.py", "deny"),
        ("echo x > .trees/c/src/a.py", "deny"),
        ("rm .claude/worktrees/a/src/main.rs", "deny"),
        ("echo x > ../b/target/out", "pass"),
        ("echo x > ../unrelated/a.py", "pass"),
        ("git worktree remove ../b", "pass"),
    ] {
        assert_eq!(lead.bash(command).verdict(), verdict, "{command}");
    }
}

#[test]
fn a_checkout_that_the_same_command_makes_is_gated_as_one_that_is_there() {
    let lead = session(&planning(), "lead", "", "");
    for (command, verdict) in [
        ("git worktree add ../c && echo x > ../c/src/a.py", "deny"),
        ("git worktree add -b fix ../c main && cd ../c && sed -i s/a/b/ src/*.rs", "deny"),
        ("git -C ../b worktree add ../c; rm -r ../c/src", "deny"),
        ("git worktree add target/c && echo x > target/c/src/a.py", "deny"),
        ("git worktree move ../b ../c && echo x > ../c/src/a.py", "deny"),
        ("git worktree add ../c && cd ../c && interlock workflow start Hotfix --flow quick", "hold"),
        ("git worktree add ../c && cd ../c/src && interlock workflow init", "hold"),
        ("cd src && git init && interlock workflow init", "hold"),
        ("git worktree add ../c && mkdir ../c/target && echo x > ../c/target/out", "pass"),
        ("git worktree add ../c && (cd ../c && cargo test); git worktree remove ../c", "pass"),
        ("git init ../new && cd ../new && echo x > a.py && interlock workflow init", "pass"),
        ("git init && interlock workflow init", "pass"),
    ] {
        assert_eq!(lead.bash(command).verdict(), verdict, "{command}");
    }
}

#[test]
fn a_flow_comes_from_the_policy_of_the_checkout_that_has_the_state() {
    let scratch = scratch();
    scratch.shell("git worktree add -q .claude/worktrees/a");
    scratch.write(".interlock/policy.toml", Scratch::DOCS_FLOW);
    scratch.interlock_in_terminal("trust", "y").succeeded();
    scratch.interlock("workflow start Guide --flow docs").succeeded();
    let visitor = session(&scratch, "visitor", "", FOLDERS[0]);
    assert!(visitor.bash("echo x > docs/a.md").is_silent());
    shell_of(&visitor).write_artifact("outline.md", "Written in the worktree");
    assert_eq!(visitor.bash("interlock state advance").verdict(), "hold");
    shell_of(&visitor).interlock("state advance").succeeded();
    assert_eq!(scratch.step(), "ship");
}
