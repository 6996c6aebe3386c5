//! What is wrong with an artifact: its chain of ids, and a plan's tier and sections.

use super::outline::{self, ALTERNATIVES, DEEP_ROLLOUT_TOPICS, ROLLOUT, UNITS};
use super::units::{is_phase, list_items, units};
use super::{Artifact, ArtifactId, ArtifactKind, ArtifactLink, Lookup, Progress, SKIPPED};
use crate::names::named;
use crate::pause::PauseMode;
use crate::risk::RiskLevel;
use crate::tier::Tier;
use crate::words;
use markdown::{Section, sections, without_comments};
use model::text::one_line;
use serde::Serialize;
use std::fmt;

named! { FlawSeverity, "a severity" { Error = "error", Warning = "warning" } }

#[derive(Debug, Serialize)]
pub struct ArtifactFlaw {
    pub severity: FlawSeverity,
    pub message: String,
}

impl ArtifactFlaw {
    pub fn error(message: impl Into<String>) -> Self {
        Self { severity: FlawSeverity::Error, message: message.into() }
    }

    fn warning(message: impl Into<String>) -> Self {
        Self { severity: FlawSeverity::Warning, message: message.into() }
    }

    pub fn is_error(&self) -> bool {
        self.severity == FlawSeverity::Error
    }
}

impl fmt::Display for ArtifactFlaw {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.severity, self.message)
    }
}

impl Artifact {
    /// What is wrong with it, the errors first.
    pub fn check(&self, lookup: Lookup) -> Vec<ArtifactFlaw> {
        let mut flaws = self.check_own_fields();
        let mut chain = Vec::new();
        for id in self.named() {
            match lookup(id) {
                Ok(earlier) => chain.push(earlier),
                Err(problem) => flaws.push(ArtifactFlaw::error(format!("{}: {}", id.kind.key(), problem.message))),
            }
        }
        flaws.extend(self.kind.earlier().filter_map(|kind| self.check_link(kind, &chain)));
        flaws.extend(self.check_mode(&chain));
        if self.kind == ArtifactKind::Plan {
            flaws.extend(self.check_tier(&chain));
            flaws.extend(self.check_sections(self.tier.unwrap_or(Tier::Fast)));
        } else {
            flaws.extend(self.check_filled());
        }
        flaws.sort_by_key(|flaw| flaw.severity);
        flaws
    }

    fn check_own_fields(&self) -> Vec<ArtifactFlaw> {
        let (key, name) = (self.kind.key(), self.file.rsplit('/').next().unwrap_or_default());
        let mut flaws = Vec::new();
        match (&self.id, ArtifactId::of_file(self.kind, name)) {
            (None, _) => flaws.push(ArtifactFlaw::warning(format!("{key} is missing"))),
            (Some(id), Some(named)) if *id != named => {
                flaws.push(ArtifactFlaw::error(format!("{key} is {id}, but the file's name says {named}")))
            }
            _ => {}
        }
        // Without this, a plan could escape its check by calling itself a scope.
        let home = ArtifactKind::ALL.iter().find(|kind| self.file == format!("{}/{name}", kind.folder()));
        if let Some(&home) = home
            && home != self.kind
            && ArtifactId::of_file(home, name).is_some()
        {
            flaws.push(ArtifactFlaw::error(format!("type is {}, but its folder makes it a {home}", self.kind)));
        }
        if self.progress == Some(Progress::Failed) {
            flaws.push(ArtifactFlaw::error("status is failed"));
        }
        // The template is written in its step, and would otherwise be evidence enough to leave it.
        if self.phase.is_some() && self.progress.is_none_or(|progress| progress == Progress::Pending) {
            flaws.push(ArtifactFlaw::error("it isn't finished; fill it in, and set `status: complete`"));
        }
        flaws
    }

    /// Warns of empty sections. The artifacts before a plan need no particular one.
    fn check_filled(&self) -> Vec<ArtifactFlaw> {
        let body = without_comments(&self.body);
        let empty = sections(&body).into_iter().filter(|it| it.heading.level == 2 && it.content.trim().is_empty());
        empty
            .map(|section| ArtifactFlaw::warning(format!("{} is empty", self.place(section.heading.title, &section))))
            .collect()
    }

    fn place(&self, heading: &str, section: &Section) -> String {
        format!("line {}: the section `{}`", self.body_line + section.heading.line + 1, one_line(heading, 80))
    }

