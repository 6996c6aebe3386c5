//! The statements of JavaScript and TypeScript.

use super::Language;
use super::parser::Parser;
use super::tokens::Kind;
use super::tree::{Block, Expression, Item, Statement};

impl<'a> Parser<'a> {
    pub fn javascript_statements(&mut self) -> Block<'a> {
        self.statements_while(|_| true)
    }

    fn statements_while(&mut self, goes_on: impl Fn(&Self) -> bool) -> Block<'a> {
        let mut block = Block::new();
        self.repeat(goes_on, |parser| block.extend(parser.javascript_statement()));
        block
    }

    fn body(&mut self) -> Block<'a> {
        if self.next() == "{" {
            return self.inside(Self::javascript_statements);
        }
        let statement = self.deeper(Self::javascript_statement);
        self.eat(";");
        statement.into_iter().collect()
    }

    fn javascript_statement(&mut self) -> Option<Statement<'a>> {
        // PHP's `switch` and `try` are read here.
        if self.language == Language::Php {
            return self.statement_with_sigils();
        }
        if self.eat("export") && self.eat("default") {
            return Some(Statement::Declare(Expression::Name("default"), self.expression()));
        }
        if self.ahead(1) == "function" {
            self.eat("async");
        }
        if self.next() == "import" && self.ahead(2) == "=" {
            return Some(self.declarations());
        }
        let name = self.ahead(if self.ahead(1) == "*" { 2 } else { 1 });
        let is_named = name.starts_with(|it: char| it.is_alphabetic() || it == '_');
        Some(match self.next() {
            ";" => return None,
            // The end of `export … from`.
            "from" if self.token(1).is_some_and(|token| matches!(token.kind, Kind::Text(_))) => {
                self.position += 1;
                let Kind::Text(module) = self.take() else { return None };
                Statement::Evaluate(Expression::Import(module))
            }
            "{" => Statement::Group(self.body()),
            // Only the calls of the other languages are read, wherever they stand.
            _ if self.language == Language::Other => Statement::Evaluate(self.expression()),
            "function" => Statement::Hoist(name, self.primary()),
            "class" => Statement::Declare(Expression::Name(name), self.primary()),
            "type" | "interface" | "declare" if is_named => {
                self.skip_type(&[]);
                return None;
            }
            "import" if !matches!(name, "(" | ".") => self.javascript_import()?,
            "const" | "let" | "var" => self.declarations(),
            "if" => self.javascript_if(),
            "for" => self.javascript_for(),
            "switch" => self.switch(),
            "try" => self.javascript_try(),
            "while" | "do" | "return" | "throw" | "break" | "continue" => self.jump_or_loop(),
            _ => Statement::Evaluate(self.expression()),
        })
    }

    fn jump_or_loop(&mut self) -> Statement<'a> {
        match self.word() {
            "while" => Statement::While(self.inside(Self::expression), self.body()),
            "do" => Statement::While(Expression::Unknown, self.body()),
            "return" if self.starts_line() => Statement::Return(Expression::Name("undefined")),
            "return" => Statement::Return(self.expression()),
            "throw" => Statement::Raise(self.expression()),
            _ => Statement::Leave,
        }
    }

    fn declarations(&mut self) -> Statement<'a> {
        self.position += 1;
        let mut block = Block::new();
        while block.is_empty() || self.eat(",") {
            let pattern = self.declared_pattern();
            let value = if self.eat("=") { self.expression() } else { Expression::Name("undefined") };
            block.push(Statement::Declare(pattern, value));
        }
        Statement::Group(block)
    }

    fn javascript_if(&mut self) -> Statement<'a> {
        let mut arms = Vec::new();
        while self.eat("if") {
            arms.push((self.inside(Self::expression), self.body()));
            if !self.eat("else") {
                return Statement::If(arms);
            }
        }
        arms.push((Expression::Name("true"), self.body()));
        Statement::If(arms)
    }

    fn javascript_for(&mut self) -> Statement<'a> {
        self.position += 1;
        self.eat("await");
        let (pattern, items) = self.inside(|parser| {
            parser.position += usize::from(matches!(parser.next(), "const" | "let" | "var"));
            let pattern = parser.declared_pattern();
            (pattern, if parser.eat("of") { parser.expression() } else { Expression::Unknown })
        });
        Statement::For(pattern, items, self.body())
    }

    pub fn switch(&mut self) -> Statement<'a> {
        self.position += 1;
        let (subject, mut arms) = (self.inside(Self::expression), Vec::new());
        let is_at_label = |parser: &Self| matches!(parser.next(), "case" | "default");
        let read_arm = |parser: &mut Self| {
            let label = (parser.word() == "case").then(|| parser.expression());
            parser.eat(":");
            arms.push((label.into_iter().collect(), parser.statements_while(|parser| !is_at_label(parser))));
        };
        self.inside(|parser| parser.repeat(|_| true, read_arm));
        Statement::Switch(subject, arms)
    }

    pub fn javascript_try(&mut self) -> Statement<'a> {
        self.position += 1;
        let (body, mut handlers) = (self.body(), Vec::new());
        while self.eat("catch") {
            if self.next() == "(" {
                self.skip();
            }
            handlers.push(self.body());
        }
        let finally = if self.eat("finally") { self.body() } else { Block::new() };
        Statement::Try { body, handlers, finally }
    }

    fn javascript_import(&mut self) -> Option<Statement<'a>> {
        self.position += 1;
        let is_type = self.eat("type");
        let mut patterns = Vec::new();
        self.repeat(
            |parser| !parser.is_at_string() && parser.next() != ";",
            |parser| match parser.next() {
                "{" => patterns.push(Expression::Record(parser.inside(Self::imported_names))),
                "from" | "*" | "," => {}
                _ if parser.eat("as") => patterns.push(Expression::Name(parser.word())),
                _ => {
                    let value = Expression::Name(parser.word());
                    patterns.push(Expression::Record(vec![Item {
                        key: Some("default".into()),
                        value,
                        is_spread: false,
                    }]));
                }
            },
        );
        let Kind::Text(module) = self.take() else { return None };
        if patterns.is_empty() {
            patterns.push(Expression::Unknown);
        }
        // A default import and a list of names are all that one statement can have.
        let declare = |pattern| Statement::Declare(pattern, Expression::Import(module.clone()));
        (!is_type).then(|| Statement::Group(patterns.into_iter().take(2).map(declare).collect()))
    }
}
