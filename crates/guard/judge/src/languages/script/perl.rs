//! Perl's own functions, and its parsers of the command line.

use super::Reader;
use super::calls::Arguments;
use super::objects::Object;
use crate::languages::syntax::tree::{Expression, Item};

impl<'a> Reader<'a, '_, '_> {
    pub(super) fn perl_call(&mut self, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        let first = given.get(0);
        let rest = Arguments::of(given.positional.get(1..).unwrap_or_default().to_vec());
        Some(match name {
            "shift" | "pop" | "push" | "unshift" => {
                let list = if given.positional.is_empty() { self.variable("_") } else { first };
                self.call_method(&list, name, &rest).unwrap_or_default()
            }
            "keys" | "values" => self.entries(&first, name),
            "lc" => self.call_method(&first, "lower", &rest).unwrap_or_default(),
            "sort" | "reverse" if !matches!(first, Object::Function(_)) => self.heap.list(given.positional.clone()),
            "map" | "grep" => {
                let items = self.heap.list(rest.positional);
                let method = if name == "map" { "map" } else { "filter" };
                self.call_method(&items, method, &Arguments::of(vec![first]))?
            }
            "glob" | "bsd_glob" => {
                let patterns = self.text_of(&first);
                let paths = patterns.split_whitespace().map(|it| Object::text(self.expand_home(it))).collect();
                self.heap.list(paths)
            }
            // Outside a function, it tells a required file from the script itself.
            "caller" if matches!(first, Object::Nothing | Object::Number(0)) => {
                let module = self.frames.last().filter(|frame| frame.function.is_none())?;
                if module.file.is_some() { Object::text("main") } else { Object::Nothing }
            }
            "open" => self.perl_open(&rest),
            "getopts" | "Getopt.Std.getopts" => {
                let letters = first.exact()?;
                for (position, letter) in letters.char_indices().filter(|(_, letter)| *letter != ':') {
                    let takes_value = letters.get(position + 1..).is_some_and(|rest| rest.starts_with(':'));
                    self.declare_flags(vec![format!("-{letter}")], takes_value);
                }
                self.parse_into(Some(given.get(1)))
            }
            _ => return None,
        })
    }

    /// `given` starts after the handle. The mode may stand alone, or in one text with the file or the command.
    fn perl_open(&mut self, given: &Arguments<'a>) -> Object<'a> {
        let text = self.text_of(&given.get(0));
        let text = text.trim();
        let is_mode_apart = given.positional.len() > 1;
        let subject = match is_mode_apart {
            true => Arguments::of(given.positional.get(1..).unwrap_or_default().to_vec()),
            false => Arguments::of(vec![Object::text(text.trim_matches(['>', '<', '+', '|', ' ']))]),
        };
        let mode = match text {
            _ if text.starts_with('|') || text.starts_with("-|") || text.ends_with('|') => {
                return self.built_in_call("spawn", &subject).unwrap_or_default();
            }
            // A copy of another handle, or a variable in place of a file.
            _ if text.contains('&') || !matches!(subject.get(0), Object::Text(_)) => return Object::Unknown,
            _ if text.starts_with(">>") => "a",
            _ if text.starts_with('>') || text.starts_with("+>") => "w",
            _ if text.starts_with("+<") => "r+",
            _ => return Object::Unknown,
        };
        self.file_call("io", "open", &Arguments::of(vec![subject.get(0), Object::text(mode)])).unwrap_or_default()
    }

    /// Getopt::Long's `GetOptions`, which is handed the variables that it sets.
    pub(super) fn get_options(&mut self, items: &'a [Item<'a>]) -> Object<'a> {
        let mut store = None;
        let mut items = items.iter().peekable();
        while let Some(item) = items.next() {
            if let Some(specification) = &item.key {
                self.get_option(specification, Some(&item.value));
                continue;
            }
            let object = self.evaluate(&item.value);
            let specifications =
                if let Object::List(_) = object { self.items_of(&object) } else { vec![object.clone()] };
            let is_target = |next: &&Item| next.key.is_none() && !matches!(next.value, Expression::Text(_));
            match object {
                Object::Text(_) | Object::List(_) => {
                    let target = items.next_if(|next| store.is_none() && is_target(next)).map(|next| &next.value);
                    specifications.iter().filter_map(Object::exact).for_each(|it| self.get_option(it, target));
                }
                _ => store = Some(object),
            }
        }
        self.parse_into(store)
    }

    /// A specification is such as `force|f` or `folder=s`.
    fn get_option(&mut self, specification: &str, target: Option<&'a Expression<'a>>) {
        let names = specification.split(['=', ':', '!', '+']).next().unwrap_or_default().split('|');
        let flags = names.flat_map(|name| [format!("--{name}"), format!("-{name}")]).collect();
        let value = self.declare_flags(flags, specification.contains(['=', ':']));
        let Some(target) = target else { return };
        match (self.evaluate(target), value) {
            // A variable that nothing has declared.
            (Object::Unknown, Object::Nothing) => self.assign(target, Object::Nothing),
            (_, Object::Nothing) | (Object::Function(_), Object::Unknown) => {}
            (Object::Function(handler), value) => {
                self.call_function(handler, &Arguments::of(vec![Object::Unknown, value]));
            }
            (Object::List(list), _) => self.forget_list(list),
            (_, value) => self.assign(declared_name(target), value),
        }
    }
}

/// The variable of `\my $force`.
fn declared_name<'t, 'a>(target: &'t Expression<'a>) -> &'t Expression<'a> {
    match target {
        Expression::Assign(_, parts) => parts.first().unwrap_or(target),
        _ => target,
    }
}
