//! The Ruby in a settings file, as far as it takes values from the environment.

use super::Environment;
use crate::{UNKNOWN, is_known};

const MOST_FALLBACKS: usize = 16;

/// What can't be worked out is unknown text, and a condition on it fails.
pub(super) fn render(text: &str, mode: &str, variable: Environment) -> String {
    let value_of = |code: &str| Evaluator { mode, variable }.value(code, 0);
    let holds = |code: &str| value_of(code.trim_end_matches(".present?")).is_some_and(|value| is_known(&value));
    let mut pieces = text.split("<%");
    let mut output = pieces.next().unwrap_or_default().to_owned();
    let mut blocks: Vec<Branch> = Vec::new();
    for piece in pieces {
        let (tag, after) = piece.split_once("%>").unwrap_or((piece, ""));
        let code = tag.trim_matches('-').trim();
        let is_shown = |blocks: &[Branch]| blocks.last().is_none_or(|branch| *branch == Branch::Taken);
        match (code.split_once(' ').unwrap_or((code, "")), blocks.last().copied()) {
            _ if code.starts_with('=') && is_shown(&blocks) => {
                output += &value_of(code.trim_start_matches('=')).unwrap_or_default();
            }
            (("if" | "unless" | "case", _), _) if !is_shown(&blocks) => blocks.push(Branch::Over),
            (("if", condition), _) => blocks.push(Branch::of(holds(condition))),
            (("unless", condition), _) => blocks.push(Branch::of(!holds(condition))),
            (("case", _), _) => blocks.push(Branch::Waiting),
            ((keyword @ ("else" | "elsif"), condition), Some(branch)) => {
                let is_taken = keyword == "else" || holds(condition);
                blocks.pop();
                blocks.push(if branch == Branch::Waiting { Branch::of(is_taken) } else { Branch::Over });
            }
            (("end", _), _) => _ = blocks.pop(),
            _ => {}
        }
        if is_shown(&blocks) {
            output += after;
        }
    }
    output
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    Taken,
    /// None has been taken yet.
    Waiting,
    Over,
}

impl Branch {
    fn of(is_taken: bool) -> Self {
        if is_taken { Self::Taken } else { Self::Waiting }
    }
}

struct Evaluator<'a> {
    mode: &'a str,
    variable: Environment<'a>,
}

impl Evaluator<'_> {
    /// None for `nil`.
    fn value(&self, code: &str, fallbacks: usize) -> Option<String> {
        let code = code.trim();
        let lookup =
            code.strip_prefix("ENV[").or(code.strip_prefix("ENV.fetch")).filter(|_| fallbacks < MOST_FALLBACKS);
        if let Some((name, rest)) = lookup.and_then(|rest| quoted(rest.trim_start_matches(['(', ' ']))) {
            let rest = rest.trim_start_matches([']', ')', ' ']).trim_start_matches(".presence").trim_start();
            let fallback = match rest.as_bytes() {
                [] => "nil",
                [b'|', b'|', ..] | [b',' | b'{', ..] => rest.trim_start_matches(['|', ',', '{']),
                // A bracket that closes an outer `fetch`.
                [b'}', ..] => "nil",
                _ => return Some(UNKNOWN.into()),
            };
            return (self.variable)(name).or_else(|| self.value(fallback, fallbacks + 1));
        }
        match (quoted(code), code.trim_end_matches([')', '}', ' '])) {
            (Some((text, rest)), _) if !text.contains("#{") && rest.chars().all(|it| ")} ".contains(it)) => {
                Some(text.into())
            }
            (_, "nil") => None,
            (_, "Rails.env") => Some(self.mode.into()),
            _ => Some(UNKNOWN.into()),
        }
    }
}

/// The string that the code starts with, and what follows it.
fn quoted(code: &str) -> Option<(&str, &str)> {
    code.strip_prefix(['"', '\''])?.split_once(code.chars().next()?)
}
