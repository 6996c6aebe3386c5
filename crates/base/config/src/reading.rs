use crate::entry::{self, Mistake, PolicyEntry, PolicyValue};
use crate::{Setting, salvage};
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
    /// The managed policy doesn't allow it.
    Overruled,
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
    /// None for a mistake.
    #[serde(skip)]
    pub setting: Option<Setting>,
    /// The entry as trust knows it, if it loosens the guard.
    #[serde(skip)]
    pub loosening: Option<String>,
}

impl Note {
    pub fn mistake(file: &Path, line: Option<usize>, text: String) -> Self {
        Self { file: file.to_owned(), line, status: NoteStatus::Invalid, text, setting: None, loosening: None }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        formatter.write_str(&visible(&format!("{}{line}: {}", self.file.display(), self.text)))
    }
}

/// One pass over one file. Trust and the managed policy are applied here, so that no section's reader can forget them.
pub struct Reading<'a> {
    file: &'a Path,
    /// Asked only about an entry that loosens, as it is [spelled](Setting::spelled).
    is_trusted: &'a dyn Fn(&str) -> bool,
    /// Whether the managed policy keeps this key from having this value.
    is_overruled: &'a dyn Fn(&str, &PolicyValue) -> bool,
    notes: &'a mut Vec<Note>,
    /// The key of the entry that is being read, with its sections.
    key: String,
    /// Whether that entry is a list, whose elements have no key of their own.
    is_at_list: bool,
}

impl<'a> Reading<'a> {
    pub fn new(file: &'a Path, is_trusted: &'a dyn Fn(&str) -> bool, notes: &'a mut Vec<Note>) -> Self {
        Self { file, is_trusted, is_overruled: &|_, _| false, notes, key: String::new(), is_at_list: false }
    }

    #[must_use]
    pub fn under(self, is_overruled: &'a dyn Fn(&str, &PolicyValue) -> bool) -> Self {
        Self { is_overruled, ..self }
    }

    /// Hands each top-level entry of `text` to `read`.
    pub fn document(&mut self, text: &str, read: impl FnMut(&mut Self, &PolicyEntry) -> Result<(), Mistake>) {
        match entry::parse(text) {
            Ok(entries) => self.each(&entries, read),
            Err((line, cause)) => self.fault(line, format!("not valid TOML, so none of this file applies: {cause}")),
        }
    }

    /// As [`document`](Self::document), but a syntax error costs only its own line.
    pub fn damaged_document(&mut self, text: &str, read: impl FnMut(&mut Self, &PolicyEntry) -> Result<(), Mistake>) {
        let (line, cause) = match entry::parse(text) {
            Ok(entries) => return self.each(&entries, read),
            Err(error) => error,
        };
        let known = self.notes.len();
        self.each(&salvage::entries(text), read);
        // A key or a heading that comes twice is valid by itself.
        if !self.notes.iter().skip(known).any(|note| note.status == NoteStatus::Invalid && note.line == Some(line)) {
            self.fault(line, format!("the file isn't TOML from here, so it is read line by line: {cause}"));
        }
    }

    /// Hands each entry to `read`, and notes the mistakes.
    pub fn each(
        &mut self,
        entries: &[PolicyEntry],
        mut read: impl FnMut(&mut Self, &PolicyEntry) -> Result<(), Mistake>,
    ) {
        let (outer_key, was_at_list) = (self.key.clone(), self.is_at_list);
        for entry in entries {
            self.key = if was_at_list { outer_key.clone() } else { joined(&outer_key, &entry.key) };
            self.is_at_list = matches!(entry.value, PolicyValue::List(_));
            if let PolicyValue::Unreadable(mistake) = &entry.value {
                self.reject(entry, mistake.clone());
            } else if (self.is_overruled)(&self.key, &entry.value) {
                self.overrule(entry, self.setting(entry).spelled(""));
            } else if let Err(mistake) = read(self, entry) {
                self.reject(entry, mistake);
            }
        }
        (self.key, self.is_at_list) = (outer_key, was_at_list);
    }

    pub fn reject(&mut self, entry: &PolicyEntry, mistake: Mistake) {
        self.fault(entry.line, mistake);
    }

    /// For a valid entry that the managed policy leaves no effect.
    pub fn overrule(&mut self, entry: &PolicyEntry, description: String) {
        self.note(entry, NoteStatus::Overruled, description, None);
    }

    /// Whether a valid entry takes effect.
    pub fn admits(&mut self, entry: &PolicyEntry, direction: Direction, description: String) -> bool {
        let loosening = (direction == Direction::Loosens).then(|| self.setting(entry).spelled(&description));
        let applies = loosening.as_deref().is_none_or(self.is_trusted);
        self.note(entry, if applies { NoteStatus::Applied } else { NoteStatus::Untrusted }, description, loosening);
        applies
    }

    pub fn file(&self) -> &Path {
        self.file
    }

    /// The entry's file and line, such as `/project/.interlock/policy.toml:12`.
    pub fn place_of(&self, entry: &PolicyEntry) -> String {
        format!("{}:{}", self.file.display(), entry.line)
    }

    /// `entry` is the one that is being read, or one of its fields.
    fn setting(&self, entry: &PolicyEntry) -> Setting {
        let key = if self.key.ends_with(&entry.key) { self.key.clone() } else { joined(&self.key, &entry.key) };
        Setting { key, value: entry.value.clone() }
    }

    fn note(&mut self, entry: &PolicyEntry, status: NoteStatus, text: String, loosening: Option<String>) {
        let setting = Some(self.setting(entry));
        self.notes.push(Note { file: self.file.to_owned(), line: Some(entry.line), status, text, setting, loosening });
    }

    fn fault(&mut self, line: usize, mistake: Mistake) {
        self.notes.push(Note::mistake(self.file, Some(line), mistake));
    }
}

fn joined(section: &str, key: &str) -> String {
    if section.is_empty() { key.to_owned() } else { format!("{section}.{key}") }
}
