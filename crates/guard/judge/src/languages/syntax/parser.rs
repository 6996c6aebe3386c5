//! The place in the tokens. Brackets are paired first, so a misreading ends with the brackets around it.

use super::Language;
use super::tokens::{Kind, Token};

const DEEPEST: usize = 80;

pub(super) struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    /// For each opening bracket, the position of its closing one. For any other token, its own.
    closers: Vec<usize>,
    pub position: usize,
    /// The end of the brackets that are being read.
    end: usize,
    pub language: Language,
    pub depth: usize,
    pub has_cut: bool,
    /// Whether each bracket is closed by one of its own kind.
    pub is_balanced: bool,
    /// Whether a call without brackets is being read, to which Ruby gives a `do` block.
    pub is_in_bare_arguments: bool,
}

/// What closes the token, if it opens brackets.
pub(super) fn closer_of(token: &Token) -> Option<&'static str> {
    match token.kind {
        Kind::Symbol("(") => Some(")"),
        Kind::Symbol("[") => Some("]"),
        Kind::Symbol("{") => Some("}"),
        Kind::Symbol(keyword) if keyword.starts_with(char::is_alphabetic) && keyword != "end" => Some("end"),
        _ => None,
    }
}

pub(super) fn is_closer(token: &Token) -> bool {
    matches!(token.kind, Kind::Symbol(")" | "]" | "}" | "end"))
}

impl<'a> Parser<'a> {
    pub fn new(tokens: Vec<Token<'a>>, language: Language, depth: usize) -> Self {
        let mut closers: Vec<usize> = (0..tokens.len()).collect();
        let (mut open, mut is_balanced) = (Vec::new(), true);
        for (position, token) in tokens.iter().enumerate() {
            open.extend(closer_of(token).map(|closer| (position, closer)));
            if is_closer(token) {
                let opener = open.pop();
                is_balanced &= opener.is_some_and(|(_, closer)| closer == token.spelling());
                if let Some(closer) = opener.and_then(|(opener, _)| closers.get_mut(opener)) {
                    *closer = position;
                }
            }
        }
        let (end, has_cut, is_balanced) = (tokens.len(), !open.is_empty(), is_balanced && open.is_empty());
        Self { end, tokens, closers, position: 0, language, depth, has_cut, is_balanced, is_in_bare_arguments: false }
    }

    pub fn is_python(&self) -> bool {
        self.language == Language::Python
    }

    pub fn token(&self, ahead: usize) -> Option<&Token<'a>> {
        self.tokens.get(..self.end)?.get(self.position + ahead)
    }

    pub fn previous_offset(&self) -> usize {
        self.tokens.get(self.position.wrapping_sub(1)).map_or(0, |token| token.offset)
    }

    pub fn ahead(&self, ahead: usize) -> &'a str {
        self.token(ahead).map_or("", Token::spelling)
    }

    pub fn next(&self) -> &'a str {
        self.ahead(0)
    }

    pub fn is_done(&self) -> bool {
        self.position >= self.end
    }

    pub fn starts_line(&self) -> bool {
        self.token(0).is_none_or(|token| token.indent.is_some())
    }

    pub fn is_at_word(&self) -> bool {
        matches!(self.token(0), Some(Token { kind: Kind::Word(_), .. }))
    }

    pub fn is_at_string(&self) -> bool {
        matches!(self.token(0), Some(Token { kind: Kind::Text(_) | Kind::Template(..), .. }))
    }

    pub fn eat(&mut self, spelling: &str) -> bool {
        let is_there = self.next() == spelling;
        self.position += usize::from(is_there);
        is_there
    }

    /// Empty if no word comes next.
    pub fn word(&mut self) -> &'a str {
        let word = if self.is_at_word() { self.next() } else { "" };
        self.position += usize::from(!word.is_empty());
        word
    }

    pub fn take(&mut self) -> Kind<'a> {
        let token = self.tokens.get_mut(..self.end).and_then(|tokens| tokens.get_mut(self.position));
        self.position += usize::from(token.is_some());
        token.map(|token| std::mem::take(&mut token.kind)).unwrap_or_default()
    }

    /// How many tokens the next one spans: more than one if it opens brackets.
    pub fn span(&self) -> usize {
        self.closers.get(self.position).map_or(1, |closer| closer + 1 - self.position)
    }

    pub fn skip(&mut self) {
        self.position = self.end.min(self.position + self.span());
    }

    /// Reads what is between the brackets that come next, and goes on after them.
    pub fn inside<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.is_done() || self.span() == 1 {
            return T::default();
        }
        let closer = self.position + self.span() - 1;
        let outer_end = std::mem::replace(&mut self.end, closer);
        self.position += 1;
        let was_in_arguments = std::mem::take(&mut self.is_in_bare_arguments);
        let contents = self.deeper(read);
        (self.position, self.end, self.is_in_bare_arguments) = (closer + 1, outer_end, was_in_arguments);
        contents
    }

    pub fn deeper<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.depth;
        let contents = if self.descend() { read(self) } else { T::default() };
        self.depth = depth;
        contents
    }

    /// Counts one more level of the tree, if there is room for it.
    pub fn descend(&mut self) -> bool {
        self.depth += 1;
        self.has_cut |= self.depth > DEEPEST;
        self.depth <= DEEPEST
    }

    /// Reads one thing after another while `goes_on`, and passes over any token that `read` can't use.
    pub fn repeat(&mut self, goes_on: impl Fn(&Self) -> bool, mut read: impl FnMut(&mut Self)) {
        while !self.is_done() && goes_on(self) {
            let start = self.position;
            read(self);
            if self.position == start {
                self.skip();
            }
        }
    }

    /// Passes over a type, up to one of `ends` or the end of its line.
    pub fn skip_type(&mut self, ends: &[&str]) {
        let (mut open_angles, mut is_unfinished) = (0_usize, true);
        while !self.is_done() {
            let next = self.next();
            let is_over = ends.contains(&next) || (self.starts_line() && !matches!(next, "|" | "&"));
            if next == ";" || (open_angles == 0 && !is_unfinished && is_over) {
                return;
            }
            open_angles = (open_angles + usize::from(next == "<")).saturating_sub(usize::from(next == ">"));
            is_unfinished = matches!(next, "|" | "&" | "=>" | "=");
            self.skip();
        }
    }
}
