//! The tier rule. The agent says whether a memory is a checkable fact; the citation is checked here.

use super::citation;
use model::Result;
use model::text::one_line;
use serde::{Deserialize, Serialize};
use shape::{Document, Object, Shape};

const BATCH: Document = Document {
    name: "the batch",
    example: r#"{"items": [{"id": "01KR", "concept": "auth", "content": "See src/auth.ts:42", "trust": "inferred", "proposedTrust": "verified", "rationale": "A fact"}], "next_cursor": "abc"}"#,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Trust {
    Verified,
    Inferred,
    External,
    /// Only a person assigns it.
    Untrusted,
}

impl Trust {
    pub const ALL: [Self; 4] = [Self::Verified, Self::Inferred, Self::External, Self::Untrusted];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Verified => "verified",
            Self::Inferred => "inferred",
            Self::External => "external",
            Self::Untrusted => "untrusted",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Judged {
    pub id: String,
    pub concept: String,
    /// None if it isn't known, and then the memory is left alone.
    pub previous_trust: Option<Trust>,
    pub proposed_trust: Option<Trust>,
    pub rationale: String,
    /// None until a call to change it has ended.
    pub is_applied: Option<bool>,
}

pub(super) struct Batch {
    pub memories: Vec<Judged>,
    /// Empty at the end of the vault; None if the batch doesn't say.
    pub next_cursor: Option<String>,
}

impl Batch {
    pub fn parse(json: &str) -> Result<Self> {
        BATCH.parse(json, |document| {
            if document.value.is_array() {
                return Some(Self { memories: document.list(Judged::read)?, next_cursor: None });
            }
            let fields = document.object()?;
            let name = ["next_cursor", "nextCursor"].into_iter().find(|name| fields.fields.contains_key(*name));
            let next_cursor = name.map(|name| fields.optional(name).and_then(Shape::text).unwrap_or_default());
            Some(Self {
                memories: fields.optional("memories").or_else(|| fields.required("items"))?.list(Judged::read)?,
                next_cursor,
            })
        })
    }
}

fn trust(fields: &Object, names: &[&str]) -> Option<Trust> {
    let known = Trust::ALL.map(|trust| (trust.name(), Some(trust)));
    names.iter().find_map(|name| fields.optional(name))?.choice(&[known.as_slice(), &[("unknown", None)]].concat())?
}

impl Judged {
    fn read(item: Shape) -> Option<Self> {
        let fields = item.object()?;
        let text = |name: &str| fields.optional(name).and_then(Shape::text).unwrap_or_default();
        let previous = trust(&fields, &["trust", "currentTrust", "previousTrust"]);
        let (said, agents) = (format!("{}\n{}", text("content"), text("summary")), trust(&fields, &["proposedTrust"]));
        let (proposed, reason) = match said.trim() {
            "" => (previous, "its content wasn't given, so it is left alone".into()),
            said => decide(previous, agents, citation::find(said)),
        };
        let own = Some(one_line(&text("rationale"), 300)).filter(|own| !own.is_empty());
        Some(Self {
            concept: one_line(&text("concept"), 200),
            previous_trust: previous,
            proposed_trust: proposed,
            rationale: own.map_or(reason.clone(), |own| format!("{reason}; {own}")),
            is_applied: None,
            id: fields.required("id")?.id()?,
        })
    }

    /// The tier that it should be given, if that isn't the one it has.
    pub fn change(&self) -> Option<Trust> {
        self.proposed_trust.filter(|_| self.proposed_trust != self.previous_trust)
    }
}

fn decide(previous: Option<Trust>, agents: Option<Trust>, cited: Option<String>) -> (Option<Trust>, String) {
    match (previous, cited) {
        (None, _) => (None, "its present tier is unknown, so it is left alone".into()),
        (Some(Trust::External | Trust::Untrusted), _) => (previous, "an audit never changes this tier".into()),
        (_, None) => (Some(Trust::Inferred), "it cites no source".into()),
        (_, Some(cited)) if agents.or(previous) == Some(Trust::Verified) => {
            (Some(Trust::Verified), format!("it cites {}", one_line(&cited, 100)))
        }
        _ => (Some(Trust::Inferred), "it cites a source, but wasn't judged a fact that the source can confirm".into()),
    }
}
