//! Finds and masks secrets.
//!
//! [`Known`] looks for the values that a project really has, in what the agent is shown. The `mask_` functions go by
//! patterns, for text that Interlock stores or passes on, and compile those on first use.

pub mod dotenv;
mod encoded;
pub mod files;
mod harmless;
mod known;
mod logins;
pub mod marker;
pub mod names;
mod open_key;
mod patterns;
mod settings;
pub mod source;
mod tokens;
mod values;

pub use known::{Found, Known};
pub use open_key::OpenKey;
pub use settings::SecretSettings;
pub use values::is_sensitive;

use harmless::FoundValue;
use model::text::shorten;
use patterns::{
    ADDRESSES, ALWAYS, KEY_IN_COMMAND, KEY_IN_PROSE, PROVIDERS_TOKENS, SAID_IN_PROSE, SecretPattern,
    WHEN_SETTING_SECRETS,
};

const MASK: &str = "[REDACTED]";
/// Bounds the time that a hook spends on one command or prompt.
pub const LONGEST_SEARCHED: usize = 16_000;

#[derive(Debug, PartialEq, Eq)]
pub struct Masked {
    pub text: String,
    pub count: usize,
}

/// For a command, in which a harmless value may be lost so that no secret is kept.
pub fn mask_command(command: &str) -> String {
    let sets_secrets = patterns::sets_secrets(command);
    let more = WHEN_SETTING_SECRETS.iter().filter(|_| sets_secrets);
    mask(command, [&KEY_IN_COMMAND, &PROVIDERS_TOKENS].into_iter().chain(&ALWAYS).chain(more), |_| false).text
}

/// At most `limit` characters of [`mask_command`]. The cut comes last, since it could part a secret from its pattern.
pub fn mask_start(command: &str, limit: usize) -> String {
    shorten(&mask_command(&shorten(command, LONGEST_SEARCHED)), limit)
}

/// For words that were read out of `command`, and so have lost the place that told a secret from a name.
pub fn mask_words(words: &[String], command: &str) -> Vec<String> {
    let (command, run) = (shorten(command, LONGEST_SEARCHED), words.join(" "));
    let wholes = [command, run].map(|whole| Some(mask_command(&whole)).filter(|masked| *masked != whole));
    let masked = |word: &String| {
        let word = mask_command(word);
        let survives = wholes.iter().flatten().all(|whole| whole.contains(&word));
        if survives { word } else { MASK.into() }
    };
    words.iter().map(masked).collect()
}

/// Masks the secrets in running text, and keeps whatever is plainly no secret.
pub fn mask_text(text: &str) -> Masked {
    let certain = mask(text, [&KEY_IN_PROSE, &PROVIDERS_TOKENS].into_iter(), |_| false);
    certain.and(ALWAYS.iter().chain([&SAID_IN_PROSE]), harmless::is_no_secret)
}

/// Masks text that is passed on: its secrets, and people's e-mail addresses too.
pub fn mask_prose(text: &str) -> Masked {
    mask_text(text).and([&ADDRESSES].into_iter(), harmless::is_no_persons_address)
}

impl Masked {
    fn and<'a>(self, patterns: impl Iterator<Item = &'a SecretPattern>, is_spared: fn(&FoundValue) -> bool) -> Self {
        let more = mask(&self.text, patterns, is_spared);
        Self { text: more.text, count: self.count + more.count }
    }
}

fn mask<'a>(
    text: &str,
    patterns: impl Iterator<Item = &'a SecretPattern>,
    is_spared: fn(&FoundValue) -> bool,
) -> Masked {
    let lower = text.to_lowercase();
    let (mut bytes, mut count) = (text.as_bytes().to_vec(), 0);
    for pattern in patterns.filter(|pattern| pattern.could_match(&lower)) {
        let Some(regex) = pattern.regex() else { return Masked { text: MASK.into(), count: 1 } };
        let mut masked = Vec::new();
        let mut copied = 0;
        let mut start = 0;
        while let Some(found) = regex.captures_at(&bytes, start) {
            let whole = found.get_match();
            let secret = found.iter().skip(1).flatten().last().unwrap_or(whole);
            let place = FoundValue::of(&bytes, whole.start(), secret.range());
            start = whole.end();
            if place.value.contains(MASK) || !(pattern.is_secret)(&place.value) {
                continue;
            }
            if !is_spared(&place) {
                masked.extend(bytes.get(copied..secret.start()).unwrap_or_default());
                masked.extend(MASK.as_bytes());
                copied = secret.end();
                count += 1;
            } else if secret.start() > whole.start() {
                // What is spared may have a secret inside it, as a URL has in its query.
                start = whole.start() + 1;
            }
        }
        masked.extend(bytes.get(copied..).unwrap_or_default());
        bytes = masked;
    }
    Masked { text: String::from_utf8_lossy(&bytes).into_owned(), count }
}
