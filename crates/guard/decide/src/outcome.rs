use judge::{Finding, Judgement};
use model::Verdict;

/// All that was found about one call. Nothing changes it once it is made.
#[derive(Debug)]
pub struct Outcome {
    judgement: Judgement,
    refusals: Vec<Finding>,
}

impl Outcome {
    pub(crate) fn new(mut judgement: Judgement, of_checks: Vec<Finding>) -> Self {
        let mut refusals = Vec::new();
        for finding in of_checks {
            match finding.part.and_then(|index| judgement.parts.get_mut(index)) {
                Some(part) => {
                    part.witnesses.extend(finding.witness.clone());
                    part.findings.push(finding);
                }
                None => refusals.push(finding),
            }
        }
        Self { judgement, refusals }
    }

    /// The call's parts, each with what the judge and the checks found about it.
    pub fn judgement(&self) -> &Judgement {
        &self.judgement
    }

    /// What the checks found against the call as a whole.
    pub fn refusals(&self) -> &[Finding] {
        &self.refusals
    }

    /// The finding that decides; None if the call passes.
    pub fn objection(&self) -> Option<&Finding> {
        match self.judgement.objection() {
            Some((_, finding)) if finding.verdict == Verdict::Deny => Some(finding),
            of_part => self.refusals.first().or(of_part.map(|(_, finding)| finding)),
        }
    }

    pub fn verdict(&self) -> Verdict {
        self.objection().map_or(Verdict::Pass, |finding| finding.verdict)
    }

    /// Why the call doesn't pass, in a few words.
    pub fn reason(&self) -> Option<String> {
        let of_part =
            self.judgement.objection().map(|(_, finding)| format!("it {} (rule {})", finding.why, finding.rule.id));
        of_part.or_else(|| self.refusals.first().map(|refusal| refusal.why.clone()))
    }

    /// What the agent is told if the call is denied.
    pub fn denial(&self) -> Option<String> {
        let finding = self.objection().filter(|finding| finding.verdict == Verdict::Deny)?;
        if self.judgement.verdict() < Verdict::Deny {
            return Some(format!("{}: {}", finding.rule.speaker, finding.as_problem()));
        }
        let origin = match self.judgement.managed_place(Verdict::Deny).filter(|_| !finding.is_managed) {
            Some(place) => format!("{}; the managed policy at {place} denies it too", finding.whence()),
            None => finding.whence(),
        };
        let instead = finding.rule.instead.map(|command| format!(" A safer way: `{command}`.")).unwrap_or_default();
        Some(format!(
            "Interlock refused this call: it {}.\nNo approval lifts this (rule {}{origin}). Don't reach the same end another \
             way; tell the user, who can do it themselves if they want it.{instead}",
            finding.why, finding.rule.id,
        ))
    }
}
