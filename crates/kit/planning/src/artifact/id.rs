//! Artifacts' ids, and the files that they name.

use crate::names::named;
use crate::words;
use model::text::{one_line, slug};
use model::{Problem, Result, Timestamp};
use std::fmt;
use std::str::FromStr;

/// In characters, of up to four bytes each, so that a file's name stays within 255 bytes.
pub(crate) const LONGEST_SLUG: usize = 50;

named! {
    ArtifactKind, "a kind of artifact" { Scope = "scope", Research = "research", Design = "design", Plan = "plan" | "generate" }
}

impl ArtifactKind {
    /// The folder of this kind's files, from the project's root.
    pub fn folder(self) -> String {
        if self == Self::Plan { "docs/plans".into() } else { format!("docs/plans/.{self}") }
    }

    /// The field that holds an id of this kind.
    pub(super) fn key(self) -> String {
        format!("{self}-id")
    }

    pub(super) fn earlier(self) -> impl DoubleEndedIterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |kind| *kind < self)
    }
}

/// Such as `2026-07-03-001-scope`. A plan's ends with its number. Safe in a path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ArtifactId {
    day: String,
    pub number: u64,
    pub kind: ArtifactKind,
}

impl ArtifactId {
    /// The first of that kind on that day, in UTC.
    pub fn first(kind: ArtifactKind, now: Timestamp) -> Self {
        Self { kind, day: now.utc().chars().take_while(|it| *it != 'T').collect(), number: 1 }
    }

    /// The day and kind, within which ids are numbered.
    pub fn series(&self) -> String {
        format!("{}-{}", self.day, self.kind)
    }

    /// The ids of this one's series that a text names, by themselves or as the start of a file's name.
    pub fn fellows_in(&self, text: &str) -> Vec<Self> {
        let mut found = Vec::new();
        for word in text.split(|it: char| !it.is_alphanumeric() && it != '-').filter(|it| it.starts_with(&self.day)) {
            let Some((day, number, rest)) = split(word) else { continue };
            if rest.parse().unwrap_or(ArtifactKind::Plan) == self.kind {
                found.push(Self { kind: self.kind, day, number });
            }
        }
        found
    }

    /// The id that a file in this kind's folder starts with.
    pub fn of_file(kind: ArtifactKind, name: &str) -> Option<Self> {
        let (day, number, _) = split(name.to_lowercase().strip_suffix(".md")?)?;
        Some(Self { kind, day, number })
    }

    pub fn file_name(&self, title: &str) -> String {
        let kept: Vec<String> = words::split(title).into_iter().filter(|word| !words::is_stop_word(word)).collect();
        match slug(&kept.join(" "), LONGEST_SLUG) {
            _ if self.kind != ArtifactKind::Plan => format!("{self}.md"),
            name if name.is_empty() => format!("{self}-plan.md"),
            name => format!("{self}-{name}.md"),
        }
    }
}

/// The day, the number, and whatever follows them.
fn split(text: &str) -> Option<(String, u64, String)> {
    let mut parts = text.splitn(5, '-');
    let mut digits = |lengths: std::ops::RangeInclusive<usize>| {
        parts.next().filter(|part| lengths.contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let day = [digits(4..=4)?, digits(2..=2)?, digits(2..=2)?].join("-");
    let number = digits(1..=18)?.parse().ok()?;
    Some((day, number, parts.next().unwrap_or_default().into()))
}

impl FromStr for ArtifactId {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self> {
        let id = split(text.trim()).and_then(|(day, number, rest)| {
            Some(Self { kind: if rest.is_empty() { ArtifactKind::Plan } else { rest.parse().ok()? }, day, number })
        });
        id.ok_or_else(|| {
            Problem::new(format!(
                "`{}` is not an id like 2026-07-03-001-scope, or a plan's 2026-07-03-001",
                one_line(text, 60)
            ))
        })
    }
}

impl fmt::Display for ArtifactId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}-{:03}", self.day, self.number)?;
        if self.kind == ArtifactKind::Plan { Ok(()) } else { write!(formatter, "-{}", self.kind) }
    }
}
