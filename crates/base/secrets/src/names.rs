//! What a variable's name says about its value.

use crate::harmless::{DESCRIPTIONS, PLAIN_KEYS};

const SECRET_WORDS: &str = "key pass pwd pw passphrase pat dsn credential credentials salt pepper jwt auth \
    apikey accesskey secretkey privatekey privkey masterkey mnemonic";
/// Also at the end of a longer word, as in `PGPASSWORD`.
const SECRET_ENDINGS: [&str; 4] = ["token", "secret", "password", "passwd"];
const PUBLIC_WORDS: &str = "public pub publishable anon site";
/// The first word of a switch or a limit, as in `SKIP_AUTH`.
const SWITCHES: &str = "use skip enable disable require has is no allow max min";
/// The address of one of these carries its password.
const STORES: &str = "database db postgres postgresql pg mysql mariadb mongo mongodb redis amqp rabbitmq broker smtp \
    webhook connection direct proxy rpc";
/// Last words of settings, beside those that describe a secret.
const SETTINGS: &str = "id hostname gateway origin origins environment stage debug locale lang tz timezone bucket \
    schema database db driver model email address network workers concurrency sha hash commit ref fingerprint sock socket \
    process";

/// The lower-case words of a name: `DB_HOST` and `dbHost` have two each. A number at a word's end is left out.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(name.len());
    let mut after_lower_case = false;
    for character in name.chars() {
        if character.is_ascii_uppercase() && after_lower_case {
            spaced.push(' ');
        }
        after_lower_case = character.is_ascii_lowercase();
        spaced.push(character.to_ascii_lowercase());
    }
    let words = spaced.split(|it: char| !it.is_ascii_alphanumeric());
    let words = words.map(|word| word.trim_end_matches(|it: char| it.is_ascii_digit()));
    words.filter(|word| !word.is_empty()).map(Into::into).collect()
}

/// Every variable of the environment is asked after every call, and one search is far quicker than splitting the list.
fn is_among(word: &str, list: &str) -> bool {
    list.contains(word) && list.split(' ').any(|known| known == word)
}

fn has_word(words: &[String], list: &str) -> bool {
    words.iter().any(|word| is_among(word, list))
}

/// Whether these first words of a name end with what a secret is called.
fn ends_as_secret(words: &[String]) -> bool {
    match words {
        // The shell's working folder.
        [only] if only == "pwd" => false,
        [.., kind, last] if last == "key" => !is_among(kind, PLAIN_KEYS),
        [.., last] => SECRET_ENDINGS.iter().any(|ending| last.ends_with(ending)) || is_among(last, SECRET_WORDS),
        [] => false,
    }
}

fn has_secret_word(words: &[String]) -> bool {
    (1..=words.len()).any(|length| words.get(..length).is_some_and(ends_as_secret))
}

fn is_public_or_switch(words: &[String]) -> bool {
    has_word(words, PUBLIC_WORDS) || words.first().is_some_and(|first| is_among(first, SWITCHES))
}

fn ends_as_setting(words: &[String]) -> bool {
    words.last().is_some_and(|last| is_among(last, DESCRIPTIONS) || is_among(last, SETTINGS))
}

/// Whether the name alone shows a secret. Its last word says what it holds: `TOKEN_TTL` and `KEY_FILE` are none.
pub fn is_secret(name: &str) -> bool {
    let words = words(name);
    let named = words.strip_suffix(&["base".to_owned()]).unwrap_or(&words);
    ends_as_secret(named) && !is_public_or_switch(&words)
}

/// Also for a name such as `TOKEN_CI`, where the value has to settle it.
pub fn may_be_secret(name: &str) -> bool {
    let words = words(name);
    has_secret_word(&words) && !ends_as_setting(&words) && !is_public_or_switch(&words)
}

/// Such as `DATABASE_URL`.
pub fn is_address_with_password(name: &str) -> bool {
    let words = words(name);
    words.last().is_some_and(|last| is_among(last, "url uri string")) && has_word(&words, STORES)
}

/// Whether the name alone shows that its value is no secret, as `DB_HOST` does.
pub fn is_setting(name: &str) -> bool {
    let words = words(name);
    let is_any_address = matches!(words.as_slice(), [only] if is_among(only, "url uri db database"));
    (ends_as_setting(&words) || is_public_or_switch(&words)) && !is_address_with_password(name) && !is_any_address
}

/// Whether a search for the text looks for a secret, as one for `TOKEN` or `AWS_SECRET` does.
pub fn mentions_secret(text: &str) -> bool {
    has_secret_word(&words(text))
}
