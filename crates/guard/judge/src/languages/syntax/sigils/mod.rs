//! Ruby, Perl and PHP: the languages whose variables have sigils. They are read into the same tree as the others.

mod braced;
mod definitions;
mod heredocs;
mod lexer;
mod quotes;
mod recovery;
mod ruby;
mod statements;
mod terms;

use super::Language;
use super::parser::Parser;
use super::tree::{Block, Call, Expression, Function, Item, Statement};
use lexer::Lexer;

/// The name under which a Ruby method gets its block.
pub(crate) const BLOCK: &str = "yield";

/// Each cut takes a search for the end of a string, which may be as long as the file.
const MOST_CUTS: u8 = 16;

/// Only running these languages tells a syntax error from a misreading, so what doesn't pair is taken for a misreading.
pub(super) fn parse(code: &str, language: Language) -> (Block<'_>, bool) {
    let lexer = Lexer::of_file(code, language, 0);
    let mut parser = Parser::new(lexer.tokens, language, 0);
    if parser.is_balanced && !lexer.has_runaway {
        return (parser.statements(), !parser.has_cut);
    }
    let tokens = recovery::paired(Lexer::of_file(code, language, MOST_CUTS).tokens);
    (Parser::new(tokens, language, 0).statements(), false)
}

/// No value starts with one of these.
fn is_connective(word: &str) -> bool {
    matches!(word, "if" | "unless" | "while" | "until" | "for" | "foreach" | "and" | "or" | "as" | "in")
        || matches!(word, "then" | "do" | "else" | "elsif" | "when" | "rescue" | "ensure" | "end")
}

fn has_sigil(word: &str) -> bool {
    word.starts_with(['$', '@', '%'])
}

fn call<'a>(callee: Expression<'a>, arguments: Vec<Item<'a>>, offset: usize) -> Expression<'a> {
    Expression::Call(Box::new(Call { callee, arguments, is_tag: false, offset }))
}

/// Statements that stand where a value is expected. The last one gives it.
fn value_of_block(body: Block, offset: usize) -> Expression {
    let function = Function { body: returning_last(body), ..Function::default() };
    call(Expression::Function(Box::new(function)), Vec::new(), offset)
}

fn returning_last(mut body: Block) -> Block {
    let last = body.pop().map(|last| match last {
        Statement::Evaluate(value) => Statement::Return(value),
        Statement::If(arms) => Statement::If(arms.into_iter().map(|(test, arm)| (test, returning_last(arm))).collect()),
        Statement::Group(block) => Statement::Group(returning_last(block)),
        other => other,
    });
    body.extend(last);
    body
}
