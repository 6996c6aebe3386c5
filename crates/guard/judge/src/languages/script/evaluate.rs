//! The values of expressions, and the names that hold them.

use super::calls::Arguments;
use super::objects::{Closure, Object, Record, RecordId};
use super::{Language, Reader};
use crate::languages::syntax::tree::{Block, Expression, Function, Item};
use crate::value;

impl<'a> Reader<'a, '_, '_> {
    pub(super) fn truth(&mut self, condition: &'a Expression<'a>) -> Option<bool> {
        let object = self.evaluate(condition);
        self.truth_of(&object)
    }

    pub(super) fn evaluate(&mut self, expression: &'a Expression<'a>) -> Object<'a> {
        self.deeper(|reader| reader.value_of(expression))
    }

    fn value_of(&mut self, expression: &'a Expression<'a>) -> Object<'a> {
        match expression {
            Expression::Unknown => Object::Unknown,
            Expression::Name(name) => match self.variable(name) {
                // In Ruby a method's name alone calls it.
                Object::Function(method) if self.language == Language::Ruby && !method.code.name.is_empty() => {
                    self.call_function(method, &Arguments::default())
                }
                object => object,
            },
            Expression::Scalar(name) => self.variable(&format!("${name}")),
            Expression::Text(text) => {
                self.spend(text.len() / 64);
                Object::text(text)
            }
            Expression::Template(pieces) => {
                let pieces: Vec<_> = pieces.iter().map(|piece| self.evaluate(piece)).collect();
                Object::text(self.texts_of(&pieces).concat())
            }
            Expression::List(items) => {
                let items = self.arguments(items).positional;
                self.heap.list(items)
            }
            Expression::Record(items) => self.make_record(items),
            Expression::Member(owner, name) => {
                let owner = self.evaluate(owner);
                self.member(&owner, name)
            }
            Expression::Index(parts) => {
                let [owner, index] = parts.each_ref().map(|part| self.evaluate(part));
                self.element(&owner, &index)
            }
            Expression::Tail(parts) => {
                let [list, start] = parts.each_ref().map(|part| self.evaluate(part));
                self.tail(&list, &start)
            }
            Expression::Call(call) => self.evaluate_call(call),
            Expression::Not(operand) => Object::from_truth(self.truth(operand).map(|truth| !truth)),
            Expression::Binary(operator, operands) => self.binary(operator, operands),
            Expression::Choice(parts) => self.choose(parts),
            Expression::Assign(operator, parts) => self.evaluate_assignment(operator, parts),
            Expression::Comprehension(parts) => self.comprehend(parts),
            Expression::Opaque(parts) => {
                parts.iter().for_each(|part| _ = self.evaluate(part));
                Object::Unknown
            }
            Expression::Function(code) => self.make_function(code),
            Expression::Class(base, members) => self.make_class(base, members),
            Expression::Import(module) => self.import(module),
        }
    }

    pub(super) fn variable(&mut self, name: &str) -> Object<'a> {
        let variables = self.variables();
        match name {
            "True" | "true" => Object::Flag(true),
            "False" | "false" => Object::Flag(false),
            "None" | "null" | "undefined" => Object::Nothing,
            "-1" => Object::Number(-1),
            _ if !value::is_known(name) => Object::Unknown,
            _ if name.starts_with(|it: char| it.is_ascii_digit()) => {
                name.parse().map_or(Object::Unknown, Object::Number)
            }
            _ if self.language == Language::Ruby => {
                // A block's one parameter, which goes by both names.
                let own = self.ruby_name(name).or_else(|| self.ruby_name("_1").filter(|_| name == "it"));
                own.unwrap_or_else(|| self.named(name))
            }
            _ => self.heap.find(variables, name).map(|(_, object)| object.clone()).unwrap_or_else(|| self.named(name)),
        }
    }

    fn make_function(&mut self, code: &'a Function<'a>) -> Object<'a> {
        let file = self.frames.last().and_then(|frame| frame.file);
        let function = Object::Function(Closure { code, variables: self.variables(), file, receiver: None });
        self.decorate(code, function)
    }

    fn make_record(&mut self, items: &'a [Item<'a>]) -> Object<'a> {
        let id = self.heap.child_of(None);
        for item in items {
            match (&item.key, self.evaluate(&item.value)) {
                (Some(key), object) if value::is_known(key) => _ = self.heap.set(id, key.as_ref().into(), object),
                (_, other) => self.merge(id, if item.is_spread { &other } else { &Object::Unknown }),
            }
        }
        Object::Record(id)
    }

    pub(super) fn merge(&mut self, id: RecordId, other: &Object<'a>) {
        let Object::Record(other) = *other else { return self.heap.open(id) };
        self.fields_of(other).into_iter().for_each(|(name, object)| self.set_field(id, name, object));
        if self.heap.is_open(other) {
            self.heap.open(id);
        }
    }

    fn make_class(&mut self, base: &'a Expression<'a>, members: &'a Block<'a>) -> Object<'a> {
        let base = self.evaluate(base);
        let parent = if let Object::Class(parent) = base { Some(parent) } else { None };
        let class = self.heap.add(Record { parent, is_open: true, ..Record::default() });
        let outer = self.variables();
        let body = self.heap.child_of(Some(outer));
        self.frames.last_mut().into_iter().for_each(|frame| frame.variables = body);
        self.run_block(members);
        self.frames.last_mut().into_iter().for_each(|frame| frame.variables = outer);
        for (name, mut member) in self.fields_of(body) {
            // A method doesn't see the other members by their bare names.
            if let Object::Function(closure) = &mut member {
                closure.variables = outer;
            }
            self.heap.set(class, name, member);
        }
        Object::Class(class)
    }

    fn comprehend(&mut self, [element, pattern, items, condition]: &'a [Expression<'a>; 4]) -> Object<'a> {
        let (items, mut made) = (self.evaluate(items), Vec::new());
        self.for_each(&items, |reader, item| {
            reader.bind(pattern, item);
            match reader.truth(condition) {
                Some(true) => made.push(reader.evaluate(element)),
                Some(false) => {}
                None => _ = reader.in_doubt(|reader| made.push(super::paths::some_of(reader.evaluate(element)))),
            }
        });
        self.heap.list(made)
    }

    pub(super) fn member(&mut self, owner: &Object<'a>, name: &str) -> Object<'a> {
        match owner {
            Object::Record(id) | Object::Class(id) => match self.heap.find(*id, name) {
                Some((_, object)) => object.clone(),
                None if self.heap.is_open(*id) => Object::Unknown,
                None => Object::Nothing,
            },
            Object::Named(module) => self.member_of_library(module, name),
            Object::Path(path) => super::paths::property(path, name),
            // That of a temporary folder, and of a URL.
            Object::Text(_) if matches!(name, "name" | "pathname" | "href") => owner.clone(),
            Object::List(_) if name == "length" => self.count(owner),
            Object::Database(_) => owner.clone(),
            // Inline code picks a field to show it. A file may show the harmless ones as it goes.
            Object::Contents(_) if self.script.source.is_none() && name != "length" => owner.clone(),
            Object::Parser(_) if name == "argv" => self.parse_command_line(),
            Object::Parser(_) | Object::Options => self.option(name),
            _ => Object::Unknown,
        }
    }

    pub(super) fn count(&mut self, list: &Object<'a>) -> Object<'a> {
        self.length_of(list).and_then(|length| length.try_into().ok()).map_or(Object::Unknown, Object::Number)
    }

    pub(super) fn element(&mut self, owner: &Object<'a>, index: &Object<'a>) -> Object<'a> {
        match (owner, index) {
            (Object::List(_), Object::Number(-1)) => self.items_of(owner).pop().unwrap_or(Object::Nothing),
            (Object::List(_), Object::Number(position)) => {
                let element = self.items_of(owner).into_iter().nth(usize::try_from(*position).unwrap_or(usize::MAX));
                element.unwrap_or_else(|| self.length_of(owner).map_or(Object::Unknown, |_| Object::Nothing))
            }
            (Object::Named(name), _) if &**name == "Dir" => self.heap.list(vec![index.clone()]),
            (Object::Named(name), Object::Number(levels)) => super::paths::ancestor(name, *levels),
            _ => index.exact().map_or(Object::Unknown, |name| self.member(owner, name)),
        }
    }

    pub(super) fn tail(&mut self, list: &Object<'a>, start: &Object<'a>) -> Object<'a> {
        let (Object::List(_), Object::Number(start)) = (list, start) else { return Object::Unknown };
        let mut items = self.items_of(list);
        let start = usize::try_from(*start).unwrap_or_default();
        let last_unknown = items.last().filter(|last| matches!(last, Object::Unknown)).map(|_| items.len() - 1);
        let rest = items.split_off(start.min(last_unknown.unwrap_or(items.len())));
        self.heap.list(rest)
    }

    fn evaluate_assignment(&mut self, operator: &str, [target, value]: &'a [Expression<'a>; 2]) -> Object<'a> {
        let mut object = self.evaluate(value);
        if operator == "my" {
            self.bind(target, object.clone());
            return object;
        }
        if !matches!(operator, "=" | ":=") {
            let old = self.evaluate(target);
            if let (Object::List(_), "<<") = (&old, operator) {
                self.call_method(&old, "push", &Arguments::of(vec![object]));
                return old;
            }
            object = self.combine(operator.trim_end_matches('='), old, object);
        }
        self.assign(target, object.clone());
        object
    }

    pub(super) fn assign(&mut self, target: &'a Expression<'a>, object: Object<'a>) {
        match target {
            Expression::Name(name) => {
                let own = self.variables();
                let is_outer = |record: &Record| matches!(record.fields.get(*name), Some(Object::Outer));
                let is_in_block = || self.frames.last().and_then(|it| it.function).is_some_and(|it| it.name.is_empty());
                let looks_outward = match self.language {
                    Language::Python | Language::Php => self.heap.record(own).is_some_and(is_outer),
                    Language::Ruby => name.starts_with('$') || is_in_block(),
                    _ => true,
                };
                let holder = self.heap.find(own, name).filter(|_| looks_outward).map_or(own, |(holder, _)| holder);
                self.set_field(holder, (*name).into(), object);
            }
            Expression::Member(owner, name) => {
                let owner = self.evaluate(owner);
                self.set_member(&owner, Some(name), object);
            }
            Expression::Index(parts) => {
                let [owner, index] = parts.each_ref().map(|part| self.evaluate(part));
                self.set_member(&owner, index.exact(), object);
            }
            _ => self.bind(target, object),
        }
    }

    pub(super) fn set_member(&mut self, owner: &Object<'a>, name: Option<&str>, object: Object<'a>) {
        match (owner, name) {
            (Object::Record(id) | Object::Class(id), Some(name)) => self.set_field(*id, name.to_owned().into(), object),
            (Object::Record(id), None) => self.heap.open(*id),
            (Object::List(id), _) => self.forget_list(*id),
            (Object::Options, Some(name)) => self.command_line.replace(name, object),
            (Object::Named(owner), Some(name)) if super::library::is_environment(owner) => {
                let text = self.text_of(&object);
                self.scope.export(name, &text);
            }
            _ => {}
        }
    }

    /// Gives the names in a pattern their parts of `object`, as variables of the current function.
    pub(super) fn bind(&mut self, pattern: &'a Expression<'a>, object: Object<'a>) {
        self.spend(1);
        match pattern {
            Expression::Name(name) => {
                let variables = self.variables();
                self.set_field(variables, (*name).into(), object);
            }
            Expression::Assign(_, parts) => {
                let [pattern, default] = &**parts;
                let default = matches!(object, Object::Nothing | Object::Setting(_)).then(|| self.evaluate(default));
                self.bind(
                    pattern,
                    default.map_or(object.clone(), |default| super::library::or_default(object, default)),
                );
            }
            Expression::List(items) => {
                for (position, item) in (0..).map(Object::Number).zip(items) {
                    let part =
                        if item.is_spread { self.tail(&object, &position) } else { self.element(&object, &position) };
                    self.bind(&item.value, part);
                }
            }
            Expression::Record(items) => {
                for item in items {
                    let part = item.key.as_ref().map_or(Object::Unknown, |key| self.imported_member(&object, key));
                    self.bind(&item.value, part);
                }
            }
            Expression::Member(..) | Expression::Index(_) => self.assign(pattern, object),
            _ => {}
        }
    }
}
