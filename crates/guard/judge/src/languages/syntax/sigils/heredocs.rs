//! Heredocs, whose text starts on the next line.

use super::super::Language;
use super::lexer::{Lexer, is_name};
use super::quotes::Quote;

impl Lexer<'_> {
    /// False if no name follows the `opener`, which is that many bytes long.
    pub fn heredoc(&mut self, opener: usize) -> bool {
        let after_opener = self.rest().get(opener..).unwrap_or_default();
        let after_blanks = after_opener.trim_start_matches(' ');
        let allows_blanks = match self.language {
            Language::Perl => after_blanks.starts_with(['\'', '"']),
            language => language == Language::Php,
        };
        let label = if allows_blanks { after_blanks } else { after_opener };
        let (name, length) = match label.strip_prefix(['\'', '"', '`']).zip(label.chars().next()) {
            Some((quoted, quote)) => quoted.split_once(quote).map_or(("", 0), |(name, _)| (name, name.len() + 2)),
            None => {
                let length = label.bytes().take_while(|byte| is_name(*byte)).count();
                (label.get(..length).unwrap_or_default(), length)
            }
        };
        if name.is_empty() || name.starts_with(|it: char| it.is_ascii_digit()) {
            return false;
        }
        let next_line = || self.rest().find('\n').map_or(self.code.len(), |end| self.position + end + 1);
        let start = self.after_heredocs.unwrap_or_else(next_line);
        let (end, after) = self.end_of_heredoc(start, name);
        // With no line to end it, it was a shift.
        if end == after && self.cuts_runaway() {
            return false;
        }
        self.position = self.code.len() - label.len() + length;
        let quote = if label.starts_with('\'') { Quote::Plain } else { Quote::Interpolated };
        let mut body = Lexer::new(self.code.get(..end).unwrap_or_default(), start, self.language, self.depth);
        self.push(body.contents(None, quote));
        match self.language {
            Language::Php => self.position = after,
            _ => self.after_heredocs = Some(after),
        }
        true
    }

    /// Where the line with the name starts, and where the code goes on.
    fn end_of_heredoc(&self, start: usize, name: &str) -> (usize, usize) {
        let mut end = start;
        for line in self.code.get(start..).unwrap_or_default().split_inclusive('\n') {
            match (self.language, line.trim_start().strip_prefix(name.trim_start())) {
                (Language::Php, Some(rest)) if !rest.bytes().next().is_some_and(is_name) => {
                    return (end, end + line.len() - rest.len());
                }
                (_, Some("\n" | "\r\n" | "")) => return (end, end + line.len()),
                _ => end += line.len(),
            }
        }
        (end, end)
    }
}
