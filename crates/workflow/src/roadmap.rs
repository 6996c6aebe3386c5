use model::text::{one_line, without_bom};
use model::{Problem, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeSet;

/// A phase's number has two digits.
const MOST_PHASES: usize = 99;
const LONGEST_SLUG: usize = 60;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Roadmap(pub Vec<Phase>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Phase {
    pub name: String,
    /// The names of the phases that must come first.
    #[serde(default)]
    pub deps: Vec<String>,
    #[serde(default)]
    pub status: PhaseStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complexity: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
pub enum PhaseStatus {
    #[default]
    Pending,
    InProgress,
    Complete,
    Skipped,
    Blocked,
}

impl PhaseStatus {
    const ALL: [Self; 5] = [Self::Pending, Self::InProgress, Self::Complete, Self::Skipped, Self::Blocked];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::InProgress => "in-progress",
            Self::Complete => "complete",
            Self::Skipped => "skipped",
            Self::Blocked => "blocked",
        }
    }
}

impl From<PhaseStatus> for &'static str {
    fn from(status: PhaseStatus) -> Self {
        status.name()
    }
}

impl TryFrom<String> for PhaseStatus {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|status| status.name().eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| {
            format!("status `{}` is not one of {}", one_line(&name, 40), Self::ALL.map(Self::name).join(", "))
        })
    }
}

impl Phase {
    /// The name in kebab case, which is safe in a path.
    pub fn slug(&self) -> String {
        let name = self.name.to_lowercase();
        let words: Vec<&str> =
            name.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        words.join("-").chars().take(LONGEST_SLUG).collect::<String>().trim_end_matches('-').to_owned()
    }

    fn is_called(&self, name: &str) -> bool {
        self.name.trim().to_lowercase() == name.trim().to_lowercase()
    }

    fn read(value: Value) -> Result<Self, String> {
        const FIELDS: [&str; 4] = ["name", "deps", "status", "complexity"];
        let Value::Object(fields) = value else { return Err(r#"must be an object such as {"name": "Login"}"#.into()) };
        let fields: serde_json::Map<_, _> = fields
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key.to_lowercase(), value))
            .collect();
        if let Some(unknown) = fields.keys().find(|key| !FIELDS.contains(&key.as_str())) {
            return Err(format!("unknown field `{}`; the fields are {}", one_line(unknown, 40), FIELDS.join(", ")));
        }
        let phase: Self = serde_json::from_value(fields.into()).map_err(|error| error.to_string())?;
        if phase.slug().is_empty() { Err("its name needs a letter or a digit".into()) } else { Ok(phase) }
    }
}

impl Roadmap {
    /// Reads `[{"name": …}, …]`. The error lists every violation.
    pub fn parse(json: &str) -> Result<Self> {
        let shape = r#"a roadmap is a JSON list such as [{"name": "Login"}, {"name": "Billing", "deps": ["Login"]}]"#;
        let items: Vec<Value> = serde_json::from_str(without_bom(json))
            .map_err(|error| Problem::new(format!("the roadmap can't be read: {error}")).help(shape))?;
        if !(1..=MOST_PHASES).contains(&items.len()) {
            return Err(
                Problem::new(format!("a roadmap has 1 to {MOST_PHASES} phases, not {}", items.len())).help(shape)
            );
        }
        let names: Vec<String> = items.iter().filter_map(|item| Some(item.get("name")?.as_str()?.to_owned())).collect();
        let mut roadmap = Self::default();
        let mut violations = Vec::new();
        let mut places = Vec::new();
        for (number, item) in (1..).zip(items) {
            match Phase::read(item) {
                Ok(phase) => {
                    if roadmap.0.iter().any(|earlier| earlier.is_called(&phase.name)) {
                        violations
                            .push((number, format!("an earlier phase is also called `{}`", one_line(&phase.name, 60))));
                    }
                    roadmap.0.push(phase);
                    places.push(number);
                }
                Err(violation) => violations.push((number, violation)),
            }
        }
        for (number, phase) in places.into_iter().zip(&roadmap.0) {
            let unknown = phase.deps.iter().filter(|name| roadmap.named(name).is_none() && !names.contains(name));
            violations.extend(
                unknown.map(|name| (number, format!("depends on `{}`, which is no phase", one_line(name, 60)))),
            );
            violations
                .extend(roadmap.depends_on_itself(phase).then(|| (number, "is part of a dependency cycle".into())));
        }
        violations.sort_by_key(|(number, _)| *number);
        let lines: Vec<String> =
            violations.iter().map(|(number, violation)| format!("  phase {number}: {violation}")).collect();
        if lines.is_empty() {
            Ok(roadmap)
        } else {
            Err(Problem::new(format!("the roadmap is not valid:\n{}", lines.join("\n"))))
        }
    }

    fn named(&self, name: &str) -> Option<&Phase> {
        self.0.iter().find(|phase| phase.is_called(name))
    }

    fn depends_on_itself(&self, phase: &Phase) -> bool {
        let mut visited = BTreeSet::new();
        let mut pending: Vec<&String> = phase.deps.iter().collect();
        while let Some(name) = pending.pop() {
            if phase.is_called(name) {
                return true;
            }
            pending.extend(self.named(name).filter(|_| visited.insert(name)).into_iter().flat_map(|next| &next.deps));
        }
        false
    }

    /// The number of the first phase that is still to do and waits for no other.
    pub(crate) fn next_phase(&self) -> Option<usize> {
        let is_done = |name: &String| {
            self.named(name).is_some_and(|it| matches!(it.status, PhaseStatus::Complete | PhaseStatus::Skipped))
        };
        let is_ready = |phase: &Phase| {
            matches!(phase.status, PhaseStatus::Pending | PhaseStatus::InProgress) && phase.deps.iter().all(is_done)
        };
        self.0.iter().position(is_ready).map(|index| index + 1)
    }

    /// For `roadmap.md`.
    pub fn markdown(&self) -> String {
        let cell = |text: &str| one_line(text, 200).replace('|', "\\|");
        let rows = (1..).zip(&self.0).map(|(number, phase)| {
            let (name, deps) = (cell(&phase.name), cell(&phase.deps.join(", ")));
            format!(
                "| {number:02} | {name} | {} | {deps} | {} |\n",
                phase.status.name(),
                cell(phase.complexity.as_deref().unwrap_or_default())
            )
        });
        format!(
            "# Roadmap\n\n| Phase | Name | Status | Depends on | Complexity |\n|---|---|---|---|---|\n{}",
            rows.collect::<String>()
        )
    }
}
