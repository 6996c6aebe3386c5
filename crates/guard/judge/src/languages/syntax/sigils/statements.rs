//! What the statements of the three languages share: jumps, and conditions that follow what they govern.

use super::super::Language;
use super::super::parser::Parser;
use super::super::tree::{Block, Expression, Statement};
use super::is_connective;
use super::terms::list_of;
use crate::pattern::listed;

impl<'a> Parser<'a> {
    pub(in super::super) fn statements(&mut self) -> Block<'a> {
        self.statements_until("")
    }

    pub(super) fn statements_until(&mut self, ends: &str) -> Block<'a> {
        let mut block = Block::new();
        self.repeat(|parser| !listed(ends, parser.next()), |parser| block.extend(parser.statement_with_sigils()));
        block
    }

    pub(in super::super) fn statement_with_sigils(&mut self) -> Option<Statement<'a>> {
        self.deeper(if self.is_ruby() { Self::ruby_statement } else { Self::braced_statement })
    }

    /// `unless` and `until` turn it around.
    pub(super) fn condition_of(&mut self, keyword: &str) -> Expression<'a> {
        let condition = self.condition();
        if keyword.starts_with("un") { Expression::Not(Box::new(condition)) } else { condition }
    }

    /// Up to its end or its first modifier. What isn't understood on the way stays under that modifier.
    pub(super) fn unmodified_statement(&mut self) -> Statement<'a> {
        let mut steps = vec![self.jump_or_expression()];
        let goes_on = |parser: &Self| !parser.is_past_line() && parser.next() != ";" && !is_connective(parser.next());
        self.repeat(goes_on, |parser| match parser.next() {
            "," => {}
            "{" => parser.skip(),
            _ => steps.push(Statement::If(vec![(Expression::Unknown, vec![parser.jump_or_expression()])])),
        });
        if steps.len() == 1 { steps.remove(0) } else { Statement::Group(steps) }
    }

    fn jump_or_expression(&mut self) -> Statement<'a> {
        if let Some(jump) = self.jump() {
            return jump;
        }
        let (depth, mut left) = (self.depth, self.expression());
        while matches!(self.next(), "and" | "or") && self.descend() {
            let operator = self.word();
            // As in `-d $folder or return`.
            if let Some(jump) = self.jump() {
                let condition = if operator == "or" { Expression::Not(Box::new(left)) } else { left };
                self.depth = depth;
                return Statement::If(vec![(condition, vec![jump])]);
            }
            left = Expression::Binary(operator, Box::new([left, self.expression()]));
        }
        self.depth = depth;
        Statement::Evaluate(left)
    }

    fn jump(&mut self) -> Option<Statement<'a>> {
        let is_jump = match self.language {
            Language::Ruby => listed("return next break", self.next()),
            Language::Perl => listed("return next last goto", self.next()),
            _ => listed("return continue break throw", self.next()),
        };
        let keyword = is_jump.then(|| self.word())?;
        let has_value = !self.is_past_line() && self.next() != ";" && !is_connective(self.next());
        let value = if has_value { self.expression() } else { Expression::Name("null") };
        Some(match keyword {
            "return" => Statement::Return(value),
            "throw" => Statement::Raise(value),
            _ => Statement::Leave,
        })
    }

    pub(super) fn with_modifiers(&mut self, mut statement: Statement<'a>) -> Statement<'a> {
        let is_modifier = |parser: &Self| {
            let keywords =
                if parser.is_ruby() { "if unless while until rescue" } else { "if unless while until for foreach" };
            parser.is_at_word() && !parser.is_past_line() && listed(keywords, parser.next())
        };
        while is_modifier(self) && self.descend() {
            let (keyword, body) = (self.word(), vec![statement]);
            let condition = self.condition_of(keyword);
            statement = match keyword {
                "if" | "unless" => Statement::If(vec![(condition, body)]),
                "while" | "until" => Statement::While(condition, body),
                "rescue" => {
                    let handlers = vec![vec![Statement::Evaluate(condition)]];
                    Statement::Try { body, handlers, finally: Block::new() }
                }
                _ => Statement::For(Expression::Name("$_"), list_of(condition), body),
            };
        }
        statement
    }
}
