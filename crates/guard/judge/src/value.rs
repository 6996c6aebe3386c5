//! A value is text in which *marks* stand for what can't be known.
//!
//! The marks are Unicode noncharacters, so they pass through variables, pipes, quoting and another reading by `sh -c`
//! with no more code. Only this file knows which character means what, and how long a value may grow. The functions
//! that ask about marks take a `str`, so that they serve for any stretch of a value too.

use model::Target;
use std::borrow::{Borrow, Cow};
use std::fmt;
use std::ops::{Add, AddAssign, Deref};

const UNKNOWN_MARK: &str = "\u{fdd0}";
const DOWNLOAD_MARK: &str = "\u{fdd1}";
const PIPE_MARK: &str = "\u{fdd2}";
const PRODUCTION_MARK: &str = "\u{fdd3}";
const TEST_MARK: &str = "\u{fdd4}";
const FIRST_SECRET_MARK: u32 = 0xfdd5;

/// How many secrets the marks can tell apart.
pub const MOST_SECRETS: usize = 27;
/// No value grows past this, whatever a script doubles.
const LONGEST_VALUE: usize = 2 << 20;

/// Why text that brings a mark of its own is unreadable.
pub const MARK_IN_INPUT: &str = "it holds a Unicode noncharacter, between U+FDD0 and U+FDEF";

/// A variable's value, a program's word, or what flows through a pipe. One that grows too long keeps only its marks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Value(Cow<'static, str>);

pub const EMPTY: &Value = &Value(Cow::Borrowed(""));
/// Text that couldn't be worked out.
pub const UNKNOWN: &Value = &Value(Cow::Borrowed(UNKNOWN_MARK));
/// Text that came from the network.
pub const DOWNLOAD: &Value = &Value(Cow::Borrowed(DOWNLOAD_MARK));
/// The unknown value of a variable whose name says production, as `PROD_DATABASE_URL` does.
pub const PRODUCTION: &Value = &Value(Cow::Borrowed(PRODUCTION_MARK));
/// The same for a test environment.
pub const TEST: &Value = &Value(Cow::Borrowed(TEST_MARK));

impl Value {
    /// Text from the disk or from git. A mark character in it is not one of ours, and becomes unknown.
    pub fn from_outside(text: &str) -> Self {
        Self::derived(outside_text(text))
    }

    /// Text that was cut or put together from other values, or parsed from one. Its marks keep their meaning.
    pub fn derived(text: impl Into<String>) -> Self {
        let text = text.into();
        if text.len() > LONGEST_VALUE { Self::rewritten(&text) } else { Self(text.into()) }
    }

    pub fn unknown() -> Self {
        UNKNOWN.clone()
    }

    /// The secret with this number.
    pub fn secret(number: usize) -> Self {
        let mark = char::from_u32(FIRST_SECRET_MARK + number.min(MOST_SECRETS - 1) as u32);
        Self(mark.into_iter().collect())
    }

    /// The value of `<(…)`: a path from which `contents` can be [read](pipe_contents).
    pub fn pipe(contents: &Self) -> Self {
        Self::from(PIPE_MARK) + contents
    }

    /// What is left of a value after a program rewrites it: its text is lost, its origins are not.
    pub fn rewritten(text: &str) -> Self {
        let mut marks: Vec<char> = text.chars().filter(|mark| is_mark(*mark) && !PIPE_MARK.contains(*mark)).collect();
        marks.sort_unstable();
        marks.dedup();
        Self(UNKNOWN_MARK.chars().chain(marks).collect())
    }

    /// The secrets and downloads in the value, and nothing else of it.
    pub fn origins(&self) -> Self {
        Self(Self::rewritten(self).replace(UNKNOWN_MARK, "").into())
    }

