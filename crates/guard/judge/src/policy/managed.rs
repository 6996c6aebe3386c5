//! What the managed policy requires.
//!
//! A call is judged a second time under the managed file alone. No other entry takes part in that judgement, so none
//! can lift what it finds, by whatever way a `pass` reaches.

use super::{Override, Policy};
use crate::{Finding, Judgement, Rule};
use model::Verdict;
use std::sync::Arc;

/// Required unnamed. A call that can't be read, or that switches the guard off, would get past every other rule.
const IMPLIED: &str = "{guard.*,shell.unreadable}";

impl Policy {
    /// As a `hold` for the rule in `[verdicts]`, for a setting that means as much.
    pub fn hold(&mut self, rule: &Rule, origin: String) {
        self.overrides.push(Override { ids: rule.id.into(), verdict: Verdict::Hold, origin });
    }

    /// Takes all that has been read so far for the managed policy.
    pub fn make_managed(&mut self) {
        self.rules.iter_mut().for_each(|rule| rule.is_managed = true);
        let verdicts = self.overrides.iter().map(|entry| entry.verdict).chain(self.rules.iter().map(|it| it.verdict));
        if self.has_preset || verdicts.max() > Some(Verdict::Pass) {
            self.managed = Some(Arc::new(self.clone()));
        }
    }

    /// The managed file alone, if it holds or denies anything.
    pub fn managed(&self) -> Option<&Arc<Self>> {
        self.managed.as_ref()
    }

    /// The least verdict that the managed policy allows the rule; None if it leaves that to others.
    pub fn requirement(&self, rule: &'static Rule) -> Option<Finding> {
        let managed = self.managed.as_ref()?;
        managed.required(managed.finding(rule, None, false))
    }

    /// Adds to `judgement` what this policy, the managed one, requires of its own judgement of the same call.
    pub fn impose(&self, own: Judgement, judgement: &mut Judgement) {
        judgement.stops.extend(own.stops);
        for source in own.sources {
            if !judgement.sources.contains(&source) {
                judgement.sources.push(source);
            }
        }
        for (index, mut part) in own.parts.into_iter().enumerate() {
            part.findings = part.findings.into_iter().filter_map(|finding| self.required(finding)).collect();
            part.provisional = part.provisional.into_iter().filter_map(|finding| self.required(finding)).collect();
            match judgement.parts.get_mut(index).filter(|same| same.span == part.span && same.links == part.links) {
                Some(same) => {
                    same.managed_contents = std::mem::take(&mut part.contents);
                    replace(&mut same.findings, std::mem::take(&mut part.findings));
                    replace(&mut same.provisional, std::mem::take(&mut part.provisional));
                    same.absorb(part);
                }
                // The two walks went different ways, as when only one of them ran out of time.
                None if part.findings.is_empty() && part.provisional.is_empty() => {}
                None => judgement.parts.push(part),
            }
        }
    }

    /// Of the managed policy's own findings, the built-in verdicts that it says nothing about stay the user's to change.
    fn required(&self, finding: Finding) -> Option<Finding> {
        let names_rule = |ids: &str| fast_glob::glob_match(ids, finding.rule.id);
        let is_named = self.has_preset
            || finding.origin.is_some()
            || names_rule(IMPLIED)
            || self.overrides.iter().any(|entry| names_rule(&entry.ids));
        (is_named && finding.verdict > Verdict::Pass).then_some(Finding { is_managed: true, ..finding })
    }
}

/// Each required finding takes the place of the same rule's, unless that is stricter.
fn replace(findings: &mut Vec<Finding>, required: Vec<Finding>) {
    for finding in required {
        let is_lesser = |known: &Finding| known.rule.id == finding.rule.id && known.verdict <= finding.verdict;
        let place = findings.iter().position(is_lesser).unwrap_or(findings.len());
        findings.retain(|known| !is_lesser(known));
        findings.insert(place, finding);
    }
}
