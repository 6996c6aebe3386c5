//! Rules out most word lists without reading them.

use super::WordList;
use super::syntax::split_once;

/// One bit for the first two letters of each word.
#[derive(Clone, Copy)]
pub(crate) struct Sieve(u64);

impl Sieve {
    pub const EMPTY: Self = Self(0);

    pub const fn of_list(list: WordList) -> Self {
        let (mut bits, mut rest) = (0, Some(list.text().as_bytes()));
        while let Some(text) = rest {
            let (pattern, later) = split_once(text, b' ');
            let mut choices = Some(pattern);
            while let Some(text) = choices {
                let (choice, others) = split_once(text, b'|');
                bits |= match choice {
                    [b'*', ..] | [_, b'*'] => u64::MAX,
                    _ => Self::of_word(choice).0,
                };
                choices = others;
            }
            rest = later;
        }
        Self(bits)
    }

    pub const fn of_word(word: &[u8]) -> Self {
        let position = match word {
            [first, second, ..] => *first as u32 * 27 + *second as u32,
            _ => 0,
        };
        Self(1 << (position % u64::BITS))
    }

    /// False only if the list doesn't match the word.
    pub fn may_list(self, word: Self) -> bool {
        self.0 & word.0 != 0
    }
}

#[cfg(test)]
mod tests {
    use super::Sieve;
    use crate::pattern::words;

    #[test]
    fn only_what_a_list_cannot_match_is_ruled_out() {
        for (list, word, may_be_listed) in [
            ("git gh|glab", "glab", true),
            ("git [", "[", true),
            ("ls python*", "python3", true),
            ("x*", "xz", true),
            ("x*", "x", true),
            ("*.sh", "run.sh", true),
            ("git gh|glab", "cargo", false),
        ] {
            let sieve = Sieve::of_list(words(list));
            assert_eq!(sieve.may_list(Sieve::of_word(word.as_bytes())), may_be_listed, "{word} in {list}");
        }
    }
}
