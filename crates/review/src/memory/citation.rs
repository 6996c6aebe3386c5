use regex::bytes::{Regex, RegexBuilder};
use std::sync::LazyLock;

/// A file with a line, a URL, an issue's number, a ULID, and what may be a commit's hash.
const PATTERN: &str = r"\b\w[\w/.\-]+\.(?:ts|tsx|js|jsx|py|go|rs|md|json):\d+\b|\bhttps?://\S+|#\d+\b|\b01[A-Z0-9]{24}\b|\b([a-f0-9]{7,40})\b";

static CITATION: LazyLock<Option<Regex>> = LazyLock::new(|| RegexBuilder::new(PATTERN).unicode(false).build().ok());

/// The first thing in the text from which its claim could be checked.
pub(super) fn find(text: &str) -> Option<String> {
    // `defaced` is a word, and 20260301 a date.
    let is_hash = |word: &[u8]| word.iter().any(u8::is_ascii_digit) && word.iter().any(u8::is_ascii_alphabetic);
    let mut found = CITATION.as_ref()?.captures_iter(text.as_bytes());
    let cited = found.find(|found| found.get(1).is_none_or(|word| is_hash(word.as_bytes())))?;
    Some(String::from_utf8_lossy(cited.get_match().as_bytes()).into_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_citation_is_something_that_can_be_looked_up() {
        for (text, expected) in [
            ("see src/auth.ts:42.", Some("src/auth.ts:42")),
            ("it was defaced in 3f78685", Some("3f78685")),
            ("per Ann in PR #143", Some("#143")),
            ("memory 01KR3V5T9ZQ8X7W6Y5B4N3M2P1", Some("01KR3V5T9ZQ8X7W6Y5B4N3M2P1")),
            ("at https://example.com/a", Some("https://example.com/a")),
            ("defaced on 20260301 in src/auth.ts, \"says Ann\", colour #00ffzz", None),
        ] {
            assert_eq!(super::find(text).as_deref(), expected);
        }
    }
}
