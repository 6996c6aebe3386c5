//! What the standard libraries give a script: its arguments, its environment, and a few plain helpers.

use super::calls::Arguments;
use super::objects::Object;
use super::{Effect, Jump, Reader};
use crate::pattern::listed;
use crate::value::{self, Value};

const LONGEST_NAME: usize = 200;

/// Spellings that name the same thing as what they follow.
const SAME_MODULE: &str = "default promises posix";
const GIVES_ITS_ARGUMENT: &str = "str String list tuple set Set sorted reversed iter Array.from Object.freeze \
    textwrap.dedent shlex.quote util.promisify contextlib.closing Promise.resolve tqdm.tqdm sqlalchemy.text \
    sqlalchemy.sql.text psycopg2.sql.SQL psycopg.sql.SQL";
const PRINTS: &str = "print puts pprint.pprint console.log console.info console.error console.warn sys.stdout.write \
    process.stdout.write click.echo";
/// What runs code or reaches the network with no import.
const OUT_OF_SIGHT: &str = "fetch eval exec Function WebSocket XMLHttpRequest Worker __import__ globals getattr Deno.* Bun.* \
    globalThis.* global.* subprocess.* child_process.* os.exec* os.spawn* os.posix_spawn* asyncio.create_subprocess* \
    asyncio.open_connection";

pub(super) fn is_environment(name: &str) -> bool {
    matches!(name, "os.environ" | "process.env" | "Bun.env" | "Deno.env" | "import.meta.env" | "ENV")
}

/// A variable that the command doesn't set is taken to be unset. An address is the exception: a default one is only for
/// those who have no other.
pub(super) fn or_default<'a>(object: Object<'a>, default: Object<'a>) -> Object<'a> {
    match (&object, &default) {
        (Object::Nothing, _) => default,
        (Object::Setting(mark), Object::Text(text) | Object::Path(text))
            if !text.is_empty() && !text.contains("://") && value::secrets_in(mark).next().is_none() =>
        {
            default
        }
        _ => object,
    }
}

