//! Python, JavaScript, TypeScript, Ruby, Perl and PHP as one loose tree. What isn't understood is passed over.

mod expressions;
mod functions;
mod javascript;
mod parser;
mod python;
mod sigils;
pub(crate) mod tokens;
pub(crate) mod tree;

pub(crate) use sigils::BLOCK;

use parser::Parser;
use tree::Block;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Python,
    /// TypeScript too.
    JavaScript,
    Ruby,
    Perl,
    Php,
    /// Such as Lua and R, whose plain calls look like JavaScript's.
    Other,
}

impl Language {
    pub fn has_sigils(self) -> bool {
        matches!(self, Self::Ruby | Self::Perl | Self::Php)
    }
}

/// The statements, and whether they are all there. What nests too deeply is left out.
pub(crate) fn parse(code: &str, language: Language) -> (Block<'_>, bool) {
    if language.has_sigils() {
        return sigils::parse(code, language);
    }
    let mut parser = Parser::new(tokens::tokens(code, language), language, 0);
    let block = if language == Language::Python { parser.python_block(0) } else { parser.javascript_statements() };
    (block, !parser.has_cut)
}
