//! A type for each language of patterns.
//!
//! A row calls [`words`], [`flags`] or [`verbs`], and since rows are constants a malformed one fails a debug build.
//! Code may pass a plain string, which is checked when a debug build runs it, and so by the tests.

use super::syntax;

macro_rules! pattern_type {
    ($(#[$doc:meta])* $name:ident, $constructor:ident, $is_valid:path) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) struct $name<'a>(&'a str);

        /// For constants only: it panics on a malformed pattern.
        pub(crate) const fn $constructor(text: &'static str) -> $name<'static> {
            debug_assert!($is_valid(text), "{}", text);
            $name(text)
        }

        impl<'a> $name<'a> {
            pub const fn text(self) -> &'a str {
                self.0
            }
        }

        impl<'a> From<&'a str> for $name<'a> {
            fn from(text: &'a str) -> Self {
                debug_assert!($is_valid(text), "malformed {}: {text}", stringify!($name));
                Self(text)
            }
        }
    };
}

pattern_type! {
    /// Word patterns with blanks between them: `git gh|glab python*`.
    WordList, words, syntax::is_word_list
}

pattern_type! {
    /// Word patterns for flags, with blanks between them. Where flags are asked for, `--output=json|yaml` asks for one of
    /// those values. Among the flags that take a value, `-p?` takes one only when it is attached.
    FlagList, flags, syntax::is_flag_list
}

pattern_type! {
    /// A comma-separated choice of sequences of word patterns: `delete, state rm|mv, .. destroy`. It matches the start
    /// of a run's operands, and `..` skips any number of them.
    VerbPattern, verbs, syntax::is_verb_pattern
}

impl FlagList<'_> {
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }
}

impl VerbPattern<'_> {
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }
}

impl<'a> From<FlagList<'a>> for WordList<'a> {
    fn from(flags: FlagList<'a>) -> Self {
        Self(flags.0)
    }
}
