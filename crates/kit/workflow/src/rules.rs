//! The rules that the workflow reports.

use judge::{CheckRule, Rule};
use model::Risk;

pub const ALL: [&Rule; 4] = [&GATE, &LEAVES, &SIGNS_OFF, &GOES_BACK];

pub const GATE: Rule = CheckRule {
    id: "workflow.gate",
    speaker: "Interlock's workflow",
    why: "writes what the workflow's step doesn't write, asks for a sign-off too early, or starts a flow that the policy leaves out",
    scope: "the checkout that has the workflow",
    holds: &["@Write src/app.rs  # in step plan"],
    passes: &["@Write src/app.rs  # in step execute"],
    ..CheckRule::DENY
}
.rule();

pub const LEAVES: Rule = CheckRule {
    id: "workflow.leave",
    why: "leaves the workflow's steps, or lifts their gate",
    scope: "the step and roadmap of this checkout",
    rollback: "`interlock workflow resume` after a pause; else create the roadmap again and advance",
    preflight: "run `interlock status`",
    holds: &[
        "interlock workflow pause",
        "interlock workflow reset --confirm",
        "interlock phase skip",
        "interlock workflow start Hotfix --flow quick  # in mid-phase",
    ],
    passes: &["interlock workflow resume", "interlock workflow init"],
    ..CheckRule::HOLD
}
.rule();

const SIGN_OFF: CheckRule = CheckRule {
    id: "workflow.sign-off",
    why: "starts on a plan that a person hasn't signed off",
    scope: "the project's files, which may be written from then on",
    rollback: "interlock state advance --to-step plan",
    preflight: "sum up the plan for the user",
    advice: "Sum up the plan in the same message as your question.",
    holds: &["interlock state advance --to-step execute", "interlock state advance --to-step=\"$NEXT\""],
    passes: &["interlock state advance --to-step plan-review"],
    ..CheckRule::HOLD
};

pub const SIGNS_OFF: Rule = SIGN_OFF.rule();

/// The same rule, as a dialog describes it in a team's flow.
pub const SIGNS_OFF_STEP: Rule = CheckRule {
    scope: "what that step writes",
    rollback: "go back, if the step has a way back; else `interlock phase skip`",
    preflight: "tell the user what has been done, and what the step will do",
    advice: "Say what the step will do in the same message as your question.",
    ..SIGN_OFF
}
.rule();

pub const GOES_BACK: Rule = CheckRule {
    id: "workflow.way-back",
    risk: Risk::Low,
    why: "goes back in a phase that has gone back three times already",
    scope: "the time and tokens of another round",
    rollback: "go forward again",
    preflight: "tell the user what keeps failing, and what you would do differently",
    advice: "Say what keeps failing in the same message as your question.",
    holds: &["interlock state advance --to-step plan"],
    passes: &["interlock state advance --to-step checks"],
    ..CheckRule::HOLD
}
.rule();
