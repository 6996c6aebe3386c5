//! Which workflow gates a session in which worktree or clone.

use crate::{assert_contains, scratch};
use scratch::Scratch;

const FOLDERS: [&str; 3] = [".claude/worktrees/a", "../b", "../clone"];
const PARENT: &str = "INTERLOCK_PARENT_SESSION";
const START: &str = "workflow start Hotfix --flow quick";

fn planning() -> Scratch {
    let scratch = scratch();
    scratch.shell("git worktree add -q .claude/worktrees/a; git worktree add -q ../b; git clone -q . ../clone");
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
        // A clone is another repository, and a session of its own knows nothing of this one's step.
        let in_origin = if folder == "../clone" { "pass" } else { "deny" };
        assert_eq!(native.write_tool("src/a_test.py").verdict(), in_origin);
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
fn a_clone_of_the_checkout_is_gated_and_one_of_another_project_is_not() {
    for (setup, verdict) in [
        ("git clone -q . ../c", "deny"),
        ("git clone -q -o up file://$PWD ../c; git -C ../c remote add origin ../origin.git", "deny"),
        ("git clone -q ../b ../c", "deny"),
        ("git clone -q ../clone '../odd #1'; git clone -q '../odd #1' ../c", "deny"),
        ("git clone -q --bare . ../bare; git -C ../bare worktree add -q ../c", "deny"),
        ("git push -q origin main; git clone -q -b main ../origin.git ../c", "pass"),
        ("git init -q target/other; git clone -q target/other ../c", "pass"),
        ("git init -q ../c; git -C ../c remote add origin $PWD/gone", "pass"),
        ("git init -q ../c; git -C ../c remote add origin $HOME/c", "pass"),
    ] {
        let scratch = planning();
        scratch.shell(setup);
        let lead = session(&scratch, "lead", "", "");
        assert_eq!(lead.write_tool("../c/src/a.py").verdict(), verdict, "{setup}");
    }
}

/// A session that the parent's agent starts in a folder.
fn child_of(parent: &Scratch, id: &str, folder: &str) -> Scratch {
    let start = parent.root.join(format!("{}.sh", parent.session));
    parent.with("CLAUDE_ENV_FILE", &start).session_start("compact").succeeded();
    let named = parent.shell(&format!(". {}; printenv {PARENT}", start.display()));
    session(&parent.with(PARENT, named.trim()), id, folder, folder)
}

#[test]
fn a_session_that_a_gated_one_starts_there_keeps_that_gate_until_it_may_start_a_flow() {
    for folder in FOLDERS {
        let scratch = planning();
        let child = child_of(&session(&scratch, "lead", "", ""), "child", folder);
        assert_contains(&child.bash("echo x > src/a.py").reason(), &["step `plan`"]);
        assert_contains(&child.session_start("compact").to_agent(), &["step `plan`"]);
        assert!(child.bash("echo x > .interlock/phases/01-login/plan.md").is_silent());
        assert_eq!(child.write_tool("src/a.py").verdict(), "deny");
        for other in FOLDERS {
            assert_eq!(verdict(&child_of(&child, "grandchild", other)), "deny", "{folder}, {other}");
        }
        assert_eq!(verdict(&session(&scratch, "person", folder, folder)), "pass");

        child.approve(&format!("interlock {START}"));
        shell_of(&child).interlock(START).succeeded();
        assert_eq!(verdict(&child), "pass");
        assert_eq!(verdict(&session(&child, "cleared", folder, folder)), "pass");
        assert_eq!(verdict(&child_of(&child, "helper", folder)), "pass");
    }
}

#[test]
fn a_child_is_free_where_its_parent_was_and_once_a_person_resumes_it() {
    let scratch = planning();
    scratch.shell("git init -q ../unrelated");
    let lead = session(&scratch, "lead", "", "");
    let elsewhere = child_of(&lead, "elsewhere", "../unrelated");
    assert_eq!((verdict(&elsewhere).as_str(), elsewhere.session_start("compact").to_agent().as_str()), ("pass", ""));
    assert_eq!(verdict(&child_of(&session(&scratch, "person", "../b", "../b"), "theirs", FOLDERS[0])), "pass");
    assert_eq!(verdict(&child_of(&lead, "child", "../b")), "deny");
    assert_eq!(verdict(&session(&scratch, "child", "../b", "../b")), "pass");

    scratch.interlock("workflow reset --confirm").succeeded();
    let early = child_of(&lead, "early", "../b");
    scratch.start_workflow("triage plan");
    assert_eq!(verdict(&early), "pass");
}

#[test]
fn another_agents_session_is_known_as_the_parent_by_its_own_variable() {
    let scratch = planning();
    session(&scratch, "lead", "", "");
    for (variable, parent, expected) in [
        ("CODEX_SESSION_ID", "lead", "deny"),
        ("PI_SESSION_ID", "lead", "deny"),
        ("PI_SESSION_ID", "unknown", "pass"),
        (PARENT, "../lead", "pass"),
    ] {
        assert_eq!(verdict(&session(&scratch.with(variable, parent), "child", "../b", "../b")), expected, "{variable}");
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
        ("git clone . ../c && echo x > ../c/src/a.py", "deny"),
        ("git clone -b main file://$PWD/.git ../c && cd ../c && sed -i s/a/b/ src/*.rs", "deny"),
        ("cd .. && git clone clone c && rm c/src/main.rs", "deny"),
        ("git clone ../origin.git vendor/c && echo x > vendor/c/a.py", "deny"),
        ("git clone . ../c && cd ../c && interlock workflow init", "hold"),
        ("git clone . $TMPDIR/c && (cd $TMPDIR/c && cargo test); rm -rf $TMPDIR/c", "pass"),
        ("git clone ../origin.git ../c && echo x > ../c/src/a.py", "pass"),
        ("git clone git@example.com:other ../c && echo x > ../c/src/a.py", "pass"),
        ("git clone https://example.com/other.git ../c && echo x > ../c/src/a.py", "pass"),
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
