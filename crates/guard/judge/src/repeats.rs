//! What of a held call a person may allow for the rest of a session.

use crate::{Finding, Judgement, Part};
use model::{Fingerprint, Verdict, Witness, World};

/// A call with more is approved once at a time.
const MOST_STEPS: usize = 256;

impl Judgement {
    /// The ids of the rules that hold the call, if each held part's gravest rule is repeatable and outranks its others.
    /// What the managed policy holds needs a yes each time.
    pub fn repeatable_rules(&self) -> Option<Vec<&'static str>> {
        if self.managed_place(Verdict::Hold).is_some() {
            return None;
        }
        let is_repeatable = |part: &Part| {
            let held = || part.findings.iter().filter(|finding| finding.verdict > Verdict::Pass);
            let leading = held().find(|finding| finding.rule.is_repeatable);
            let is_covered = |other: &Finding| {
                other.rule.is_repeatable
                    || (other.origin.is_none() && leading.is_some_and(|leading| other.rule.risk < leading.rule.risk))
            };
            let has_place =
                part.witnesses.iter().any(|it| matches!(it, Witness::Push(_) | Witness::KubeContext { .. }));
            held().all(|finding| is_covered(finding) && has_place)
        };
        self.parts.iter().all(is_repeatable).then(|| self.objections().map(|(_, finding)| finding.rule.id).collect())
    }

    /// Each hold as its rule, folder and words, and the text of each script, if every hold is
    /// [routine](Finding::is_routine). They tell whether the same command still does the same.
    pub fn routine_steps(&self, world: &dyn World) -> Option<Vec<Fingerprint>> {
        let scripts = self.sources.iter().map(|path| Some(Fingerprint::of(world.text(path))));
        let holds = self.objections().map(|(part, finding)| finding.is_routine().then(|| step(part, finding)));
        let mut steps = Vec::new();
        for step in holds.chain(scripts) {
            let step = step.filter(|_| steps.len() < MOST_STEPS)?;
            if !steps.contains(&step) {
                steps.push(step);
            }
        }
        Some(steps)
    }
}

fn step(part: &Part, finding: &Finding) -> Fingerprint {
    let folder = part.folder.as_deref().map(model::paths::fold).unwrap_or_default();
    let setting = [finding.rule.id.to_owned(), folder.to_string_lossy().into_owned()];
    // To a check, the same words may mean something else later: `state advance` enters another step each time.
    let meaning = finding.part.map(|_| &finding.why);
    Fingerprint::of(setting.iter().chain(&part.words).chain(meaning))
}
