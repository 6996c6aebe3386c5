//! Which of the project's files a step may write.

use crate::globs;
use std::fmt;
use std::path::Path;

/// What a change is to. A Rust file may hold both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Code,
    Tests,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Writes {
    included: Vec<Files>,
    excepted: Vec<Files>,
}

#[derive(Debug, PartialEq, Eq)]
enum Files {
    All,
    Tests,
    Glob(String),
}

impl Writes {
    /// From `code`, `tests` and globs. A leading `!` makes one an exception.
    pub(super) fn of<'a>(words: impl IntoIterator<Item = &'a str>) -> Self {
        let mut writes = Self::default();
        for word in words {
            match word.strip_prefix('!') {
                Some(word) => writes.excepted.push(Files::named(word)),
                None => writes.included.push(Files::named(word)),
            }
        }
        writes
    }

    pub fn is_nothing(&self) -> bool {
        self.included.is_empty()
    }

    pub fn is_everything(&self) -> bool {
        self.included.contains(&Files::All) && !self.has_exceptions()
    }

    pub fn has_exceptions(&self) -> bool {
        !self.excepted.is_empty()
    }

    /// For a path from the project's root.
    pub fn allows(&self, path: &Path, content: Content) -> bool {
        let has_it = |files: &Files| match files {
            Files::All => true,
            Files::Tests => content == Content::Tests,
            Files::Glob(glob) => globs::covers(glob, path),
        };
        self.included.iter().any(has_it) && !self.excepted.iter().any(has_it)
    }
}

impl Files {
    fn named(word: &str) -> Self {
        match word.to_lowercase().as_str() {
            "code" => Self::All,
            "tests" => Self::Tests,
            _ => Self::Glob(word.into()),
        }
    }
}

impl fmt::Display for Writes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |files: &Files| match files {
            Files::All => "the project's files".into(),
            Files::Tests => "tests".into(),
            Files::Glob(glob) => format!("`{glob}`"),
        };
        let list = |all: &[Files]| all.iter().map(name).collect::<Vec<String>>().join(", ");
        match (self.is_nothing(), self.has_exceptions()) {
            (true, _) => formatter.write_str("no files"),
            (false, false) => formatter.write_str(&list(&self.included)),
            (false, true) => write!(formatter, "{} except {}", list(&self.included), list(&self.excepted)),
        }
    }
}
