//! The statements of Perl and PHP, whose blocks stand between braces.

use super::super::parser::Parser;
use super::super::tree::{Block, Expression, Item, Statement};
use super::terms::list_of;

impl<'a> Parser<'a> {
    pub(super) fn braced_statement(&mut self) -> Option<Statement<'a>> {
        let (keyword, next, is_php) = (self.next(), self.ahead(1), !self.is_perl());
        Some(match keyword {
            ";" => return None,
            "{" => Statement::Group(self.inside(Self::statements)),
            // A label.
            _ if self.is_at_word() && next == ":" => {
                self.position += 2;
                return None;
            }
            "BEGIN" | "END" | "INIT" | "continue" if next == "{" => return None,
            "abstract" | "final" | "readonly" if is_php => return None,
            "sub" | "function" if next.starts_with(|it: char| it.is_alphabetic() || it == '_') => {
                Statement::Hoist(next, self.function_value()?)
            }
            "class" | "trait" | "interface" | "enum" if is_php => self.class_definition(),
            "use" if next == "constant" && self.ahead(3) == "=>" => {
                self.position += 2;
                let name = self.term();
                self.position += 1;
                self.constant(name)
            }
            "const" if is_php => {
                self.position += 1;
                let name = Expression::Text(self.word().into());
                self.eat("=");
                self.constant(name)
            }
            "use" | "no" => {
                self.repeat(|parser| parser.next() != ";", Self::skip);
                return None;
            }
            "package" | "namespace" | "declare" => {
                self.repeat(|parser| !matches!(parser.next(), ";" | "{"), Self::skip);
                return None;
            }
            "global" if is_php => {
                let mut names = Block::new();
                self.repeat(|parser| parser.next() != ";", |parser| names.push(Statement::Outer(parser.word())));
                Statement::Group(names)
            }
            "if" | "unless" => self.braced_if(),
            "while" | "until" => {
                self.position += 1;
                Statement::While(self.inside(|parser| parser.condition_of(keyword)), self.braced_body())
            }
            "do" if is_php => {
                self.position += 1;
                Statement::While(Expression::Unknown, self.braced_body())
            }
            "for" | "foreach" => self.braced_for(),
            "switch" if is_php => self.switch(),
            "try" if is_php => self.javascript_try(),
            _ => {
                let statement = self.unmodified_statement();
                if is_php { statement } else { self.with_modifiers(statement) }
            }
        })
    }

    /// As PHP's `define` would make it.
    fn constant(&mut self, name: Expression<'a>) -> Statement<'a> {
        let (offset, value) = (self.offset(), self.expression());
        Statement::Evaluate(super::call(
            Expression::Name("define"),
            vec![Item::plain(name), Item::plain(value)],
            offset,
        ))
    }

    fn braced_body(&mut self) -> Block<'a> {
        if self.next() == "{" {
            return self.inside(Self::statements);
        }
        // PHP's other form, as in `if (…): … endif`.
        if self.eat(":") {
            let body = self.statements_until("elseif else endif endwhile endfor endforeach");
            self.position += usize::from(self.next().starts_with("end"));
            return body;
        }
        let statement = self.statement_with_sigils();
        self.eat(";");
        statement.into_iter().collect()
    }

    fn braced_if(&mut self) -> Statement<'a> {
        let mut arms = Vec::new();
        while arms.is_empty() || matches!(self.next(), "elsif" | "elseif") || self.eat_else_before_if() {
            let keyword = self.word();
            arms.push((self.inside(|parser| parser.condition_of(keyword)), self.braced_body()));
        }
        if self.eat("else") {
            arms.push((Expression::Name("true"), self.braced_body()));
        }
        Statement::If(arms)
    }

    fn eat_else_before_if(&mut self) -> bool {
        self.ahead(1) == "if" && self.eat("else")
    }

    fn braced_for(&mut self) -> Statement<'a> {
        self.position += 1;
        let (pattern, items) = if self.is_perl() { self.perl_loop() } else { self.inside(Self::php_loop) };
        Statement::For(pattern, items, self.braced_body())
    }

    fn perl_loop(&mut self) -> (Expression<'a>, Expression<'a>) {
        self.position += usize::from(matches!(self.next(), "my" | "our"));
        let pattern = Expression::Name(if self.is_at_word() { self.word() } else { "$_" });
        self.eat("@");
        if (0..self.span()).any(|ahead| self.ahead(ahead) == ";") {
            self.skip();
            return Default::default();
        }
        (pattern, list_of(Expression::List(self.bracketed_items())))
    }

    /// Of `$list as $key => $item`, the key stays unknown.
    fn php_loop(&mut self) -> (Expression<'a>, Expression<'a>) {
        let items = self.expression();
        if !self.eat("as") {
            return Default::default();
        }
        let first = self.term();
        (if self.eat("=>") { self.term() } else { first }, items)
    }
}
