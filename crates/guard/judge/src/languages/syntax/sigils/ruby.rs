//! Ruby's statements.

use super::super::parser::Parser;
use super::super::tree::{Block, Expression, Item, Statement};
use super::value_of_block;

impl<'a> Parser<'a> {
    pub(super) fn ruby_statement(&mut self) -> Option<Statement<'a>> {
        if matches!(self.next(), "private" | "protected" | "private_class_method") && self.ahead(1) == "def" {
            self.position += 1;
        }
        let keyword = self.next();
        let statement = match keyword {
            ";" | "then" => return None,
            "def" if self.eat_word("def") => self.method_definition(true),
            "def" => self.inside(|parser| Some(parser.method_definition(false)))?,
            "class" | "module" => self.inside(Self::ruby_class)?,
            _ if self.span() > 1 && keyword.starts_with(char::is_alphabetic) => self.compound()?,
            _ => self.multiple_assignment().unwrap_or_else(|| self.unmodified_statement()),
        };
        Some(self.with_modifiers(statement))
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.is_at_word() && self.eat(word)
    }

    /// A lambda, or an `if` and its kin where a value is expected.
    pub(super) fn ruby_block_value(&mut self) -> Expression<'a> {
        let offset = self.offset();
        match self.next() {
            "->" => {
                self.position += 1;
                self.arrow()
            }
            "if" | "unless" | "case" | "begin" => value_of_block(self.compound().into_iter().collect(), offset),
            _ => Expression::Unknown,
        }
    }

    fn compound(&mut self) -> Option<Statement<'a>> {
        let keyword = self.next();
        self.inside(|parser| {
            Some(match keyword {
                "if" | "unless" => parser.ruby_if(keyword),
                "case" => parser.ruby_case(),
                "begin" => Statement::Group(parser.guarded_body(|body| body)),
                "while" | "until" => {
                    let condition = parser.condition_of(keyword);
                    parser.eat("do");
                    Statement::While(condition, parser.statements())
                }
                "for" => {
                    let pattern = Expression::Name(parser.word());
                    parser.eat("in");
                    let items = parser.expression();
                    parser.eat("do");
                    Statement::For(pattern, items, parser.statements())
                }
                // A block whose call wasn't understood.
                _ => return None,
            })
        })
    }

    fn clause(&mut self) -> Block<'a> {
        self.statements_until("elsif else when in rescue ensure")
    }

    fn ruby_if(&mut self, keyword: &str) -> Statement<'a> {
        let mut arms = vec![(self.condition_of(keyword), self.clause())];
        while self.eat("elsif") {
            arms.push((self.condition(), self.clause()));
        }
        self.with_else(arms)
    }

    fn with_else(&mut self, mut arms: Vec<(Expression<'a>, Block<'a>)>) -> Statement<'a> {
        if self.eat("else") {
            arms.push((Expression::Name("true"), self.clause()));
        }
        Statement::If(arms)
    }

    /// As an `if` on a variable that holds the subject.
    fn ruby_case(&mut self) -> Statement<'a> {
        const SUBJECT: &str = "case";
        let subject = if self.next() == "when" { Expression::Name("true") } else { self.expression() };
        self.eat(";");
        let mut arms = Vec::new();
        while matches!(self.next(), "when" | "in") {
            self.position += 1;
            let labels = self.comma_separated(Self::expression);
            let test = Expression::Binary("in", Box::new([Expression::Name(SUBJECT), Expression::List(labels)]));
            arms.push((test, self.clause()));
        }
        Statement::Group(vec![Statement::Declare(Expression::Name(SUBJECT), subject), self.with_else(arms)])
    }

    /// The rest of the brackets, with any `rescue` and `ensure`. `finish` is applied to the statements before those.
    pub(super) fn guarded_body(&mut self, finish: fn(Block<'a>) -> Block<'a>) -> Block<'a> {
        let mut body = finish(self.clause());
        let (mut handlers, mut finally) = (Vec::new(), Block::new());
        self.repeat(
            |_| true,
            |parser| match parser.word() {
                "ensure" => finally = parser.clause(),
                "else" => body.extend(parser.clause()),
                _ => handlers.push(parser.clause()),
            },
        );
        if handlers.is_empty() && finally.is_empty() { body } else { vec![Statement::Try { body, handlers, finally }] }
    }

    fn ruby_class(&mut self) -> Option<Statement<'a>> {
        // `class << self`, whose methods are the class's own.
        if self.eat("<<") {
            return Some(Statement::Group(self.statements()));
        }
        let mut name = self.word();
        while self.eat("::") {
            name = self.word();
        }
        let base = if self.eat("<") { self.term() } else { Expression::Name("object") };
        Some(Statement::Declare(Expression::Name(name), Expression::Class(Box::new(base), self.statements())))
    }

    /// `verb, *names = ARGV`.
    fn multiple_assignment(&mut self) -> Option<Statement<'a>> {
        const MOST_TOKENS: usize = 24;
        let is_target = |spelling: &str| spelling.starts_with(|it: char| it.is_alphabetic() || "_@,.".contains(it));
        let length = (0..MOST_TOKENS).find(|ahead| !is_target(self.ahead(*ahead)))?;
        if self.ahead(1) != "," || self.ahead(length) != "=" {
            return None;
        }
        let targets = self.comma_separated(Self::term);
        self.eat("=");
        let mut values = self.comma_separated(Self::expression);
        if let [only] = values.as_mut_slice() {
            only.is_spread = true;
        }
        Some(Statement::Declare(Expression::List(targets), Expression::List(values)))
    }

    fn comma_separated(&mut self, read: fn(&mut Self) -> Expression<'a>) -> Vec<Item<'a>> {
        let mut items = Vec::new();
        while items.is_empty() || self.eat(",") {
            items.push(Item { key: None, is_spread: self.eat("..."), value: read(self) });
        }
        items
    }
}
