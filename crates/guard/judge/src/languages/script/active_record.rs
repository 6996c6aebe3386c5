//! The methods of Active Record that lose data. A model, a connection and a row are known by their dotted names.

use super::Reader;
use super::calls::Arguments;
use super::objects::Object;
use crate::languages::syntax::BLOCK;
use crate::value::UNKNOWN;

/// Stands after a model's name for any of its rows. No method can have this name.
const ROW: &str = "<row>";

impl<'a> Reader<'a, '_, '_> {
    /// None for a method that is none of Active Record's. A named `owner` ends in the method's name.
    pub(super) fn model_call(&mut self, name: &str, owner: &Object<'a>, given: &Arguments<'a>) -> Option<Object<'a>> {
        let receiver = match owner {
            Object::Named(call) => call.rsplit_once('.').map_or("", |(receiver, _)| receiver),
            Object::Text(_) | Object::List(_) => return None,
            _ => UNKNOWN,
        };
        // What `where` or a scope gives is unknown, so a name stands for the whole table.
        let is_table = matches!(owner, Object::Class(_))
            || (matches!(owner, Object::Named(_)) && receiver.starts_with(|it: char| !it.is_lowercase()));
        let is_connection = receiver.ends_with("connection") || matches!(owner, Object::Database(_));
        let model = receiver.split('.').next().unwrap_or(receiver);
        let has_block = given.keyword(BLOCK).is_some();
        let statement = match name {
            _ if receiver == "Rails.cache" => return None,
            "cache" if receiver == "Rails" => return Some(owner.clone()),
            "all" | "unscoped" | "in_batches" | "find_each" if is_table && !(has_block && name == "find_each") => {
                let table = Object::Named(format!("{model}.all").into());
                return Some(self.run_given_block(given, vec![table.clone()]).unwrap_or(table));
            }
            "connection" | "lease_connection" if is_table => {
                return Some(Object::Named(format!("{model}.connection").into()));
            }
            "with_connection" => return self.run_given_block(given, vec![Object::Named("connection".into())]),
            "find_each" | "each" | "map" if is_table && (name == "find_each" || receiver.ends_with(".all")) => {
                self.run_given_block(given, vec![Object::Named(format!("{model}.{ROW}").into())])?;
                return Some(Object::Unknown);
            }
            "delete_all" | "destroy_all" => format!("DELETE FROM {model}"),
            "destroy" | "destroy!" | "delete" if receiver.ends_with(ROW) && given.positional.is_empty() => {
                format!("DELETE FROM {model}")
            }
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
