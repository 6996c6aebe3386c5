//! The values that a call gives to the options which a script has declared.

use super::objects::{Closure, Object};
use super::{Language, Reader};
use crate::pattern::name_words;
use crate::value::{self, Value};
use std::collections::BTreeMap;

pub(super) const MOST_DECLARED: usize = 200;

#[derive(Default)]
pub(super) struct CommandLine<'a> {
    pub declared: Vec<Declared<'a>>,
    /// The subcommands that the call names.
    pub chosen: Vec<String>,
    /// The name under which argparse keeps the subcommand.
    pub subcommand_key: Option<String>,
    /// What runs once the line is parsed.
    pub actions: Vec<Closure<'a>>,
    /// Values that the script has put in place.
    pub fixed: BTreeMap<String, Object<'a>>,
}

pub(super) struct Declared<'a> {
    pub key: String,
    /// None for an operand.
    pub flags: Vec<String>,
    /// What a flag that takes no value gives.
    pub constant: Option<Object<'a>>,
    pub default: Object<'a>,
    pub is_list: bool,
}

/// One spelling for `dry_run`, `dryRun` and `--dry-run`.
pub(super) fn key_of(name: &str) -> String {
    name_words(name).join("-")
}

impl<'a> CommandLine<'a> {
    pub fn replace(&mut self, name: &str, object: Object<'a>) {
        self.fixed.insert(key_of(name), object);
    }
}

impl<'a> Reader<'a, '_, '_> {
    /// The words that are neither flags nor their values. None if some word isn't known.
    pub(super) fn operands(&mut self) -> Option<Vec<&'a str>> {
        let words = self.words_given()?;
        let takes_value = |word: &str| {
            self.command_line
                .declared
                .iter()
                .any(|it| it.constant.is_none() && it.flags.iter().any(|flag| flag == word))
        };
        let before = [""].into_iter().chain(words.iter().map(Value::as_str));
        let pairs = before.zip(words).filter(|(before, word)| !word.starts_with('-') && !takes_value(before));
        Some(pairs.map(|(_, word)| word.as_str()).collect())
    }

    /// Declares one option by its flags, and returns the value that the call gives it.
    pub(super) fn declare_flags(&mut self, flags: Vec<String>, takes_value: bool) -> Object<'a> {
        let Some(name) = main_flag(&flags) else { return Object::Nothing };
        let (key, constant) = (key_of(name), (!takes_value).then_some(Object::Flag(true)));
        let value = self.words_given().map(|words| flag_value(words, &flags, constant.as_ref()));
        if self.command_line.declared.len() < MOST_DECLARED {
            self.command_line.declared.push(Declared {
                key,
                flags,
                constant,
                default: Object::Nothing,
                is_list: false,
            });
        }
        value.map_or(Object::Unknown, |value| value.unwrap_or(Object::Nothing))
    }

    /// Leaves only the operands in `ARGV`, and puts the options that were given into `store` if that is a record.
    pub(super) fn parse_into(&mut self, store: Option<Object<'a>>) -> Object<'a> {
        if let Some(store @ Object::Record(_)) = store {
            let declared = self.command_line.declared.iter().filter_map(|it| main_flag(&it.flags));
            for name in declared.map(|flag| flag.trim_start_matches('-').to_owned()).collect::<Vec<_>>() {
                match self.option(&name) {
                    Object::Nothing => {}
                    value => self.set_member(&store, Some(&name), value),
                }
            }
        }
        let operands = self.operands().map(|operands| operands.into_iter().map(Object::text).collect());
        let words = self.variable("ARGV");
        if let Object::List(id) = words
            && let Some(items) = self.heap.lists.get_mut(id)
        {
            *items = operands.unwrap_or(vec![Object::Unknown]);
        }
        if self.language == Language::Perl { Object::Flag(true) } else { words }
    }

    fn words_given(&mut self) -> Option<&'a [Value]> {
        let words = self.script.arguments;
        let is_affordable = self.spend(words.len() * (1 + self.command_line.declared.len() / 8));
        (is_affordable && !words.iter().any(|word| value::is_opaque(word))).then_some(words)
    }

    /// The value that the call gives to an option, or else its default.
    pub(super) fn option(&mut self, name: &str) -> Object<'a> {
        let key = key_of(name);
        if let Some(object) = self.command_line.fixed.get(&key) {
            return object.clone();
        }
        let (Some(words), Some(operands)) = (self.words_given(), self.operands()) else { return Object::Unknown };
        if name == "_" || (name == "args" && !self.is_python()) {
            return self.heap.list(operands.into_iter().map(Object::text).collect());
        }
        let line = &self.command_line;
        if line.subcommand_key.as_ref() == Some(&key) {
            return line.chosen.first().map_or(Object::Nothing, Object::text);
        }
        let dashes = if key.len() == 1 { "-" } else { "--" };
        let undeclared = [format!("{dashes}{key}"), format!("{dashes}{name}")];
        let mut declared = line.declared.iter().filter(|declared| declared.key == key).peekable();
        let Some(first) = declared.peek().copied() else {
            return flag_value(words, &undeclared, None).unwrap_or(Object::Nothing);
        };
        if !first.flags.is_empty() {
            let given = declared.find_map(|it| flag_value(words, &it.flags, it.constant.as_ref()));
            return given.map_or(first.default.clone(), |given| if first.is_list { Object::Unknown } else { given });
        }
        let position = line.declared.iter().filter(|it| it.flags.is_empty()).take_while(|it| it.key != key).count();
        let own = operands.into_iter().filter(|word| !line.chosen.iter().any(|verb| verb == word));
        let rest: Vec<_> = own.skip(position).map(Object::text).collect();
        match rest.first() {
            None if !first.is_list || !matches!(first.default, Object::Nothing) => first.default.clone(),
            Some(operand) if !first.is_list => operand.clone(),
            _ => self.heap.list(rest),
        }
    }
}

/// The one after which an option is named.
fn main_flag(flags: &[String]) -> Option<&String> {
    flags.iter().find(|flag| flag.starts_with("--")).or(flags.first())
}

/// None if the call doesn't give the flag. With no `constant`, the next word is its value, if there is one.
fn flag_value<'a>(words: &[Value], flags: &[String], constant: Option<&Object<'a>>) -> Option<Object<'a>> {
    let is_flag = |word: &str| flags.iter().any(|flag| flag == word);
    let is_in_cluster = |word: &str| {
        let letters = word.strip_prefix('-').filter(|rest| constant.is_some() && rest.chars().all(char::is_alphabetic));
        letters.is_some_and(|letters| letters.chars().any(|letter| is_flag(&format!("-{letter}"))))
    };
    words.iter().enumerate().rev().find_map(|(position, word)| match word.split_once('=') {
        Some((flag, value)) if is_flag(flag) => Some(Object::text(value)),
        _ if is_flag(word) || is_in_cluster(word) => {
            let next = words.get(position + 1).filter(|next| !next.starts_with('-'));
            Some(constant.cloned().or(next.map(|next| Object::text(next.as_str()))).unwrap_or(Object::Flag(true)))
        }
        _ => None,
    })
}
