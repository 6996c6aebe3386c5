use crate::IDLE;
use crate::rules::{GOES_BACK, LEAVES, SIGNS_OFF};
use judge::{OwnCommand, Rule};
use model::Target;

/// A command that changes where a workflow stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Move {
    /// To this step.
    Advance(Named),
    /// Of this flow.
    Start(Named),
    Pause,
    Resume,
    SkipPhase,
    Reset,
    CreateRoadmap,
    AddPhase,
}

/// A step or a flow, as far as a command's text gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Named {
    Default,
    As(String),
    Unknown,
}

impl Named {
    fn by(flag: &str, command: &OwnCommand) -> Self {
        match command.values(flag).last() {
            Some(name) if name.contains(Target::GAP) => Self::Unknown,
            Some(name) => Self::As(name.trim().to_lowercase()),
            None if command.is_all_known => Self::Default,
            None => Self::Unknown,
        }
    }
}

impl Move {
    /// The move, with the words that name it.
    pub fn of(command: &OwnCommand) -> Option<(Self, &'static str)> {
        let moves = [
            (Self::Advance(Named::by("--to-step", command)), "state advance"),
            (Self::Start(Named::by("--flow", command)), "workflow start"),
            (Self::Pause, "workflow pause"),
            (Self::Resume, "workflow resume"),
            (Self::Reset, "workflow reset"),
            (Self::SkipPhase, "phase skip"),
            (Self::CreateRoadmap, "roadmap create"),
            (Self::AddPhase, "roadmap add"),
        ];
        moves.into_iter().find(|(_, verb)| command.is(verb))
    }

    /// Whether it leaves the workflow's steps in every state in which it works.
    pub fn is_exit(&self) -> bool {
        matches!(self, Self::Pause | Self::SkipPhase | Self::Reset)
    }

    /// The rules that could hold it, in some state of some flow.
    pub fn possible_rules(&self, command: &OwnCommand) -> Vec<&'static Rule> {
        match self {
            Self::Advance(Named::Default) => vec![&SIGNS_OFF],
            Self::Advance(Named::As(step)) if step == IDLE => vec![&LEAVES],
            Self::Advance(Named::As(_)) => vec![&SIGNS_OFF, &GOES_BACK],
            Self::Advance(Named::Unknown) => vec![&LEAVES, &SIGNS_OFF, &GOES_BACK],
            Self::Start(_) => vec![&LEAVES, &SIGNS_OFF],
            Self::Pause | Self::SkipPhase => vec![&LEAVES],
            Self::Reset if command.has("--confirm") => vec![&LEAVES],
            Self::Reset | Self::Resume | Self::CreateRoadmap | Self::AddPhase => Vec::new(),
        }
    }
}
