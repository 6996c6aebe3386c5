//! The moves of the workflow that need a person.

use crate::{assert_contains, scratch};

const EXECUTE: &str = "interlock state advance --to-step execute";

#[test]
fn the_sign_off_shows_the_plan_and_is_bound_to_it() {
    let scratch = scratch();
    assert!(scratch.bash(EXECUTE).is_silent(), "there is no workflow");
    scratch.start_workflow("triage plan plan-review");
    scratch.write_artifact("plan.md", "# Login\r\n```sh\r\n# a comment\r\n```\r\n## Add the \x1b[2Jform\r\n");
    let dialog = scratch.dialog(EXECUTE);
    assert_contains(
        &dialog,
        &["the plan .interlock/phases/01-login/plan.md", "headings: Login, Add the \\u{1b}[2Jform\n"],
    );
    scratch.approve(EXECUTE);
    scratch.write_artifact("plan.md", "# Something else");
    assert_contains(&scratch.bash(EXECUTE).reason(), &["the plan changed"]);
    scratch.approve(EXECUTE);
    assert_eq!(scratch.bash(EXECUTE).verdict(), "allow");
}

#[test]
fn no_spelling_gets_past_the_sign_off_but_a_trusted_autopilot() {
    let scratch = scratch();
    scratch.start_workflow("triage plan plan-review");
    for command in [
        "cd src && interlock --json state advance --to-step=Execute",
        "for s in execute checks; do interlock state advance --to-step $s; done",
        "interlock state advance --to-step \"$(cat next)\"",
        "echo execute | xargs interlock state advance --to-step",
        "cd \"$SOMEWHERE\" && interlock state advance --to-step execute",
        "cd /tmp && interlock state advance --checkout ~/project --to-step execute",
    ] {
        assert_eq!(scratch.bash(command).verdict(), "hold", "{command}");
    }
    assert!(scratch.bash("interlock state advance --to-step plan").is_silent());
    scratch.write(".interlock/policy.toml", "[workflow]\noversight = \"autopilot\"");
    assert_eq!(scratch.bash(EXECUTE).verdict(), "hold");
    scratch.interlock_in_terminal("trust", "y").succeeded();
    assert_eq!([scratch.bash(EXECUTE).verdict(), scratch.bash("interlock phase skip").verdict()], ["pass", "hold"]);
}

#[test]
fn a_phases_fourth_way_back_is_held() {
    let scratch = scratch();
    scratch.start_workflow("triage plan plan-review plan plan-review execute checks execute checks verify");
    assert!(scratch.bash(EXECUTE).is_silent());
    scratch.advance("execute checks");
    assert_contains(&scratch.bash(EXECUTE).reason(), &["three times already"]);
    scratch.advance("verify review learn");
    assert!(scratch.bash("interlock state advance --to-step plan").is_silent(), "that is the way forward");
    scratch.advance("plan plan-review execute checks");
    assert!(scratch.bash(EXECUTE).is_silent());
}

#[test]
fn the_exits_are_held_and_a_pause_lifts_the_gate_until_it_ends() {
    let scratch = scratch();
    scratch.start_workflow("triage");
    for exit in ["state advance --to-step idle", "workflow pause", "workflow reset --confirm", "phase skip"] {
        assert_eq!(scratch.bash(&format!("interlock {exit}")).verdict(), "hold", "{exit}");
    }
    assert_contains(&scratch.interlock("workflow resume").error(), &["isn't paused"]);
    scratch.interlock("workflow pause").succeeded();
    assert_eq!(
        [scratch.write_tool("src/a.rs").verdict(), scratch.write_tool(".interlock/state.json").verdict()],
        ["pass", "deny"]
    );
    assert_contains(&scratch.session_start("startup").to_agent(), &["paused", "interlock workflow resume"]);
    assert_contains(&scratch.interlock("state advance --to-step plan").error(), &["paused"]);
    assert!(scratch.bash("interlock workflow resume").is_silent());
    scratch.interlock("workflow resume").succeeded();
    assert_eq!(scratch.write_tool("src/a.rs").verdict(), "deny");
}
