//! Works out a script's conditions, as far as its arguments and the disk settle them. None means "either way".

use super::expand::TestWord;
use super::wildcards::{escaped, is_certain, matches};
use super::{ExitStatus, Scope, Walker};
use crate::host::Host;
use crate::paths::could_hold;
use crate::value::{self, UNKNOWN, Value};
use model::paths::LastLink;
use model::{Entry, Target};
use shell::Word;

/// A longer condition isn't worked out, which also bounds the recursion.
const MOST_WORDS: usize = 100;

impl Walker<'_> {
    /// The outcome of a command that only asks something.
    pub(super) fn answer(&mut self, words: &[Value], scope: &Scope) -> Option<bool> {
        let words: Vec<&str> = words.iter().map(Value::as_str).collect();
        match words.as_slice() {
            ["false"] => Some(false),
            // By failing, Linux's tells that it knows long options.
            ["getopt", "-T" | "--test"] if cfg!(target_os = "linux") && scope.host == Host::Local => Some(false),
            ["[", test @ .., "]"] | ["test", test @ ..] => {
                let plain = |word: &&str| TestWord { text: (*word).to_owned(), pattern: escaped(word), is_bare: true };
                self.holds(&test.iter().map(plain).collect::<Vec<_>>(), scope)
            }
            // One that is missing here may be on the agent's own `PATH`.
            ["command", "-v", program] | ["which" | "type" | "hash", program] => {
                let is_installed = scope.host == Host::Local && self.world.has_program(program);
                (is_installed || scope.function(program).is_some()).then_some(true)
            }
            _ => None,
        }
    }

    /// `[[ ]]`.
    pub(super) fn double_brackets(&mut self, test: &Word, scope: &Scope) -> ExitStatus {
        match self.expand_test(test, &scope.for_condition()).as_slice() {
            [_, words @ .., _] => self.holds(words, scope).into(),
            _ => ExitStatus::Unknown,
        }
    }

    /// `(( ))`: one number, or one comparison. Any other expression may change the variables that it names.
    pub(super) fn arithmetic(&mut self, expression: &str, scope: &mut Scope) -> ExitStatus {
        let expression = &expression.replace('"', "");
        let is_blank = |word: &str| scope.value(word) == Some("");
        let number = |word: &str| {
            is_blank(word).then_some(0).or(word.parse::<i64>().ok()).or_else(|| scope.value(word)?.parse().ok())
        };
        match expression.split_whitespace().collect::<Vec<_>>().as_slice() {
            [only] if number(only).is_some() => number(only).map(|number| number != 0).into(),
            [left, operator @ ("==" | "!=" | "<" | "<=" | ">" | ">="), right] => {
                compare(number(left), operator, number(right)).into()
            }
            _ => {
                forget_named(expression, scope);
                ExitStatus::Unknown
            }
        }
    }

    fn holds(&mut self, words: &[TestWord], scope: &Scope) -> Option<bool> {
        if words.len() > MOST_WORDS {
            return None;
        }
        // The first is settled by one true side, and the second by one false side.
        for (operators, settling) in [(["||", "-o"], true), (["&&", "-a"], false)] {
            if let Some((left, right)) = split_outside_brackets(words, operators) {
                return match (self.holds(left, scope), self.holds(right, scope)) {
                    (Some(side), _) | (_, Some(side)) if side == settling => Some(settling),
                    (left, right) => left.and(right),
                };
            }
        }
        match words {
            [] => Some(false),
            [only] => is_filled(&only.text),
            [left, operator, right] if !left.is("!") && !left.is("(") => binary(left, &operator.text, right),
            [not, rest @ ..] if not.is("!") => self.holds(rest, scope).map(|holds| !holds),
            [open, inside @ .., close] if open.is("(") && close.is(")") => self.holds(inside, scope),
            [operator, operand] => self.unary(&operator.text, &operand.text, scope),
            _ => None,
        }
    }

    /// A path that is missing settles nothing, since a step that wasn't seen may make it.
    fn unary(&mut self, operator: &str, operand: &str, scope: &Scope) -> Option<bool> {
        let entry = || match self.machine(scope).locate(&scope.absolute(operand), LastLink::Follow) {
            Target::Path(path) if scope.host == Host::Local && !operand.is_empty() => {
                let is_removed = self.history.removed.iter().any(|(removed, _)| could_hold(removed, &path));
                if is_removed { Entry::Missing } else { self.world.entry(&path) }
            }
            _ => Entry::Missing,
        };
        match operator {
            "-n" => is_filled(operand),
            "-z" => is_filled(operand).map(|is_filled| !is_filled),
            "-f" | "-x" => (entry() == Entry::File).then_some(true),
            "-e" | "-r" => (entry() != Entry::Missing).then_some(true),
            "-s" => self.finds_secrets(operand, scope).then_some(true),
            "-d" if entry() == Entry::Folder => Some(true),
            "-d" => {
                // Whoever asks enters it only if it is there.
                self.note_folder(operand, scope);
                None
            }
            _ => None,
        }
    }
}

