//! Names, literals and calls, which in Ruby and Perl need no brackets.

use super::super::Language;
use super::super::parser::Parser;
use super::super::tokens::Kind;
use super::super::tree::{Expression, Item, Statement};
use super::{BLOCK, call, has_sigil, is_connective, value_of_block};
use crate::pattern::listed;

/// Perl's functions that take one value, so that an operator after it isn't theirs.
const TAKES_ONE: &str =
    "defined exists delete scalar ref length lc uc shift pop keys values chdir rmdir caller -e -f -d";
/// Perl's functions whose first argument is a list as a whole.
const TAKES_LIST: &str = "push unshift splice shift pop scalar defined keys values";
/// In PHP, these need no brackets.
const CONSTRUCTS: &str = "echo print require require_once include include_once";

impl<'a> Parser<'a> {
    pub(super) fn is_ruby(&self) -> bool {
        self.language == Language::Ruby
    }

    pub(super) fn is_perl(&self) -> bool {
        self.language == Language::Perl
    }

    pub(super) fn offset(&self) -> usize {
        self.token(0).map_or(0, |token| token.offset)
    }

    /// Only in Ruby does a line's end end anything.
    pub(super) fn is_past_line(&self) -> bool {
        self.is_done() || (self.is_ruby() && self.starts_line())
    }

