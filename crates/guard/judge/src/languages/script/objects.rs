//! What a script's expressions come to. Lists and records live on a heap, since scripts share and change them.

use super::{Database, Language, Reader};
use crate::languages::syntax::tree::Function;
use crate::value::{self, UNKNOWN};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

const LONGEST_TEXT: usize = 64 << 10;
/// Once the fuel is spent, longer texts and lists are unknown.
const SHORT_TEXT: usize = 512;
const SHORT_LIST: usize = 32;

#[derive(Clone, Default)]
pub(super) enum Object<'a> {
    #[default]
    Unknown,
    /// `None`, `null` and `undefined`.
    Nothing,
    Flag(bool),
    Number(i64),
    /// It may hold marks, and a `*` for the names in a folder.
    Text(Rc<str>),
    /// One of pathlib's.
    Path(Rc<str>),
    /// A variable of the environment that the command doesn't set, with its mark.
    Setting(Rc<str>),
    /// An unknown element may stand for several.
    List(usize),
    Record(RecordId),
    Class(RecordId),
    Function(Closure<'a>),
    /// Something of a library's, by its dotted name.
    Named(Rc<str>),
    /// A regular expression.
    Pattern(Rc<str>),
    /// A file that is open for reading, and all that it holds, by its path.
    OpenFile(Rc<str>),
    Contents(Rc<str>),
    Database(Rc<Database>),
    Prepared(Rc<Database>, Rc<str>),
    /// A parser of the command line, and whether the call reaches its subcommand.
    Parser(bool),
    /// What such a parser has found.
    Options,
    /// In a function's variables, a name that Python's `global` leaves to the module.
    Outer,
}

#[derive(Clone, Copy)]
pub(super) struct Closure<'a> {
    pub code: &'a Function<'a>,
    pub variables: RecordId,
    pub file: Option<usize>,
    pub receiver: Option<RecordId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct RecordId(usize);

/// An object, a dictionary, a class, or the variables of a function.
#[derive(Default)]
pub(super) struct Record<'a> {
    pub fields: BTreeMap<Cow<'a, str>, Object<'a>>,
    /// Where to look next: the class, its base, or the function around this one.
    pub parent: Option<RecordId>,
    /// Whether it may have fields that aren't listed.
    pub is_open: bool,
}

#[derive(Default)]
pub(super) struct Heap<'a> {
    records: Vec<Record<'a>>,
    pub lists: Vec<Vec<Object<'a>>>,
    /// The fields that a doubtful branch has overwritten.
    pub overwritten: Vec<(RecordId, Cow<'a, str>)>,
}

impl<'a> Heap<'a> {
    /// No real program nests or inherits this deeply.
    const LONGEST_LINEAGE: usize = 32;

    pub fn add(&mut self, record: Record<'a>) -> RecordId {
        self.records.push(record);
        RecordId(self.records.len() - 1)
    }

    pub fn child_of(&mut self, parent: Option<RecordId>) -> RecordId {
        self.add(Record { parent, ..Record::default() })
    }

    pub fn list(&mut self, items: Vec<Object<'a>>) -> Object<'a> {
        self.lists.push(items);
        Object::List(self.lists.len() - 1)
    }

    pub fn record(&self, id: RecordId) -> Option<&Record<'a>> {
        self.records.get(id.0)
    }

    fn lineage(&self, id: RecordId) -> impl Iterator<Item = (RecordId, &Record<'a>)> {
        let entry = |id: RecordId| Some((id, self.record(id)?));
        std::iter::successors(entry(id), move |(_, record)| entry(record.parent?)).take(Self::LONGEST_LINEAGE)
    }

    /// The field, and the record that has it.
    pub fn find(&self, id: RecordId, name: &str) -> Option<(RecordId, &Object<'a>)> {
        let mut fields = self.lineage(id).filter_map(|(id, record)| Some((id, record.fields.get(name)?)));
        fields.find(|(_, object)| !matches!(object, Object::Outer))
    }

    pub fn is_open(&self, id: RecordId) -> bool {
        self.lineage(id).any(|(_, record)| record.is_open)
    }

    pub fn open(&mut self, id: RecordId) {
        if let Some(record) = self.records.get_mut(id.0) {
            record.is_open = true;
        }
    }

    /// Returns what the field held.
    pub fn set(&mut self, id: RecordId, name: Cow<'a, str>, object: Object<'a>) -> Option<Object<'a>> {
        self.records.get_mut(id.0)?.fields.insert(name, object)
    }
}

impl<'a> Object<'a> {
    pub fn text(text: impl AsRef<str>) -> Self {
        let text = text.as_ref();
        match text.len() > LONGEST_TEXT {
            true => Self::Text(format!("{}{UNKNOWN}", text.split_at(text.floor_char_boundary(LONGEST_TEXT)).0).into()),
            false => Self::Text(text.into()),
        }
    }

    pub fn path(path: &str) -> Self {
        if path.len() > LONGEST_TEXT { Self::Unknown } else { Self::Path(path.into()) }
    }

