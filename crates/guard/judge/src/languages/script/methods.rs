//! The methods of texts, lists and records that commands and paths are built with.

use super::calls::Arguments;
use super::objects::{Closure, Object, RecordId};
use super::{Language, Reader, library, paths};
use crate::pattern::listed;

const CHANGES_LIST: &str = "pop remove insert splice unshift clear reverse";

impl<'a> Reader<'a, '_, '_> {
    /// None for a call that nothing here knows.
    pub(super) fn call_method(&mut self, owner: &Object<'a>, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        if self.language == Language::Ruby
            && let Some(result) = self.ruby_method(owner, name, given)
        {
            return Some(result);
        }
        match owner {
            Object::Record(id) | Object::Class(id) => match self.member(owner, name) {
                Object::Function(closure) => {
                    Some(self.call_function(Closure { receiver: Some(*id), ..closure }, given))
                }
                Object::Unknown | Object::Nothing => self.record_method(*id, name, given),
                other => self.call_object(&other, given),
            },
            Object::Named(module) => match self.member_of_library(module, name) {
                Object::Named(function) => self.call_library(&function, given),
                _ => self.environment_method(module, name, given),
            },
            Object::List(id) => self.list_method(*id, name, given),
            Object::Text(_) | Object::Setting(_) => self.text_method(owner, name, given),
            Object::Path(path) => self.path_method(path, name, given),
            Object::OpenFile(path) if matches!(name, "read" | "readlines" | "text") => {
                Some(Object::Contents(path.clone()))
            }
            Object::OpenFile(path) if name == "exists" => self.file_test("is_file", &Object::Path(path.clone())),
            Object::Contents(_) if listed("toString decode strip rstrip trim", name) => Some(owner.clone()),
            Object::Parser(is_chosen) => Some(self.parser_method(*is_chosen, name, given)),
            Object::Options if name == "get" => Some(self.element(owner, &given.get(0))),
            Object::Options => {
                let handler = self.option(name);
                self.call_object(&handler, given)
            }
            Object::Database(_) | Object::Prepared(..) => self.driver_method(owner, name, given),
            _ => self.unknown_method(name, given),
        }
    }

    /// Some names tell what they do whatever they are called on.
    fn unknown_method(&mut self, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        if listed("forEach map flatMap filter", name) {
            let unknown = self.heap.list(vec![Object::Unknown]);
            return self.call_method(&unknown, name, given);
        }
        let known = self.file_call("", name, given).or_else(|| self.command_call("", name, given));
        known.or_else(|| self.driver_method(&Object::Unknown, name, given))
    }

    fn record_method(&mut self, id: RecordId, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        let record = Object::Record(id);
        Some(match name {
            "get" => library::or_default(self.element(&record, &given.get(0)), given.get(1)),
            "items" | "values" | "keys" => self.entries(&record, name),
            "copy" => {
                let copy = self.heap.child_of(None);
                self.merge(copy, &record);
                Object::Record(copy)
            }
            "setdefault" => {
                let object = library::or_default(self.element(&record, &given.get(0)), given.get(1));
                self.set_member(&record, given.get(0).exact(), object.clone());
                object
            }
            "update" => {
                self.merge(id, &given.get(0));
                given.keywords.iter().for_each(|(name, object)| self.set_field(id, (*name).into(), object.clone()));
                Object::Nothing
            }
            _ => return self.unknown_method(name, given),
        })
    }

