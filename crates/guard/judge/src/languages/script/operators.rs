//! Operators, as far as they build paths and commands or decide a branch.

use super::objects::Object;
use super::{Language, Reader, library, paths};
use crate::languages::syntax::tree::Expression;

impl<'a> Reader<'a, '_, '_> {
    pub(super) fn choose(&mut self, [condition, chosen, other]: &'a [Expression<'a>; 3]) -> Object<'a> {
        match self.truth(condition) {
            Some(truth) => self.evaluate(if truth { chosen } else { other }),
            None => {
                let [one, other] = [chosen, other].map(|outcome| self.evaluate_in_doubt(outcome));
                if one.equals(&other) == Some(true) { one } else { Object::Unknown }
            }
        }
    }

    fn evaluate_in_doubt(&mut self, expression: &'a Expression<'a>) -> Object<'a> {
        let mut object = Object::Unknown;
        self.in_doubt(|reader| object = reader.evaluate(expression));
        object
    }

    pub(super) fn binary(&mut self, operator: &str, [left, right]: &'a [Expression<'a>; 2]) -> Object<'a> {
        let left = self.evaluate(left);
        // The truth of the left side that settles the whole.
        let settling = match operator {
            "||" | "or" | "??" => true,
            "&&" | "and" => false,
            _ => {
                let right = self.evaluate(right);
                return self.combine(operator, left, right);
            }
        };
        let is_given = || left.equals(&Object::Nothing).map(|is_nothing| !is_nothing);
        match if operator == "??" { is_given() } else { self.truth_of(&left) } {
            Some(truth) if truth == settling => left,
            Some(_) => self.evaluate(right),
            None => match self.evaluate_in_doubt(right) {
                right @ (Object::Text(_) | Object::Path(_)) if settling => library::or_default(left, right),
                right => Object::from_truth(self.truth_of(&right).filter(|truth| !truth && !settling)),
            },
        }
    }

    pub(super) fn combine(&mut self, operator: &str, left: Object<'a>, right: Object<'a>) -> Object<'a> {
        let negated = |truth: Option<bool>| Object::from_truth(truth.map(|truth| !truth));
        match (operator, &left, &right) {
            // Beside a number, one of Perl's arrays is its length.
            (_, Object::List(_), Object::Number(_)) if self.language == Language::Perl => {
                let length = self.count(&left);
                if let Object::Number(_) = length { self.combine(operator, length, right) } else { Object::Unknown }
            }
            ("==", Object::List(_), Object::List(_)) if self.language == Language::Ruby => {
                let [one, other] = [left, right].map(|list| self.join(&list, &Object::text(" ")));
                Object::from_truth(one.equals(&other))
            }
            ("=~", ..) => Object::from_truth(self.matches(&left, &right)),
            ("!~", ..) => negated(self.matches(&left, &right)),
            ("+" | "<<", Object::Path(_), _) if self.language == Language::Ruby => self.combine("/", left, right),
            ("==" | "===" | "is", ..) => Object::from_truth(left.equals(&right)),
            ("!=" | "!==" | "is not", ..) => negated(left.equals(&right)),
            ("in", ..) => Object::from_truth(self.contains(&right, &left)),
            ("not in", ..) => negated(self.contains(&right, &left)),
            (_, Object::Number(left), Object::Number(right)) => arithmetic(operator, *left, *right),
            ("||" | "??", Object::Nothing | Object::Setting(_), _) => library::or_default(left, right),
            ("+", Object::List(_), _) | ("+", _, Object::List(_)) => {
                let mut items = self.items_of(&left);
                items.extend(self.items_of(&right));
                self.heap.list(items)
            }
            ("+" | "<<", ..) => Object::text(self.texts_of(&[left, right]).concat()),
            ("/", Object::Path(_), _) | ("/", _, Object::Path(_) | Object::Text(_)) => {
                Object::path(&paths::resolve(&self.texts_of(&[left, right])))
            }
            ("%", Object::Text(_), _) => {
                let values = if let Object::List(_) = right { self.items_of(&right) } else { vec![right] };
                let (template, mut values) = (self.text_of(&left), values.into_iter());
                let mut pieces = template.split('%');
                let mut text = pieces.next().unwrap_or_default().to_owned();
                for piece in pieces {
                    text += &self.text_of(&values.next().filter(|_| piece.starts_with(['s', 'd'])).unwrap_or_default());
                    text += piece.get(1..).unwrap_or_default();
                }
                Object::text(text)
            }
            _ => Object::Unknown,
        }
    }

    pub(super) fn contains(&mut self, whole: &Object<'a>, part: &Object<'a>) -> Option<bool> {
        match whole {
            Object::List(_) => {
                let matches: Vec<_> = self.items_of(whole).iter().map(|item| self.matches(part, item)).collect();
                if matches.contains(&Some(true)) { Some(true) } else { (!matches.contains(&None)).then_some(false) }
            }
            Object::Options => self.element(whole, part).equals(&Object::Nothing).map(|is_missing| !is_missing),
            Object::Record(id) => match self.heap.find(*id, part.exact()?) {
                Some(_) => Some(true),
                None => (!self.heap.is_open(*id)).then_some(false),
            },
            _ => Some(whole.exact()?.contains(part.exact()?)),
        }
    }
}

fn arithmetic<'a>(operator: &str, left: i64, right: i64) -> Object<'a> {
    match operator {
        "<" => Object::Flag(left < right),
        ">" => Object::Flag(left > right),
        "<=" => Object::Flag(left <= right),
        ">=" => Object::Flag(left >= right),
        "+" => Object::Number(left.saturating_add(right)),
        "-" => Object::Number(left.saturating_sub(right)),
        _ => Object::Unknown,
    }
}
