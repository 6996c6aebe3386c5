//! The files of a task's planning: a scope, research, a design and the plan. Each names those before it.

mod check;
mod draft;
mod id;
mod outline;
mod units;

pub use check::{ArtifactFlaw, FlawSeverity};
pub use draft::{Draft, DraftRequest};
pub(crate) use id::LONGEST_SLUG;
pub use id::{ArtifactId, ArtifactKind};
pub use outline::required_sections;
pub use units::Unit;

use crate::fields::{self, find, optional};
use crate::names::{is_same, named};
use crate::pause::PauseMode;
use crate::risk::RiskLevel;
use crate::tier::{Complexity, Tier};
use config::shape::{Document, Object};
use markdown::Page;
use model::{Problem, Result};
use std::collections::BTreeMap;

named! { Progress, "a status" { Pending = "pending" | "draft", Complete = "complete", Failed = "failed" } }

/// What a link says of a phase that was left out on purpose.
const SKIPPED: &str = "none";

const PHASE: &str = "workflow-phase";

/// Finds an artifact, or says why not.
pub type Lookup<'a> = &'a dyn Fn(&ArtifactId) -> Result<Artifact>;

#[derive(Debug)]
pub struct Artifact {
    /// As messages name it.
    pub file: String,
    pub kind: ArtifactKind,
    pub id: Option<ArtifactId>,
    pub title: Option<String>,
    /// The workflow's phase whose own research or plan it is. Those cover the scope and the design too.
    pub phase: Option<String>,
    /// What it says of each earlier kind of artifact.
    links: BTreeMap<ArtifactKind, ArtifactLink>,
    mode: Option<PauseMode>,
    pub progress: Option<Progress>,
    risk: Option<RiskLevel>,
    complexity: Option<Complexity>,
    pub tier: Option<Tier>,
    recommended_tier: Option<Tier>,
    body: String,
    body_line: usize,
}

impl Artifact {
    /// `kind` holds unless the file has a `type`.
    pub fn parse(file: &str, text: &str, kind: ArtifactKind) -> Result<Self> {
        let page = Page::parse(text).map_err(crate::within(file))?;
        let missing = || Problem::new(format!("{file} has no front matter")).help("start from `interlock plan new`");
        let document = Document { name: "the front matter", example: "the one that `interlock plan new` writes" };
        let artifact = document.check(page.fields.as_ref().ok_or_else(missing)?, |fields| {
            let fields = fields.object()?;
            let kind = optional(&fields, &["type"]).unwrap_or(kind);
            Some(Self {
                file: file.into(),
                kind,
                id: link(&fields, kind, &[&kind.key(), "id"]).and_then(|link| link.id().cloned()),
                title: free_text(&fields, "title"),
                phase: free_text(&fields, PHASE),
                links: kind.earlier().filter_map(|it| Some((it, link(&fields, it, &[&it.key()])?))).collect(),
                mode: optional(&fields, &["interactionMode"]),
                progress: optional(&fields, &["status"]),
                risk: optional(&fields, &["risk_level", "risk"]),
                complexity: optional(&fields, &["complexity"]),
                tier: optional(&fields, &["tier"]),
                recommended_tier: optional(&fields, &["tier_recommended"]),
                body: page.body.into(),
                body_line: page.body_line,
            })
        });
        artifact.map_err(crate::within(file))
    }

    /// The earlier artifacts that it names, the scope first.
    fn named(&self) -> impl DoubleEndedIterator<Item = &ArtifactId> {
        self.links.values().filter_map(ArtifactLink::id)
    }
}

/// A field that nothing is computed from, so that no value of it is a fault.
fn free_text(fields: &Object, name: &str) -> Option<String> {
    fields.fields.iter().find(|(key, _)| is_same(key, name))?.1.as_str().map(Into::into)
}

/// The id of a file in a phase's folder, if it is an artifact itself and doesn't only name one.
pub fn id_in_phase(text: &str, kind: ArtifactKind) -> Option<ArtifactId> {
    let fields = Page::parse(text).ok()?.fields?;
    let field = |name: &str| fields.as_object()?.iter().find(|(key, _)| is_same(key, name)).map(|(_, value)| value);
    field(PHASE)?;
    field(&kind.key())?.as_str()?.parse().ok().filter(|id: &ArtifactId| id.kind == kind)
}

/// The value of a field such as `scope-id`.
#[derive(Clone, Debug)]
enum ArtifactLink {
    To(ArtifactId),
    Skipped,
}

impl ArtifactLink {
    fn id(&self) -> Option<&ArtifactId> {
        match self {
            Self::To(id) => Some(id),
            Self::Skipped => None,
        }
    }
}

/// The link under the first of `names`; None if there is none, or after noting what is wrong with it.
fn link(fields: &Object, kind: ArtifactKind, names: &[&str]) -> Option<ArtifactLink> {
    let field = find(fields, names)?;
    if field.value.as_str().is_some_and(|text| is_same(text, SKIPPED)) {
        return Some(ArtifactLink::Skipped);
    }
    let id: ArtifactId = fields::parsed(field.clone())?;
    field.must_be(&format!("the id of a {kind}"), (id.kind == kind).then_some(ArtifactLink::To(id)))
}

/// The plan that a workflow phase's `plan.md` names, if it names one.
pub fn linked_plan(file: &str, text: &str) -> Result<Option<ArtifactId>> {
    let is_link = |line: &str| line.split_once(':').is_some_and(|(key, _)| is_same(key, "plan-id"));
    let fields = match Page::parse(text) {
        Ok(page) => page.fields,
        Err(problem) if text.lines().any(is_link) => return Err(crate::within(file)(problem)),
        // Any text will do as a phase's plan, also one that starts with a rule.
        Err(_) => None,
    };
    let Some(fields) = fields else { return Ok(None) };
    let linked = Document { name: "the front matter", example: "`plan-id: 2026-07-03-001`" }.check(&fields, |fields| {
        let fields = fields.object()?;
        let short = find(&fields, &["plan"]).and_then(|field| field.value.as_str()?.parse().ok());
        let link = link(&fields, ArtifactKind::Plan, &["plan-id"]);
        Some(link.and_then(|link| link.id().cloned()).or(short))
    });
    linked.map_err(crate::within(file))
}