    pub fn from_truth(truth: Option<bool>) -> Self {
        truth.map_or(Self::Unknown, Self::Flag)
    }

    /// The text, if it is one string and no other.
    pub fn exact(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Path(text) if text.len() <= SHORT_TEXT => {
                Some(&**text).filter(|text| value::is_known(text) && !text.contains('*'))
            }
            _ => None,
        }
    }

    pub fn equals(&self, other: &Self) -> Option<bool> {
        let is_plain =
            |it: &Self| matches!(it, Self::Nothing | Self::Flag(_) | Self::Number(_)) || it.exact().is_some();
        match (self, other) {
            (Self::Nothing, Self::Nothing) => Some(true),
            (Self::Flag(one), Self::Flag(other)) => Some(one == other),
            (Self::Number(one), Self::Number(other)) => Some(one == other),
            // Only some languages take `true` for 1.
            (Self::Flag(_), Self::Number(_)) | (Self::Number(_), Self::Flag(_)) => None,
            (Self::Record(one), Self::Record(other)) => Some(one == other),
            (Self::Nothing, Self::List(_) | Self::Record(_) | Self::Function(_))
            | (Self::List(_) | Self::Record(_) | Self::Function(_), Self::Nothing) => Some(false),
            _ if is_plain(self) && is_plain(other) => Some(self.exact().is_some() && self.exact() == other.exact()),
            _ => None,
        }
    }
}

impl<'a> Reader<'a, '_, '_> {
    pub(super) fn text_of(&mut self, object: &Object<'a>) -> Rc<str> {
        match object {
            Object::Text(text) | Object::Path(text) | Object::Setting(text)
                if self.spend(text.len() / 64) || text.len() <= SHORT_TEXT =>
            {
                Rc::clone(text)
            }
            Object::Number(number) => number.to_string().into(),
            _ => UNKNOWN.as_str().into(),
        }
    }

    /// What a loop over the object gets.
    pub(super) fn items_of(&mut self, object: &Object<'a>) -> Vec<Object<'a>> {
        let length = match object {
            Object::List(id) => self.heap.lists.get(*id).map_or(0, Vec::len),
            _ => return vec![Object::Unknown],
        };
        let is_affordable = self.spend(length) || length <= SHORT_LIST;
        match object {
            Object::List(id) if is_affordable => self.heap.lists.get(*id).cloned().unwrap_or_default(),
            _ => vec![Object::Unknown],
        }
    }

    pub(super) fn fields_of(&mut self, id: RecordId) -> Vec<(Cow<'a, str>, Object<'a>)> {
        let length = self.heap.record(id).map_or(0, |record| record.fields.len());
        let is_affordable = self.spend(length) || length <= SHORT_LIST;
        let fields = self.heap.record(id).filter(|_| is_affordable).map(|record| record.fields.clone());
        fields.into_iter().flatten().collect()
    }

    pub(super) fn texts_of(&mut self, objects: &[Object<'a>]) -> Vec<Rc<str>> {
        objects.iter().map(|object| self.text_of(object)).collect()
    }

    /// None unless the list is known to have no more elements.
    pub(super) fn length_of(&mut self, list: &Object<'a>) -> Option<usize> {
        let items = self.items_of(list);
        let is_sure = |item: &Object| match item {
            Object::Text(text) | Object::Path(text) => !text.contains('*') && !value::is_opaque(text),
            item => !matches!(item, Object::Unknown),
        };
        items.iter().all(is_sure).then_some(items.len())
    }

    pub(super) fn truth_of(&mut self, object: &Object<'a>) -> Option<bool> {
        match object {
            Object::Nothing => Some(false),
            Object::Flag(flag) => Some(*flag),
            Object::Number(_) | Object::List(_) if self.language == Language::Ruby => Some(true),
            Object::Text(text) if self.language == Language::Ruby && text.is_empty() => Some(true),
            Object::Text(text) if &**text == "0" && matches!(self.language, Language::Perl | Language::Php) => {
                Some(false)
            }
            Object::Number(number) => Some(*number != 0),
            Object::Text(text) if text.is_empty() => Some(false),
            Object::Text(text) => (!value::starts_unknown(text)).then_some(true),
            Object::List(_) if self.is_python() || self.language.has_sigils() => {
                self.length_of(object).map(|length| length > 0)
            }
            Object::Record(_) if self.is_python() || self.language.has_sigils() => None,
            // Alone, it is matched against Perl's `$_`.
            Object::Pattern(_) => {
                let subject = self.variable("$_");
                self.matches(&subject, object)
            }
            Object::Unknown | Object::Setting(_) | Object::Named(_) | Object::Contents(_) => None,
            _ => Some(true),
        }
    }

    pub(super) fn set_field(&mut self, id: RecordId, name: Cow<'a, str>, object: Object<'a>) {
        let old = self.heap.set(id, name.clone(), object.clone());
        // What is set on one way only is presumably used on that way only.
        let was_set = old.is_some_and(|old| !matches!(old, Object::Nothing) && old.equals(&object) != Some(true));
        if self.doubts > 0 && was_set {
            self.heap.overwritten.push((id, name));
        }
    }
}
