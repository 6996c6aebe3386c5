//! Splits the code into tokens. Where the three languages spell one thing differently, the token has one spelling.
//!
//! A Ruby keyword that opens a block is a symbol, and so is its `end`, so that they are paired as brackets are.

use super::super::Language;
use super::super::tokens::{Kind, Token, is_word, symbol_length};
use super::{has_sigil, is_connective};
use crate::pattern::listed;

/// A spelling and the symbol that it gives. `^` stands for every operator whose result isn't worked out.
type Spellings = &'static [(&'static str, &'static str)];

const SHARED: Spellings = &[("<=>", "^"), (">>", "^"), ("&&=", "*="), ("=~", "=~"), ("!~", "!~")];
const RUBY: Spellings = &[("&.", "."), ("...", "^"), ("..", "^"), ("<<", "<<")];
const PERL_AND_PHP: Spellings = &[
    ("?->", "."),
    ("->", "."),
    ("...", "..."),
    ("..", "^"),
    (".=", "+="),
    (".", "+"),
    ("//=", "??="),
    ("//", "??"),
    ("?:", "||"),
    ("<<", "^"),
];

/// What the names of Ruby's operators are made of.
pub(super) const OPERATOR_MARKS: &[u8] = b"+-*/%<=>!~^&|`";

pub(super) struct Lexer<'a> {
    pub code: &'a str,
    pub position: usize,
    pub language: Language,
    /// How many strings are around the position.
    pub depth: u8,
    pub tokens: Vec<Token<'a>>,
    /// Where the code goes on, after the heredocs that this line opens.
    pub after_heredocs: Option<usize>,
    /// Whether a string or a heredoc has no end, or spans lines and ends where no string would.
    pub has_runaway: bool,
    /// How many more of those are taken for no string at all.
    cuts_left: u8,
    /// Where the token that is being read starts.
    start: usize,
    starts_line: bool,
    /// In the heading of a Ruby loop, a `do` opens nothing.
    is_in_heading: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(code: &'a str, position: usize, language: Language, depth: u8) -> Self {
        Self {
            code,
            position,
            language,
            depth,
            tokens: Vec::new(),
            after_heredocs: None,
            has_runaway: false,
            cuts_left: 0,
            start: position,
            starts_line: false,
            is_in_heading: false,
        }
    }

    /// One that has read all of the code.
    pub fn of_file(code: &'a str, language: Language, cuts_left: u8) -> Self {
        let start = if code.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let mut lexer = Self { cuts_left, ..Self::new(code, start, language, 0) };
        // Inline PHP has no opening tag.
        if language == Language::Php && code.contains("<?") {
            lexer.skip_page();
        }
        lexer.read(false);
        lexer
    }

    /// Notes a runaway, and says whether to take it for no string.
    pub fn cuts_runaway(&mut self) -> bool {
        let cuts = self.cuts_left > 0;
        (self.has_runaway, self.cuts_left) = (true, self.cuts_left.saturating_sub(1));
        cuts
    }

    pub fn rest(&self) -> &'a str {
        self.code.get(self.position..).unwrap_or_default()
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        let taken = self.rest().get(..length).unwrap_or(self.rest());
        self.position += taken.len();
        taken
    }

    pub fn take_while(&mut self, goes_on: fn(u8) -> bool) -> &'a str {
        self.take(self.rest().bytes().take_while(|byte| goes_on(*byte)).count())
    }

    fn skip_past(&mut self, end: &str) {
        self.take(self.rest().find(end).map_or(usize::MAX, |at| at + end.len()));
    }

    pub fn push(&mut self, kind: Kind<'a>) {
        let indent = std::mem::take(&mut self.starts_line).then(|| self.indent());
        self.tokens.push(Token { kind, offset: self.start, indent });
    }

    fn indent(&self) -> usize {
        let before = self.code.get(..self.start).unwrap_or_default().bytes().rev();
        before.take_while(|byte| matches!(byte, b' ' | b'\t')).map(|byte| if byte == b'\t' { 8 } else { 1 }).sum()
    }

    pub fn push_symbol(&mut self, symbol: &'a str) {
        self.push(Kind::Symbol(symbol));
    }

    pub fn last(&self) -> &'a str {
        self.tokens.last().map_or("", Token::spelling)
    }

    /// To the end of the code, or to the `}` that ends a string's piece of it.
    pub fn read(&mut self, is_piece: bool) {
        let mut open_braces = 0_usize;
        while let Some(first) = self.rest().bytes().next() {
            if self.skip_what_is_no_code() {
                continue;
            }
            if is_piece && first == b'}' && open_braces == 0 {
                return;
            }
            self.start = self.position;
            if !self.read_quoted() && !self.read_variable() && !self.read_word() {
                open_braces = (open_braces + usize::from(first == b'{')).saturating_sub(usize::from(first == b'}'));
                self.read_symbol();
            }
        }
    }

    fn skip_what_is_no_code(&mut self) -> bool {
        let (start, rest, is_php) = (self.position, self.rest(), self.language == Language::Php);
        let is_at_margin = self.code.get(..start).is_some_and(|before| before.is_empty() || before.ends_with('\n'));
        match rest.as_bytes() {
            [b'\n', ..] => {
                self.position = self.after_heredocs.take().unwrap_or(0).max(start + 1);
                self.starts_line = true;
                self.is_in_heading &= matches!(self.last(), "and" | "or" | "&&" | "||");
            }
            [b' ' | b'\t' | b'\r' | 0x0c, ..] => self.position += 1,
            [b'\\', b'\n', ..] => self.position += 2,
            [b'#', ..] if !is_php => _ = self.take_while(|byte| byte != b'\n'),
            // An attribute, with code after it.
            [b'#', b'[', ..] if first_line(rest).contains("] ") => self.skip_past("] "),
            // One whose arguments go on over several lines.
            [b'#', b'[', ..] if first_line(rest).ends_with(['(', '[', ',']) && start_of(rest, 4096).contains(")]") => {
                self.skip_past(")]");
            }
            [b'#', ..] | [b'/', b'/', ..] if is_php => {
                let mut pairs = rest.as_bytes().windows(2);
                self.take(pairs.position(|pair| matches!(pair, [b'\n', _] | b"?>")).unwrap_or(usize::MAX));
            }
            [b'/', b'*', ..] if is_php => self.skip_past("*/"),
            [b'?', b'>', ..] if is_php => {
                self.push_symbol(";");
                self.skip_page();
            }
            [b'=', letter, ..] if is_at_margin && !is_php && letter.is_ascii_alphabetic() => {
                self.skip_past(if self.language == Language::Ruby { "\n=end" } else { "\n=cut" });
                self.take_while(|byte| byte != b'\n');
            }
            // One of Perl's report formats.
            _ if is_at_margin && rest.starts_with("format ") && first_line(rest).ends_with('=') => {
                self.skip_past("\n.\n");
            }
            _ => {}
        }
        self.position > start
    }

    /// What stands outside PHP's tags is only printed.
    fn skip_page(&mut self) {
        while !self.rest().is_empty() {
            self.skip_past("<?");
            if self.rest().starts_with(['p', 'P', '=', ' ', '\n']) {
                self.take_while(|byte| byte.is_ascii_alphabetic());
                return;
            }
        }
    }

    /// Whether a value comes next, where the same character could be an operator: `/`, `%`, `<`, `*`, `&` or `?`.
    pub fn expects_value(&self) -> bool {
        let is_ruby = self.language == Language::Ruby;
        match self.tokens.last().map(|token| &token.kind) {
            _ if self.starts_line && (is_ruby || self.last() == "}") => true,
            None => true,
            Some(Kind::Symbol("def" | ".")) => false,
            Some(Kind::Symbol(symbol)) => !listed(") ] } end ++ --", symbol),
            Some(Kind::Word(word)) if is_connective(word) || listed("return not split grep", word) => true,
            Some(Kind::Word(word)) => {
                let is_name = !has_sigil(word) && !word.starts_with(|it: char| it.is_ascii_digit());
                let is_attached =
                    !self.rest().trim_start_matches(['/', '%', '<', '*', '&', '?']).starts_with([' ', '=']);
                is_name && self.follows_blank() && is_attached && !listed("shift time", word)
            }
            Some(_) => false,
        }
    }

    fn follows_blank(&self) -> bool {
        self.code.get(..self.position).is_some_and(|before| before.ends_with([' ', '\t']))
    }

    fn read_variable(&mut self) -> bool {
        let (is_perl, is_php) = (self.language == Language::Perl, self.language == Language::Php);
        let sigil = match self.rest().as_bytes() {
            [b'$', b'#', ..] if is_perl => 2,
            [b'@', b'@', ..] => 2,
            [b'$', ..] => 1,
            [b'@', ..] if !is_php => 1,
            [b'%', ..] if is_perl && self.expects_value() => 1,
            _ => return false,
        };
        let is_apart = self.follows_blank() || self.starts_line;
        let has_marks = is_perl || (!is_php && self.rest().starts_with('$'));
        self.position += sigil;
        match self.rest().as_bytes() {
            // As in `${(}`.
            [b'{', mark, b'}', ..] if is_perl && mark.is_ascii_punctuation() => self.position += 3,
            // What follows gives a reference.
            [b'{', ..] | [b'$', b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'{' | b'$', ..] if is_perl || is_php => {
                self.push_symbol("@");
                return true;
            }
            // The end of a prototype, and not the variable `$)`.
            [b')', ..] if !is_apart || is_prototype_mark(self.last()) => {}
            // One such as `$!` or `$'`.
            [mark, ..] if mark.is_ascii_punctuation() && *mark != b'_' && has_marks => self.position += 1,
            _ => _ = self.take_while(is_name),
        }
        self.push(Kind::Word(self.since_start()));
        true
    }

    fn since_start(&self) -> &'a str {
        self.code.get(self.start..self.position).unwrap_or_default()
    }

    fn read_word(&mut self) -> bool {
        let word = self.take_while(is_name);
        if word.is_empty() {
            return false;
        }
        if listed("__END__ __DATA__ __halt_compiler __HALT_COMPILER", word) {
            self.position = self.code.len();
            return true;
        }
        match self.language {
            Language::Ruby => self.ruby_word(),
            Language::Perl => self.perl_word(word),
            // Of a name with its namespace, only the last part is kept.
            _ if self.rest().starts_with('\\') => {}
            _ => self.push(Kind::Word(word)),
        }
        true
    }

    fn perl_word(&mut self, word: &'a str) {
        let next = self.rest().trim_start_matches([' ', '\t']);
        match word {
            _ if next.starts_with("=>") => self.push(Kind::Text(word.into())),
            _ if listed(". :: sub", self.last()) || next.starts_with('}') => self.push(Kind::Word(word)),
            "eq" => self.push_symbol("=="),
            "ne" => self.push_symbol("!="),
            "lt" | "gt" | "le" | "ge" | "cmp" | "x" | "xor" => self.push_symbol("^"),
            "q" | "qq" | "qw" | "qx" | "qr" | "m" | "s" | "tr" | "y" => self.read_perl_quote(word),
            _ => self.push(Kind::Word(word)),
        }
    }

    fn ruby_word(&mut self) {
        let rest = self.rest();
        self.position += usize::from(rest.starts_with(['?', '!']) && !rest.starts_with("!="));
        let (word, rest) = (self.since_start(), self.rest());
        if rest.starts_with(':') && !rest.starts_with("::") && self.last() != "?" {
            self.position += 1;
            self.push(Kind::Text(word.into()));
            return self.push_symbol("=>");
        }
        let starts_value = self.starts_line
            || match self.tokens.last().map(|token| &token.kind) {
                Some(Kind::Symbol(symbol)) => !listed(") ] } end", symbol),
                Some(Kind::Word(word)) => listed("then else and or not do", word),
                last => last.is_none(),
            };
        let is_bracket = match word {
            _ if listed(". :: def", self.last()) => false,
            "if" | "unless" | "while" | "until" => starts_value,
            "do" => !std::mem::take(&mut self.is_in_heading),
            "def" => !is_endless_definition(rest),
            _ => listed("class module begin case for end", word),
        };
        self.is_in_heading |= is_bracket && listed("while until for", word);
        self.push(if is_bracket { Kind::Symbol(word) } else { Kind::Word(word) });
    }

    fn read_symbol(&mut self) {
        let (rest, is_ruby) = (self.rest(), self.language == Language::Ruby);
        let expects_value = self.expects_value();
        let own = if is_ruby { RUBY } else { PERL_AND_PHP };
        let (length, symbol) = match rest.as_bytes() {
            // An operator that is called or defined as a method, as in `list.*` and `def /(other)`.
            [mark, ..] if is_ruby && matches!(self.last(), "." | "def") && OPERATOR_MARKS.contains(mark) => {
                let name = self.take_while(|byte| OPERATOR_MARKS.contains(&byte));
                return self.push(Kind::Word(name));
            }
            // PHP's ways to silence a call and to name a namespace.
            [b'@' | b'\\', ..] if self.language == Language::Php => (1, ""),
            [b'&', next, ..] if expects_value && *next != b'&' => (1, if is_ruby { "\\" } else { "" }),
            [b'*', b'*', ..] if is_ruby && expects_value => (2, "..."),
            [b'*', ..] if is_ruby && expects_value => (1, "..."),
            [b'-', b'>', b'[' | b'{' | b'(', ..] if self.language == Language::Perl => (2, ""),
            [b'-', b'1', next, ..] if expects_value && !is_name(*next) => {
                self.position += 2;
                return self.push(Kind::Word("-1"));
            }
            // A test of a file, as in `-d $folder`. Those that ask whether it is there are functions.
            [b'-', b'e' | b'f' | b'd', next, ..]
                if self.language == Language::Perl && expects_value && !is_name(*next) =>
            {
                let test = self.take(2);
                return self.push(Kind::Word(test));
            }
            [b'-', b'a'..=b'z' | b'A'..=b'Z', next, ..] if !is_ruby && expects_value && !is_name(*next) => (2, "~"),
            // In `rm_rf ["a"]` the brackets are an argument.
            [b'[', ..] if is_ruby && expects_value && !self.starts_line => {
                self.push_symbol("@");
                (1, "[")
            }
            _ => match SHARED.iter().chain(own).find(|(spelling, _)| rest.starts_with(spelling)) {
                Some((spelling, symbol)) => (spelling.len(), *symbol),
                None => (symbol_length(rest), rest.get(..symbol_length(rest)).unwrap_or_default()),
            },
        };
        self.position += length;
        self.is_in_heading &= symbol != ";";
        if !symbol.is_empty() {
            self.push_symbol(symbol);
        }
    }
}

pub(super) fn is_name(byte: u8) -> bool {
    is_word(byte) && byte != b'$'
}

fn is_prototype_mark(spelling: &str) -> bool {
    has_sigil(spelling) && !spelling.bytes().any(is_name)
}

/// Of a very long line, only its start.
fn first_line(text: &str) -> &str {
    start_of(text, 256).lines().next().unwrap_or_default()
}

fn start_of(text: &str, most_bytes: usize) -> &str {
    text.get(..text.floor_char_boundary(most_bytes)).unwrap_or_default()
}

/// `def area(side) = side * side` has no `end`.
fn is_endless_definition(after_keyword: &str) -> bool {
    let line = first_line(after_keyword).trim_start();
    let after_name = line.trim_start_matches(|it| it != '(' && it != ' ');
    let after_parameters = after_name.strip_prefix('(').and_then(|rest| rest.split_once(')'));
    after_parameters.map_or(after_name, |(_, rest)| rest).starts_with(" =")
}
