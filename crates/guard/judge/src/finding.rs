use crate::Rule;
use model::{MANAGED_POLICY, Problem, Risk, Verdict, Witness};

/// A rule that applies to a call, whether the judge or one of the checks found it.
#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    /// The rule's verdict under the user's policy.
    pub verdict: Verdict,
    /// The rule's why, with the path or name that it is about.
    pub why: String,
    /// What to do instead, where that depends on the session.
    pub help: Option<String>,
    /// The file and line of the policy entry that set the verdict.
    pub origin: Option<String>,
    /// Whether the managed policy requires the verdict.
    pub is_managed: bool,
    /// The index of the part that a check's finding is about. The judge keeps its own findings in their parts.
    pub part: Option<usize>,
    /// What a grant depends on, beside what the part does.
    pub witness: Option<Witness>,
    /// Set if the rule holds the reset of a database, or the removal of a volume.
    pub reset: Option<Reset>,
}

/// Where a call resets a database or removes a volume. Ordered by how little is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reset {
    OnThisMachine,
    MaybeElsewhere,
}

impl Finding {
    pub(crate) fn new(rule: &'static Rule, verdict: Verdict, why: String, origin: Option<String>) -> Self {
        Self { rule, verdict, why, help: None, origin, is_managed: false, part: None, witness: None, reset: None }
    }

    pub fn hold(rule: &'static Rule, part: usize) -> Self {
        Self { part: Some(part), ..Self::new(rule, Verdict::Hold, rule.why.into(), None) }
    }

    /// Of the call as a whole, in the check's own words.
    pub fn refusal(rule: &'static Rule, problem: Problem) -> Self {
        Self { help: problem.help, ..Self::new(rule, Verdict::Deny, problem.message, None) }
    }

    /// Whether a person may allow the same command for the rest of a session.
    pub fn is_routine(&self) -> bool {
        match self.reset {
            _ if self.is_managed => false,
            Some(reset) => reset == Reset::OnThisMachine,
            None => self.rule.risk < Risk::High,
        }
    }

    /// The managed policy's file, with the line if one entry decides; None unless that policy requires the verdict.
    pub fn managed_place(&self) -> Option<&str> {
        self.is_managed.then(|| self.origin.as_deref().unwrap_or(MANAGED_POLICY))
    }

    /// Follows the rule's id, as in `rule git.clean, set at FILE:3`. Empty if no policy has a say.
    pub fn whence(&self) -> String {
        match (self.managed_place(), &self.origin) {
            (Some(place), _) => format!(", required by the managed policy at {place}"),
            (None, Some(origin)) => format!(", set at {origin}"),
            (None, None) => String::new(),
        }
    }

    pub fn as_problem(&self) -> Problem {
        let source = self.managed_place().map(|place| format!(" (the managed policy at {place})")).unwrap_or_default();
        Problem { message: format!("{}{source}", self.why), help: self.help.clone() }
    }
}
