//! A new artifact, with what it inherits from those before it.

use super::{Artifact, ArtifactId, ArtifactKind, Lookup, PHASE, SKIPPED, outline};
use crate::pause::PauseMode;
use crate::risk::{self, RiskLevel, Vocabulary};
use crate::tier::{self, Complexity, Tier};
use crate::words;
use model::text::visible;
use model::{Problem, Result};

pub struct DraftRequest {
    pub kind: ArtifactKind,
    pub title: String,
    pub from: Option<ArtifactId>,
    /// The artifact to write anew. What isn't given is kept from its front matter.
    pub reuse: Option<ArtifactId>,
    pub mode: Option<PauseMode>,
    pub risk: Option<RiskLevel>,
    pub complexity: Option<Complexity>,
    pub preference: Option<String>,
    /// The workflow's phase whose own research or plan it is.
    pub phase: Option<String>,
}

/// All of an artifact but its id.
pub struct Draft {
    pub kind: ArtifactKind,
    pub title: String,
    fields: Vec<(String, String)>,
    body: String,
    pub warnings: Vec<String>,
}

/// The artifact whose risk counts for those after it: the research, or else the scope.
pub(super) fn assessor(chain: &[Artifact]) -> Option<&Artifact> {
    chain.iter().rfind(|earlier| earlier.kind <= ArtifactKind::Research)
}

impl DraftRequest {
    pub fn draft(&self, vocabulary: &Vocabulary, lookup: Lookup) -> Result<Draft> {
        let kind = self.kind;
        if let Some(id) = self.reuse.as_ref().filter(|id| id.kind != kind) {
            return Err(Problem::new(format!("--reuse: {id} is the id of a {}, not of a {kind}", id.kind)));
        }
        // A retry may be there to replace a broken file.
        let old = self.reuse.as_ref().and_then(|id| lookup(id).ok());
        let (ids, chain) = self.chain(old.as_ref(), lookup)?;
        let mode = self.mode.or(old.as_ref().and_then(|old| old.mode)).or(chain.last().and_then(|parent| parent.mode));

        let title = visible(&words::joined(&self.title));
        let mut draft = Draft { kind, title, fields: Vec::new(), body: String::new(), warnings: Vec::new() };
        if let Some(phase) = &self.phase {
            draft.set(PHASE, markdown::scalar(phase));
        }
        for earlier in kind.earlier() {
            let id = ids.iter().find(|id| id.kind == earlier);
            draft.set(&earlier.key(), id.map_or(SKIPPED.into(), ToString::to_string));
            if id.is_none() && self.phase.is_none() {
                draft.warnings.push(format!("it rests on no {earlier}"));
            }
        }
        draft.set("interactionMode", mode.unwrap_or(PauseMode::Smart));
        if mode.is_none() {
            draft.warnings.push(PauseMode::ASSUMED.into());
        }
        draft.set("status", "pending");

        let known_risk = self.risk.or(old.as_ref().and_then(|old| old.risk));
        let by_title = RiskLevel::of(&risk::areas(&self.title, vocabulary));
        let inherited = assessor(&chain).map_or(known_risk.or(Some(by_title)), |earlier| earlier.risk);
        let design = chain.iter().find(|earlier| earlier.kind == ArtifactKind::Design);
        let complexity = self.complexity.or(design.into_iter().chain(&old).find_map(|it| it.complexity));
        draft.body = match kind {
            ArtifactKind::Scope | ArtifactKind::Research => {
                draft.set("risk_level", known_risk.or(inherited).unwrap_or(by_title));
                match kind {
                    ArtifactKind::Scope => SCOPE.into(),
                    _ if self.phase.is_some() => format!("{SCOPE}\n{RESEARCH}"),
                    _ => RESEARCH.into(),
                }
            }
            ArtifactKind::Design => {
                draft.set("complexity", complexity.map_or("", Complexity::name));
                DESIGN.into()
            }
            ArtifactKind::Plan => {
                let preferred = old.as_ref().and_then(|old| old.tier.filter(|it| Some(*it) != old.recommended_tier));
                let preference = self.preference.as_deref().or(preferred.map(Tier::name));
                draft.plan(tier::select(complexity, known_risk.max(inherited), preference), self.phase.is_some())
            }
        };
        draft.warnings.extend(self.unused().map(|flag| format!("{flag} is ignored, since a {kind} doesn't hold it")));
        Ok(draft)
    }

    fn unused(&self) -> impl Iterator<Item = &str> {
        let flags = [
            ("--risk", self.risk.is_some() && self.kind == ArtifactKind::Design),
            ("--complexity", self.complexity.is_some() && self.kind < ArtifactKind::Design),
            ("--preference", self.preference.is_some() && self.kind < ArtifactKind::Plan),
        ];
        flags.into_iter().filter_map(|(flag, is_unused)| is_unused.then_some(flag))
    }

    /// The artifact that this one follows, after those that it names.
    fn chain(&self, old: Option<&Artifact>, lookup: Lookup) -> Result<(Vec<ArtifactId>, Vec<Artifact>)> {
        let Some(from) = self.from.as_ref().or(old.and_then(|old| old.named().next_back())) else {
            return Ok(Default::default());
        };
        if from.kind >= self.kind {
            return Err(Problem::new(format!("--from: a {} can't follow the {} {from}", self.kind, from.kind))
                .help("the order is scope, research, design, plan"));
        }
        let ids: Vec<ArtifactId> = lookup(from)?.named().chain([from]).cloned().collect();
        let chain = ids.iter().map(lookup).collect::<Result<_>>()?;
        Ok((ids, chain))
    }
}

const SCOPE: &str = include_str!("../../templates/scope.md");
const RESEARCH: &str = include_str!("../../templates/research.md");
const DESIGN: &str = include_str!("../../templates/design.md");

impl Draft {
    fn set(&mut self, key: &str, value: impl ToString) {
        self.fields.push((key.into(), value.to_string()));
    }

    fn plan(&mut self, selection: tier::TierSelection, is_of_phase: bool) -> String {
        self.set("risk_level", selection.risk);
        self.set("complexity", selection.complexity);
        self.set("tier", selection.tier);
        self.set("tier_recommended", selection.recommended);
        self.warnings.extend(selection.warnings);
        let parts = outline::parts(selection.tier, is_of_phase)
            .map(|(part, prompt)| format!("## {}\n\n<!-- {prompt} -->\n", part.heading));
        parts.collect::<Vec<_>>().join("\n")
    }

    pub fn text(&self, id: &ArtifactId) -> String {
        let Self { kind, title, body, .. } = self;
        let fields: String =
            self.fields.iter().map(|(key, value)| format!("{key}: {value}").trim_end().to_owned() + "\n").collect();
        let (quoted, heading) = (markdown::scalar(title), markdown::escape_inline(title));
        format!("---\ntype: {kind}\n{}: {id}\ntitle: {quoted}\n{fields}---\n\n# {heading}\n\n{body}", kind.key())
    }
}
