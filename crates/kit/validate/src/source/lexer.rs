//! Tells code from comments and strings. It is no parser: a quote that never closes is taken for code.

use super::{Language, is_word_part};
use std::ops::Range;

pub(crate) struct Code {
    /// The file with blanks for its comments, so that every offset and line stays.
    pub text: String,
    /// In order, each with its quotes.
    pub strings: Vec<Range<usize>>,
    line_starts: Vec<usize>,
}

impl Code {
    pub fn read(text: &str, language: Option<Language>) -> Self {
        let (mut code, mut strings) = (String::with_capacity(text.len()), Vec::new());
        while let Some((rest, next)) = text.get(code.len()..).and_then(|rest| Some((rest, rest.chars().next()?))) {
            // Most text can start neither a comment nor a string, and the workflow's gate waits for this.
            let plain = rest.bytes().position(|byte| matches!(byte, b'/' | b'#' | b'"' | b'\'' | b'`' | b'r'));
            if let Some(run) = rest.get(..plain.unwrap_or(rest.len())).filter(|run| !run.is_empty()) {
                code.push_str(run);
            } else if let Some(length) = language.and_then(|language| comment(rest, &code, language)) {
                code.extend(rest.bytes().take(length).map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
            } else if let Some(string) = language.and_then(|language| rest.get(..string(rest, &code, language)?)) {
                strings.push(code.len()..code.len() + string.len());
                code.push_str(string);
            } else {
                code.push(next);
            }
        }
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(offset, _)| offset + 1)).collect();
        Self { text: code, strings, line_starts }
    }

    /// The line of an offset, from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= offset)
    }

    /// The text from a line's start to the file's end.
    pub fn rest_from(&self, line: usize) -> &str {
        self.line_starts.get(line.wrapping_sub(1)).and_then(|start| self.text.get(*start..)).unwrap_or_default()
    }

    pub fn is_in_string(&self, offset: usize) -> bool {
        let next = self.strings.get(self.strings.partition_point(|string| string.end <= offset));
        next.is_some_and(|string| string.start < offset)
    }

    /// The lines that aren't blank and don't start inside a string, each with its number.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        self.lines_from(1)
    }

    pub fn lines_from(&self, first: usize) -> impl Iterator<Item = (usize, &str)> {
        let lines = (first..).zip(self.rest_from(first).lines()).zip(self.line_starts.iter().skip(first.max(1) - 1));
        lines.filter(|((_, text), start)| !text.trim().is_empty() && !self.is_in_string(**start)).map(|(line, _)| line)
    }

    /// The last line of the block that starts at `first`, by indentation.
    pub fn block_end(&self, first: usize) -> usize {
        let mut lines = self.lines_from(first);
        let depth = lines.next().map_or(0, |(_, text)| indentation(text));
        let is_inside = |text: &str| {
            let goes_on = text.trim_start().starts_with([')', '{', '}']) || text.trim() == "where";
            indentation(text) > depth || (indentation(text) == depth && goes_on)
        };
        lines.take_while(|(_, text)| is_inside(text)).last().map_or(first, |(line, _)| line)
    }
}

pub(super) fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The length of the comment that `rest` starts with.
fn comment(rest: &str, before: &str, language: Language) -> Option<usize> {
    let (has_slashes, has_hash) = match language {
        Language::Python | Language::Ruby => (false, true),
        Language::Shell | Language::Config => (false, !before.ends_with(|last: char| !last.is_whitespace())),
        Language::Php | Language::Other => (true, true),
        // As in the regular expression `/https?:\/\//`.
        _ => (!before.ends_with('\\'), false),
    };
    if (has_slashes && rest.starts_with("//")) || (has_hash && rest.starts_with('#')) {
        return Some(rest.find('\n').unwrap_or(rest.len()));
    }
    if has_slashes && let Some(inside) = rest.strip_prefix("/*") {
        return inside.find("*/").map(|end| end + 4);
    }
    let is_docstring = language == Language::Python
        && (rest.starts_with("\"\"\"") || rest.starts_with("'''"))
        && before.trim_end_matches(['r', ' ', '\t']).chars().last().is_none_or(|last| last == '\n')
        && !before.trim_end().ends_with(['(', '[', '{', ',', '=', '+', '\\']);
    is_docstring.then(|| string(rest, before, language)).flatten()
}

/// The length of the string that `rest` starts with.
fn string(rest: &str, before: &str, language: Language) -> Option<usize> {
    let has_triples = matches!(language, Language::Python | Language::Braces);
    match (rest.chars().next()?, language) {
        ('r', Language::Rust) if !before.trim_end_matches('b').ends_with(is_word_part) => {
            let (hashes, inside) = rest.get(1..)?.split_at(rest.get(1..)?.find(|it| it != '#')?);
            Some(inside.strip_prefix('"')?.find(&format!("\"{hashes}"))? + 3 + 2 * hashes.len())
        }
        // Any other is a lifetime.
        ('\'', Language::Rust) if !rest.starts_with("'\\") && rest.chars().nth(2) != Some('\'') => None,
        ('"', _) if has_triples && rest.starts_with("\"\"\"") => closed_by("\"\"\"", rest, true),
        ('\'', _) if has_triples && rest.starts_with("'''") => closed_by("'''", rest, true),
        ('"', _) => closed_by("\"", rest, matches!(language, Language::Rust | Language::Php)),
        ('\'', _) => closed_by("'", rest, false),
        ('`', Language::JavaScript) => closed_by("`", rest, true),
        ('`', Language::Go) => Some(rest.get(1..)?.find('`')? + 2),
        _ => None,
    }
}

fn closed_by(quote: &str, rest: &str, spans_lines: bool) -> Option<usize> {
    let mut characters = rest.char_indices().skip(quote.len());
    while let Some((offset, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            '\n' if !spans_lines => return None,
            _ if rest.get(offset..)?.starts_with(quote) => return Some(offset + quote.len()),
            _ => {}
        }
    }
    None
}
