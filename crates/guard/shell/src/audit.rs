//! Checks that nothing but operators, keywords and comments lies between the words that were read.

use crate::reader::Limits;
use crate::{Dialect, ReadResult, Unreadable};
use std::collections::VecDeque;
use std::ops::Range;

const KEYWORDS: [&str; 17] = [
    "if", "then", "elif", "else", "fi", "for", "select", "in", "while", "until", "do", "done", "case", "esac",
    "function", "time", "coproc",
];
const ZSH_KEYWORDS: [&str; 4] = ["repeat", "foreach", "end", "always"];
const OPERATORS: &str = ";&|()<>";

/// A stretch of the text that the tree accounts for.
#[derive(Debug)]
pub(crate) struct Claim {
    pub range: Range<usize>,
    pub kind: ClaimKind,
}

#[derive(Debug)]
pub(crate) enum ClaimKind {
    /// A word that means this text, however it is quoted.
    Literal(String),
    /// Anything whose exact spelling matters.
    Verbatim,
    /// A heredoc's delimiter, whose body was read from this offset.
    HeredocOpener { body_start: usize },
    /// A heredoc's body and closing line.
    HeredocBody,
}

/// `claims` must be in the order of the text.
pub(crate) fn check(text: &str, claims: &[Claim], limits: &Limits) -> ReadResult<()> {
    let mut awaited_bodies = VecDeque::new();
    let mut position = 0;
    for claim in claims {
        let ends_in_comment = check_gap(text, position..claim.range.start, awaited_bodies.front().copied(), limits)?;
        if ends_in_comment && !claim.range.is_empty() {
            return Err(Unreadable::new("a comment in it was read as a command"));
        }
        match claim.kind {
            ClaimKind::HeredocOpener { body_start } => awaited_bodies.push_back(body_start),
            ClaimKind::HeredocBody if awaited_bodies.pop_front() != Some(claim.range.start) => return Err(misplaced()),
            _ => {}
        }
        position = claim.range.end;
    }
    check_gap(text, position..text.len(), None, limits).map(drop)
}

fn misplaced() -> Unreadable {
    Unreadable::new("it is unclear where a heredoc starts")
}

/// Returns whether the gap ends inside a comment.
fn check_gap(text: &str, gap: Range<usize>, awaited_body: Option<usize>, limits: &Limits) -> ReadResult<bool> {
    let is_keyword =
        |token| KEYWORDS.contains(&token) || (limits.dialect == Dialect::Zsh && ZSH_KEYWORDS.contains(&token));
    let mut rest = text.get(gap.clone()).ok_or_else(|| Unreadable::new("the parser read some of it twice"))?;
    while let Some(first) = rest.chars().next() {
        let position = gap.end - rest.len();
        let before = text.get(..position).and_then(|before| before.chars().next_back());
        let after_word = before.is_some_and(|before| !" \t\n".contains(before) && !OPERATORS.contains(before));
        let length = match first {
            '\n' if awaited_body.is_some_and(|start| start != position + 1) => return Err(misplaced()),
            '#' if !after_word => match rest.find('\n') {
                Some(end) => end,
                None => return Ok(true),
            },
            '\\' if rest.starts_with("\\\n") && !joins_tokens(before, text.get(position + 2..)) => 2,
            '(' if rest.starts_with("((") && !limits.is_script => return Err(Unreadable::not_arithmetic()),
            ' ' | '\t' | '\n' | '{' | '}' | '!' | '-' | '0'..='9' => 1,
            _ if OPERATORS.contains(first) => 1,
            _ => {
                let token = rest.split(|next: char| next.is_whitespace() || OPERATORS.contains(next)).next();
                match token {
                    // `p` is the option of `time -p`.
                    Some(token) if is_keyword(token) || (token == "p" && before == Some('-')) => token.len(),
                    _ => return Err(Unreadable::new(format!("the parser skipped the text at byte {position}"))),
                }
            }
        };
        rest = rest.get(length..).unwrap_or_default();
    }
    Ok(false)
}

/// Bash removes a line continuation before it splits tokens, so one can sit inside `&&` or a word.
fn joins_tokens(before: Option<char>, after: Option<&str>) -> bool {
    let after = after.and_then(|after| after.trim_start_matches("\\\n").chars().next());
    match (before, after) {
        // No operator starts with these two, and a Makefile's recipe is full of them.
        (Some(';' | '&' | '|'), Some('(' | ')')) | (Some(')'), Some(';' | '&' | '|')) => false,
        (Some(before), Some(after)) if !before.is_whitespace() && !after.is_whitespace() => {
            OPERATORS.contains(before) == OPERATORS.contains(after)
        }
        _ => false,
    }
}