    /// Adds a character of the command's own text.
    pub fn push(&mut self, character: char) {
        self.0.to_mut().push(character);
        if self.len() > LONGEST_VALUE {
            *self = Self::rewritten(self);
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Holds a command's words together to the length of one value. The program's name is spared.
pub fn bound_words(words: &mut Vec<Value>) {
    if words.iter().map(|word| word.len()).sum::<usize>() > LONGEST_VALUE {
        for word in words.iter_mut().skip(1) {
            *word = Value::rewritten(word);
        }
        words.dedup();
    }
}

/// As [`Value::from_outside`], for text that must stay whole however long it is, such as a file to check.
pub fn outside_text(text: &str) -> String {
    text.replace(is_mark, UNKNOWN_MARK)
}

/// For the readers of other languages, which go character by character.
pub fn is_mark(character: char) -> bool {
    shell::is_noncharacter(character)
}

pub fn is_known(text: &str) -> bool {
    text.is_ascii() || !text.contains(is_mark)
}

pub fn starts_unknown(text: &str) -> bool {
    text.starts_with(is_mark)
}

/// Whether nothing at all is known of the text.
pub fn is_opaque(text: &str) -> bool {
    starts_unknown(text) && text.chars().count() == 1
}

/// Whether the text is a download itself, and not text of the command's own with one inside.
pub fn is_download(text: &str) -> bool {
    text.trim_start().chars().take_while(|character| is_mark(*character)).any(|mark| DOWNLOAD_MARK.contains(mark))
}

pub fn is_pipe(word: &str) -> bool {
    word.starts_with(PIPE_MARK)
}

/// What can be read from the word, if it is a [pipe](Value::pipe).
pub fn pipe_contents(word: &str) -> Option<Value> {
    word.strip_prefix(PIPE_MARK).map(Value::derived)
}

/// The numbers of the secrets in the text.
pub fn secrets_in(text: &str) -> impl Iterator<Item = usize> {
    text.chars()
        .filter(|character| is_mark(*character))
        .filter_map(|mark| u32::from(mark).checked_sub(FIRST_SECRET_MARK).map(|number| number as usize))
}

pub fn without_marks(text: &str) -> String {
    text.replace(is_mark, "")
}

pub fn without_unknown_start(text: &str) -> &str {
    text.trim_start_matches(is_mark)
}

/// The text with a `*` for whatever isn't known.
pub fn as_glob(text: &str) -> String {
    text.replace(is_mark, "*")
}

/// The value for people, with one [`Target::GAP`] for each run of marks.
pub fn shown(value: &str) -> String {
    if value.is_ascii() {
        return value.to_owned();
    }
    let mut shown = String::with_capacity(value.len());
    for character in value.chars() {
        if !is_mark(character) {
            shown.push(character);
        } else if !shown.ends_with(Target::GAP) {
            shown.push(Target::GAP);
        }
    }
    shown
}

/// Only for literals: text from outside doesn't live this long.
impl From<&'static str> for Value {
    fn from(literal: &'static str) -> Self {
        Self(literal.into())
    }
}

impl Add<&Value> for Value {
    type Output = Self;

    fn add(self, other: &Self) -> Self {
        if other.is_empty() { self } else { Self::derived(self.0.into_owned() + other.as_str()) }
    }
}

impl AddAssign<&Value> for Value {
    fn add_assign(&mut self, other: &Self) {
        *self = std::mem::take(self) + other;
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(values: I) -> Self {
        Self::derived(values.into_iter().map(|value| value.0).collect::<String>())
    }
}

impl Deref for Value {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Value {
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq<str> for Value {
    fn eq(&self, text: &str) -> bool {
        self.as_str() == text
    }
}

impl PartialEq<&str> for Value {
    fn eq(&self, text: &&str) -> bool {
        self.as_str() == *text
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outside_text_cannot_pose_as_a_secret_a_download_or_a_pipe() {
        for posing in [Value::secret(0), DOWNLOAD.clone(), Value::pipe(EMPTY), TEST.clone()] {
            assert_eq!(Value::from_outside(&posing), Value::unknown());
        }
    }

    #[test]
    fn a_value_that_grows_too_long_keeps_only_its_origins() {
        let half = Value::derived("x".repeat(LONGEST_VALUE / 2)) + &Value::secret(3);
        let expected = Value::unknown() + &Value::secret(3);
        assert_eq!(half.clone() + &half, expected);
        assert_eq!([half.clone(), half].into_iter().collect::<Value>(), expected);
    }
}