    /// With `and` and `or`, which bind less tightly than a call without brackets.
    pub(super) fn condition(&mut self) -> Expression<'a> {
        let depth = self.depth;
        let mut left = self.expression();
        while matches!(self.next(), "and" | "or") && self.descend() {
            left = Expression::Binary(self.word(), Box::new([left, self.expression()]));
        }
        self.depth = depth;
        left
    }

    pub(in super::super) fn term(&mut self) -> Expression<'a> {
        let (depth, offset) = (self.depth, self.offset());
        let mut left = self.deeper(Self::first_of_term);
        while self.term_goes_on() && self.descend() {
            left = match self.next() {
                "(" => call(left, self.bracketed_items(), offset),
                "[" | "{" => self.inside(|parser| parser.element(left)),
                "++" | "--" => {
                    self.position += 1;
                    Expression::Assign("++", Box::new([left, Expression::Unknown]))
                }
                _ => self.member_of(left),
            };
        }
        self.depth = depth;
        left
    }

    fn term_goes_on(&self) -> bool {
        match self.next() {
            "." => true,
            _ if self.is_past_line() => false,
            "::" | "++" | "--" => true,
            "(" | "[" => self.span() > 1,
            "{" => self.is_perl() && self.span() > 1,
            _ => false,
        }
    }

    fn element(&mut self, owner: Expression<'a>) -> Expression<'a> {
        let is_bare_key = self.is_perl() && self.token(1).is_none() && self.next().starts_with(char::is_alphabetic);
        let index = if is_bare_key { Expression::Text(self.word().into()) } else { self.expression() };
        if self.is_done() { Expression::Index(Box::new([owner, index])) } else { Expression::Unknown }
    }

    fn member_of(&mut self, owner: Expression<'a>) -> Expression<'a> {
        let (offset, is_method) = (self.offset(), self.next() == ".");
        self.position += 1;
        let name = self.word();
        let member = Expression::Member(Box::new(owner), name.trim_start_matches('$'));
        let is_called = match self.language {
            Language::Ruby => is_method && !matches!(self.next(), "=" | "||=" | "+="),
            Language::Perl => is_method,
            _ => false,
        };
        match self.next() {
            "(" if !self.is_past_line() => self.call_of(member, offset),
            _ if is_called && self.is_ruby() => self.call_of(member, offset),
            _ if is_called => call(member, Vec::new(), offset),
            _ => member,
        }
    }

    fn first_of_term(&mut self) -> Expression<'a> {
        let offset = self.offset();
        match self.next() {
            "\\" | "@" => self.referred(),
            "(" if self.is_ruby() => {
                let mut body = self.inside(Self::statements);
                if let [Statement::Evaluate(value)] = body.as_mut_slice() {
                    return std::mem::take(value);
                }
                value_of_block(body, offset)
            }
            "(" => {
                let mut items = self.bracketed_items();
                let is_alone = items.len() == 1;
                items.pop_if(|item| is_alone && item.key.is_none()).map_or_else(|| collection(items), |item| item.value)
            }
            "[" => collection(self.bracketed_items()),
            "{" => Expression::Record(self.bracketed_items()),
            "::" => {
                self.position += 1;
                self.deeper(Self::first_of_term)
            }
            "" => self.strings(),
            _ if self.is_ruby() && !self.is_at_word() => self.ruby_block_value(),
            word if !self.is_at_word() || is_connective(word) && word != "do" => Expression::Unknown,
            word if has_sigil(word) => self.variable(),
            _ => self.function_value().unwrap_or_else(|| self.named_term()),
        }
    }

    /// A reference and what it refers to are one thing here.
    fn referred(&mut self) -> Expression<'a> {
        self.position += 1;
        match self.next() {
            "{" if self.span() == 3 && self.ahead(1).starts_with(char::is_alphabetic) => {
                self.inside(|parser| Expression::Scalar(parser.word()))
            }
            "{" => self.inside(Self::expression),
            _ => self.deeper(Self::first_of_term),
        }
    }

    /// Perl's arrays and hashes are kept without a sigil, since an element has another one than the whole.
    pub(super) fn variable(&mut self) -> Expression<'a> {
        let name = self.word();
        let is_collection = !name.starts_with('$') || matches!(self.next(), "[" | "{") && !self.follows_arrow(name);
        match name {
            "$this" if !self.is_perl() => Expression::Name("this"),
            _ if self.is_ruby() && name.starts_with('@') => {
                Expression::Member(Box::new(Expression::Name("this")), name)
            }
            _ if self.is_perl() && is_collection => Expression::Name(name.get(1..).unwrap_or_default()),
            _ => Expression::Name(name),
        }
    }

    /// The `->` before a subscript is no token, so it shows only as a gap after the name.
    fn follows_arrow(&self, name: &str) -> bool {
        self.previous_offset() + name.len() < self.offset()
    }

    fn named_term(&mut self) -> Expression<'a> {
        let offset = self.offset();
        let name = self.word();
        match (self.language, name) {
            (Language::Perl, "my" | "our" | "state") => return self.declaration(),
            (Language::Perl, "local") | (Language::Php, "new" | "clone") => return self.deeper(Self::term),
            (Language::Perl, "do" | "eval" | "try") if self.next() == "{" => {
                let (body, handlers) = (self.inside(Self::statements), vec![Vec::new()]);
                let body =
                    if name == "do" { body } else { vec![Statement::Try { body, handlers, finally: Vec::new() }] };
                return value_of_block(body, offset);
            }
            (Language::Php, "array" | "list") if self.next() == "(" => return collection(self.bracketed_items()),
            (Language::Php, "static") | (Language::Php | Language::Ruby, "self") => return Expression::Name("this"),
            (_, "nil" | "undef" | "NULL") if self.next() != "(" => return Expression::Name("null"),
            (Language::Php, "TRUE") => return Expression::Name("true"),
            (Language::Php, "FALSE") => return Expression::Name("false"),
            _ if name.starts_with(|it: char| it.is_ascii_digit()) || name == "-1" => return Expression::Name(name),
            _ => {}
        }
        let mut callee = Expression::Name(name);
        while self.is_perl() && self.next() == "::" && self.descend() {
            self.position += 1;
            callee = Expression::Member(Box::new(callee), self.word());
        }
        let is_called = match self.language {
            _ if listed("exit exit! die abort raise fail", name) || name == BLOCK => true,
            // Before `->`, it is a class.
            Language::Perl => (self.next() != "." || name == "shift") && !name.starts_with("__"),
            Language::Ruby => self.is_at_argument() || (matches!(self.next(), "(" | "{" | "do") && !self.starts_line()),
            _ => listed(CONSTRUCTS, name),
        };
        if is_called { self.call_of(callee, offset) } else { callee }
    }

    /// From after Perl's `my`.
    fn declaration(&mut self) -> Expression<'a> {
        let sigil = self.next().chars().next();
        let pattern = if sigil == Some('(') { Expression::List(self.bracketed_items()) } else { self.variable() };
        let value = match (self.eat("="), sigil) {
            (true, Some('$')) => self.expression(),
            (true, Some('%')) => match self.expression() {
                Expression::List(items) if items.is_empty() => Expression::Record(items),
                value => value,
            },
            (true, _) => list_of(self.expression()),
            (false, Some('$')) => Expression::Name("null"),
            (false, Some('%')) => Expression::Record(Vec::new()),
            (false, _) => Expression::List(Vec::new()),
        };
        Expression::Assign("my", Box::new([pattern, value]))
    }

    fn is_at_argument(&self) -> bool {
        let is_value = match self.next() {
            _ if self.is_at_word() => !is_connective(self.next()),
            "" => matches!(self.token(0).map(|it| &it.kind), Some(Kind::Text(_) | Kind::Template(..) | Kind::Pattern)),
            "(" => self.language == Language::Php,
            symbol => matches!(symbol, "@" | "..." | "\\" | "!" | "~" | "->"),
        };
        is_value && !self.is_past_line()
    }

    /// From after the callee.
    fn call_of(&mut self, callee: Expression<'a>, offset: usize) -> Expression<'a> {
        let name = if let Expression::Name(name) = callee { name } else { "" };
        let mut arguments = Vec::new();
        if self.is_perl() && self.next() == "{" {
            arguments.push(Item::plain(self.block()));
            self.eat(",");
        }
        let is_construct = self.language == Language::Php && listed(CONSTRUCTS, name);
        if self.next() == "(" && !self.is_past_line() && !is_construct {
            arguments.extend(self.bracketed_items());
        } else if self.is_perl() && listed(TAKES_ONE, name) {
            arguments.extend(self.is_at_argument().then(|| Item::plain(self.deeper(Self::term))));
        } else if self.is_at_argument() {
            let was_in_arguments = std::mem::replace(&mut self.is_in_bare_arguments, true);
            arguments.push(self.argument(Self::expression));
            while self.eat(",") {
                arguments.push(self.argument(Self::expression));
            }
            self.is_in_bare_arguments = was_in_arguments;
        }
        if let Some(first) = arguments.first_mut().filter(|_| self.is_perl() && listed(TAKES_LIST, name)) {
            first.is_spread = false;
        }
        // In `a b.c do`, the block is for `a`.
        let has_block = self.next() == "{" || (self.next() == "do" && !self.is_in_bare_arguments);
        if self.is_ruby() && has_block && self.span() > 1 && !self.starts_line() {
            arguments.push(Item { key: Some(BLOCK.into()), value: self.block(), is_spread: false });
        }
        call(callee, arguments, offset)
    }

    pub(super) fn bracketed_items(&mut self) -> Vec<Item<'a>> {
        let mut items = Vec::new();
        let mut read_item = |parser: &mut Self| {
            // As in `map({ … } @list)`.
            let is_block = parser.is_perl() && parser.next() == "{" && !matches!(parser.ahead(parser.span()), "," | "");
            items.push(if is_block { Item::plain(parser.block()) } else { parser.argument(Self::condition) });
            parser.eat(",");
        };
        self.inside(|parser| parser.repeat(|_| true, &mut read_item));
        items
    }

    fn argument(&mut self, read: fn(&mut Self) -> Expression<'a>) -> Item<'a> {
        if let Some(block) = self.symbol_as_block() {
            return Item { key: Some(BLOCK.into()), value: block, is_spread: false };
        }
        // Perl spreads every list that isn't behind a reference.
        let is_flattened = self.is_perl() && !self.next().starts_with(['$', '[', '{', '\\']);
        let is_spread = self.eat("...") || is_flattened;
        let first = read(self);
        if !self.eat("=>") && !self.eat(":") {
            return Item { key: None, value: first, is_spread };
        }
        let key = match first {
            Expression::Text(key) => key,
            Expression::Name(key) if !has_sigil(key) => key.into(),
            _ => crate::value::UNKNOWN.as_str().into(),
        };
        Item { key: Some(key), value: read(self), is_spread: false }
    }
}

fn collection(items: Vec<Item>) -> Expression {
    if items.first().is_some_and(|item| item.key.is_some()) {
        Expression::Record(items)
    } else {
        Expression::List(items)
    }
}

/// What Perl makes of a value where it wants a list.
pub(super) fn list_of(value: Expression) -> Expression {
    Expression::List(vec![Item { key: None, value, is_spread: true }])
}