/// Makes unknown each variable that the text names.
pub(super) fn forget_named(text: &str, scope: &mut Scope) {
    for name in text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').filter(|name| shell::is_name(name)) {
        if scope.value(name).is_some() {
            scope.set(name, UNKNOWN);
        }
    }
}

fn split_outside_brackets<'w>(words: &'w [TestWord], operators: [&str; 2]) -> Option<(&'w [TestWord], &'w [TestWord])> {
    let mut depth = 0_isize;
    let position = words.iter().enumerate().position(|(index, word)| {
        depth += isize::from(word.is("(")) - isize::from(word.is(")"));
        // In `[ "$1" = -a ]` it is an operand.
        depth == 0 && index > 0 && index + 1 < words.len() && operators.iter().any(|operator| word.is(operator))
    })?;
    Some((words.get(..position)?, words.get(position + 1..)?))
}

fn is_filled(text: &str) -> Option<bool> {
    // A glob that stands for what a program prints may stand for nothing.
    let has_own_text = !value::without_marks(text).is_empty() && !text.contains(['*', '\n']);
    (has_own_text || text.is_empty()).then_some(has_own_text)
}

fn binary(left: &TestWord, operator: &str, right: &TestWord) -> Option<bool> {
    match operator {
        "=" | "==" | "!="
            if is_certain(&right.text) || right.pattern.contains('*') && !right.pattern.contains("\\*") =>
        {
            matches(&right.pattern, &left.text).map(|is_same| is_same == (operator != "!="))
        }
        "=~" => is_among(&right.text, &left.text),
        // To `[[ ]]` it is 0. To `[` it is an error, and so false as well.
        "-eq" if left.text.is_empty() && right.text == "1" => Some(false),
        _ => compare(left.text.trim().parse().ok(), operator, right.text.trim().parse().ok()),
    }
}

/// Of regular expressions, only a word or `^(one|other)$` is understood.
fn is_among(expression: &str, text: &str) -> Option<bool> {
    let is_word = |word: &str| word.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
    match expression.strip_prefix("^(").and_then(|rest| rest.strip_suffix(")$")) {
        _ if !is_certain(text) => None,
        Some(words) => words.split('|').all(is_word).then(|| words.split('|').any(|word| word == text)),
        None => is_word(expression).then(|| text.contains(expression)),
    }
}

fn compare(left: Option<i64>, operator: &str, right: Option<i64>) -> Option<bool> {
    let order = left?.cmp(&right?);
    match operator {
        "-eq" | "==" => Some(order.is_eq()),
        "-ne" | "!=" => Some(order.is_ne()),
        "-lt" | "<" => Some(order.is_lt()),
        "-le" | "<=" => Some(order.is_le()),
        "-gt" | ">" => Some(order.is_gt()),
        "-ge" | ">=" => Some(order.is_ge()),
        _ => None,
    }
}