impl<'a> Reader<'a, '_, '_> {
    /// The value of a dotted name that the script doesn't define.
    pub(super) fn named(&mut self, name: &str) -> Object<'a> {
        let is_main = self.frames.last().is_none_or(|frame| frame.file.is_none());
        if self.language.has_sigils() {
            let is_short = name.len() <= LONGEST_NAME;
            return self.built_in_value(name).or(is_short.then(|| Object::Named(name.into()))).unwrap_or_default();
        }
        match name {
            "sys.argv" | "process.argv" | "Bun.argv" | "Deno.args" => self.argv(name),
            "__name__" => Object::text(if is_main { "__main__" } else { "module" }),
            "import.meta.main" => Object::Flag(is_main),
            "__file__" | "__filename" | "import.meta.url" | "import.meta.filename" | "import.meta.path" => {
                self.own_file()
            }
            "__dirname" | "import.meta.dirname" | "import.meta.dir" => {
                self.own_file().exact().map_or(Object::Unknown, |file| Object::text(super::paths::parent(file)))
            }
            "require.main" => self.main_module(),
            "os.sep" | "path.sep" | "os.path.sep" => Object::text("/"),
            "os.curdir" => Object::text("."),
            "os.pardir" => Object::text(".."),
            "sys.executable" => Object::text("python3"),
            "process.execPath" => Object::text("node"),
            "commander.program" | "yargs" => Object::Parser(true),
            "argv" | "zx.argv" if !self.is_python() => Object::Options,
            _ if name.len() > LONGEST_NAME => Object::Unknown,
            _ => Object::Named(name.into()),
        }
    }

    pub(super) fn argv(&mut self, name: &str) -> Object<'a> {
        let script = self.script.source.map(|source| Object::text(source.file.to_string_lossy()));
        let mut words = match name {
            "sys.argv" | "$argv" => vec![script.unwrap_or(Object::text("-c"))],
            "Deno.args" | "ARGV" => Vec::new(),
            _ => [Object::text("node")].into_iter().chain(script).collect(),
        };
        let word = |word: &Value| if value::is_opaque(word) { Object::Unknown } else { Object::text(word.as_str()) };
        let is_affordable = self.spend(self.script.arguments.len());
        words.extend(self.script.arguments.iter().take_while(|_| is_affordable).map(word));
        words.extend((!is_affordable).then_some(Object::Unknown));
        self.heap.list(words)
    }

    pub(super) fn member_of_library(&mut self, owner: &str, name: &str) -> Object<'a> {
        match name {
            // Of PHP's `$_SERVER`.
            _ if owner == "ENV" && listed("REQUEST_* HTTP_HOST REMOTE_ADDR", name) => Object::Nothing,
            "argv" | "argc" if owner == "ENV" => self.variable(&format!("${name}")),
            _ if is_environment(owner) && !listed("get copy setdefault", name) => self.environment_variable(name),
            _ if is_environment(owner) => Object::Unknown,
            _ if listed(SAME_MODULE, name) => self.named(owner),
            // zx hands on Node's own modules.
            "fs" | "path" | "os" if owner == "zx" => self.named(name),
            _ => self.named(&format!("{owner}.{name}")),
        }
    }

    fn environment_variable(&mut self, name: &str) -> Object<'a> {
        match self.scope.exported(name) {
            Some(text) => Object::text(text),
            None => Object::Setting(self.scope.inherited(name).as_str().into()),
        }
    }

    pub(super) fn environment_method(&mut self, owner: &str, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        match name {
            "get" | "setdefault" if is_environment(owner) => Some(self.getenv(given)),
            "copy" if is_environment(owner) => {
                let copy = self.heap.child_of(None);
                self.heap.open(copy);
                Some(Object::Record(copy))
            }
            _ => None,
        }
    }

    pub(super) fn getenv(&mut self, given: &Arguments<'a>) -> Object<'a> {
        let variable = given.get(0).exact().map_or(Object::Unknown, |name| self.environment_variable(name));
        or_default(variable, given.at_or_named(1, "default"))
    }

    /// None for a call that nothing here knows.
    pub(super) fn call_library(&mut self, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        let built_in = self.language.has_sigils().then(|| self.built_in_call(name, given)).flatten();
        built_in.or_else(|| self.call_common(name, given))
    }

    /// A function that isn't Ruby's, Perl's or PHP's alone.
    pub(super) fn call_common(&mut self, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        let (module, function) = name.rsplit_once('.').unwrap_or(("", name));
        let known = self
            .helper(name, given)
            .or_else(|| self.path_call(module, function, given))
            .or_else(|| self.file_call(module, function, given))
            .or_else(|| self.command_call(module, function, given))
            .or_else(|| self.parser_call(name, given))
            .or_else(|| self.open_database(name, given))
            .or_else(|| self.driver_method(&Object::Unknown, function, given));
        if known.is_none() && listed(OUT_OF_SIGHT, name) {
            self.lose_sight();
        }
        known
    }

    fn helper(&mut self, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        let first = given.get(0);
        Some(match name {
            "require" | "import" => match first.exact() {
                Some(module) => self.import(module),
                None => self.lose_sight(),
            },
            "module.createRequire" => Object::Named("require".into()),
            "sys.exit" | "exit" | "quit" | "os._exit" | "process.exit" | "Deno.exit" => {
                self.jump.get_or_insert(Jump::Exit);
                Object::Unknown
            }
            "os.getenv" | "getenv" => self.getenv(given),
            "len" => self.count(&first),
            "bool" | "Boolean" => Object::from_truth(self.truth_of(&first)),
            "Object.keys" | "Object.values" | "Object.entries" => {
                self.entries(&first, name.trim_start_matches("Object."))
            }
            "shlex.join" => self.join(&first, &Object::text(" ")),
            "shlex.split" => {
                let words = shlex::split(&self.text_of(&first))?;
                self.spend(words.len());
                self.heap.list(words.iter().map(Object::text).collect())
            }
            "json.load" | "json.loads" | "json.dumps" | "JSON.parse" | "JSON.stringify" | "yaml.safe_load" => {
                match first {
                    Object::OpenFile(path) | Object::Contents(path) => Object::Contents(path),
                    _ => Object::Unknown,
                }
            }
            "vars" if matches!(first, Object::Options) => first,
            "str" | "os.fspath" => Object::Text(self.text_of(&first)),
            _ if listed(GIVES_ITS_ARGUMENT, name) && !given.positional.is_empty() => first,
            _ if listed(PRINTS, name) => self.print(name, given),
            _ => return None,
        })
    }

    fn print(&mut self, name: &str, given: &Arguments<'a>) -> Object<'a> {
        let goes_to_file = matches!(given.keyword("file"), Some(file) if !matches!(file, Object::Named(_)));
        for object in given.positional.iter().filter(|_| !goes_to_file) {
            let text = self.text_of(object);
            match object {
                Object::Contents(path) => self.record(name, Effect::ShowsFile(Value::derived(&**path))),
                _ if value::secrets_in(&text).next().is_some() => {
                    self.record(name, Effect::Prints(Value::rewritten(&text)));
                }
                _ => {}
            }
        }
        // Perl's and PHP's `print` say whether they succeeded.
        if self.language.has_sigils() { Object::Unknown } else { Object::Nothing }
    }
}
