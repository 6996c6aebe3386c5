//! Strings, lists of words, patterns and quoted commands, in all their spellings.

use super::super::Language;
use super::super::tokens::{DEEPEST_TEMPLATE, Kind, Token};
use super::lexer::{Lexer, OPERATOR_MARKS, is_name};
use crate::pattern::listed;
use crate::value::UNKNOWN;
use std::borrow::Cow;

/// How far the end of a subscript in a string, or of Perl's `<FILE>`, is looked for.
const LONGEST_SUBSCRIPT: usize = 80;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quote {
    Plain,
    Interpolated,
    Words,
    Command,
    Pattern,
}

impl<'a> Lexer<'a> {
    /// False if nothing quoted comes next.
    pub fn read_quoted(&mut self) -> bool {
        let (is_ruby, is_php) = (self.language == Language::Ruby, self.language == Language::Php);
        let is_perl = self.language == Language::Perl;
        let is_delimiter = |byte: &u8| byte.is_ascii_punctuation() && *byte != b'=';
        match self.rest().as_bytes() {
            [b'\'', ..] => self.quote(Quote::Plain),
            [b'"', ..] => self.quote(Quote::Interpolated),
            [b'`', ..] if !listed("def .", self.last()) => self.quote(Quote::Command),
            [b'<', b'<', b'<', ..] if is_php => return self.heredoc(3),
            [b':', b':', ..] => return false,
            [b':', next, ..] if is_ruby && !b" \n".contains(next) => return self.symbol(),
            [b'<', b'<', b'~' | b'-', ..] if is_ruby => return self.heredoc(3),
            // After a handle, as in `print $out <<END`, it is one too.
            [b'<', b'<', b'A'..=b'Z' | b'"' | b'\'' | b' ', ..] if is_perl => return self.heredoc(2),
            [b'<', b'<', b'~', b'A'..=b'Z' | b'"' | b'\'', ..] if is_perl => return self.heredoc(3),
            _ if is_php || !self.expects_value() => return false,
            [b'<', b'<', b'~', ..] => return self.heredoc(3),
            [b'<', b'<', ..] if self.last() != "class" => return self.heredoc(2),
            [b'<', ..] if !is_ruby => return self.angle_brackets(),
            [b'/', ..] => self.quote(Quote::Pattern),
            [b'%', next, ..] if is_ruby && is_delimiter(next) => self.quote_after(1, Quote::Interpolated),
            [b'%', letter, next, ..] if is_ruby && is_delimiter(next) => match letter {
                b'w' | b'W' | b'i' | b'I' => self.quote_after(2, Quote::Words),
                b'q' | b's' => self.quote_after(2, Quote::Plain),
                b'Q' => self.quote_after(2, Quote::Interpolated),
                b'x' => self.quote_after(2, Quote::Command),
                b'r' => self.quote_after(2, Quote::Pattern),
                _ => return false,
            },
            // A character, as in `?(`.
            [b'?', mark, ..] if is_ruby && mark.is_ascii_punctuation() => {
                self.take(if *mark == b'\\' { 3 } else { 2 });
                self.push(Kind::Pattern);
            }
            _ => return false,
        }
        true
    }

    /// From after a word such as `qq`.
    pub fn read_perl_quote(&mut self, word: &str) {
        self.skip_to_delimiter();
        match word {
            "q" => self.quote(Quote::Plain),
            "qq" => self.quote(Quote::Interpolated),
            "qw" => self.quote(Quote::Words),
            "qx" => self.quote(Quote::Command),
            "m" | "qr" => self.quote(Quote::Pattern),
            _ => self.substitution(),
        }
    }

    /// After a blank, `#` is no delimiter but starts a comment.
    fn skip_to_delimiter(&mut self) {
        while !self.take_while(|byte| byte.is_ascii_whitespace()).is_empty() && self.rest().starts_with('#') {
            self.take_while(|byte| byte != b'\n');
        }
    }

    fn substitution(&mut self) {
        let has_brackets = self.rest().starts_with(['(', '[', '{', '<']);
        self.delimited(Quote::Plain);
        if has_brackets {
            self.skip_to_delimiter();
        } else if !self.rest().is_empty() {
            // The delimiter in the middle serves both halves.
            self.position -= 1;
        }
        self.delimited(Quote::Plain);
        self.take_while(|byte| byte.is_ascii_lowercase());
        // It leaves its subject with a value that isn't worked out.
        if let Some(binding) = self.tokens.last_mut().filter(|token| token.spelling() == "=~") {
            binding.kind = Kind::Symbol("*=");
        }
        self.push(Kind::Pattern);
    }

