//! The secrets whose values are known, and where they stand in a text.

use crate::encoded::{Digits, Unescaped, could_be_escaped, percent_decoded};
use crate::files::{self, Format};
use crate::values::{Place, SecretPart, part_of_login, secret_parts};
use crate::{dotenv, logins, marker, tokens};
use memchr::memmem;
use serde_json::Value;
use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::ops::Range;

/// Each costs one pass over the text.
const MOST_SECRETS: usize = 2_000;

/// It has no `Debug`, so that no log can take a value.
#[derive(Default)]
pub struct Known {
    secrets: Vec<Secret>,
    /// Spellings that turned out to be no secrets.
    spared: BTreeSet<String>,
    ignores_tokens: bool,
}

struct Secret {
    label: String,
    /// The value, after what must stand before it.
    spelling: String,
    lead_length: usize,
}

/// One secret at one place in a text.
pub struct Found<'a> {
    /// The variable's name, or the token's kind.
    pub label: &'a str,
    /// What was matched, without any encoding. It ends with the value.
    pub spelling: &'a str,
    /// The same as the text has it; of an encoded value, as much as stands on one line.
    pub as_written: &'a str,
    value: Range<usize>,
}

impl Known {
    pub fn add_variable(&mut self, name: &str, value: &str) {
        self.add(name, secret_parts(name, &format!("{name}="), value, Place::Environment));
    }

