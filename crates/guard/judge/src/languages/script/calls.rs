//! Calls: of the script's own functions, and of those that it hands to others.

use super::active_record::{INSTANCE, deletes_no_rows};
use super::objects::{Closure, Object, RecordId};
use super::{Frame, Jump, Language, Reader};
use crate::languages::syntax::tree::{Call, Expression, Item, Takes};
use crate::pattern::listed;

const DEEPEST_CALLS: usize = 12;

/// What is handed to one of these runs in the script's course. A server's or a test's handler waits for more.
const CALLS_BACK: &str = "then catch finally Promise setTimeout setImmediate nextTick transaction $transaction tx begin \
    connect getConnection serialize query exec execFile run question readdir readFile stat access mkdir Thread submit \
    register run_sync run_in_executor to_thread within spinner retry once";
const ENDING_EVENTS: &str = "close end exit finish open connect ready";

#[derive(Default)]
pub(super) struct Arguments<'a> {
    pub positional: Vec<Object<'a>>,
    pub keywords: Vec<(&'a str, Object<'a>)>,
    /// Whether there may be more keywords, as after `**options`.
    pub is_open: bool,
}

impl<'a> Arguments<'a> {
    pub fn of(positional: Vec<Object<'a>>) -> Self {
        Self { positional, ..Self::default() }
    }

    pub fn get(&self, position: usize) -> Object<'a> {
        self.positional.get(position).cloned().unwrap_or(Object::Nothing)
    }

    pub fn keyword(&self, names: &str) -> Option<Object<'a>> {
        self.keywords.iter().rfind(|(name, _)| listed(names, name)).map(|(_, object)| object.clone())
    }

    /// The argument at this position, or else the one with one of these names.
    pub fn at_or_named(&self, position: usize, names: &str) -> Object<'a> {
        self.keyword(names).unwrap_or_else(|| self.get(position))
    }
}

