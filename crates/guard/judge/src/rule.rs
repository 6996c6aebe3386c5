//! A rule, and the verdict that it has under each preset.

use crate::pattern::{FlagList, VerbPattern, flags, verbs};
use crate::table::Run;
use model::{Risk, Verdict};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Preset {
    #[default]
    Standard,
    /// Also holds every other change to a remote.
    Strict,
}

impl Preset {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Strict => "strict",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Deny,
    Hold,
    /// Held under the strict preset only.
    Strict,
}

/// One reason to stop a call. It applies when every condition that it sets is met.
#[derive(Debug)]
pub struct Rule {
    pub id: &'static str,
    pub level: Level,
    pub risk: Risk,

    /// What the operands must start with.
    pub(crate) verbs: VerbPattern<'static>,
    /// Flags, of which one must be present.
    pub(crate) with: FlagList<'static>,
    /// Flags that make the call harmless.
    pub(crate) unless: FlagList<'static>,
    /// What verbs and flags can't express.
    pub(crate) when: Option<fn(&Run) -> bool>,
    /// The call prints a secret, so the rule applies only if that output is shown or sent away.
    pub(crate) prints_secret: bool,

    /// The dialog may offer to allow the rule, in the same place, for the rest of the session. Never for a deletion.
    pub is_repeatable: bool,

    /// No policy changes its verdict.
    pub is_fixed: bool,
    /// Starts a refusal that a check has worded itself.
    pub speaker: &'static str,

    /// Completes "This call …".
    pub why: &'static str,
    /// What it reaches.
    pub scope: &'static str,
    pub rollback: &'static str,
    /// The rollback works only if the call's files are saved first.
    pub needs_snapshot: bool,
    /// What a careful person checks before approving. Completes "First …".
    pub preflight: &'static str,
    /// A sentence for the agent whose call is held. A step costs it a turn, so most rules have none: only what changes
    /// the dialog, makes the approval needless, or goes into the same message as the question.
    pub advice: &'static str,
    /// A safer command, which must itself pass.
    pub instead: Option<&'static str>,

    /// Calls that the rule stops, and look-alikes that pass: commands, or `@Tool argument` for another tool.
    pub holds: &'static [&'static str],
    pub passes: &'static [&'static str],
}

/// A rule that a check reports, and no row. The fields are those of [`Rule`].
pub struct CheckRule {
    pub id: &'static str,
    pub level: Level,
    pub risk: Risk,
    pub is_fixed: bool,
    pub speaker: &'static str,
    pub why: &'static str,
    pub scope: &'static str,
    pub rollback: &'static str,
    pub preflight: &'static str,
    pub advice: &'static str,
    pub holds: &'static [&'static str],
    pub passes: &'static [&'static str],
}

impl CheckRule {
    pub const HOLD: Self = Self {
        id: "",
        level: Level::Hold,
        risk: Risk::Medium,
        is_fixed: false,
        speaker: "Interlock",
        why: "",
        scope: "",
        rollback: "",
        preflight: "",
        advice: "",
        holds: &[],
        passes: &[],
    };

    pub const DENY: Self = Self {
        level: Level::Deny,
        risk: Risk::Low,
        is_fixed: true,
        scope: "this session",
        rollback: "none is needed, since the call doesn't run",
        preflight: "follow the help in the refusal",
        ..Self::HOLD
    };

    pub const fn rule(self) -> Rule {
        let Self { id, level, risk, is_fixed, speaker, why, scope, rollback, preflight, advice, holds, passes } = self;
        Rule {
            id,
            level,
            risk,
            is_fixed,
            speaker,
            why,
            scope,
            rollback,
            preflight,
            advice,
            holds,
            passes,
            ..Rule::HOLD
        }
    }
}

impl Rule {
    pub(crate) const HOLD: Self = Self {
        id: "",
        level: Level::Hold,
        risk: Risk::Medium,
        verbs: verbs(""),
        with: flags(""),
        unless: flags(""),
        when: None,
        prints_secret: false,
        is_repeatable: false,
        is_fixed: false,
        speaker: "Interlock",
        why: "",
        scope: "",
        rollback: "",
        needs_snapshot: false,
        preflight: "",
        advice: "",
        instead: None,
        holds: &[],
        passes: &[],
    };

    pub(crate) const DENY: Self = Self {
        level: Level::Deny,
        risk: Risk::High,
        rollback: "none",
        preflight: "tell the user what you meant to do",
        ..Self::HOLD
    };

    pub(crate) const SHOWS_SECRET: Self = Self {
        risk: Risk::High,
        prints_secret: true,
        scope: "the transcript, and everyone who can read it",
        rollback: "rotate the secret",
        preflight: "check whether the value can go straight into a variable or a pipe, unseen",
        advice: "A value that goes unseen into a variable or a pipe needs no approval.",
        ..Self::HOLD
    };

    pub fn shows_secret(&self) -> bool {
        self.prints_secret
    }

    pub fn verdict(&self, preset: Preset) -> Verdict {
        match (self.level, preset) {
            (Level::Deny, _) => Verdict::Deny,
            (Level::Strict, Preset::Standard) => Verdict::Pass,
            (Level::Hold | Level::Strict, _) => Verdict::Hold,
        }
    }
}
