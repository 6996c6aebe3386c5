//! The libraries that parse a command line: argparse, click, typer, commander, yargs, minimist and Node's own.
//!
//! They are read alike. A script declares flags, operands and subcommands, and asks for their values by name.

use super::calls::Arguments;
use super::command_line::{Declared, MOST_DECLARED, key_of};
use super::objects::Object;
use super::{Jump, Reader};
use crate::languages::syntax::tree::{Expression, Function};
use crate::pattern::listed;

const MAKES_PARSER: &str = "argparse.ArgumentParser optparse.OptionParser commander.Command commander.createCommand \
    typer.Typer cac cac.cac yargs/yargs";
const PARSES: &str = "minimist mri yargs-parser";

impl<'a> Reader<'a, '_, '_> {
    pub(super) fn parser_call(&mut self, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        Some(match name {
            _ if listed(MAKES_PARSER, name) => Object::Parser(true),
            _ if listed(PARSES, name) => Object::Options,
            "util.parseArgs" => {
                let (result, operands) = (self.heap.child_of(None), self.option("_"));
                self.declare_all(&self.setting(given, "options").unwrap_or_default());
                self.heap.set(result, "values".into(), Object::Options);
                self.heap.set(result, "positionals".into(), operands);
                Object::Record(result)
            }
            "typer.run" => {
                self.parser_method(true, "action", given);
                self.parse_command_line()
            }
            _ => return None,
        })
    }

    /// Whether the call names this subcommand, or may.
    fn choose_subcommand(&mut self, name: &str) -> bool {
        let Some(operands) = self.operands() else { return true };
        let is_named = operands.contains(&name);
        self.command_line.chosen.extend(is_named.then(|| name.to_owned()));
        is_named
    }

    pub(super) fn parser_method(&mut self, is_chosen: bool, name: &str, given: &Arguments<'a>) -> Object<'a> {
        let first = given.get(0);
        let mut functions =
            given.positional.iter().filter_map(|it| if let Object::Function(it) = it { Some(*it) } else { None });
        match name {
            "parse_args" | "parse" | "parseAsync" | "parseSync" => return self.parse_command_line(),
            "parse_known_args" => {
                let options = self.parse_command_line();
                return self.heap.list(vec![options, Object::Unknown]);
            }
            "opts" => return Object::Options,
            "error" | "exit" => _ = self.jump.get_or_insert(Jump::Exit),
            _ if !is_chosen => {}
            "add_parser" | "command" | "Command" => {
                let mut words = first.exact().unwrap_or_default().split_whitespace();
                let is_named = words.next().is_none_or(|verb| verb == "$0" || self.choose_subcommand(verb));
                let handler = functions.next_back();
                if is_named {
                    words.for_each(|operand| self.declare(&[operand], &Arguments::default()));
                    self.command_line.actions.extend(handler);
                }
                // yargs takes the handler here, and goes on with the main parser.
                return Object::Parser(is_named || handler.is_some());
            }
            "add_subparsers" => {
                self.command_line.subcommand_key = given.keyword("dest").and_then(|it| it.exact().map(key_of))
            }
            "set_defaults" => given.keywords.iter().for_each(|(name, it)| self.command_line.replace(name, it.clone())),
            "action" => self.command_line.actions.extend(functions),
            "options" => self.declare_all(&first),
            "add_argument" | "add_option" | "option" | "requiredOption" | "argument" => self.declare_from(name, given),
            _ => {}
        }
        Object::Parser(is_chosen)
    }

    fn declare_all(&mut self, options: &Object<'a>) {
        let Object::Record(id) = options else { return };
        for (name, settings) in self.fields_of(*id) {
            self.declare(&[&format!("--{name}")], &Arguments::of(vec![settings]));
        }
    }

    fn declare_from(&mut self, method: &str, given: &Arguments<'a>) {
        let most = if self.is_python() { usize::MAX } else { 1 };
        let spelled = given.positional.iter().take(most).filter_map(Object::exact).collect::<Vec<_>>().join(" ");
        // yargs names a flag without its dashes.
        let spelled = if method == "option" && !spelled.starts_with('-') { format!("--{spelled}") } else { spelled };
        self.declare(&spelled.split([' ', ',', '|', '/']).filter(|it| !it.is_empty()).collect::<Vec<_>>(), given);
    }

    fn declare(&mut self, names: &[&str], given: &Arguments<'a>) {
        let setting = |name: &str| self.setting(given, name);
        let text = |name: &str| setting(name).and_then(|it| it.exact().map(str::to_owned)).unwrap_or_default();
        let mut flags: Vec<String> = names.iter().filter(|it| it.starts_with('-')).map(|it| (*it).into()).collect();
        let own_name = names.iter().find(|name| name.starts_with(char::is_alphabetic));
        let name = own_name.or(names.iter().find(|name| name.starts_with("--"))).or(names.first()).unwrap_or(&"");
        let is_negative = !self.is_python() && name.starts_with("--no-");
        let key = Some(text("dest")).filter(|dest| !dest.is_empty());
        let key = key_of(key.as_deref().unwrap_or(if is_negative { name.trim_start_matches("--no-") } else { name }));
        flags.extend([text("short"), text("alias")].iter().filter(|it| !it.is_empty()).map(|it| format!("-{it}")));

        let is_switch = match self.is_python() {
            true => listed("store_true store_false count", &text("action")) || setting("is_flag").is_some(),
            false => !names.iter().any(|name| name.starts_with(['<', '['])) && !listed("string number", &text("type")),
        };
        let is_on = !is_negative && text("action") != "store_false";
        let is_custom = !is_switch && setting("action").is_some();
        let third = given.positional.get(2).filter(|_| !self.is_python()).cloned();
        let default =
            setting("default").or(third).unwrap_or(if is_switch { Object::Flag(!is_on) } else { Object::Nothing });
        let constant = if is_custom { Some(Object::Unknown) } else { is_switch.then_some(Object::Flag(is_on)) };
        let is_list = (setting("nargs").is_some() && text("nargs") != "?") || name.contains("..");
        if self.command_line.declared.len() < MOST_DECLARED {
            self.command_line.declared.push(Declared { key, flags, constant, default, is_list });
        }
    }

    pub(super) fn parse_command_line(&mut self) -> Object<'a> {
        if self.script.arguments.iter().any(|word| *word == "--help") {
            self.jump.get_or_insert(Jump::Exit);
        }
        for action in std::mem::take(&mut self.command_line.actions) {
            let mut given = Arguments::default();
            if self.is_python() {
                for parameter in &action.code.parameters {
                    let Expression::Name(name) = parameter.pattern else { continue };
                    // typer declares by the signature alone.
                    let is_declared = self.command_line.declared.iter().any(|it| it.key == key_of(name));
                    let object = match self.option(name) {
                        Object::Nothing if !is_declared => self.default_in_signature(parameter.default.as_ref()),
                        object => object,
                    };
                    given.keywords.push((name, object));
                }
            } else {
                let operands = self.command_line.declared.iter().filter(|it| it.flags.is_empty());
                let keys: Vec<String> = operands.map(|it| it.key.clone()).collect();
                given.positional = keys.iter().map(|key| self.option(key)).chain([Object::Options]).collect();
            }
            self.call_function(action, &given);
        }
        Object::Options
    }

