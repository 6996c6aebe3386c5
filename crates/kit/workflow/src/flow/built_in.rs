//! The flows that every project has.

use super::{Detour, Ending, Flow, IDLE, Step, Writes};
use crate::artifacts::{AUDIT, LESSON, PLAN, RESEARCH, VERIFICATION, WAVE};
use std::sync::LazyLock;

/// The default flow, and that of a state which names none.
pub const FULL: &str = "full";
pub(super) const NAMES: [&str; 3] = [FULL, "quick", "tdd"];

/// A hook builds only the one that it needs.
pub(super) fn named(name: &str) -> Option<&'static Flow> {
    static FLOWS: [LazyLock<Flow>; 3] = [LazyLock::new(full), LazyLock::new(quick), LazyLock::new(tdd)];
    NAMES.iter().zip(&FLOWS).find(|(known, _)| **known == name).map(|(_, flow)| &**flow)
}

pub(super) fn idle() -> &'static Step {
    static STEP: LazyLock<Step> = LazyLock::new(|| row(IDLE, "code", "", "triage", ""));
    &STEP
}

/// Each column is a list of words.
fn row(name: &str, writes: &str, artifacts: &str, forward: &str, back: &str) -> Step {
    let list = |words: &str| words.split_whitespace().map(String::from).collect();
    Step {
        name: name.into(),
        writes: Writes::of(writes.split_whitespace()),
        artifacts: list(artifacts),
        forward: list(forward),
        back: list(back),
        ..Step::default()
    }
}

fn full() -> Flow {
    let execute = row("execute", "code", &format!("execute/summary.md {WAVE}"), "checks", "plan");
    let small_fix =
        Detour { to: "checks", resumes_at: "review", purpose: "for a small fix that needs only the checks" };
    let steps = vec![
        row("triage", "", "", "research plan", IDLE),
        row("research", "", RESEARCH, "discuss plan", ""),
        row("discuss", "", "context.md", "plan", ""),
        row("plan", "", PLAN, "plan-review", ""),
        row("plan-review", "", "plan-review.md", "execute", "plan"),
        Step { needs_sign_off: true, plan: Some(PLAN.into()), ..execute },
        Step { checks: Some(Ending::Pass), ..row("checks", "code", "", "verify", "execute") },
        row("verify", "", VERIFICATION, "review", "execute"),
        Step { detour: Some(small_fix), ..row("review", "", AUDIT, "learn", "execute checks") },
        row("learn", "", LESSON, "research plan idle", "execute"),
    ];
    Flow::in_line(FULL, steps)
}

fn quick() -> Flow {
    let steps = vec![
        row("execute", "code", "", "checks", ""),
        Step { checks: Some(Ending::Pass), ..row("checks", "code", "", IDLE, "execute") },
    ];
    Flow::in_line("quick", steps)
}

/// A test that is mended or added once there is code may pass at once, so those ways to red are detours.
fn tdd() -> Flow {
    let to_red = |purpose| Some(Detour { to: "red", resumes_at: "refactor", purpose });
    let green = row("green", "code !tests", "", "refactor", "red");
    let refactor = row("refactor", "code", "", "idle red", "green");
    let steps = vec![
        Step { checks: Some(Ending::Fail), ..row("red", "tests", "", "green", "") },
        Step { checks: Some(Ending::Pass), detour: to_red("to change a test"), ..green },
        Step { checks: Some(Ending::Pass), detour: to_red("for the next test"), ..refactor },
    ];
    Flow::in_line("tdd", steps)
}