    fn check_link(&self, kind: ArtifactKind, chain: &[Self]) -> Option<ArtifactFlaw> {
        let (key, own) = (kind.key(), self.links.get(&kind));
        let mut theirs = chain.iter().filter_map(|earlier| Some((earlier, earlier.links.get(&kind)?.id()?)));
        if let Some((earlier, id)) = theirs.find(|(_, id)| own.and_then(ArtifactLink::id) != Some(id)) {
            return Some(ArtifactFlaw::error(format!("{key} must be {id}, as it is in {}", earlier.file)));
        }
        match own {
            Some(ArtifactLink::To(_)) => None,
            None if self.named().next().is_some() => {
                Some(ArtifactFlaw::error(format!("{key} is missing; write `{key}: {SKIPPED}` if there was no {kind}")))
            }
            _ if self.phase.is_some() => None,
            _ => Some(ArtifactFlaw::warning(format!("it rests on no {kind}"))),
        }
    }

    fn check_mode(&self, chain: &[Self]) -> Option<ArtifactFlaw> {
        let Some(mode) = self.mode else { return Some(ArtifactFlaw::warning(PauseMode::ASSUMED)) };
        let (earlier, before) = chain.iter().rev().find_map(|it| Some((it, it.mode.filter(|it| *it != mode)?)))?;
        Some(ArtifactFlaw::warning(format!("interactionMode has changed to {mode} from {before} in {}", earlier.file)))
    }

    fn check_tier(&self, chain: &[Self]) -> Vec<ArtifactFlaw> {
        let Some(tier) = self.tier else {
            return vec![ArtifactFlaw::error("tier is missing; `interlock plan tier` gives it")];
        };
        let mut flaws = Vec::new();
        // A plan can't talk its own risk down.
        let assessed = super::draft::assessor(chain).into_iter().chain([self]).filter_map(|it| Some((it.risk?, it)));
        match assessed.max_by_key(|(risk, _)| *risk) {
            Some((risk, source)) if tier < Tier::floor(risk) => flaws.push(ArtifactFlaw::error(format!(
                "tier {tier} is below the risk floor: {risk} risk, as {} says, needs at least {}",
                source.file,
                Tier::floor(risk)
            ))),
            Some(_) => {}
            None => flaws
                .push(ArtifactFlaw::warning(format!("no risk_level is given, so {} is assumed", RiskLevel::Medium))),
        }
        let lacks_complexity = tier == Tier::Deep && self.complexity.is_none();
        if lacks_complexity {
            flaws.push(ArtifactFlaw::error("complexity is missing, which a deep plan states"));
        }
        flaws
    }

    fn check_sections(&self, tier: Tier) -> Vec<ArtifactFlaw> {
        let body = without_comments(&self.body);
        let sections = sections(&body);
        let check = |(part, _): (&outline::PlanSection, _)| {
            let heading = part.heading;
            let Some(section) = part.find(&sections) else {
                return Some(ArtifactFlaw::error(format!(
                    "the section `{heading}` is missing, which a {tier} plan needs"
                )));
            };
            let place = self.place(heading, section);
            match section.content.trim() {
                "" if self.progress == Some(Progress::Complete) => {
                    Some(ArtifactFlaw::error(format!("{place} is empty, though the status is complete")))
                }
                "" => Some(ArtifactFlaw::warning(format!("{place} is empty"))),
                _ => shortfall(heading, section, tier).map(|lack| ArtifactFlaw::warning(format!("{place} {lack}"))),
            }
        };
        outline::parts(tier, self.phase.is_some()).filter_map(check).collect()
    }
}

/// What a section lacks for its tier. Counting in prose is a guess, so this only warns.
fn shortfall(heading: &str, section: &Section, tier: Tier) -> Option<String> {
    let text = section.content;
    match tier {
        Tier::Fast if heading == UNITS.heading => {
            let count = units(text).len();
            (!(1..=3).contains(&count)).then(|| format!("has {count} units, and a fast plan has 1 to 3"))
        }
        _ if heading == UNITS.heading => (sections(text).iter().filter(|it| is_phase(it)).count() < 2)
            .then(|| format!("has fewer than the 2 phases of a {tier} plan")),
        Tier::Deep if heading == ALTERNATIVES.heading => {
            // A table's first two lines are its head.
            let rows = text.lines().filter(|line| line.trim_start().starts_with('|')).count().saturating_sub(2);
            (rows.max(sections(text).len()).max(list_items(text).len()) < 2)
                .then(|| "compares fewer than the 2 alternatives of a deep plan".into())
        }
        Tier::Deep if heading == ROLLOUT.heading => {
            let text = words::split(text).join(" ");
            let lacking: Vec<&str> = DEEP_ROLLOUT_TOPICS.into_iter().filter(|topic| !text.contains(topic)).collect();
            (!lacking.is_empty()).then(|| format!("says nothing of: {}", lacking.join(", ")))
        }
        _ => None,
    }
}