    /// The `keys` of a record, its `values`, or else both in pairs.
    pub(super) fn entries(&mut self, record: &Object<'a>, which: &str) -> Object<'a> {
        let Object::Record(id) = *record else { return Object::Unknown };
        let mut entries = Vec::new();
        for (name, object) in self.fields_of(id) {
            entries.push(match which {
                "keys" => Object::text(name),
                "values" => object,
                _ => self.heap.list(vec![Object::text(name), object]),
            });
        }
        entries.extend(self.heap.is_open(id).then_some(Object::Unknown));
        self.heap.list(entries)
    }

    pub(super) fn forget_list(&mut self, id: usize) {
        self.heap.lists.get_mut(id).into_iter().for_each(|items| *items = vec![Object::Unknown]);
    }

    fn list_method(&mut self, id: usize, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        let (list, first) = (Object::List(id), given.get(0));
        Some(match name {
            "append" | "push" | "add" | "extend" => {
                let added = if name == "extend" { self.items_of(&first) } else { given.positional.clone() };
                let added = if self.doubts > 0 { vec![Object::Unknown] } else { added };
                self.heap.lists.get_mut(id)?.extend(added);
                Object::Unknown
            }
            "shift" | "pop" if name == "shift" || matches!(first, Object::Number(0)) => {
                let (head, rest) = (self.element(&list, &Object::Number(0)), self.tail(&list, &Object::Number(1)));
                *self.heap.lists.get_mut(id)? = self.items_of(&rest);
                head
            }
            "includes" | "has" => Object::from_truth(self.contains(&list, &first)),
            "slice" if given.positional.len() == 1 => self.tail(&list, &first),
            "at" => self.element(&list, &first),
            "concat" => self.combine("+", list, first),
            "sort" | "copy" => list,
            "join" => self.join(&list, &first),
            "forEach" | "map" | "flatMap" | "filter" | "some" | "find" => self.call_for_each(&list, name, &first),
            _ if listed(CHANGES_LIST, name) => {
                self.forget_list(id);
                Object::Unknown
            }
            _ => return None,
        })
    }

    fn call_for_each(&mut self, list: &Object<'a>, method: &str, function: &Object<'a>) -> Object<'a> {
        let (mut results, mut kept, mut is_sure) = (Vec::new(), Vec::new(), true);
        self.for_each(list, |reader, item| {
            let given = Arguments { is_open: true, ..Arguments::of(vec![item.clone()]) };
            let result = reader.call_object(function, &given).unwrap_or_default();
            match reader.truth_of(&result) {
                Some(true) => kept.push(item),
                Some(false) => {}
                None => {
                    is_sure = false;
                    kept.push(paths::some_of(item));
                }
            }
            results.push(result);
        });
        match method {
            "map" => self.heap.list(results),
            "filter" => self.heap.list(kept),
            "some" if is_sure => Object::Flag(!kept.is_empty()),
            "find" if is_sure => kept.into_iter().next().unwrap_or(Object::Nothing),
            _ => Object::Unknown,
        }
    }

    pub(super) fn join(&mut self, list: &Object<'a>, separator: &Object<'a>) -> Object<'a> {
        let (items, separator) = (self.items_of(list), separator.exact().unwrap_or(",").to_owned());
        self.spend(items.len() * separator.len() / 64);
        Object::text(self.texts_of(&items).join(&separator))
    }

    fn text_method(&mut self, owner: &Object<'a>, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        let (text, first) = (self.text_of(owner), given.get(0));
        let both = owner.exact().zip(first.exact());
        Some(match name {
            "strip" | "trim" if given.positional.is_empty() => Object::text(text.trim()),
            "toString" | "encode" | "decode" => owner.clone(),
            "lower" | "toLowerCase" => Object::text(text.to_lowercase()),
            "join" => self.join(&first, owner),
            "startswith" | "startsWith" => Object::from_truth(both.map(|(text, start)| text.starts_with(start))),
            "endswith" | "endsWith" => Object::from_truth(both.map(|(text, end)| text.ends_with(end))),
            "includes" => Object::from_truth(self.contains(owner, &first)),
            "split" if given.positional.len() <= 1 && !crate::value::starts_unknown(&text) => {
                let pieces: Vec<_> = match first.exact() {
                    Some(separator) => text.split(separator).map(Object::text).collect(),
                    None if given.positional.is_empty() => text.split_whitespace().map(Object::text).collect(),
                    None => return None,
                };
                self.spend(pieces.len());
                self.heap.list(pieces)
            }
            "format" => self.format(&text, given),
            _ => return self.unknown_method(name, given),
        })
    }

    fn format(&mut self, template: &str, given: &Arguments<'a>) -> Object<'a> {
        let mut pieces = template.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for (position, piece) in pieces.enumerate() {
            let (field, rest) = piece.split_once('}').unwrap_or(("?", piece));
            let position = if field.is_empty() { position } else { field.parse().unwrap_or(usize::MAX) };
            self.spend(1 + given.keywords.len());
            text += &self.text_of(&given.at_or_named(position, field));
            text += rest;
        }
        Object::text(text)
    }
}