    /// Ruby's `:name` is read as text.
    fn symbol(&mut self) -> bool {
        let before = self.code.get(..self.position).and_then(|before| before.bytes().last());
        if before.is_some_and(|byte| is_name(byte) || b"\"')".contains(&byte)) {
            return false;
        }
        self.position += 1;
        if !self.rest().starts_with(['"', '\'']) {
            let start = self.position;
            if self.take_while(is_name).is_empty() {
                self.position += if self.rest().starts_with("[]") { 2 } else { 0 };
                self.take_while(|byte| OPERATOR_MARKS.contains(&byte));
            }
            let is_setter = self.rest().starts_with('=') && !matches!(self.rest().get(..2), Some("=>" | "==" | "=~"));
            self.position += usize::from(is_setter || self.rest().starts_with(['?', '!']));
            self.push(Kind::Text(self.code.get(start..self.position).unwrap_or_default().into()));
        }
        true
    }

    /// Perl's `<FILE>` and `<*.log>`.
    fn angle_brackets(&mut self) -> bool {
        let inside = self.rest().bytes().take(LONGEST_SUBSCRIPT).take_while(|byte| !b"\n;".contains(byte));
        let Some(end) = { inside }.position(|byte| byte == b'>') else { return false };
        if self.rest().get(..end).is_some_and(|inside| inside.contains(['*', '/'])) {
            let pattern = self.delimited(Quote::Interpolated);
            self.push_call("glob", pattern);
        } else {
            self.take(end + 1);
            self.push(Kind::Pattern);
        }
        true
    }

    fn quote_after(&mut self, prefix: usize, quote: Quote) {
        self.position += prefix;
        self.quote(quote);
    }

    fn quote(&mut self, quote: Quote) {
        let start = self.position;
        let contents = self.delimited(quote);
        let written = self.code.get(start..self.position).unwrap_or_default();
        if written.contains('\n') && has_run_away(written, self.rest()) && self.cuts_runaway() {
            // The rest of its line may still open or close something.
            self.position = start + 1;
            return;
        }
        match (quote, contents) {
            (Quote::Command, text) => self.push_call("shell_exec", text),
            (Quote::Pattern, text) => {
                let flags = self.take_while(|byte| byte.is_ascii_lowercase());
                let text = match text {
                    Kind::Text(text) if flags.contains('i') => Kind::Text(format!("(?i){text}").into()),
                    _ if flags.contains('x') => Kind::Pattern,
                    text => text,
                };
                self.push_call("Regexp", text);
            }
            (Quote::Words, Kind::Text(text)) => {
                let (open, close) = if self.language == Language::Ruby { ("[", "]") } else { ("(", ")") };
                self.push_symbol("@");
                self.push_symbol(open);
                for word in text.split_whitespace() {
                    self.push(Kind::Text(if word.contains("#{") { UNKNOWN } else { word }.to_owned().into()));
                    self.push_symbol(",");
                }
                self.push_symbol(close);
            }
            (_, text) => self.push(text),
        }
    }

    fn push_call(&mut self, function: &'a str, argument: Kind<'a>) {
        self.push(Kind::Word(function));
        self.push_symbol("(");
        self.push(argument);
        self.push_symbol(")");
    }

