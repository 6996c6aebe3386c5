//! The small patterns that the tables are written in.
//!
//! A *word pattern* is text with a `*` at either end or both, or several of those joined by `|`.
//! A [`WordList`], a [`FlagList`] and a [`VerbPattern`] are made of them.

mod sieve;
mod syntax;
mod types;

pub(crate) use sieve::Sieve;
pub(crate) use types::{FlagList, VerbPattern, WordList, flags, verbs, words};

/// A word of a program that is neither a flag nor known to be a flag's value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Operand {
    pub text: String,
    /// Its position among the words.
    pub position: usize,
    /// It follows a long flag that the table doesn't list, or it is an unknown value that could be a flag.
    pub may_be_value: bool,
}

pub fn matches_word(pattern: &str, word: &str) -> bool {
    matches_any_choice(pattern.as_bytes(), word.as_bytes())
}

fn matches_any_choice(pattern: &[u8], word: &[u8]) -> bool {
    pattern.split(|byte| *byte == b'|').any(|choice| matches_choice(choice, word))
}

fn matches_choice(choice: &[u8], word: &[u8]) -> bool {
    match choice {
        [b'*', middle @ .., b'*'] => middle.is_empty() || word.windows(middle.len()).any(|part| part == middle),
        [b'*', end @ ..] => word.ends_with(end),
        [start @ .., b'*'] => word.starts_with(start),
        _ => choice == word,
    }
}

/// Whether any of the blank-separated word patterns in `list` matches.
pub fn listed<'p>(list: impl Into<WordList<'p>>, word: &str) -> bool {
    is_in_list(list.into().text(), word)
}

fn is_in_list(list: &str, word: &str) -> bool {
    // Most long lists lack the word, and one search is far quicker than splitting them.
    let may_match = list.len() < 64 || list.contains(word) || list.contains('*');
    let mut choices = list.as_bytes().split(|byte| *byte == b' ' || *byte == b'|');
    may_match && choices.any(|choice| !choice.is_empty() && matches_choice(choice, word.as_bytes()))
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

/// Whether one of the [words of a name](name_words) is in the list.
pub fn has_word(name: &str, words: &str) -> bool {
    name_words(name).iter().any(|word| listed(words, word))
}

/// Whether an operand that may be an unlisted flag's value can be passed over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MaybeValues {
    Keep,
    Skip,
}

/// How many operands the first matching sequence takes.
pub(crate) fn match_verbs(pattern: VerbPattern, operands: &[Operand], maybe_values: MaybeValues) -> Option<usize> {
    let sequences = pattern.text().as_bytes().split(|byte| *byte == b',');
    let mut sequences = sequences.map(<[u8]>::trim_ascii).filter(|sequence| !sequence.is_empty());
    sequences.find_map(|sequence| match_sequence(sequence, operands, maybe_values))
}

fn match_sequence(sequence: &[u8], operands: &[Operand], maybe_values: MaybeValues) -> Option<usize> {
    let (word, later_words) = syntax::split_once(sequence, b' ');
    let later_words = later_words.unwrap_or_default().trim_ascii_start();
    let rest_from = |start: usize| Some(start + match_sequence(later_words, operands.get(start..)?, maybe_values)?);
    match word {
        b"" => Some(0),
        b".." => (0..=operands.len()).find_map(rest_from),
        _ => {
            for (position, operand) in operands.iter().enumerate() {
                if matches_any_choice(word, operand.text.as_bytes()) {
                    return rest_from(position + 1);
                }
                if maybe_values == MaybeValues::Keep || !operand.may_be_value {
                    break;
                }
            }
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::listed;

    #[test]
    fn a_list_matches_whole_words_and_stars_at_either_end() {
        for (list, hits, misses) in [
            ("git gh|glab", &["git", "gh", "glab"][..], &["gi", "", "git gh", "gh|glab"][..]),
            ("ls python*", &["ls", "python", "python3"], &["ipython", "lsof"]),
            ("*.pem *cré*", &[".pem", "a.pem", "cré", "sacrés"], &["a.pem.txt", "cr"]),
            ("*", &["", "any"], &[]),
        ] {
            assert!(hits.iter().all(|word| listed(list, word)), "{list}");
            assert!(!misses.iter().any(|word| listed(list, word)), "{list}");
        }
    }
}
