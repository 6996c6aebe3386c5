//! The methods of Active Record that lose data. A model, a connection and a row are known by their dotted names.

use super::calls::Arguments;
use super::objects::Object;
use super::{Language, Reader, Script};
use crate::languages::syntax::BLOCK;
use crate::languages::syntax::tree::Expression;
use crate::pattern::listed;
use crate::table::Run;
use crate::value::UNKNOWN;

/// Stands after a model's name for any of its rows. No method can have this name.
const ROW: &str = "<row>";
/// The same for some of its rows, and for an object that `new` has made, which is no table.
const SOME_ROWS: &str = "<rows>";
pub(super) const INSTANCE: &str = "<new>";

const NARROWS: &str = "where not or order limit offset joins left_joins includes preload eager_load distinct excluding";
const DELETES_ROWS: &str = "delete_all destroy_all delete_by destroy_by";
const GIVES_EACH_ROW: &str = "find_each each each_with_index with_index each_record reverse_each map";
const GIVES_BATCHES: &str = "in_batches find_in_batches each_slice";
/// What variables and methods are called that hold no rows. An association's name is a plural.
const NO_ROWS: &str = "*cache *CACHE *redis *REDIS *store *client *queue *bucket cookies *jar session new";

/// Whether the callee would delete rows, but for the name of its receiver, as in `@cache.delete_all`.
pub(super) fn deletes_no_rows(callee: &Expression) -> bool {
    let Expression::Member(receiver, method) = callee else { return false };
    let receiver = if let Expression::Call(call) = &**receiver { &call.callee } else { &**receiver };
    matches!(receiver, Expression::Name(name) | Expression::Member(_, name)
        if listed(DELETES_ROWS, method) && listed(NO_ROWS, name.trim_start_matches(['@', '$'])))
}

/// A model that couldn't be worked out counts too.
fn is_constant(name: &str) -> bool {
    name.starts_with(char::is_uppercase) || name.starts_with(UNKNOWN.as_str())
}

pub(super) fn is_loaded(run: &Run, script: &Script) -> bool {
    let signs = ["config/environment", "active_record", "activerecord", "ActiveRecord", "ApplicationRecord"];
    run.program == "rails" || signs.iter().any(|sign| script.code.contains(sign))
}

impl<'a> Reader<'a, '_, '_> {
    /// What a `for` goes through, if that may be rows.
    pub(super) fn rows_in(&mut self, items: &Object<'a>) -> Option<Object<'a>> {
        let row = match items {
            _ if self.language != Language::Ruby => None,
            Object::Named(name) if is_constant(name) => self.row_of(name, false),
            Object::Named(_) | Object::Unknown => self.row_of("", false),
            _ => None,
        };
        row.map(|row| self.heap.list(vec![row]))
    }

    /// `relation` starts with its model, and is empty for what may be any list. Of that, only `destroy` tells a row.
    fn row_of(&self, relation: &str, is_sure: bool) -> Option<Object<'a>> {
        let is_query = relation.ends_with(".all") || relation.ends_with(SOME_ROWS);
        let model = relation.split('.').next().filter(|model| !model.is_empty());
        let row = model.map_or(ROW.to_owned(), |model| format!("{model}.{ROW}"));
        (is_sure || is_query || self.has_models).then(|| Object::Named(row.into()))
    }

    /// None for a method that is none of Active Record's. A named `owner` ends in the method's name.
    pub(super) fn model_call(&mut self, name: &str, owner: &Object<'a>, given: &Arguments<'a>) -> Option<Object<'a>> {
        let receiver = match owner {
            Object::Named(call) => call.rsplit_once('.').map_or("", |(receiver, _)| receiver),
            Object::Unknown | Object::Class(_) | Object::Database(_) => UNKNOWN,
            _ => return None,
        };
        if receiver.ends_with(INSTANCE) {
            return None;
        }
        let is_model =
            matches!(owner, Object::Class(_)) || (matches!(owner, Object::Named(_)) && is_constant(receiver));
        // What a scope gives is unknown, so any other name stands for the whole table.
        let is_table = is_model && !receiver.ends_with(SOME_ROWS) && !receiver.ends_with(ROW);
        let is_connection = receiver.ends_with("connection") || matches!(owner, Object::Database(_));
        let model = receiver.split('.').next().unwrap_or(receiver);
        let model = if model == ROW { UNKNOWN } else { model };
        let is_destroyed = receiver.ends_with(ROW)
            && given.positional.is_empty()
            && (listed("destroy destroy!", name) || (name == "delete" && receiver != ROW));
        let part = |part: &str| Object::Named(format!("{model}.{part}").into());
        let statement = match name {
            _ if receiver == "Rails.cache" => return None,
            "cache" if receiver == "Rails" => return Some(owner.clone()),
            _ if listed(GIVES_EACH_ROW, name) && given.keyword(BLOCK).is_some() => {
                let row = self.row_of(if is_model { receiver } else { "" }, name == "find_each")?;
                let result = self.run_given_block(given, vec![row])?;
                return Some(if name == "map" { self.heap.list(vec![result]) } else { Object::Unknown });
            }
            _ if listed(GIVES_BATCHES, name) || (is_model && listed("all unscoped find_each", name)) => {
                let rows = if is_table {
                    part("all")
                } else if is_model {
                    part(SOME_ROWS)
                } else {
                    Object::Unknown
                };
                return Some(self.run_given_block(given, vec![rows.clone()]).unwrap_or(rows));
            }
            _ if listed(NARROWS, name) && !is_connection && (is_model || name == "where") => {
                return Some(Object::Named(format!("{}.{SOME_ROWS}", if is_model { model } else { UNKNOWN }).into()));
            }
            "connection" | "lease_connection" if is_table => return Some(part("connection")),
            "with_connection" => return self.run_given_block(given, vec![Object::Named("connection".into())]),
            _ if listed(DELETES_ROWS, name) || is_destroyed => format!("DELETE FROM {model}"),
            "update_all" if is_table => format!("UPDATE {model} SET {UNKNOWN}"),
            // A migration's own has no receiver.
            "drop_table" if !receiver.is_empty() => format!("DROP TABLE {}", self.text_of(&given.get(0))),
            _ if name == "truncate_tables" || (name == "truncate" && is_connection) => {
                format!("TRUNCATE {}", self.text_of(&given.get(0)))
            }
            _ => return None,
        };
        self.record_sql(owner, name, &statement);
        Some(Object::Unknown)
    }
}
