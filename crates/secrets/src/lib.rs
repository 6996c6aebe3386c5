//! Masks secret values in text that is stored or passed on. The patterns are compiled on first use.

mod patterns;
pub mod source;

use patterns::{ADDRESSES, ALWAYS, KEY_IN_COMMAND, KEY_IN_PROSE, Pattern, WHEN_SETTING_SECRETS};
use regex::bytes::Captures;

const MASK: &str = "[REDACTED]";

#[derive(Debug, PartialEq, Eq)]
pub struct Masked {
    pub text: String,
    pub count: usize,
}

/// For a command, in which a harmless value may be lost so that no secret is kept.
pub fn mask_command(command: &str) -> String {
    let more = WHEN_SETTING_SECRETS.iter().filter(|_| patterns::sets_secrets(command));
    mask(command, [&KEY_IN_COMMAND].into_iter().chain(&ALWAYS).chain(more), |_, _, _| false).text
}

/// For prose, in which e-mail addresses go too.
pub fn mask_prose(text: &str) -> Masked {
    mask(text, [&KEY_IN_PROSE].into_iter().chain(&ALWAYS).chain([&ADDRESSES]), patterns::is_plain_prose)
}

fn mask<'a>(
    text: &str,
    patterns: impl Iterator<Item = &'a Pattern>,
    is_spared: fn(&str, &str, &str) -> bool,
) -> Masked {
    let lower = text.to_lowercase();
    let (mut bytes, mut count) = (text.as_bytes().to_vec(), 0);
    for pattern in patterns.filter(|pattern| pattern.could_match(&lower)) {
        let Some(regex) = pattern.regex() else { return Masked { text: MASK.into(), count: 1 } };
        let replaced = regex.replace_all(&bytes, |found: &Captures| {
            let (whole, secret) =
                (found.get_match(), found.iter().skip(1).flatten().last().unwrap_or(found.get_match()));
            let part = |range| bytes.get(range).unwrap_or_default();
            let next = secret.end()..bytes.len().min(secret.end() + 2);
            let [before, value, after] =
                [whole.start()..secret.start(), secret.range(), next].map(|range| String::from_utf8_lossy(part(range)));
            let bare = value.trim_matches(['"', '\'']);
            if value.contains(MASK) || !(pattern.is_secret)(bare) || is_spared(&before, bare, &after) {
                return whole.as_bytes().to_vec();
            }
            count += 1;
            [part(whole.start()..secret.start()), MASK.as_bytes(), part(secret.end()..whole.end())].concat()
        });
        bytes = replaced.into_owned();
    }
    Masked { text: String::from_utf8_lossy(&bytes).into_owned(), count }
}