    /// From its opening delimiter.
    fn delimited(&mut self, quote: Quote) -> Kind<'a> {
        let Some(opener) = self.rest().chars().next().filter(char::is_ascii) else { return Kind::Pattern };
        let closer = match opener {
            '(' => ')',
            '[' => ']',
            '{' => '}',
            '<' => '>',
            same => same,
        };
        self.position += 1;
        self.contents(Some((opener, closer)), quote)
    }

    /// Up to the closing delimiter, or with none to the end of the code.
    pub fn contents(&mut self, delimiters: Option<(char, char)>, quote: Quote) -> Kind<'a> {
        let (opener, closer) = delimiters.unzip();
        let interpolates = !matches!(quote, Quote::Plain | Quote::Words) && self.depth < DEEPEST_TEMPLATE;
        let (mut texts, mut pieces, mut text, mut nested) = (Vec::new(), Vec::new(), String::new(), 0_usize);
        while let Some(first) = self.rest().chars().next() {
            if interpolates
                && Some(first) != closer
                && let Some(piece) = self.piece_of_code()
            {
                texts.push(Cow::Owned(std::mem::take(&mut text)));
                pieces.push(piece);
                continue;
            }
            self.position += first.len_utf8();
            match first {
                '\\' => self.escape(quote, closer, &mut text),
                _ if Some(first) == closer && nested == 0 => break,
                _ => {
                    nested = nested + usize::from(Some(first) == opener) - usize::from(Some(first) == closer);
                    text.push(first);
                }
            }
        }
        if pieces.is_empty() {
            return Kind::Text(text.into());
        }
        texts.push(text.into());
        Kind::Template(texts, pieces)
    }

    /// From after the backslash.
    fn escape(&mut self, quote: Quote, closer: Option<char>, text: &mut String) {
        let Some(escaped) = self.rest().chars().next() else { return };
        self.position += escaped.len_utf8();
        let is_interpolated = matches!(quote, Quote::Interpolated | Quote::Command);
        match escaped {
            'n' if is_interpolated => text.push('\n'),
            't' if is_interpolated => text.push('\t'),
            'x' | 'u' | '0' | 'Q' | 'E' if is_interpolated => text.push_str(UNKNOWN),
            '"' | '$' | '@' | '#' if is_interpolated => text.push(escaped),
            _ if quote != Quote::Pattern && (escaped == '\\' || Some(escaped) == closer) => text.push(escaped),
            _ => text.extend(['\\', escaped]),
        }
    }

    /// The code that stands next in a string, if any does.
    fn piece_of_code(&mut self) -> Option<Vec<Token<'a>>> {
        let (rest, language) = (self.rest(), self.language);
        let is_start = |byte: &u8| is_name(*byte);
        match (language, rest.as_bytes()) {
            (Language::Ruby, [b'#', b'{', ..]) => Some(self.braced_piece(2)),
            (Language::Ruby, _) => None,
            (Language::Php, [b'{', b'$', ..]) => Some(self.braced_piece(1)),
            (_, [b'$' | b'@', b'{', ..]) => {
                let end =
                    rest.bytes().take(LONGEST_SUBSCRIPT).take_while(|byte| *byte != b'"').position(|it| it == b'}');
                Some(self.piece_of_length(end? + 1))
            }
            (_, [b'$', next, ..]) | (Language::Perl, [b'@', next, ..]) if is_start(next) => {
                Some(self.piece_of_length(variable_length(rest.as_bytes(), language)))
            }
            _ => None,
        }
    }

    fn braced_piece(&mut self, opener: usize) -> Vec<Token<'a>> {
        let mut inner = Lexer::new(self.code, self.position + opener, self.language, self.depth + 1);
        inner.read(true);
        self.position = self.code.len().min(inner.position + 1);
        inner.tokens
    }

    fn piece_of_length(&mut self, length: usize) -> Vec<Token<'a>> {
        let code = self.code.get(..self.position + length).unwrap_or_default();
        let mut inner = Lexer::new(code, self.position, self.language, self.depth + 1);
        inner.read(false);
        self.position += length;
        inner.tokens
    }
}

/// Whether what was read as a string has no end, or ends with the quote that starts the next one.
fn has_run_away(written: &str, after: &str) -> bool {
    let after_flags = match written.bytes().next() {
        _ if after.is_empty() => return written.ends_with('\n'),
        Some(b'\'' | b'"' | b'`') => after,
        Some(b'/') => after.trim_start_matches(|it| "cegimnorsux".contains(it)),
        _ => return false,
    };
    after_flags.starts_with(|it: char| !it.is_whitespace() && !";,.)]}:+\"".contains(it))
}

/// Of `$name` in a string, with the subscripts and fields that follow it.
fn variable_length(text: &[u8], language: Language) -> usize {
    let name_from = |start: usize| start + text.iter().skip(start).take_while(|byte| is_name(**byte)).count();
    let closed_from = |start: usize, closer: u8| {
        let mut inside = text.iter().skip(start).take(LONGEST_SUBSCRIPT).take_while(|byte| !b"\"/ \n".contains(byte));
        inside.position(|byte| *byte == closer).map(|end| start + end + 1)
    };
    let mut length = name_from(1);
    loop {
        let longer = match (language, text.get(length..).unwrap_or_default()) {
            (Language::Php, [b'-', b'>', next, ..]) | (Language::Perl, [b':', b':', next, ..]) if is_name(*next) => {
                Some(name_from(length + 2))
            }
            (_, [b'[', ..]) | (Language::Perl, [b'-', b'>', b'[', ..]) => closed_from(length, b']'),
            (Language::Perl, [b'{', ..] | [b'-', b'>', b'{', ..]) => closed_from(length, b'}'),
            _ => None,
        };
        let Some(longer) = longer else { return length };
        length = longer;
    }
}
