//! The commands that check the code, and what their last run proves.

use crate::Ending;
use config::shape::{Document, Shape};
use config::{Mistake, PolicyEntry, PolicyValue};
use model::Result;
use model::text::shell_quoted;
use serde::{Deserialize, Serialize};

const CHECKS: Document =
    Document { name: "the list of checks", example: r#"[{"argv": ["cargo", "test"], "label": "tests"}]"# };

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckCommand {
    pub argv: Vec<String>,
    pub label: Option<String>,
}

/// The last run of the checks that count.
#[derive(Debug)]
pub enum LastRun {
    NotRun,
    /// A check didn't start or didn't finish, or they failed in a step that had no use for that.
    Unusable,
    /// With the files that have changed since.
    Ended(Ending, Vec<String>),
}

impl CheckCommand {
    /// As a shell would be given it.
    pub fn command(&self) -> String {
        self.argv.iter().map(|word| shell_quoted(word)).collect::<Vec<_>>().join(" ")
    }

    pub fn name(&self) -> String {
        self.label.clone().unwrap_or_else(|| self.command())
    }

    /// Whether `run` has every one of `required`.
    pub fn all_in(required: &[Self], run: &[Self]) -> bool {
        required.iter().all(|check| run.iter().any(|other| other.argv == check.argv))
    }

    pub fn parse_list(json: &str) -> Result<Vec<Self>> {
        CHECKS.parse(json, |document| {
            let checks = document.clone().list(Self::from_json)?;
            if checks.is_empty() { document.reject("needs at least one command") } else { Some(checks) }
        })
    }

    fn from_json(item: Shape) -> Option<Self> {
        let fields = item.object()?.only(&["argv", "label"]);
        let label = fields.optional("label").and_then(Shape::words);
        let place = fields.required("argv")?;
        let argv = place.clone().list(Shape::text)?;
        let has_program = argv.first().is_some_and(|program| !program.trim().is_empty());
        if has_program { Some(Self { argv, label }) } else { place.reject("needs a program") }
    }

    /// From `"cargo test"`, `["cargo", "test"]` or `{ argv = […], label = "…" }`.
    pub fn from_policy(entry: &PolicyEntry) -> Result<Self, Mistake> {
        let argv: Vec<String> = match &entry.value {
            PolicyValue::Text(text) if text.contains(|character| "|&;<>()$`\\\"'*".contains(character)) => {
                return Err(entry.must_be("plain words or a list of words, since no shell runs a check"));
            }
            PolicyValue::Text(text) => text.split_whitespace().map(Into::into).collect(),
            PolicyValue::Table(fields) => {
                if let Some(unknown) = fields.iter().find(|field| field.key != "argv" && field.key != "label") {
                    return Err(unknown.unknown_key(&["argv", "label"]));
                }
                let field = |key: &str| fields.iter().find(|field| field.key == key);
                let label = field("label").map(PolicyEntry::text).transpose()?.map(Into::into);
                return Ok(Self { label, ..Self::from_policy(field("argv").ok_or("a check needs an `argv`")?)? });
            }
            _ => entry.list()?.iter().map(|word| word.text().map(Into::into)).collect::<Result<_, _>>()?,
        };
        if argv.is_empty() { Err(entry.must_be("commands that aren't empty")) } else { Ok(Self { argv, label: None }) }
    }
}
