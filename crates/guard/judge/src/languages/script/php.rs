//! PHP's own functions.

use super::calls::Arguments;
use super::objects::Object;
use super::{Reader, paths};

impl<'a> Reader<'a, '_, '_> {
    pub(super) fn php_call(&mut self, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        let (first, second) = (given.get(0), given.get(1));
        Some(match name {
            "getopt" => Object::Options,
            "php_sapi_name" => Object::text("cli"),
            "empty" => Object::from_truth(self.truth_of(&first).map(|truth| !truth)),
            "in_array" | "array_key_exists" => Object::from_truth(self.contains(&second, &first)),
            "array_slice" if given.positional.len() == 2 => self.tail(&first, &second),
            "array_shift" => self.call_method(&first, "shift", &Arguments::default()).unwrap_or_default(),
            "array_map" => self.call_method(&second, "map", &Arguments::of(vec![named_function(first)]))?,
            // It leaves out `.` and `..`, as a rule.
            "array_diff" => {
                let items = self.items_of(&first).into_iter().map(paths::some_of).collect();
                self.heap.list(items)
            }
            "strtolower" => self.call_method(&first, "lower", &Arguments::default()).unwrap_or_default(),
            "escapeshellarg" => Object::text(format!("'{}'", self.text_of(&first).replace('\'', r"'\''"))),
            "dirname" => {
                let levels = if let Object::Number(levels @ 1..16) = second { levels } else { 1 };
                Object::text((0..levels).fold(self.text_of(&first).to_string(), |path, _| paths::parent(&path)))
            }
            "preg_match" => {
                let plain = first.exact().and_then(|pattern| pattern.strip_prefix('/')?.strip_suffix('/'));
                Object::from_truth(plain.and_then(|pattern| self.matches(&second, &Object::Pattern(pattern.into()))))
            }
            "mysqli_query" | "mysqli_multi_query" | "pg_query" | "mysql_query" => {
                let statement = if let Object::Text(_) = first { &first } else { &second };
                self.send_sql(&first, name, statement);
                Object::Unknown
            }
            _ => return None,
        })
    }
}

/// PHP names a function by a string, as in `array_map('unlink', …)`.
fn named_function(function: Object) -> Object {
    if let Object::Text(name) = function { Object::Named(name) } else { function }
}
