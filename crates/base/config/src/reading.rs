use crate::entry::{self, Mistake, PolicyEntry};
use model::text::visible;
use serde::Serialize;
use std::fmt;
use std::path::{Path, PathBuf};

/// Whether an entry lets more through than Interlock would without it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Loosens,
    Keeps,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum NoteStatus {
    Applied,
    /// It loosens the guard, in a project's file that nobody has trusted.
    Untrusted,
    Invalid,
}

/// What became of one entry.
#[derive(Clone, Debug, Serialize)]
pub struct Note {
    pub file: PathBuf,
    /// None when the file as a whole couldn't be read.
    pub line: Option<usize>,
    pub status: NoteStatus,
    /// The entry, or what is wrong with it.
    pub text: String,
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        formatter.write_str(&visible(&format!("{}{line}: {}", self.file.display(), self.text)))
    }
}

/// One pass over one file.
pub struct Reading<'a> {
    file: &'a Path,
    /// Asked only when an entry loosens.
    is_trusted: &'a dyn Fn() -> bool,
    notes: &'a mut Vec<Note>,
}

impl<'a> Reading<'a> {
    pub fn new(file: &'a Path, is_trusted: &'a dyn Fn() -> bool, notes: &'a mut Vec<Note>) -> Self {
        Self { file, is_trusted, notes }
    }

    /// Hands each top-level entry of `text` to `read`.
    pub fn document(&mut self, text: &str, read: impl FnMut(&mut Self, &PolicyEntry) -> Result<(), Mistake>) {
        match entry::parse(text) {
            Ok(entries) => self.each(&entries, read),
            Err((line, cause)) => {
                self.note(line, NoteStatus::Invalid, format!("not valid TOML, so none of this file applies: {cause}"));
            }
        }
    }

    /// Hands each entry to `read`, and notes the mistakes.
    pub fn each(
        &mut self,
        entries: &[PolicyEntry],
        mut read: impl FnMut(&mut Self, &PolicyEntry) -> Result<(), Mistake>,
    ) {
        for entry in entries {
            if let Err(mistake) = read(self, entry) {
                self.reject(entry, mistake);
            }
        }
    }

    pub fn reject(&mut self, entry: &PolicyEntry, mistake: Mistake) {
        self.note(entry.line, NoteStatus::Invalid, mistake);
    }

    /// Whether a valid entry takes effect.
    pub fn admits(&mut self, entry: &PolicyEntry, direction: Direction, description: String) -> bool {
        let applies = direction == Direction::Keeps || (self.is_trusted)();
        self.note(entry.line, if applies { NoteStatus::Applied } else { NoteStatus::Untrusted }, description);
        applies
    }

    pub fn file(&self) -> &Path {
        self.file
    }

    /// The entry's file and line, such as `/project/.interlock/policy.toml:12`.
    pub fn place_of(&self, entry: &PolicyEntry) -> String {
        format!("{}:{}", self.file.display(), entry.line)
    }

    fn note(&mut self, line: usize, status: NoteStatus, text: String) {
        self.notes.push(Note { file: self.file.to_owned(), line: Some(line), status, text });
    }
}
