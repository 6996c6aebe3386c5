//! Ruby's own functions and methods, and the blocks that they run.

use super::calls::Arguments;
use super::objects::{Closure, Object};
use super::{Reader, library, paths};
use crate::languages::syntax::BLOCK;
use crate::pattern::listed;

const ITERATES: &str = "each each_* reverse_each find_each map collect flat_map times upto";
pub(super) const CHANGES_TEXT: &str = "*! concat prepend replace insert clear";
/// These run their block at once. Any other block, such as a test's or a task's, waits for more.
const RUNS_BLOCK: &str = "tap then loop transaction open popen* mktmpdir synchronize timeout measure \
    with_unbundled_env with_original_env silence";

impl<'a> Reader<'a, '_, '_> {
    /// What a name gives that is no variable but a member of `self`, or a method.
    pub(super) fn ruby_name(&mut self, name: &str) -> Option<Object<'a>> {
        let variables = self.variables();
        let receiver = match self.heap.find(variables, "this") {
            Some((_, Object::Record(id))) => Some(*id),
            _ => None,
        };
        let own = self.heap.find(variables, name).filter(|(_, it)| !matches!(it, Object::Function(_)));
        let member =
            || receiver.and_then(|id| self.heap.find(id, name).or_else(|| self.heap.find(id, &format!("@{name}"))));
        Some(match own.or_else(member).or_else(|| self.heap.find(variables, name))?.1.clone() {
            Object::Function(closure) if !closure.code.name.is_empty() => {
                Object::Function(Closure { receiver, ..closure })
            }
            other => other,
        })
    }

    pub(super) fn run_given_block(&mut self, given: &Arguments<'a>, values: Vec<Object<'a>>) -> Option<Object<'a>> {
        let Object::Function(block) = given.keyword(BLOCK)? else { return None };
        let values = match values.as_slice() {
            [list @ Object::List(_)] if block.code.parameters.len() > 1 => self.items_of(list),
            _ => values,
        };
        Some(self.call_function(block, &Arguments { is_open: true, ..Arguments::of(values) }))
    }

    pub(super) fn ruby_call(&mut self, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        let first = given.get(0);
        let result = match name {
            "lambda" | "proc" => return given.keyword(BLOCK),
            "Dir.chdir" | "FileUtils.chdir" | "FileUtils.cd" | "chdir" | "cd" => {
                let (outer, folder) = (self.scope.folder().to_owned(), self.text_of(&first));
                self.scope.enter(&folder);
                if self.run_given_block(given, Vec::new()).is_some() {
                    self.scope.enter(&outer);
                }
                return Some(Object::Unknown);
            }
            "File.expand_path" => {
                let [path, base] = [first, given.get(1)].map(|it| self.text_of(&it));
                let base = if given.positional.len() > 1 { self.expand_home(&base) } else { ".".into() };
                let path = paths::resolve(&[base.into(), self.expand_home(&path).into()]);
                return Some(Object::text(self.absolute(&path)));
            }
            "Dir.home" => return Some(Object::text(self.expand_home("~"))),
            "Rails.root" => return Some(Object::path(self.scope.folder())),
            "Dir.glob" if given.keyword("base").is_some() => return Some(Object::Unknown),
            "Dir.glob" | "Dir.each_child" | "Dir.foreach" => {
                let pattern = if name == "Dir.glob" { first } else { Object::text("*") };
                self.run_given_block(given, vec![pattern.clone()]);
                return Some(if let Object::List(_) = pattern { pattern } else { self.heap.list(vec![pattern]) });
            }
            "OptionParser.new" => Object::Parser(true),
            "Dir.mktmpdir" => self.path_call("Dir", "mktmpdir", given)?,
            "File.open" => self.file_call("File", "open", given)?,
            "File.write" if given.keyword("mode").is_some() => {
                return self.file_call("File", "open", &Arguments::of(vec![first, given.keyword("mode")?]));
            }
            _ => return self.call_on_anything(name.rsplit('.').next()?, &Object::Named(name.into()), given),
        };
        Some(self.run_given_block(given, vec![result.clone()]).filter(|_| name != "OptionParser.new").unwrap_or(result))
    }

    /// None for a method that is none of Ruby's own.
    pub(super) fn ruby_method(&mut self, owner: &Object<'a>, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        let first = given.get(0);
        if let Object::Record(id) | Object::Class(id) = owner
            && self.heap.find(*id, name).is_some_and(|(_, it)| matches!(it, Object::Function(_)))
        {
            return None;
        }
        Some(match (owner, name) {
            (Object::Named(module), "fetch") if &**module == "ENV" => self.getenv(given),
            (Object::Named(_), _) => return None,
            (Object::Class(_), "new") | (Object::Function(_), "call") => self.call_object(owner, given)?,
            // Thor runs the method that the first operand names.
            (Object::Class(_), "start") => {
                let operands = self.operands()?;
                let (task, rest) = operands.split_first()?;
                let rest = Arguments::of(rest.iter().map(Object::text).collect());
                let Object::Function(_) = self.member(owner, task) else { return None };
                self.call_method(owner, task, &rest)?
            }
            (Object::Parser(_), "on" | "on_tail" | "on_head") => self.on_option(given),
            (Object::Parser(_), "parse!" | "parse" | "order!") => self.parse_into(given.keyword("into")),
            (_, "nil?") => Object::from_truth(owner.equals(&Object::Nothing)),
            (_, "freeze" | "dup" | "to_a" | "to_sym" | "squish" | "chomp" | "shellescape" | "sort" | "uniq") => {
                owner.clone()
            }
            (Object::Text(_) | Object::Path(_) | Object::Setting(_), "to_s") => Object::Text(self.text_of(owner)),
            (Object::Nothing, "to_s") => Object::text(""),
            // After `&.`. Without that, the script ends here.
            (Object::Nothing, _) => Object::Nothing,
            (Object::Text(_), "downcase") => self.call_method(owner, "lower", given)?,
            (Object::Text(_), "start_with?") => self.call_method(owner, "startswith", given)?,
            (Object::Text(_), "empty?") => Object::from_truth(owner.exact().map(str::is_empty)),
            (Object::Text(_), "match?" | "match") => Object::from_truth(self.matches(owner, &first)),
            (_, "include?" | "key?" | "has_key?") => Object::from_truth(self.contains(owner, &first)),
            (Object::List(_), "first") if given.positional.is_empty() => self.element(owner, &Object::Number(0)),
            (Object::List(_), "size" | "length" | "count") => self.count(owner),
            (Object::List(_), "empty?") => Object::from_truth(self.length_of(owner).map(|length| length == 0)),
            (Object::List(_), "any?") if given.keywords.is_empty() => {
                Object::from_truth(self.length_of(owner).map(|length| length > 0))
            }
            (Object::List(_), "any?") => {
                self.call_method(owner, "some", &Arguments::of(vec![given.keyword(BLOCK)?]))?
            }
            (Object::List(_), "select") => {
                self.call_method(owner, "filter", &Arguments::of(vec![given.keyword(BLOCK)?]))?
            }
            (Object::List(_), "last") if given.positional.is_empty() => self.element(owner, &Object::Number(-1)),
            (Object::List(_), "drop") => self.tail(owner, &first),
            (Object::List(_), "shelljoin") => self.join(owner, &Object::text(" ")),
            (Object::List(id), "delete") => self.take_out(*id, first),
            (Object::List(_) | Object::Record(_), "fetch") => {
                library::or_default(self.element(owner, &first), given.get(1))
            }
            (Object::Path(path), _) => return self.pathname_method(path, name, given),
            _ => return self.call_on_anything(name, owner, given),
        })
    }

    /// As in `force = ARGV.delete("--force")`.
    fn take_out(&mut self, list: usize, item: Object<'a>) -> Object<'a> {
        let is_there = self.contains(&Object::List(list), &item);
        self.heap.lists.get_mut(list).into_iter().for_each(|items| items.retain(|it| it.equals(&item) != Some(true)));
        is_there.map_or(Object::Unknown, |is_there| if is_there { item } else { Object::Nothing })
    }

    fn pathname_method(&mut self, path: &std::rc::Rc<str>, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        let same = match name {
            "rmtree" => {
                self.delete(name, true, &Object::Path(path.clone()));
                return Some(Object::Unknown);
            }
            "parent" | "dirname" => return Some(paths::property(path, "parent")),
            "expand_path" | "realpath" => return Some(Object::path(&self.absolute(&self.expand_home(path)))),
            "join" => "joinpath",
            "children" => "iterdir",
            "delete" => "unlink",
            "write" => "write_text",
            "read" => "read_text",
            other => other,
        };
        self.path_method(path, same, given)
    }

    fn call_on_anything(&mut self, name: &str, owner: &Object<'a>, given: &Arguments<'a>) -> Option<Object<'a>> {
        if let Some(result) = self.model_call(name, owner, given) {
            return Some(result);
        }
        given.keyword(BLOCK)?;
        if listed(RUNS_BLOCK, name) {
            let value = if let Object::Named(_) = owner { Object::Unknown } else { owner.clone() };
            return self.run_given_block(given, vec![value]);
        }
        if !listed(ITERATES, name) {
            return None;
        }
        let items = if let Object::Record(_) = owner { self.entries(owner, "items") } else { owner.clone() };
        let mut results = Vec::new();
        self.for_each(&items, |reader, item| results.extend(reader.run_given_block(given, vec![item])));
        Some(if listed("map collect", name) { self.heap.list(results) } else { Object::Unknown })
    }

    /// `parser.on("-f", "--force") { … }`, whose block runs if the call gives that flag.
    fn on_option(&mut self, given: &Arguments<'a>) -> Object<'a> {
        let spellings: Vec<&str> =
            given.positional.iter().filter_map(Object::exact).filter(|it| it.starts_with('-')).collect();
        let takes_value = spellings.iter().any(|spelling| spelling.contains([' ', '=']));
        let plain: Vec<String> = spellings.iter().map(|spelling| spelling.replace("[no-]", "")).collect();
        let flags = plain.iter().filter_map(|spelling| spelling.split([' ', '=', '[']).next());
        match self.declare_flags(flags.map(String::from).collect(), takes_value) {
            Object::Nothing => {}
            Object::Unknown => _ = self.in_doubt(|reader| _ = reader.run_given_block(given, vec![Object::Unknown])),
            value => _ = self.run_given_block(given, vec![value]),
        }
        Object::Parser(true)
    }
}
