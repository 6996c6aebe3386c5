//! Functions, blocks and their parameters, and PHP's classes.

use super::super::Language;
use super::super::parser::Parser;
use super::super::tokens::Kind;
use super::super::tree::{Block, Expression, Function, Parameter, Statement, Takes};
use super::{BLOCK, call, returning_last};

fn parameter(name: &str, takes: Takes) -> Parameter<'_> {
    Parameter { pattern: Expression::Name(name), default: None, takes }
}

fn function<'a>(name: &'a str, parameters: Vec<Parameter<'a>>, body: Block<'a>) -> Expression<'a> {
    Expression::Function(Box::new(Function { name, parameters, body, decorators: Vec::new() }))
}

fn is_variable(word: &str, sigil: char) -> bool {
    word.strip_prefix(sigil).is_some_and(|name| name.starts_with(char::is_alphabetic))
}

impl<'a> Parser<'a> {
    /// Perl's `sub` or PHP's `function` or `fn`, if one comes next.
    pub(super) fn function_value(&mut self) -> Option<Expression<'a>> {
        if !matches!((self.language, self.next()), (Language::Perl, "sub") | (Language::Php, "function" | "fn")) {
            return None;
        }
        self.position += 1;
        let name = self.word();
        let mut parameters = if self.next() == "(" { self.inside(Self::parameter_list) } else { Vec::new() };
        // What it captures, its type and its attributes.
        self.repeat(|parser| !matches!(parser.next(), "{" | ";" | "=>"), Self::skip);
        let body =
            if self.eat("=>") { vec![Statement::Return(self.expression())] } else { self.inside(Self::statements) };
        if !self.is_perl() {
            return Some(function(name, parameters, body));
        }
        parameters.push(parameter("_", Takes::TheRest));
        Some(function(name, parameters, returning_last(body)))
    }

    /// A Ruby method, from after its `def` to the end of the brackets or, with a `=`, of the expression.
    pub(super) fn method_definition(&mut self, is_endless: bool) -> Statement<'a> {
        if self.ahead(1) == "." {
            self.position += 2;
        }
        // An operator's method gets a name too, since only a block has none.
        let name = Some(self.word()).filter(|name| !name.is_empty()).unwrap_or("operator");
        let has_brackets = self.next() == "(" && !self.starts_line();
        let mut parameters = if has_brackets { self.inside(Self::parameter_list) } else { self.parameters_on_line() };
        parameters.push(parameter(BLOCK, Takes::One));
        let body = match is_endless && self.eat("=") {
            true => vec![Statement::Return(self.expression())],
            false => self.guarded_body(returning_last),
        };
        Statement::Hoist(name, function(name, parameters, body))
    }

    /// What stands between the brackets that come next, as a function.
    pub(super) fn block(&mut self) -> Expression<'a> {
        self.inside(|parser| {
            if parser.is_perl() {
                return function("", vec![parameter("$_", Takes::One)], returning_last(parser.statements()));
            }
            let parameters = if parser.eat("|") { parser.parameter_list() } else { vec![parameter("_1", Takes::One)] };
            parser.eat("|");
            function("", parameters, parser.guarded_body(returning_last))
        })
    }

    /// Ruby's `&:name`, if it comes next, as the block that calls `name` on its argument.
    pub(super) fn symbol_as_block(&mut self) -> Option<Expression<'a>> {
        let symbol = self.token(1).filter(|_| self.is_ruby() && self.next() == "\\")?;
        let Kind::Text(std::borrow::Cow::Borrowed(name)) = symbol.kind else { return None };
        let result = call(Expression::Member(Box::new(Expression::Name("_1")), name), Vec::new(), symbol.offset);
        self.position += 2;
        Some(function("", vec![parameter("_1", Takes::One)], vec![Statement::Return(result)]))
    }

    /// From after Ruby's `->`.
    pub(super) fn arrow(&mut self) -> Expression<'a> {
        let parameters = if self.next() == "(" { self.inside(Self::parameter_list) } else { Vec::new() };
        self.repeat(|parser| !matches!(parser.next(), "{" | "do") && !parser.starts_line(), Self::skip);
        function("", parameters, returning_last(self.inside(Self::statements)))
    }

    fn parameter_list(&mut self) -> Vec<Parameter<'a>> {
        self.parameters_while(|parser| parser.next() != "|")
    }

    fn parameters_on_line(&mut self) -> Vec<Parameter<'a>> {
        self.parameters_while(|parser| !parser.starts_line() && !matches!(parser.next(), ";" | "="))
    }

    fn parameters_while(&mut self, goes_on: fn(&Self) -> bool) -> Vec<Parameter<'a>> {
        let mut parameters = Vec::new();
        self.repeat(goes_on, |parser| {
            let takes = if parser.eat("...") || parser.next().starts_with('@') { Takes::TheRest } else { Takes::One };
            let pattern = match parser.take() {
                Kind::Word(name) if is_variable(name, '@') => name.trim_start_matches('@'),
                // Any other word is one of PHP's types, or part of one of Perl's prototypes.
                Kind::Word(name) if parser.is_ruby() || is_variable(name, '$') => name,
                Kind::Text(std::borrow::Cow::Borrowed(keyword)) => keyword,
                _ => return,
            };
            let has_default = (parser.eat("=") || parser.eat("=>")) && goes_on(parser) && parser.next() != ",";
            let default = has_default.then(|| parser.term());
            parameters.push(Parameter { default, ..parameter(pattern, takes) });
            parser.repeat(|parser| goes_on(parser) && parser.next() != ",", Self::skip);
        });
        parameters
    }

    /// From PHP's `class`, `trait`, `interface` or `enum`.
    pub(super) fn class_definition(&mut self) -> Statement<'a> {
        self.position += 1;
        let name = self.word();
        let base = Expression::Name(if self.eat("extends") { self.word() } else { "object" });
        self.repeat(|parser| !matches!(parser.next(), "{" | ";"), Self::skip);
        let mut members = Block::new();
        let mut read_member = |parser: &mut Self| match (parser.next(), parser.ahead(1)) {
            ("function", name) => members.extend(parser.function_value().map(|it| Statement::Hoist(name, it))),
            (name, "=") => {
                parser.position += 2;
                members.push(Statement::Declare(Expression::Name(name.trim_start_matches('$')), parser.expression()));
            }
            _ => {}
        };
        self.inside(|parser| parser.repeat(|_| true, &mut read_member));
        Statement::Hoist(name, Expression::Class(Box::new(base), members))
    }
}