impl<'a> Reader<'a, '_, '_> {
    pub(super) fn arguments(&mut self, items: &'a [Item<'a>]) -> Arguments<'a> {
        let mut arguments = Arguments::default();
        for item in items {
            match (&item.key, self.evaluate(&item.value)) {
                (Some(key), object) => arguments.keywords.push((key, object)),
                // Perl spreads whatever is a list, and leaves the rest.
                (None, object) if self.language == Language::Perl && !matches!(object, Object::List(_)) => {
                    arguments.is_open |= item.is_spread && matches!(object, Object::Unknown);
                    arguments.positional.push(object);
                }
                (None, Object::Record(id)) if item.is_spread => {
                    arguments.is_open |= self.heap.is_open(id);
                    for (name, object) in self.fields_of(id) {
                        if let std::borrow::Cow::Borrowed(name) = name {
                            arguments.keywords.push((name, object));
                        }
                    }
                }
                (None, object) if item.is_spread => {
                    arguments.is_open |= !matches!(object, Object::List(_));
                    arguments.positional.extend(self.items_of(&object));
                }
                (None, object) => arguments.positional.push(object),
            }
        }
        arguments
    }

    /// A keyword of Python's, or a field of a record among the arguments.
    pub(super) fn setting(&self, arguments: &Arguments<'a>, name: &str) -> Option<Object<'a>> {
        let field = |argument: &Object| match argument {
            Object::Record(id) => self.heap.find(*id, name).map(|(_, object)| object.clone()),
            _ => None,
        };
        arguments.keyword(name).or_else(|| arguments.positional.iter().rev().find_map(field))
    }

    pub(super) fn is_set(&mut self, arguments: &Arguments<'a>, name: &str) -> bool {
        self.setting(arguments, name).is_some_and(|object| self.truth_of(&object) != Some(false))
    }

    pub(super) fn evaluate_call(&mut self, call: &'a Call<'a>) -> Object<'a> {
        let (owner, method) = match &call.callee {
            Expression::Name("GetOptions") | Expression::Member(_, "GetOptions") if self.language == Language::Perl => {
                return self.get_options(&call.arguments);
            }
            Expression::Name(name) => (self.variable(name), None),
            Expression::Member(owner, method) => (self.evaluate(owner), Some(*method)),
            callee => (self.evaluate(callee), None),
        };
        let arguments = match call.arguments.as_slice() {
            [Item { value: Expression::Template(pieces), .. }] if call.is_tag => {
                Arguments::of(pieces.iter().map(|piece| self.evaluate(piece)).collect())
            }
            items => self.arguments(items),
        };
        self.frames.last_mut().into_iter().for_each(|frame| frame.offset = call.offset);
        let spelled = if let Expression::Name(name) = call.callee { name } else { method.unwrap_or_default() };
        if call.is_tag {
            let tag = method.map_or(owner.clone(), |method| self.member(&owner, method));
            return self.call_tag(&tag, spelled, &arguments.positional);
        }
        let evaluates = spelled == "eval" || (spelled == "exec" && self.is_python());
        if evaluates && method.is_none() && !matches!(owner, Object::Function(_)) {
            self.run_evaluated(&arguments.get(0));
        }
        let is_ruby = self.language == Language::Ruby;
        if is_ruby && matches!(owner, Object::Unknown | Object::Named(_)) && deletes_no_rows(&call.callee) {
            return Object::Unknown;
        }
        let result = match method {
            Some(method) => self.call_method(&owner, method, &arguments),
            None => self.call_object(&owner, &arguments),
        };
        if let (Language::Ruby, Object::Text(_), Expression::Member(text, name)) = (self.language, &owner, &call.callee)
            && listed(super::ruby::CHANGES_TEXT, name)
        {
            self.assign(text, Object::Unknown);
        }
        result.unwrap_or_else(|| {
            self.call_back(spelled, &owner, &arguments);
            match &owner {
                Object::Named(_) if is_ruby && spelled == "new" => Object::Named(INSTANCE.into()),
                _ => Object::Unknown,
            }
        })
    }

    fn call_tag(&mut self, tag: &Object<'a>, spelled: &str, pieces: &[Object<'a>]) -> Object<'a> {
        match tag {
            Object::Named(name) if super::commands::is_shell_tag(name) => self.run_template(name, pieces),
            _ => {
                let text = Object::text(self.texts_of(pieces).concat());
                if matches!(tag, Object::Database(_)) || listed("sql SQL $executeRaw $queryRaw", spelled) {
                    self.send_sql(tag, spelled, &text);
                }
                text
            }
        }
    }

    /// None for a call that nothing here knows.
    pub(super) fn call_object(&mut self, callee: &Object<'a>, arguments: &Arguments<'a>) -> Option<Object<'a>> {
        match callee {
            Object::Function(closure) => Some(self.call_function(*closure, arguments)),
            Object::Class(class) => Some(self.construct(*class, arguments)),
            Object::Named(name) => self.call_library(name, arguments),
            Object::Parser(_) => Some(self.parse_command_line()),
            Object::Database(_) => Some(callee.clone()),
            // Perl's constants are functions.
            Object::Text(_) if self.language == Language::Perl => Some(callee.clone()),
            _ => {
                self.lose_sight();
                None
            }
        }
    }

    fn construct(&mut self, class: RecordId, arguments: &Arguments<'a>) -> Object<'a> {
        let instance = self.heap.child_of(Some(class));
        let name = match self.language {
            Language::Python => "__init__",
            Language::Ruby => "initialize",
            Language::Php => "__construct",
            _ => "constructor",
        };
        match self.member(&Object::Class(class), name) {
            Object::Function(closure) => {
                _ = self.call_function(Closure { receiver: Some(instance), ..closure }, arguments)
            }
            // A data class.
            _ => {
                arguments.keywords.iter().for_each(|(name, it)| _ = self.heap.set(instance, (*name).into(), it.clone()))
            }
        }
        Object::Record(instance)
    }

    pub(super) fn call_function(&mut self, closure: Closure<'a>, arguments: &Arguments<'a>) -> Object<'a> {
        // All that a function does is being seen already when it calls itself.
        let is_running = |frame: &Frame| frame.function.is_some_and(|code| std::ptr::addr_eq(code, closure.code));
        if self.jump.is_some() || self.frames.iter().any(is_running) {
            return Object::Unknown;
        }
        if self.frames.len() >= DEEPEST_CALLS || !self.spend(4) {
            return self.lose_sight();
        }
        let handed = match arguments.get(0) {
            list @ Object::List(_) => self.items_of(&list),
            _ => arguments.positional.iter().take_while(|it| matches!(it, Object::Text(_))).cloned().collect(),
        };
        let handed = self.texts_of(&handed).join(" ");
        let (variables, doubts) = (self.heap.child_of(Some(closure.variables)), self.doubts);
        self.frames.push(Frame {
            function: Some(closure.code),
            variables,
            file: closure.file,
            offset: 0,
            handed,
            result: None,
        });
        self.bind_parameters(closure, arguments);
        self.run_block(&closure.code.body);
        self.jump.take_if(|jump| *jump <= Jump::Return);
        self.doubts = doubts;
        // A generator and a promise are more than the nothing that they return.
        self.frames.pop().and_then(|frame| frame.result).unwrap_or_default()
    }

    fn bind_parameters(&mut self, closure: Closure<'a>, arguments: &Arguments<'a>) {
        let mut parameters = closure.code.parameters.iter().peekable();
        if let Some(receiver) = closure.receiver.map(Object::Record) {
            let is_self = |pattern: &Expression| matches!(pattern, Expression::Name("self" | "cls"));
            match parameters.next_if(|parameter| is_self(&parameter.pattern)) {
                Some(parameter) => self.bind(&parameter.pattern, receiver),
                None => self.bind(&Expression::Name("this"), receiver),
            }
        }
        let mut positional = arguments.positional.iter().cloned();
        let mut keywords = arguments.keywords.clone();
        for parameter in parameters {
            let is_named = |(name, _): &(&str, _)| matches!(parameter.pattern, Expression::Name(own) if own == *name);
            let named = keywords.iter().position(is_named).map(|position| keywords.swap_remove(position).1);
            // Ruby gathers keywords into a parameter such as `options = {}`.
            let is_hash = self.language == Language::Ruby && matches!(parameter.default, Some(Expression::Record(_)));
            let gathers = is_hash && named.is_none() && positional.len() == 0;
            let object = match if gathers { Takes::Keywords } else { parameter.takes } {
                Takes::TheRest => self.heap.list(positional.by_ref().collect()),
                Takes::Keywords => {
                    let id = self.heap.child_of(None);
                    keywords.drain(..).for_each(|(name, object)| _ = self.heap.set(id, name.into(), object));
                    Object::Record(id)
                }
                Takes::One => match (named.or_else(|| positional.next()), &parameter.default) {
                    (None, _) if arguments.is_open => Object::Unknown,
                    (None, Some(default)) => self.evaluate(default),
                    (Some(Object::Nothing), Some(default)) if self.language == Language::JavaScript => {
                        self.evaluate(default)
                    }
                    (given, _) => given.unwrap_or(Object::Nothing),
                },
            };
            self.spend(keywords.len());
            self.bind(&parameter.pattern, object);
        }
    }

    /// Follows the functions that are handed to a call of which nothing else is known.
    pub(super) fn call_back(&mut self, name: &str, owner: &Object<'a>, arguments: &Arguments<'a>) {
        for argument in arguments.positional.iter().chain(arguments.keywords.iter().map(|(_, object)| object)) {
            let Object::Function(closure) = argument else { continue };
            let is_last_event = name == "on" && arguments.get(0).exact().is_some_and(|it| listed(ENDING_EVENTS, it));
            if self.script.source.is_some() && !listed(CALLS_BACK, name) && !is_last_event {
                self.lose_sight();
                continue;
            }
            // As in `pool.connect().then(client => …)` and `db.transaction(tx => …)`.
            let given = Some(owner.clone()).filter(|owner| name == "then" || matches!(owner, Object::Database(_)));
            let given = Arguments { positional: given.into_iter().collect(), keywords: Vec::new(), is_open: true };
            self.in_doubt(|reader| _ = reader.call_function(*closure, &given));
        }
    }
}
