//! Pairs the brackets of a file that was misread somewhere, by its indentation, so that the damage stays there.

use super::super::parser::{closer_of, is_closer};
use super::super::tokens::{Kind, Token};
use crate::pattern::listed;

/// How far a closing bracket looks back for its partner, and ahead for the next line.
const MOST_PASSED_OVER: usize = 32;

/// The line that a token stands on.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Line {
    start: usize,
    indent: usize,
}

impl Line {
    fn follow(&mut self, token: &Token) {
        if let Some(indent) = token.indent {
            *self = Self { start: token.offset, indent };
        }
    }
}

struct Opener {
    position: usize,
    closer: &'static str,
    line: Line,
}

/// Drops each closing bracket that has no partner. An opening one with none ends where its indented lines do.
pub(super) fn paired(tokens: Vec<Token>) -> Vec<Token> {
    let has_partner = find_partners(&tokens);
    let (mut paired, mut line) = (Vec::new(), Line::default());
    let mut open: Vec<Opener> = Vec::new();
    let has_partner = |position: usize| has_partner.get(position) == Some(&true);
    let closing = |opener: Opener, offset| Token { kind: Kind::Symbol(opener.closer), offset, indent: None };
    for (position, token) in tokens.into_iter().enumerate() {
        line.follow(&token);
        let ends_pair = is_closer(&token) && has_partner(position);
        let starts_statement = token.indent.is_some() && !listed("else elsif when in rescue ensure", token.spelling());
        let is_over = |opener: &mut Opener| {
            !has_partner(opener.position) && (ends_pair || (starts_statement && line.indent <= opener.line.indent))
        };
        while let Some(opener) = open.pop_if(is_over) {
            paired.push(closing(opener, token.offset));
        }
        if ends_pair {
            open.pop();
        } else if is_closer(&token) {
            continue;
        }
        open.extend(closer_of(&token).map(|closer| Opener { position, closer, line }));
        paired.push(token);
    }
    paired.extend(open.into_iter().rev().map(|opener| closing(opener, line.start)));
    paired
}

/// For each token, whether it is one of a pair.
fn find_partners(tokens: &[Token]) -> Vec<bool> {
    let (mut has_partner, mut line) = (vec![false; tokens.len()], Line::default());
    let mut open: Vec<Opener> = Vec::new();
    for (position, token) in tokens.iter().enumerate() {
        line.follow(token);
        open.extend(closer_of(token).map(|closer| Opener { position, closer, line }));
        if !is_closer(token) {
            continue;
        }
        let closer = token.spelling();
        let innermost = |fits: &dyn Fn(Line) -> bool| {
            let mut near = open.iter().enumerate().rev().take(MOST_PASSED_OVER);
            near.find(|(_, opener)| opener.closer == closer && fits(opener.line)).map(|(level, _)| level)
        };
        let level = match closer {
            ")" | "]" => innermost(&|_| true),
            // Within a line, it ends no block whose lines go on.
            _ if token.indent.is_none() => {
                let next_indent = tokens.iter().skip(position).take(MOST_PASSED_OVER).find_map(|next| next.indent);
                innermost(&|opened| opened == line || next_indent.unwrap_or(0) <= opened.indent)
            }
            // A block may open on the last line of a long condition, which is indented further.
            _ => innermost(&|opened| opened.indent == line.indent)
                .or_else(|| innermost(&|opened| opened.indent > line.indent)),
        };
        if let Some(opener) = level.and_then(|level| open.drain(level..).next()) {
            for end in [opener.position, position] {
                has_partner.get_mut(end).into_iter().for_each(|it| *it = true);
            }
        }
    }
    has_partner
}
