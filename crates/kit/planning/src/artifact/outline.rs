//! The sections of a plan, by tier. The templates and the check both come from this table.

use crate::tier::Tier;
use crate::words;
use markdown::Section;

pub(super) struct PlanSection {
    pub heading: &'static str,
    /// Shorter headings that count too.
    also: &'static [&'static str],
    /// What to write there, from which tier on. The first tier is the least that needs the section.
    prompts: &'static [(Tier, &'static str)],
}

pub(super) const UNITS: PlanSection = PlanSection {
    heading: "Implementation Units",
    also: &["Units"],
    prompts: &[
        (Tier::Fast, "One to three, each a `### Unit 1: TITLE` with its files and how to tell that it works."),
        (
            Tier::Standard,
            "Two or more `### Phase 1: TITLE`. Under each, `#### Unit 1: TITLE` with its files and how to tell that it works.",
        ),
    ],
};

pub(super) const ALTERNATIVES: PlanSection = PlanSection {
    heading: "Alternative Approaches Considered",
    also: &["Alternative Approaches", "Alternatives Considered", "Alternatives"],
    prompts: &[
        (Tier::Standard, "At least one other way, and why it lost."),
        (Tier::Deep, "At least two other ways, in a table beside the chosen one."),
    ],
};

pub(super) const ROLLOUT: PlanSection = PlanSection {
    heading: "Operational / Rollout Notes",
    also: &["Operational Notes", "Rollout Notes"],
    prompts: &[
        (Tier::Standard, "How it ships, and how it is taken back."),
        (
            Tier::Deep,
            "A line each for feature flags, monitoring, data migration, rollback and the performance baseline.",
        ),
    ],
};

/// Only a workflow phase's plan has it.
const CRITERIA: PlanSection = PlanSection {
    heading: "Acceptance Criteria",
    also: &[],
    prompts: &[(Tier::Fast, "Numbered ac-1, ac-2 and so on, each a thing that the step verify can try.")],
};

pub(super) const DEEP_ROLLOUT_TOPICS: [&str; 5] =
    ["feature flag", "monitoring", "data migration", "rollback", "performance baseline"];

const PARTS: [PlanSection; 9] = [
    PlanSection {
        heading: "Overview",
        also: &[],
        prompts: &[(Tier::Fast, "What changes and why, in a sentence or two.")],
    },
    PlanSection {
        heading: "High-Level Technical Design",
        also: &["High-Level Design"],
        prompts: &[(Tier::Fast, "A Mermaid diagram, pseudo-code or a map of the data's flow.")],
    },
    PlanSection {
        heading: "Cross-System Integration Map",
        also: &["Integration Map"],
        prompts: &[(Tier::Deep, "A sequence or data-flow diagram of every system that takes part.")],
    },
    UNITS,
    ALTERNATIVES,
    PlanSection {
        heading: "Risk Analysis & Mitigation",
        also: &["Risk Analysis", "Risks", "Risks & Mitigations"],
        prompts: &[
            (Tier::Fast, "A table of one or two rows: risk, mitigation."),
            (Tier::Standard, "A table of every risk: risk, likelihood, mitigation."),
            (Tier::Deep, "A table of every risk: risk, likelihood, impact, mitigation."),
        ],
    },
    ROLLOUT,
    PlanSection {
        heading: "Related Learnings",
        also: &[],
        prompts: &[(Tier::Fast, "Those of the scope, and what each changes here; or None.")],
    },
    PlanSection {
        heading: "Learning Gaps",
        also: &[],
        prompts: &[(Tier::Standard, "Those that research left open, and what will be done about each; or None.")],
    },
];

/// The sections that the tier needs, each with its prompt.
pub(super) fn parts(tier: Tier, is_of_phase: bool) -> impl Iterator<Item = (&'static PlanSection, &'static str)> {
    let all = PARTS.iter().chain(is_of_phase.then_some(&CRITERIA));
    all.filter_map(move |part| Some((part, part.prompts.iter().rfind(|(from, _)| *from <= tier)?.1)))
}

pub fn required_sections(tier: Tier) -> Vec<&'static str> {
    parts(tier, false).map(|(part, _)| part.heading).collect()
}

impl PlanSection {
    /// Finds it among the outermost of a plan's sections, since a unit may have a heading `Risks` of its own.
    pub fn find<'s, 't>(&self, sections: &'s [Section<'t>]) -> Option<&'s Section<'t>> {
        let known = sections.iter().filter(|section| PARTS.iter().any(|part| part.is(section)));
        // A title may happen to be a section's name.
        let level = known.map(|section| section.heading.level).min()?.max(2);
        sections.iter().filter(|it| it.heading.level <= level && self.is(it)).min_by_key(|it| it.heading.level == 1)
    }

    /// Letter case, plurals, punctuation, a number before and a remark in brackets after change nothing.
    fn is(&self, section: &Section) -> bool {
        let gist = |heading: &str| {
            let mut words = words::split(heading.split('(').next().unwrap_or(heading));
            words.retain(|word| word != "and" && word.parse::<u32>().is_err());
            words.iter().map(|word| word.trim_end_matches('s')).collect::<Vec<_>>().join(" ")
        };
        let given = gist(section.heading.title);
        [self.heading].iter().chain(self.also).any(|name| gist(name) == given)
    }
}