    pub fn add_file(&mut self, name: &str, format: Format, text: &str) {
        match format {
            Format::Assignments => {
                self.add_assignments(text, Place::File);
                self.add_assignments(&files::comments(text), Place::File);
            }
            Format::Json => self.add_json("", &serde_json::from_str(text).unwrap_or_default()),
            Format::Key => self.add(name, secret_parts("key", name, text.trim(), Place::File)),
            // These three hold a password with escapes, and their programs hand it out without.
            Format::Netrc => {
                for (user, lead, written) in logins::of_netrc(text) {
                    for password in [written, &written.replace(r#"\""#, "\"").replace(r"\\", r"\")] {
                        self.add(name, Vec::from_iter(part_of_login(user, &lead, password)));
                    }
                }
            }
            Format::Addresses => {
                for line in text.lines().chain(percent_decoded(text).lines()) {
                    self.add(name, secret_parts("", "", line.trim(), Place::File));
                }
            }
            Format::Pgpass => {
                for (user, written) in text.lines().filter_map(logins::of_pgpass) {
                    for password in [written, &written.replace(r"\:", ":").replace(r"\\", r"\")] {
                        self.add(name, Vec::from_iter(part_of_login(user, &format!("{user}:"), password)));
                    }
                }
            }
        }
    }

    /// Takes the variables from what `env` has printed, which may be those of a container or another machine.
    pub fn add_listing(&mut self, text: &str) {
        self.add_assignments(text, Place::Environment);
    }

    fn add_assignments(&mut self, text: &str, place: Place) {
        // As in `//registry.example.com/:_authToken=…`, which npm reads.
        let registries = text.lines().filter_map(|line| line.trim_start_matches([';', ' ', '\t']).strip_prefix("//"));
        for (name, value) in registries.filter_map(|line| line.split_once(":_")?.1.split_once('=')) {
            self.add_variable(name.trim_end(), value.trim().trim_matches(['"', '\'']));
        }
        for found in dotenv::parse(text) {
            let before = text.get(..found.span.start).unwrap_or_default();
            let lead = before.rfind(found.name).and_then(|start| before.get(start..)).unwrap_or(found.name);
            let is_code = found.name.contains(|it: char| it.is_ascii_lowercase()) || lead.contains(" =");
            if place == Place::Environment && is_code {
                continue;
            }
            self.add(found.name, secret_parts(found.name, lead, &found.value, place));
            // A search through the file shows it with its escapes.
            let written = text.get(found.span).filter(|written| *written != found.value && !found.value.contains('\n'));
            self.add(found.name, written.map(|it| secret_parts(found.name, lead, it, place)).unwrap_or_default());
        }
    }

    fn add_json(&mut self, name: &str, value: &Value) {
        match value {
            Value::String(text) => self.add(name, secret_parts(name, &format!("{name}\": \""), text, Place::File)),
            Value::Array(items) => items.iter().for_each(|item| self.add_json(name, item)),
            Value::Object(fields) => fields.iter().for_each(|(name, field)| self.add_json(name, field)),
            _ => {}
        }
    }

    fn add(&mut self, name: &str, parts: Vec<SecretPart>) {
        for SecretPart { lead, value } in parts {
            let spelling = format!("{lead}{value}");
            if self.secrets.len() < MOST_SECRETS && !self.secrets.iter().any(|known| known.spelling == spelling) {
                self.secrets.push(Secret { label: marker::label(name), spelling, lead_length: lead.len() });
            }
        }
    }

    /// Finds no token by its format alone.
    #[must_use]
    pub fn values_only(self) -> Self {
        Self { ignores_tokens: true, ..self }
    }

    /// Stops finding these spellings.
    pub fn spare(&mut self, spellings: impl IntoIterator<Item = String>) {
        self.spared.extend(spellings);
    }

    /// The label and spelling of each known value.
    pub fn all(&self) -> impl Iterator<Item = (&str, &str)> {
        let all = self.secrets.iter().map(|secret| (secret.label.as_str(), secret.spelling.as_str()));
        all.filter(|(_, spelling)| !self.spared.contains(*spelling))
    }

    /// A first look at JSON that isn't parsed yet. False means that none of its strings holds a secret.
    pub fn could_be_in_json(&self, json: &str) -> bool {
        let digits = Digits::all_in(json, self.all().map(|(_, spelling)| spelling));
        let has_piece = |piece: &str| memmem::find(json.as_bytes(), piece.as_bytes()).is_some();
        let could_be_there = |(_, spelling): (&str, &str)| {
            spelling.split(could_be_escaped).all(has_piece) || digits.iter().any(|it| !it.find(spelling, 0).is_empty())
        };
        self.all().any(could_be_there) || !tokens::find(json).is_empty()
    }

    /// In the order of the text. They may overlap.
    pub fn find<'a>(&'a self, text: &'a str) -> Vec<Found<'a>> {
        let mut found = Vec::new();
        for Secret { label, spelling, lead_length } in &self.secrets {
            let value_at = |start| start + lead_length..start + spelling.len();
            let at = |start| Found { label, spelling, as_written: spelling, value: value_at(start) };
            found.extend(memmem::find_iter(text.as_bytes(), spelling).map(at));
        }
        found.extend(self.find_encoded(text));
        if !self.ignores_tokens {
            let token = |(label, value): (_, Range<usize>)| {
                text.get(value.clone()).map(|spelling| Found { label, spelling, as_written: spelling, value })
            };
            found.extend(tokens::find(text).into_iter().filter_map(token));
        }
        found.retain(|found| !self.spared.contains(found.spelling));
        // Stable, so that a variable's name wins over a token's kind.
        found.sort_by_key(|found| (found.value.start, std::cmp::Reverse(found.value.end)));
        found
    }

    fn find_encoded<'a>(&'a self, text: &'a str) -> Vec<Found<'a>> {
        let digits = Digits::all_in(text, self.all().map(|(_, spelling)| spelling));
        let unescaped = LazyCell::new(|| Unescaped::all_in(text));
        let mut found = Vec::new();
        for Secret { label, spelling, lead_length } in &self.secrets {
            let mut places: Vec<_> = digits.iter().flat_map(|it| it.find(spelling, *lead_length)).collect();
            if spelling.contains(could_be_escaped) {
                places.extend(unescaped.iter().flat_map(|it| it.find(spelling, *lead_length)));
            }
            let at = |value: Range<usize>| Some(Found { label, spelling, as_written: text.get(value.clone())?, value });
            found.extend(places.into_iter().filter_map(at));
        }
        found
    }

    /// The text with a marker in each secret's place.
    pub fn mask(&self, text: &str) -> String {
        let mut masked = String::with_capacity(text.len());
        let mut copied = 0;
        for Found { label, value, .. } in self.find(text) {
            if let Some(before) = text.get(copied..value.start) {
                masked.extend([before, &marker::of(label)]);
            }
            copied = copied.max(value.end);
        }
        masked + text.get(copied..).unwrap_or_default()
    }
}
