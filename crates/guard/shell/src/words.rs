//! Quote removal: turns the text of a word into its pieces.

use crate::reader::Limits;
use crate::{Dialect, Piece, ReadResult, Unreadable, Word, escapes};

/// Which characters are special in the text being scanned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quoting {
    /// One word: a bare blank or operator means that the parser joined what bash would split.
    Word,
    /// Several words and operators, as in `[[ ]]` or a pattern.
    Loose,
    /// Between double quotes.
    Double,
    /// A heredoc's body or arithmetic: only `$`, backticks and backslashes are special.
    Text,
}

pub(crate) struct Scanner<'a> {
    pub rest: &'a str,
    /// Where the scanned text ends in the outermost text.
    end: usize,
    pub limits: &'a Limits,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, offset: usize, limits: &'a Limits) -> Self {
        Self { rest: text, end: offset + text.len(), limits }
    }

    pub fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at_checked(length).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    pub fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|character| !keep(character)).unwrap_or(self.rest.len()))
    }

    pub fn take_character(&mut self) -> &'a str {
        self.take(self.rest.chars().next().map_or(0, char::len_utf8))
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Takes `length` bytes as a scanner of their own, and skips the `closer` after them.
    pub fn split_off(&mut self, length: usize, closer: &str) -> Self {
        let offset = self.offset();
        let inner = Self::new(self.take(length), offset, self.limits);
        self.eat(closer);
        inner
    }

    pub fn is_zsh(&self) -> bool {
        self.limits.dialect == Dialect::Zsh
    }

    /// Reads one whole word of a command.
    pub fn read_word(mut self) -> ReadResult<Word> {
        let start = self.read_equals_expansion()?;
        let rest = self.read_all(Quoting::Word)?;
        Ok(Word(start.into_iter().chain(rest.0).collect()))
    }

    pub fn read_all(mut self, quoting: Quoting) -> ReadResult<Word> {
        let mut word = Word::default();
        while !self.rest.is_empty() {
            self.read_piece(&mut word, quoting)?;
        }
        Ok(word)
    }

    pub fn read_until(&mut self, closer: &str, word: &mut Word, quoting: Quoting) -> ReadResult<()> {
        while !self.eat(closer) {
            if self.rest.is_empty() {
                return Err(unclosed(closer));
            }
            self.read_piece(word, quoting)?;
        }
        Ok(())
    }

    pub fn read_piece(&mut self, word: &mut Word, quoting: Quoting) -> ReadResult<()> {
        if quoting == Quoting::Word && self.take_number_range() {
            word.push_bare("[0-9]*");
            return Ok(());
        }
        let quoted = matches!(quoting, Quoting::Double | Quoting::Text);
        let plain = self.take_while(|character| !"\\$`\"'<>()|&;{}] \t\n".contains(character));
        let text = if plain.is_empty() { self.take_character() } else { plain };
        match text {
            "\\" => self.read_escape(word, quoting),
            "$" if quoting == Quoting::Text => self.read_dollar_in_text(word)?,
            "$" => self.read_dollar(word, quoted)?,
            "`" => word.0.push(Piece::Substitution { body: self.read_backticks(quoted)?, quoted }),
            _ if quoted => word.push_quoted(text),
            "'" => word.push_quoted(self.take_single_quoted()?.rest),
            "\"" => self.read_double_quoted(word)?,
            "<" if self.rest.starts_with('(') => word.0.push(Piece::ProcessOutput(self.read_parenthesised()?)),
            ">" if self.rest.starts_with('(') => word.0.push(Piece::ProcessInput(self.read_parenthesised()?)),
            "(" if quoting == Quoting::Word => self.read_glob_group(word)?,
            "<" | ">" | ")" | "|" | "&" | ";" | " " | "\t" | "\n" if quoting == Quoting::Word => {
                return Err(stray(text));
            }
            _ => word.push_bare(text),
        }
        Ok(())
    }

    /// Reads what follows the `(` of an array, which must end the text.
    pub fn read_array(mut self) -> ReadResult<Vec<Word>> {
        let is_blank = |character| " \t\n".contains(character);
        let mut elements = Vec::new();
        while self.rest != ")" {
            if self.rest.starts_with('#') {
                self.take_while(|character| character != '\n');
            } else if self.rest.is_empty() {
                return Err(unclosed(")"));
            } else if self.take_while(is_blank).is_empty() && !self.eat("\\\n") {
                let mut element = if self.eat("[") { self.read_subscript()?.opaque() } else { Word::default() };
                while !self.rest.is_empty() && self.rest != ")" && !self.rest.starts_with(is_blank) {
                    self.read_piece(&mut element, Quoting::Word)?;
                }
                elements.push(element);
            }
        }
        Ok(elements)
    }

    pub fn take_single_quoted(&mut self) -> ReadResult<Self> {
        let length = self.rest.find('\'').ok_or_else(|| unclosed("'"))?;
        Ok(self.split_off(length, "'"))
    }

    pub fn read_double_quoted(&mut self, word: &mut Word) -> ReadResult<()> {
        // Even empty quotes make a word.
        word.push_quoted("");
        self.read_until("\"", word, Quoting::Double)
    }

    fn read_escape(&mut self, word: &mut Word, quoting: Quoting) {
        let escaped = self.take_character();
        let keeps_backslash = match quoting {
            Quoting::Word | Quoting::Loose => escaped.is_empty(),
            Quoting::Double => !matches!(escaped, "$" | "`" | "\\" | "\""),
            Quoting::Text => !matches!(escaped, "$" | "`" | "\\"),
        };
        if escaped != "\n" {
            word.push_quoted(if keeps_backslash { "\\" } else { "" });
            word.push_quoted(escaped);
        }
    }

    /// Here bash joins continued lines first, even inside a substitution's single quotes and comments.
    fn read_dollar_in_text(&mut self, word: &mut Word) -> ReadResult<()> {
        let start = self.rest;
        self.read_dollar(word, true)?;
        let source = start.get(..start.len() - self.rest.len()).unwrap_or_default();
        if source.contains("\\\n")
            && source.split("\\\n").any(|line| line.contains('#') || line.matches('\'').count() % 2 == 1)
        {
            return Err(Unreadable::new("a line continuation in it meets a quote or a comment"));
        }
        Ok(())
    }

    fn read_dollar(&mut self, word: &mut Word, quoted: bool) -> ReadResult<()> {
        while self.eat("\\\n") {}
        let limits = self.limits;
        if let Some(arithmetic) = self.take_arithmetic() {
            word.0.push(Piece::Opaque(limits.nested(|| arithmetic.read_all(Quoting::Text))?));
        } else if self.rest.starts_with("((") {
            return Err(Unreadable::not_arithmetic());
        } else if self.rest.starts_with('(') {
            word.0.push(Piece::Substitution { body: self.read_parenthesised()?, quoted });
        } else if self.eat("[") {
            word.0.push(Piece::Opaque(limits.nested(|| self.read_subscript())?));
        } else if self.eat("{") {
            limits.nested(|| self.read_braced_parameter(word, quoted))?;
        } else if !quoted && self.eat("'") {
            let text = escapes::read_ansi_c(self).ok_or_else(|| unclosed("'"))?;
            word.push_quoted(&text.replace(crate::is_noncharacter, ""));
            word.0.extend(text.contains(crate::is_noncharacter).then_some(Piece::Noncharacter));
        } else if !quoted && self.eat("\"") {
            self.read_double_quoted(word)?;
        } else {
            self.read_plain_parameter(word, quoted);
        }
        Ok(())
    }
}

pub(crate) fn unclosed(closer: &str) -> Unreadable {
    Unreadable::new(format!("a closing `{closer}` is missing"))
}

pub(crate) fn stray(character: &str) -> Unreadable {
    Unreadable::new(format!("a word in it holds a bare `{}`", character.escape_default()))
}