    fn default_in_signature(&mut self, default: Option<&'a Expression<'a>>) -> Object<'a> {
        match default {
            Some(Expression::Call(call)) => {
                call.arguments.first().map_or(Object::Unknown, |it| self.evaluate(&it.value))
            }
            Some(default) => self.evaluate(default),
            None => Object::Unknown,
        }
    }

    /// With one of click's or typer's decorators, a function is a command. Any other is taken to leave it as it is.
    pub(super) fn decorate(&mut self, code: &'a Function<'a>, function: Object<'a>) -> Object<'a> {
        let mut is_chosen = None;
        for decorator in &code.decorators {
            let call = if let Expression::Call(call) = decorator { Some(&**call) } else { None };
            let Expression::Member(owner, method) = call.map_or(decorator, |call| &call.callee) else { continue };
            if !listed("command group callback option argument", method) {
                continue;
            }
            let given = self.arguments(call.map_or(&[], |call| &call.arguments));
            match (self.evaluate(owner), *method) {
                (Object::Named(module), "command" | "group") if &*module == "click" => is_chosen = Some(true),
                (Object::Parser(is_reached), "callback") => is_chosen = Some(is_reached),
                (Object::Parser(is_reached), "command" | "group") => {
                    let name = given.at_or_named(0, "name").exact().map_or(code.name.replace('_', "-"), Into::into);
                    is_chosen = Some(is_reached && self.choose_subcommand(&name));
                }
                (_, "option" | "argument") if is_chosen == Some(true) => self.declare_from(method, &given),
                _ => {}
            }
        }
        if let (Some(true), Object::Function(closure)) = (is_chosen, &function) {
            self.command_line.actions.push(*closure);
        }
        is_chosen.map_or(function, Object::Parser)
    }
}
