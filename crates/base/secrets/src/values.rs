//! Which part of a variable's value is a secret.

use crate::harmless::{PLAIN_VALUES, is_among};
use crate::patterns::{is_variable, looks_random};
use crate::{names, tokens};

const PLACEHOLDER_WORDS: &str = "example changeme change-me change_me your placeholder dummy fake sample redacted todo \
    replace insert";
const PLACEHOLDER_SIGNS: [&str; 8] = ["${", "{{", "$(", "xxxxx", "XXXXX", "*****", "...", crate::marker::START];
/// What a service on a developer's own machine has for a password.
const DEFAULT_PASSWORDS: &str = "password passwd secret postgres postgresql mysql mariadb mongodb redis root admin \
    guest docker testing development localhost minioadmin rabbitmq default";
/// A shorter value turns up by chance.
const SHORTEST: usize = 6;

/// A secret, and what must stand before it for a match to count.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct SecretPart<'a> {
    /// Empty for a value that is unlike ordinary text, and so counts wherever it stands.
    pub lead: String,
    pub value: &'a str,
}

/// Where a variable is set. In a file of secrets, a random value needs no telling name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Environment,
    File,
}

/// `lead` is how the assignment is spelled up to its value, such as `NAME="`.
pub(crate) fn secret_parts<'a>(name: &str, lead: &str, value: &'a str, place: Place) -> Vec<SecretPart<'a>> {
    let anywhere = |value| SecretPart { lead: String::new(), value };
    if value.len() < SHORTEST || is_path(value) {
        return Vec::new();
    }
    if value.contains('\n') {
        // Line by line, since programs number and indent lines.
        let is_secret = names::may_be_secret(name);
        return value.lines().map(str::trim).filter(|line| is_secret && looks_random(line)).map(anywhere).collect();
    }
    if value.contains("://") || (value.contains(';') && value.contains('=') && !names::is_secret(name)) {
        return parts_of_address(name, value);
    }
    let is_unnamed_key = || place == Place::File && is_random(value) && !names::is_setting(name);
    if names::may_be_secret(name) || is_unnamed_key() || tokens::is_token(value) {
        return part(lead, value).into_iter().collect();
    }
    Vec::new()
}

/// Whether showing the variable gives a secret away, be it one that is too plain to mask.
pub fn is_sensitive(name: &str, value: &str) -> bool {
    let is_plain_secret = names::is_secret(name) && !value.is_empty() && !is_path(value) && !is_placeholder(value);
    (is_plain_secret && !is_among(value, PLAIN_VALUES)) || !secret_parts(name, "", value, Place::File).is_empty()
}

/// The secret in a user's name and password. `lead` stands before the password.
pub(crate) fn part_of_login<'a>(user: &'a str, lead: &str, password: &'a str) -> Option<SecretPart<'a>> {
    // Anonymous FTP asks for a mail address.
    let is_anonymous = is_among(user, "anonymous ftp") && password.contains('@');
    match password {
        // The token stands in the user's place.
        "" | "x-oauth-basic" => part("", user).filter(|_| is_random(user) && !user.contains('/')),
        _ if password == user || is_anonymous => None,
        _ => part(lead, password),
    }
}

fn part<'a>(lead: &str, value: &'a str) -> Option<SecretPart<'a>> {
    if value.len() < SHORTEST || is_placeholder(value) || is_among(value, DEFAULT_PASSWORDS) {
        return None;
    }
    let lead = if is_distinctive(value) { "" } else { lead };
    (!is_among(value, PLAIN_VALUES)).then(|| SecretPart { lead: lead.into(), value })
}

/// The secrets in a URL or a connection string.
fn parts_of_address<'a>(name: &str, address: &'a str) -> Vec<SecretPart<'a>> {
    let mut parts = Vec::new();
    let after_scheme = address.split_once("://").map_or("", |(_, rest)| rest);
    // A password may hold a `/` or an `@` that nobody escaped.
    let before_query = after_scheme.split('?').next().filter(|it| it.contains('@')).unwrap_or(after_scheme);
    let (login, host_and_path) = before_query.rsplit_once('@').unwrap_or(("", after_scheme));
    let starts_with_port = |text: &str| text.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    if !starts_with_port(password) {
        parts.extend(part_of_login(user, &format!("{user}:"), password));
    }
    for (key, value) in address.split(['?', '&', ';']).filter_map(|field| field.split_once('=')) {
        if names::is_secret(key) || key == "sig" {
            parts.extend(part(&format!("{key}="), value));
        }
    }
    if names::may_be_secret(name) || names::is_address_with_password(name) || host_and_path.contains("hook") {
        let steps = host_and_path.split('?').take(1).flat_map(|path| path.split('/').skip(1));
        parts.extend(steps.filter(|step| is_random(step)).filter_map(|step| part("", step)));
    }
    parts
}

/// Whether masking it everywhere would leave ordinary output alone.
fn is_distinctive(value: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    let has_symbol = has(|it| !it.is_ascii_alphanumeric() && !b"-_. ".contains(it));
    let is_like_word = !has(u8::is_ascii_digit) && !has_symbol;
    let shortest = match value.parse::<f64>() {
        Ok(_) => 12,
        _ if is_like_word => 16,
        _ => 8,
    };
    value.len() >= shortest
}

fn is_random(value: &str) -> bool {
    let is_hex = value.len() >= 32 && value.bytes().all(|it| it.is_ascii_hexdigit());
    is_hex || (!value.contains(' ') && looks_random(value))
}

fn is_path(value: &str) -> bool {
    let is_key_file = [".json", ".pem", ".key", ".p12", ".p8"].iter().any(|ending| value.ends_with(ending));
    let starts_as_path = ["/", "~/", "./", "../", "$HOME/"].iter().any(|start| value.starts_with(start));
    // One in 64 keys in Base64 starts with a slash too.
    !value.contains("://") && (is_key_file || (starts_as_path && (value.contains('.') || !looks_random(value))))
}

fn is_placeholder(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let is_instruction =
        !value.contains(|it: char| it.is_ascii_digit()) && PLACEHOLDER_WORDS.split(' ').any(|it| lower.contains(it));
    is_instruction
        || is_variable(value)
        || (value.starts_with('<') && value.ends_with('>'))
        || PLACEHOLDER_SIGNS.iter().any(|sign| value.contains(sign))
}
