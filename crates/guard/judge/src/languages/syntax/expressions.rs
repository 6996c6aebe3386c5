//! Expressions, in which the languages differ little.

use super::Language;
use super::parser::Parser;
use super::tokens::{Kind, Token};
use super::tree::{Call, Expression, Item};

const COMPARISON: u8 = 3;
/// How far the `>` of `query<Row>(…)` is looked for.
const LONGEST_TYPE_ARGUMENTS: usize = 32;

impl<'a> Parser<'a> {
    pub fn expression(&mut self) -> Expression<'a> {
        self.deeper(|parser| {
            let left = parser.choice();
            let operator = parser.next();
            let assigns = matches!(operator, "=" | ":=" | "+=" | "-=" | "*=" | "/=" | "|=" | "||=" | "??=" | "<<");
            if !assigns || (parser.is_python() && operator != ":=") {
                return left;
            }
            parser.position += 1;
            Expression::Assign(operator, Box::new([left, parser.expression()]))
        })
    }

    fn choice(&mut self) -> Expression<'a> {
        let first = self.binary(0);
        if self.is_python() && !self.starts_line() && self.eat("if") {
            let condition = self.binary(0);
            self.eat("else");
            Expression::Choice(Box::new([condition, first, self.expression()]))
        } else if self.eat("?") {
            let chosen = self.expression();
            self.eat(":");
            Expression::Choice(Box::new([first, chosen, self.expression()]))
        } else {
            first
        }
    }

    /// Takes the operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: u8) -> Expression<'a> {
        let depth = self.depth;
        let mut left = self.unary();
        while let Some((operator, strength)) = self.operator().filter(|(_, strength)| *strength > floor) {
            if !self.descend() {
                break;
            }
            self.position += 1 + usize::from(operator.contains(' '));
            left = Expression::Binary(operator, Box::new([left, self.binary(strength)]));
        }
        self.depth = depth;
        left
    }

    fn operator(&self) -> Option<(&'a str, u8)> {
        let operator = match self.next() {
            _ if matches!(self.language, Language::Python | Language::Ruby) && self.starts_line() => return None,
            "and" | "or" | "in" if self.language.has_sigils() => return None,
            "not" if self.ahead(1) == "in" => "not in",
            "is" if self.ahead(1) == "not" => "is not",
            operator => operator,
        };
        let strength = match operator {
            "||" | "??" | "or" => 1,
            "&&" | "and" => 2,
            "==" | "!=" | "===" | "!==" | "<" | ">" | "<=" | ">=" | "in" | "not in" | "is" | "is not" => COMPARISON,
            "instanceof" | "=~" | "!~" | "|" | "&" | "^" => 4,
            "+" | "-" => 5,
            "*" | "/" | "%" | "**" => 6,
            _ => return None,
        };
        Some((operator, strength))
    }

    fn unary(&mut self) -> Expression<'a> {
        let prefixes: &[&str] = match self.language {
            Language::Python => &["await", "async", "yield"],
            Language::JavaScript | Language::Other => &["await", "async", "yield", "new", "void"],
            Language::Ruby | Language::Perl | Language::Php => &[],
        };
        while prefixes.contains(&self.next()) {
            self.position += 1;
        }
        if self.eat("not") {
            Expression::Not(Box::new(self.deeper(|parser| parser.binary(COMPARISON - 1))))
        } else if self.eat("!") {
            Expression::Not(Box::new(self.deeper(Self::unary)))
        } else if matches!(self.next(), "-" | "+" | "~" | "++" | "--" | "typeof") {
            self.position += 1;
            Expression::Opaque(vec![self.deeper(Self::unary)])
        } else if self.language.has_sigils() {
            self.term()
        } else {
            self.postfix()
        }
    }

    pub fn postfix(&mut self) -> Expression<'a> {
        let depth = self.depth;
        let mut offset = self.token(0).map_or(0, |token| token.offset);
        let mut left = self.primary();
        while self.has_suffix() && self.descend() {
            if matches!(self.next(), "." | "?.") {
                offset = self.token(0).map_or(offset, |token| token.offset);
            }
            left = self.suffix(left, offset);
        }
        self.depth = depth;
        left
    }

    fn has_suffix(&self) -> bool {
        let is_typed = self.language == Language::JavaScript;
        match self.next() {
            "." | "?." => true,
            _ if self.starts_line() => false,
            "(" | "[" => self.span() > 1,
            "::" | "->" => self.language == Language::Other,
            "!" | "as" | "satisfies" | "++" | "--" => is_typed,
            "<" => is_typed && self.type_arguments_length().is_some(),
            _ => !self.is_python() && self.is_at_string(),
        }
    }

    fn suffix(&mut self, left: Expression<'a>, offset: usize) -> Expression<'a> {
        let call = |callee, arguments, is_tag| Expression::Call(Box::new(Call { callee, arguments, is_tag, offset }));
        match self.next() {
            "(" => call(left, self.inside(|parser| parser.items(false)), false),
            "[" => self.inside(|parser| parser.subscript(left)),
            // Lua needs no brackets.
            "" => call(left, vec![Item::plain(self.primary())], self.language == Language::JavaScript),
            "<" => {
                self.position += self.type_arguments_length().unwrap_or(1);
                left
            }
            operator => {
                self.position += 1;
                match operator {
                    "++" | "--" => Expression::Assign(operator, Box::new([left, Expression::Unknown])),
                    "as" | "satisfies" => {
                        self.skip_type(&[",", "||", "??", "&&", "?", ":"]);
                        left
                    }
                    _ if operator == "!" || !self.is_at_word() => left,
                    _ => Expression::Member(Box::new(left), self.word()),
                }
            }
        }
    }

    pub fn type_arguments_length(&self) -> Option<usize> {
        let spellings = (0..LONGEST_TYPE_ARGUMENTS).map(|ahead| self.ahead(ahead));
        let is_applied = |ahead: usize| {
            matches!(self.token(ahead), Some(Token { kind: Kind::Symbol("(") | Kind::Template(..), .. }))
        };
        let mut possible = spellings.take_while(|it| !matches!(*it, "(" | ")" | "&&" | "||")).enumerate();
        possible.find(|(ahead, spelling)| *spelling == ">" && is_applied(ahead + 1)).map(|(ahead, _)| ahead + 1)
    }

    fn subscript(&mut self, left: Expression<'a>) -> Expression<'a> {
        let index = self.expression();
        match (self.eat(":"), self.is_done()) {
            (false, true) => Expression::Index(Box::new([left, index])),
            (true, true) => Expression::Tail(Box::new([left, index])),
            _ => Expression::Opaque(vec![left, index]),
        }
    }

    pub fn primary(&mut self) -> Expression<'a> {
        if let Some(function) = self.function_expression() {
            return function;
        }
        match self.next() {
            "(" | "[" => {
                let is_round = self.next() == "(";
                let has_last_comma = self.span() > 2 && self.ahead(self.span() - 2) == ",";
                let mut items = self.inside(|parser| parser.items(false));
                let is_alone = |item: &mut Item| {
                    (is_round && !has_last_comma) || matches!(item.value, Expression::Comprehension(_))
                };
                match items.len() {
                    1 => items.pop_if(is_alone).map_or(Expression::List(items), |item| item.value),
                    _ => Expression::List(items),
                }
            }
            "{" => {
                let items = self.inside(|parser| parser.items(true));
                let is_set = self.is_python() && items.first().is_some_and(|it| it.key.is_none() && !it.is_spread);
                if is_set { Expression::List(items) } else { Expression::Record(items) }
            }
            _ if self.is_at_word() => Expression::Name(self.word()),
            "" => self.strings(),
            _ => Expression::Unknown,
        }
    }

    /// Python joins strings that follow one another.
    pub fn strings(&mut self) -> Expression<'a> {
        let first = self.string();
        let goes_on = |parser: &Self| parser.is_python() && parser.is_at_string() && !parser.starts_line();
        if !goes_on(self) {
            return first;
        }
        let mut pieces = vec![first];
        self.repeat(goes_on, |parser| pieces.push(parser.string()));
        Expression::Template(pieces)
    }

    fn string(&mut self) -> Expression<'a> {
        let (texts, codes) = match self.take() {
            Kind::Text(text) => return Expression::Text(text),
            Kind::Template(texts, codes) => (texts, codes),
            _ => return Expression::Unknown,
        };
        let (mut pieces, mut codes) = (Vec::new(), codes.into_iter());
        for text in texts {
            pieces.push(Expression::Text(text));
            if let Some(tokens) = codes.next() {
                let mut parser = Parser::new(tokens, self.language, self.depth);
                pieces.push(parser.expression());
                self.has_cut |= parser.has_cut;
            }
        }
        Expression::Template(pieces)
    }

    /// What stands between the commas of a call, a list or a record.
    fn items(&mut self, is_record: bool) -> Vec<Item<'a>> {
        let mut items = Vec::new();
        self.repeat(
            |_| true,
            |parser| {
                // A hole, as in `const [, , verb] = process.argv`.
                let item = if parser.next() == "," { Item::plain(Expression::Unknown) } else { parser.item(is_record) };
                items.push(item);
                parser.eat(",");
            },
        );
        items
    }

    fn item(&mut self, is_record: bool) -> Item<'a> {
        if self.eat("...") || self.eat("*") || self.eat("**") {
            return Item { key: None, value: self.expression(), is_spread: true };
        }
        let is_object = is_record && !self.is_python();
        if is_object && let Some((name, method)) = self.method() {
            return Item { key: Some(name.into()), value: method, is_spread: false };
        }
        let mut key = None;
        if self.is_at_word() && self.ahead(1) == if self.is_python() { "=" } else { ":" } {
            key = Some(self.word().into());
            self.position += 1;
        } else if is_object && self.is_at_word() {
            key = Some(self.next().into());
        }
        let mut value = self.expression();
        if is_record && self.eat(":") {
            key = Some(if let Expression::Text(text) = value { text } else { crate::value::UNKNOWN.as_str().into() });
            value = self.expression();
        }
        while self.is_python() && self.next() == "for" && self.descend() {
            let (pattern, items) = (self.loop_pattern(), self.binary(0));
            let condition = if self.eat("if") { self.binary(0) } else { Expression::Name("True") };
            value = Expression::Comprehension(Box::new([value, pattern, items, condition]));
        }
        Item { key, value, is_spread: false }
    }
}
