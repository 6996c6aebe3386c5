//! The small patterns that the tables are written in.
//!
//! A *word pattern* is text with a `*` at either end or both, or several of those joined by `|`.
//! A *verb pattern* is a comma-separated choice of sequences of word patterns, such as
//! `delete, state rm|mv, .. destroy`. It matches the start of a call's operands, and `..` skips any number of them.

use super::args::Operand;

pub fn matches_word(pattern: &str, word: &str) -> bool {
    pattern.split('|').any(|choice| match (choice.strip_prefix('*'), choice.strip_suffix('*')) {
        (None, None) => choice == word,
        (None, Some(start)) => word.starts_with(start),
        (Some(end), None) => word.ends_with(end),
        (Some(rest), Some(_)) => word.contains(rest.trim_end_matches('*')),
    })
}

/// Whether any of the blank-separated word patterns in `list` matches.
pub fn listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|pattern| matches_word(pattern, word))
}

/// The lower-case words of a name: `db:drop`, `deploy-prod` and `deleteBranch` have two each.
pub fn name_words(name: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(name.len());
    let mut after_lower_case = false;
    for character in name.chars() {
        if character.is_uppercase() && after_lower_case {
            spaced.push(' ');
        }
        after_lower_case = character.is_lowercase();
        spaced.push(character.to_ascii_lowercase());
    }
    spaced
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect()
}

/// Whether an operand that may be an unlisted flag's value can be passed over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Doubt {
    Keep,
    Skip,
}

/// How many operands the first matching sequence takes.
pub(super) fn match_verbs(pattern: &str, operands: &[Operand], doubt: Doubt) -> Option<usize> {
    let mut sequences = pattern.split(',').map(str::trim).filter(|sequence| !sequence.is_empty());
    sequences.find_map(|sequence| match_sequence(sequence, operands, doubt))
}

fn match_sequence(sequence: &str, operands: &[Operand], doubt: Doubt) -> Option<usize> {
    let (word, later_words) = sequence.split_once(' ').unwrap_or((sequence, ""));
    let later_words = later_words.trim_start();
    let rest_from = |start: usize| Some(start + match_sequence(later_words, operands.get(start..)?, doubt)?);
    match word {
        "" => Some(0),
        ".." => (0..=operands.len()).find_map(rest_from),
        _ => {
            let is_decided = |it: &Operand| matches_word(word, &it.text) || doubt == Doubt::Keep || !it.may_be_value;
            let position = operands.iter().position(is_decided)?;
            operands
                .get(position)
                .filter(|operand| matches_word(word, &operand.text))
                .and_then(|_| rest_from(position + 1))
        }
    }
}
