//! Splits code into tokens, so that a word in a string, a comment or a regular expression is never a call.

use super::Language;
use crate::value;
use std::borrow::Cow;

pub(super) const DEEPEST_TEMPLATE: u8 = 8;

#[derive(Debug, Default, PartialEq)]
pub(crate) enum Kind<'a> {
    /// A name, a keyword or a number.
    Word(&'a str),
    Symbol(&'a str),
    Text(Cow<'a, str>),
    /// A string with code in it. Every piece of code stands between two texts.
    Template(Vec<Cow<'a, str>>, Vec<Vec<Token<'a>>>),
    #[default]
    Pattern,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Token<'a> {
    pub kind: Kind<'a>,
    pub offset: usize,
    /// Set on the first token of a line. In Python, a line goes on while a bracket is open.
    pub indent: Option<usize>,
}

impl<'a> Token<'a> {
    /// Empty for a string.
    pub fn spelling(&self) -> &'a str {
        if let Kind::Word(text) | Kind::Symbol(text) = self.kind { text } else { "" }
    }
}

pub(crate) fn tokens(code: &str, language: Language) -> Vec<Token<'_>> {
    let position = if code.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    Lexer { code, position, language, depth: 0 }.tokens()
}

struct Lexer<'a> {
    code: &'a str,
    position: usize,
    language: Language,
    /// How many templates are around the position.
    depth: u8,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        self.code.get(self.position..).unwrap_or_default()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken = self.rest().get(..length).unwrap_or(self.rest());
        self.position += taken.len();
        taken
    }

    fn take_until(&mut self, ends: impl Fn(u8) -> bool) -> &'a str {
        self.take(self.rest().bytes().position(ends).unwrap_or(usize::MAX))
    }

    /// To the end of the code, or of a template's piece of it.
    fn tokens(&mut self) -> Vec<Token<'a>> {
        let is_python = self.language == Language::Python;
        let mut tokens: Vec<Token> = Vec::new();
        let mut line_start = (self.depth == 0).then_some(self.position);
        let mut open_brackets = 0_usize;
        loop {
            let offset = self.position;
            let ends_piece = self.depth > 0 && open_brackets == 0;
            let kind = match self.rest().as_bytes() {
                [] => return tokens,
                [b'}', ..] if ends_piece => return tokens,
                [b':', ..] | [b'!', b'r' | b's' | b'a', ..] if ends_piece && is_python => return tokens,
                [b'\n', ..] => {
                    self.position += 1;
                    line_start = (!is_python || open_brackets == 0).then_some(self.position);
                    continue;
                }
                _ if self.skip_blank_or_comment() => continue,
                [b'\'' | b'"' | b'`', ..] => self.string(""),
                [b'/', ..] if !is_python && expects_value(tokens.last()) => self.pattern(),
                [first, ..] if is_word(*first) || *first == b'#' => self.word(),
                [first, ..] => {
                    open_brackets += usize::from(matches!(first, b'(' | b'[' | b'{'));
                    open_brackets = open_brackets.saturating_sub(usize::from(matches!(first, b')' | b']' | b'}')));
                    Kind::Symbol(self.take(symbol_length(self.rest())))
                }
            };
            tokens.push(Token { kind, offset, indent: line_start.take().map(|start| offset - start) });
        }
    }

    fn skip_blank_or_comment(&mut self) -> bool {
        let (start, is_python) = (self.position, self.language == Language::Python);
        match self.rest().as_bytes() {
            [b' ' | b'\t' | b'\r' | 0x0c, ..] => self.take_until(|byte| !matches!(byte, b' ' | b'\t' | b'\r' | 0x0c)),
            [b'\\', b'\n', ..] => self.take(2),
            [b'#', b'!', ..] => self.take_until(|byte| byte == b'\n'),
            [b'#', ..] if self.language != Language::JavaScript => self.take_until(|byte| byte == b'\n'),
            [b'/', b'/', ..] if !is_python => self.take_until(|byte| byte == b'\n'),
            [b'/', b'*', ..] if !is_python => self.take(self.rest().find("*/").map_or(usize::MAX, |end| end + 2)),
            _ => "",
        };
        self.position > start
    }

    fn word(&mut self) -> Kind<'a> {
        let length = self.rest().bytes().skip(1).take_while(|byte| is_word(*byte)).count() + 1;
        let word = self.take(length);
        let is_prefix = || word.len() <= 2 && word.bytes().all(|letter| b"rbfuRBFU".contains(&letter));
        match self.language == Language::Python && self.rest().starts_with(['\'', '"']) && is_prefix() {
            true => self.string(word),
            false => Kind::Word(word),
        }
    }

    /// A regular expression. If it is none after all, the damage ends with its line.
    fn pattern(&mut self) -> Kind<'a> {
        let (mut is_in_class, mut is_escaped) = (false, false);
        let end = self.rest().bytes().skip(1).position(|byte| {
            let ends = byte == b'\n' || (byte == b'/' && !is_in_class && !is_escaped);
            is_in_class = if is_escaped { is_in_class } else { byte == b'[' || (is_in_class && byte != b']') };
            is_escaped = !is_escaped && byte == b'\\';
            ends
        });
        self.take(end.map_or(usize::MAX, |end| end + 1));
        if self.rest().starts_with('/') {
            self.position += 1;
            self.take_until(|byte| !byte.is_ascii_lowercase());
        }
        Kind::Pattern
    }

    fn string(&mut self, prefix: &str) -> Kind<'a> {
        let is_triple =
            self.language == Language::Python && ["'''", "\"\"\""].iter().any(|it| self.rest().starts_with(it));
        let closer = self.take(if is_triple { 3 } else { 1 });
        let opener = match (self.language, closer) {
            _ if self.depth >= DEEPEST_TEMPLATE => None,
            (Language::JavaScript, "`") => Some("${"),
            _ => prefix.contains(['f', 'F']).then_some("{"),
        };
        let (mut texts, mut pieces) = (Vec::new(), Vec::new());
        let mut text = Cow::Borrowed("");
        loop {
            let plain =
                self.take_until(|byte| matches!(byte, b'\'' | b'"' | b'`' | b'\\' | b'\n' | b'{' | b'$' | b'#'));
            text += plain;
            let rest = self.rest();
            if rest.is_empty() || (rest.starts_with('\n') && !is_triple && closer != "`") {
                break;
            } else if rest.starts_with(closer) {
                self.position += closer.len();
                break;
            } else if rest.starts_with('\\') {
                text += self.escape(prefix.contains(['r', 'R']));
            } else if opener == Some("{") && rest.starts_with("{{") {
                self.position += 2;
                text += "{";
            } else if let Some(opener) = opener.filter(|opener| rest.starts_with(opener)) {
                self.position += opener.len();
                texts.push(std::mem::take(&mut text));
                pieces.push(self.piece_of_code());
            } else {
                text += self.take(1);
            }
        }
        if pieces.is_empty() && closer != "`" {
            return Kind::Text(text);
        }
        texts.push(text);
        Kind::Template(texts, pieces)
    }

    fn piece_of_code(&mut self) -> Vec<Token<'a>> {
        self.depth += 1;
        let tokens = self.tokens();
        self.depth -= 1;
        // Python's format comes before the brace.
        self.take_until(|byte| byte == b'}' || byte == b'\n');
        self.position += usize::from(self.rest().starts_with('}'));
        tokens
    }

    fn escape(&mut self, is_raw: bool) -> &'a str {
        let length = self.rest().chars().take(2).map(char::len_utf8).sum();
        match self.take(length) {
            whole if is_raw => whole,
            "\\n" => "\n",
            "\\t" => "\t",
            "\\r" | "\\\n" => "",
            "\\x" | "\\u" | "\\0" => value::UNKNOWN,
            whole @ ("\\\\" | "\\'" | "\\\"" | "\\`" | "\\$" | "\\/") => whole.get(1..).unwrap_or_default(),
            whole => whole,
        }
    }
}

/// A mark is no ASCII, so what the shell couldn't work out is a name that nothing defines.
pub(super) fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
}

pub(super) fn symbol_length(code: &str) -> usize {
    match code.as_bytes() {
        [b'=' | b'!', b'=', b'=', ..] | [b'.', b'.', b'.', ..] => 3,
        [b'|', b'|', b'=', ..] | [b'?', b'?', b'=', ..] => 3,
        [b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'*' | b'/' | b'|' | b':', b'=', ..] => 2,
        [b'=' | b'-', b'>', ..] | [b'?', b'.', ..] => 2,
        [first @ (b'&' | b'|' | b'?' | b'*' | b'+' | b'-' | b':'), second, ..] if first == second => 2,
        _ => 1,
    }
}

/// Whether a `/` after this token starts a regular expression.
fn expects_value(last: Option<&Token>) -> bool {
    match last.map(|token| &token.kind) {
        Some(Kind::Symbol(symbol)) => !matches!(*symbol, ")" | "]" | "}" | "<" | "++" | "--"),
        Some(Kind::Word(word)) => matches!(*word, "return" | "case" | "typeof" | "if" | "unless"),
        Some(_) => false,
        None => true,
    }
}
