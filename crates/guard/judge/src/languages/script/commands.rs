//! The calls that run other programs.

use super::calls::Arguments;
use super::objects::Object;
use super::{Effect, Language, Reader};
use crate::pattern::listed;
use crate::value::{self, Value};
use crate::walk::Scope;

/// These names tell what they do, whatever they are called on.
const RUNS: &str = "Popen execSync execFileSync spawnSync check_call check_output getoutput getstatusoutput";
/// Given one string, these take it for the name of a program, unless they are told to use a shell.
const NEEDS_NO_SHELL: &str =
    "run call check_call check_output Popen spawn spawnSync execFile execFileSync execa execaSync";
/// Their program prints where the script does, unless that is captured.
const SHOWS_OUTPUT: &str = "system run call check_call";
/// Their arguments are the words of the command.
const TAKES_WORDS: &str = "create_subprocess_exec system";

pub(super) fn is_shell_tag(name: &str) -> bool {
    listed("$ $.sync zx.$ zx.$.sync Bun.$ bun.$ execa.$ execa.$.sync execa.execa execa.execaSync dax-sh dax-sh.$", name)
}

fn runs_command(module: &str, name: &str, language: Language) -> bool {
    let names = match module {
        "os" => "system popen",
        "subprocess" | "sp" => "run call",
        "asyncio" => "create_subprocess_exec create_subprocess_shell",
        "child_process" | "cp" => "exec spawn execFile",
        "execa" => "execa execaSync sync execaCommand execaCommandSync command commandSync",
        "shelljs" => "exec",
        "Bun" | "bun" | "cross-spawn" => "spawn sync",
        "" if language == Language::Other => "system exec popen",
        "" => "execa cross-spawn",
        _ => "",
    };
    listed(RUNS, name) || listed(names, name)
}

impl<'a> Reader<'a, '_, '_> {
    pub(super) fn command_call(&mut self, module: &str, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        if module == "shelljs" && name == "rm" {
            let words = self.words(&[&[Object::text("rm")], given.positional.as_slice()].concat());
            self.record(name, Effect::Program { words, is_shown: false });
            return Some(Object::Unknown);
        }
        // ``$({ quiet: true })`…` `` gives the tag back.
        if name == "$" && self.setting(given, "cwd").is_none() {
            return Some(Object::Named("$".into()));
        }
        if !runs_command(module, name, self.language) {
            return None;
        }
        let first = given.at_or_named(0, "args cmd command");
        let words = match (&first, given.get(1)) {
            (Object::List(_), _) => self.words(std::slice::from_ref(&first)),
            (_, list @ Object::List(_)) => self.words(&[first.clone(), list]),
            // A list that isn't known may hold anything.
            (_, Object::Unknown) if listed(NEEDS_NO_SHELL, name) => self.words(&[first.clone(), Object::Unknown]),
            _ if listed(TAKES_WORDS, name) => self.words(&given.positional),
            _ => self.words(std::slice::from_ref(&first)),
        };
        let is_inherited = self.setting(given, "stdio").is_some_and(|stdio| stdio.exact() == Some("inherit"));
        let is_captured = self.is_set(given, "capture_output") || self.is_set(given, "stdout");
        let is_shown = is_inherited || (listed(SHOWS_OUTPUT, name) && !is_captured);
        let asks_for_shell = self.is_set(given, "shell");
        let effect = match words.as_slice() {
            [text] if asks_for_shell || given.is_open || !listed(NEEDS_NO_SHELL, name) => {
                Effect::Shell { text: text.clone(), is_shown }
            }
            _ if asks_for_shell && !self.is_python() => {
                Effect::Shell { text: Value::derived(words.join(" ")), is_shown }
            }
            _ => Effect::Program { words, is_shown },
        };
        let scope = self.scope_of_child(given);
        self.record_in(scope, name, effect);
        self.call_back("then", &Object::Unknown, given);
        Some(Object::Unknown)
    }

    /// With the lists among them spread out.
    pub(super) fn words(&mut self, objects: &[Object<'a>]) -> Vec<Value> {
        let mut words = Vec::new();
        for object in objects {
            let items = if let Object::List(_) = object { self.items_of(object) } else { vec![object.clone()] };
            words.extend(self.texts_of(&items).iter().map(|word| Value::derived(&**word)));
        }
        words
    }

    fn scope_of_child(&mut self, given: &Arguments<'a>) -> Scope {
        let mut scope = self.scope.clone();
        if let Some(folder) = self.setting(given, "cwd").filter(|folder| !matches!(folder, Object::Nothing)) {
            scope.enter(&self.text_of(&folder));
        }
        if let Some(Object::Record(id)) = self.setting(given, "env") {
            for (name, object) in self.fields_of(id) {
                scope.export(&name, &self.text_of(&object));
            }
        }
        scope
    }

    /// In ``$`rm -rf ${folder}` ``, each value is one word, and a list several.
    pub(super) fn run_template(&mut self, name: &str, pieces: &[Object<'a>]) -> Object<'a> {
        let quoted = |word: &Value| match word
            .chars()
            .all(|it| it.is_alphanumeric() || "-_./:=@".contains(it) || value::is_mark(it))
        {
            true => word.to_string(),
            false => format!("'{}'", word.replace('\'', r"'\''")),
        };
        let mut text = String::new();
        for (position, piece) in pieces.iter().enumerate() {
            match position % 2 {
                0 => text += &self.text_of(piece),
                _ => text += &self.words(std::slice::from_ref(piece)).iter().map(quoted).collect::<Vec<_>>().join(" "),
            }
        }
        self.record(name, Effect::Shell { text: Value::derived(text), is_shown: false });
        Object::Unknown
    }
}
