//! What a no-code mode and the limits of subagents object to.

use crate::{Agent, Delegation, Mode};
use judge::{CheckRule, Finding, Judgement, Part, Rule};
use model::text::one_line;
use model::{Access, Call, Category, Intent, Problem, Result, Risk, World};
use std::path::PathBuf;
use workflow::{WorkflowSettings, code};

pub const ALL: [&Rule; 3] = [&EXCEEDS_LIMITS, &WRITES_IN_MODE, &LEAVES_MODE];

pub const EXCEEDS_LIMITS: Rule = CheckRule {
    id: "agents.registry",
    why: "goes beyond a subagent's tools or steps, or starts one that it may not",
    holds: &["cargo build  # by the agent code-review"],
    passes: &["git diff  # by the agent code-review"],
    ..CheckRule::DENY
}
.rule();

const WRITES_IN_MODE: Rule = CheckRule {
    id: "mode.no-code",
    why: "writes code in a mode that writes none, or enters one that nobody could end",
    holds: &["@Write src/app.rs  # in explore mode"],
    passes: &["@Read src/app.rs  # in explore mode"],
    ..CheckRule::DENY
}
.rule();

pub const LEAVES_MODE: Rule = CheckRule {
    id: "mode.leave",
    risk: Risk::Low,
    why: "leaves a mode in which the agent writes no code",
    scope: "the project's files, which may be written from then on",
    rollback: "type `/explore` or `/plan-mode`",
    preflight: "tell the user what you would build",
    holds: &["interlock mode off"],
    passes: &["interlock mode explore"],
    ..CheckRule::HOLD
}
.rule();

pub fn check_entering_mode(call: &Call, judgement: &Judgement) -> Option<Finding> {
    let enters = judgement.parts.iter().any(|part| part.is_own("mode explore"));
    if !enters || (call.subagent.is_none() && !call.is_unattended) {
        return None;
    }
    let problem = "only the lead agent of an attended session may enter a mode, since it takes a person to leave one";
    Some(Finding::refusal(&WRITES_IN_MODE, Problem::new(problem)))
}

/// A mode, with the checkouts whose code it guards.
pub struct ModeCheck<'a> {
    pub mode: Mode,
    pub roots: Vec<PathBuf>,
    pub settings: &'a WorkflowSettings,
    pub world: &'a dyn World,
}

impl ModeCheck<'_> {
    pub fn check(&self, call: &Call, judgement: &Judgement) -> Option<Finding> {
        let attempt = match &call.intent {
            Intent::Schedule { prompt } if Mode::is_left_by(prompt) => "schedule the user's command".to_owned(),
            _ => judgement.changes().find_map(|(part, access)| {
                Some(format!("write `{}`{}", self.changed_code(access)?, part.whereabouts()))
            })?,
        };
        Some(Finding::refusal(&WRITES_IN_MODE, self.mode.refusal(&attempt, &self.settings.always_writable())))
    }

    fn changed_code(&self, access: &Access) -> Option<String> {
        let path = access.target.spelled();
        let inside = self.roots.iter().find_map(|root| path.strip_prefix(root).ok())?;
        let is_code =
            !Mode::is_page_of_a_skill(inside) && code::changes_code(access, inside, self.settings, self.world);
        is_code.then(|| code::shown(inside))
    }
}

/// `registered` finds an agent whose limits Interlock enforces, by its kind.
pub fn check_subagent(
    call: &Call,
    judgement: &Judgement,
    delegation: &Delegation,
    registered: impl Fn(&str) -> Option<Agent>,
) -> Option<Finding> {
    let agent = call.subagent.as_ref().and_then(|subagent| registered(subagent.kind.as_deref()?));
    let mut allowed = agent.as_ref().map_or(Ok(()), |agent| check_limits(agent, call, judgement));
    if let (Ok(()), Intent::StartAgent { kind }) = (&allowed, &call.intent) {
        let depth = call.subagent.as_ref().map_or(0, |subagent| subagent.depth);
        let child = agent.as_ref().and_then(|_| registered(kind));
        allowed = delegation.may_spawn(agent.as_ref(), depth, child.as_ref());
    }
    allowed.err().map(|problem| Finding::refusal(&EXCEEDS_LIMITS, problem))
}

fn check_limits(agent: &Agent, call: &Call, judgement: &Judgement) -> Result<()> {
    if call.intent == Intent::Report {
        return Ok(());
    }
    agent.may_use(&call.tool)?;
    let is_shell = matches!(call.intent, Intent::Shell { .. } | Intent::PowerShell { .. });
    let may_change =
        |part: &&Part| part.category != Category::ReadOnly || part.effects.iter().any(|access| access.action.changes());
    if let Some(part) = judgement.parts.iter().find(may_change).filter(|_| is_shell && agent.is_read_only) {
        let words = one_line(&part.words.join(" "), 100);
        return Err(agent.refusal(&format!("only reads, and `{words}` isn't known to only read")));
    }
    match (agent.max_steps, call.subagent.as_ref().and_then(|subagent| subagent.turns)) {
        (Some(most), Some(turns)) if turns >= most as usize => {
            Err(agent.refusal(&format!("has taken its {most} steps")))
        }
        _ => Ok(()),
    }
}
