//! One run of the parser over one text, and the limits shared with the texts nested in it.

use crate::audit::{self, Claim, ClaimKind};
use crate::words::{Quoting, Scanner};
use crate::{Dialect, Node, ReadResult, Unreadable, Word, zsh};
use shuck_ast::{File, Span};
use shuck_parser::parser::{Parser, ShellDialect};
use std::cell::Cell;
use std::ops::Range;

const LONGEST_TEXT: usize = 1 << 20;
const DEEPEST_NESTING: u8 = 32;
/// Finding the end of a substitution parses its text again, perhaps more than once.
const MOST_BYTES_PARSED: usize = 8 * LONGEST_TEXT;

pub(crate) struct Limits {
    pub dialect: Dialect,
    /// In a script, a command that can't be read is left out, where in a call it fails the whole.
    pub is_script: bool,
    pub has_left_out: Cell<bool>,
    depth: Cell<u8>,
    bytes_parsed: Cell<usize>,
}

impl Limits {
    pub fn of(text: &str, dialect: Dialect, is_script: bool) -> ReadResult<Self> {
        if text.len() > LONGEST_TEXT {
            return Err(Unreadable::new("it is longer than 1 MiB"));
        }
        if text.contains('\0') {
            return Err(Unreadable::new("it holds a NUL character"));
        }
        Ok(Self { dialect, is_script, has_left_out: Cell::new(false), depth: Cell::new(0), bytes_parsed: Cell::new(0) })
    }

    pub fn nested<T>(&self, read: impl FnOnce() -> ReadResult<T>) -> ReadResult<T> {
        if self.depth.get() >= DEEPEST_NESTING {
            return Err(Unreadable::new(format!("it nests more than {DEEPEST_NESTING} levels deep")));
        }
        self.depth.set(self.depth.get() + 1);
        let result = read();
        self.depth.set(self.depth.get() - 1);
        result
    }

    /// For text that has to be a script.
    pub fn parse_script(&self, text: &str) -> ReadResult<File> {
        self.parse(text)?
    }

    /// The outer error ends the reading; the inner one only says that this text isn't a script.
    pub fn parse(&self, text: &str) -> ReadResult<ReadResult<File>> {
        self.bytes_parsed.set(self.bytes_parsed.get() + text.len());
        if self.bytes_parsed.get() > MOST_BYTES_PARSED {
            return Err(Unreadable::new("its substitutions take too long to read"));
        }
        if has_endless_prefixes(text) {
            return Err(Unreadable::new(format!("it nests more than {DEEPEST_NESTING} levels deep")));
        }
        let parsed = match self.dialect {
            Dialect::Bash => Parser::new(text).parse(),
            Dialect::Zsh => Parser::with_dialect(&zsh::for_parser(text), ShellDialect::Zsh).parse(),
        };
        if parsed.is_ok() {
            return Ok(Ok(parsed.file));
        }
        let error = parsed.strict_error();
        let shuck_parser::Error::Parse { line, .. } = error;
        Ok(Err(Unreadable { cause: error.to_string(), line }))
    }
}

/// The parser recurses without a limit for each keyword before a command, and would overflow its stack.
fn has_endless_prefixes(text: &str) -> bool {
    let mut run = 0;
    let is_too_many = |word: &str| {
        match word {
            "time" | "coproc" => run += 1,
            "-p" | "--" | "!" | "\\" => {}
            _ => run = 0,
        }
        run > DEEPEST_NESTING
    };
    (text.contains("time") || text.contains("coproc")) && text.split_ascii_whitespace().any(is_too_many)
}

pub(crate) fn read_whole(text: &str, dialect: Dialect) -> ReadResult<(Node, Vec<Claim>)> {
    let limits = Limits::of(text, dialect, false)?;
    let file = limits.parse_script(text)?;
    Reader::read(text, 0, &file, &limits)
}

/// Turns the parser's tree into ours, and notes which bytes each word accounts for.
pub(crate) struct Reader<'a> {
    pub text: &'a str,
    /// Where `text` starts in the outermost text.
    pub offset: usize,
    pub limits: &'a Limits,
    pub claims: Vec<Claim>,
}

impl<'a> Reader<'a> {
    pub fn read(text: &'a str, offset: usize, file: &File, limits: &'a Limits) -> ReadResult<(Node, Vec<Claim>)> {
        let mut reader = Self { text, offset, limits, claims: Vec::new() };
        let tree = reader.sequence(&file.body)?;
        reader.claims.sort_by_key(|claim| (claim.range.start, claim.range.end));
        audit::check(text, &reader.claims, limits)?;
        Ok((tree, reader.claims))
    }

    pub fn slice(&self, range: Range<usize>) -> ReadResult<&'a str> {
        self.text.get(range).ok_or_else(|| Unreadable::new("the parser lost its place in it"))
    }

    pub fn scanner(&self, range: Range<usize>) -> ReadResult<Scanner<'a>> {
        Ok(Scanner::new(self.slice(range.clone())?, self.offset + range.start, self.limits))
    }

    pub fn claim(&mut self, range: Range<usize>, kind: ClaimKind) {
        self.claims.push(Claim { range, kind });
    }

    pub fn word(&mut self, span: Span) -> ReadResult<Word> {
        let range = range_of(span);
        if range.is_empty() {
            // The parser expands aliases, and such words have no place in the text.
            return Err(Unreadable::new("it runs an alias that it defines"));
        }
        let word = self.scanner(range.clone())?.read_word()?;
        self.claim(range, word.literal().map_or(ClaimKind::Verbatim, ClaimKind::Literal));
        Ok(word)
    }

    /// Reads text that isn't one word, for the substitutions in it.
    pub fn region(&mut self, range: Range<usize>, quoting: Quoting) -> ReadResult<Word> {
        let word = self.scanner(range.clone())?.read_all(quoting)?;
        self.claim(range, ClaimKind::Verbatim);
        Ok(word)
    }
}

pub(crate) fn range_of(span: Span) -> Range<usize> {
    span.start.offset()..span.end.offset()
}
