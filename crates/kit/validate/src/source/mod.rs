//! Source files, read just far enough to tell code from comments and to find where things are defined.

mod definitions;
mod language;
mod lexer;

pub use definitions::{Definition, DefinitionKind};
pub use language::{FileRole, Language};
pub(crate) use lexer::Code;

use model::text::without_bom;
use similar::{Algorithm, DiffTag};
use std::cell::OnceCell;
use std::ops::{Range, RangeInclusive};

pub struct SourceFile {
    /// From the project's root.
    pub path: String,
    pub text: String,
    pub language: Option<Language>,
    pub role: FileRole,
    code: OnceCell<Code>,
    test_modules: OnceCell<Vec<RangeInclusive<usize>>>,
}

impl SourceFile {
    pub fn new(path: &str, text: &str) -> Self {
        let text = without_bom(text).replace("\r\n", "\n");
        let (language, role) = (Language::of(path, &text), FileRole::of(path));
        Self { path: path.into(), text, language, role, code: OnceCell::new(), test_modules: OnceCell::new() }
    }

    pub fn is_program(&self) -> bool {
        self.language.is_some_and(Language::is_program)
    }

    pub(crate) fn code(&self) -> &Code {
        self.code.get_or_init(|| Code::read(&self.text, self.language))
    }

    pub fn definitions(&self) -> Vec<Definition> {
        self.language.map(|language| definitions::find(self.code(), language)).unwrap_or_default()
    }

    /// Whether it is product code of which [`Self::definitions`] misses some or all. No keyword marks C's functions.
    pub fn hides_definitions(&self) -> bool {
        self.role == FileRole::Product && matches!(self.language, Some(Language::Braces | Language::Other))
    }

    /// Whether the line is test code. Rust keeps its unit tests in the file that they test.
    pub(crate) fn is_test_at(&self, line: usize) -> bool {
        let find = || {
            let marked = self.code().lines().filter(|(_, text)| marks_test(text.trim()));
            marked.map(|(line, _)| line..=self.item_end(line)).collect()
        };
        let in_module = || self.test_modules.get_or_init(find).iter().any(|lines| lines.contains(&line));
        self.role == FileRole::Test || (self.language == Some(Language::Rust) && in_module())
    }

    /// The last line of the Rust item whose attributes start at `first`.
    fn item_end(&self, first: usize) -> usize {
        let is_attribute = |text: &str| text.trim().starts_with("#[") && text.trim().ends_with(']');
        let item = self.code().lines_from(first).find(|(_, text)| !is_attribute(text));
        item.map_or(first, |(line, _)| self.code().block_end(line))
    }

    /// The lines that aren't blank: those of the product without their comments, and those of the tests in it.
    pub fn code_and_tests(&self) -> (Vec<String>, Vec<String>) {
        let (mut code, mut tests) = (Vec::new(), Vec::new());
        for (line, (whole, bare)) in (1..).zip(self.text.lines().zip(self.code().text.lines())) {
            let (lines, text) = if self.is_test_at(line) { (&mut tests, whole) } else { (&mut code, bare) };
            lines.extend(Some(text.trim()).filter(|text| !text.is_empty()).map(String::from));
        }
        (code, tests)
    }
}

/// Also `#[cfg(all(test, unix))]` and `#[tokio::test]`.
fn marks_test(line: &str) -> bool {
    let name = line.strip_prefix("#[").and_then(|rest| rest.split([']', '(']).next());
    ["#[cfg(test)]", "#[cfg(all(test,"].iter().any(|start| line.starts_with(start))
        || name.is_some_and(|name| name == "test" || name.ends_with("::test"))
}

/// A file that differs from the base.
pub struct ChangedFile {
    pub now: SourceFile,
    /// None for a new file.
    pub before: Option<SourceFile>,
}

impl ChangedFile {
    /// The lines that were written, from 1. A deletion counts for the line before it.
    pub(crate) fn touched_lines(&self) -> Vec<Range<usize>> {
        let before: Vec<&str> = self.before.iter().flat_map(|before| before.text.lines()).collect();
        let now: Vec<&str> = self.now.text.lines().collect();
        let edits = similar::capture_diff_slices(Algorithm::Myers, &before, &now);
        let ranges = edits.iter().filter(|edit| edit.tag() != DiffTag::Equal).map(|edit| edit.new_range());
        ranges.map(|range| range.start + usize::from(!range.is_empty())..range.end + 1).collect()
    }
}

/// The names and keywords in a text.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !is_word_part(character)).filter(|word| !word.is_empty())
}

pub(crate) fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
