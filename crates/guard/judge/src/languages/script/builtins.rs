//! The functions that Ruby, Perl and PHP have built in, as those of the other languages that do the same.

use super::calls::Arguments;
use super::objects::Object;
use super::{Effect, Jump, Language, Reader, paths};
use crate::pattern::listed;
use crate::value::{self, Value};

/// Each row's names, and the function that they stand for.
const EQUIVALENTS: &[(&str, &str)] = &[
    ("cwd getcwd pwd Cwd.cwd Cwd.getcwd Dir.pwd Dir.getwd FileUtils.pwd", "os.getcwd"),
    ("catfile catdir File.Spec.catfile File.Spec.catdir Rails.root.join", "path.join"),
    ("abs_path realpath rel2abs Cwd.abs_path Cwd.realpath File.Spec.rel2abs File.absolute_path", "path.resolve"),
    ("File.Basename.dirname", "path.dirname"),
    ("tempdir tempnam tempfile File.Temp.tempdir File.Temp.newdir", "tempfile.mkdtemp"),
    ("sys_get_temp_dir File.Spec.tmpdir", "os.tmpdir"),
    ("scandir Dir.children Dir.entries Dir.each_child Dir.foreach", "os.listdir"),
    ("Pathname Pathname.new", "pathlib.Path"),
    ("exit! abort pod2usage Kernel.exit Process.exit", "exit"),
    ("echo say p pp printf print_r var_dump", "print"),
    ("count sizeof", "len"),
    ("scalar escapeshellcmd quotemeta Shellwords.escape trim strval array_values", "list"),
    ("rename move mv File.Copy.move FileUtils.mv FileUtils.move", "os.rename"),
    ("copy cp cp_r File.Copy.copy FileUtils.cp_r", "shutil.copy"),
    ("symlink", "os.symlink"),
    ("link", "os.link"),
    ("ln_s", "FileUtils.ln_s"),
    ("ln_sf", "FileUtils.ln_sf"),
    ("fopen File.new", "io.open"),
    ("File.binwrite IO.write", "File.write"),
];
const DELETES_TREES: &str = "rmtree remove_tree rm_rf rm_r remove_dir remove_entry remove_entry_secure";
const DELETES: &str = "unlink rmdir rm rm_f remove remove_file safe_unlink delete";
const FILE_MODULES: &str = "File Dir FileUtils File.Path";
/// Given one text they hand it to a shell, and given more they start that program.
const RUNS: &str = "system exec spawn sh Kernel.system Kernel.exec Process.spawn Open3.* IO.popen";
const RUNS_TEXT: &str = "shell_exec passthru popen proc_open";

impl<'a> Reader<'a, '_, '_> {
    /// The value of a name that Ruby, Perl or PHP defines.
    pub(super) fn built_in_value(&mut self, name: &str) -> Option<Object<'a>> {
        let folder_of = |file: Object| file.exact().map_or(Object::Unknown, |file| Object::text(paths::parent(file)));
        let script = || self.script.source.map_or(Object::Unknown, |it| Object::text(it.file.to_string_lossy()));
        Some(match name {
            "__FILE__" => self.own_file(),
            "$0" | "$PROGRAM_NAME" => script(),
            "__dir__" | "__DIR__" => folder_of(self.own_file()),
            "$Bin" | "$RealBin" | "$FindBin.Bin" | "$FindBin.RealBin" => folder_of(script()),
            "$_ENV" | "$_SERVER" => Object::Named("ENV".into()),
            "$_GET" | "$_POST" | "$_REQUEST" => Object::Record(self.heap.child_of(None)),
            "DIRECTORY_SEPARATOR" => Object::text("/"),
            "PHP_SAPI" => Object::text("cli"),
            "$#ARGV" => {
                let words = self.variable("ARGV");
                let count = self.count(&words);
                self.combine("-", count, Object::Number(1))
            }
            // Thor's, and Getopt::Std's.
            "options" => Object::Options,
            _ if name.starts_with("$opt_") => self.option(name.trim_start_matches("$opt_")),
            _ if name.starts_with(['$', '@']) && name != "$FindBin" => Object::Unknown,
            _ => return None,
        })
    }

    /// None for a call that nothing here knows.
    pub(super) fn built_in_call(&mut self, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        let (module, function) = name.rsplit_once('.').unwrap_or(("", name));
        // `FileUtils::DryRun` and `noop: true` only say what they would do.
        if listed("*.DryRun *.NoWrite", module) || self.is_set(given, "noop") {
            return Some(Object::Unknown);
        }
        let is_about_files = listed(FILE_MODULES, module) || (module.is_empty() && function != "delete");
        if is_about_files && (listed(DELETES_TREES, function) || listed(DELETES, function)) {
            self.delete_each(name, listed(DELETES_TREES, function), given);
            return Some(Object::Unknown);
        }
        if listed(RUNS, name) || listed(RUNS_TEXT, name) {
            self.run_command(name, given);
            return Some(Object::Unknown);
        }
        let own = match self.language {
            Language::Ruby => self.ruby_call(name, given),
            Language::Perl => self.perl_call(name, given),
            _ => self.php_call(name, given),
        };
        own.or_else(|| self.shared_call(name, given)).or_else(|| self.open_connection(name, given)).or_else(|| {
            let (_, equivalent) = EQUIVALENTS.iter().find(|(names, _)| listed(*names, name))?;
            self.call_common(equivalent, given)
        })
    }

    fn shared_call(&mut self, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        let first = given.get(0);
        Some(match name {
            "die" | "croak" | "confess" | "raise" | "fail" => {
                self.jump.get_or_insert(if self.language == Language::Php { Jump::Exit } else { Jump::Raise });
                Object::Unknown
            }
            "require" | "require_once" | "require_relative" | "include" | "include_once" | "load" | "do" => {
                self.include(&first, name == "require_relative");
                Object::Unknown
            }
            "define" => {
                let globals = self.frames.first()?.variables;
                self.set_field(globals, first.exact()?.to_owned().into(), given.get(1));
                Object::Unknown
            }
            "Regexp" => match first {
                Object::Text(pattern) if value::is_known(&pattern) => Object::Pattern(pattern),
                _ => Object::Unknown,
            },
            "defined" | "exists" | "isset" => Object::from_truth(match first {
                Object::Text(_) if self.language != Language::Php || name == "isset" => Some(true),
                Object::Text(_) => None,
                other => other.equals(&Object::Nothing).map(|is_nothing| !is_nothing),
            }),
            "join" | "implode" => {
                let rest = given.positional.get(1..).unwrap_or_default().to_vec();
                let items =
                    if let [list @ Object::List(_)] = rest.as_slice() { list.clone() } else { self.heap.list(rest) };
                self.join(&items, &first)
            }
            "sprintf" | "format" => {
                let values = self.heap.list(given.positional.get(1..).unwrap_or_default().to_vec());
                self.combine("%", first, values)
            }
            "chdir" => {
                let folder = self.text_of(&first);
                self.scope.enter(&folder);
                Object::Unknown
            }
            _ => return None,
        })
    }

    fn delete_each(&mut self, name: &str, is_recursive: bool, given: &Arguments<'a>) {
        // PHP's second argument is a context, and a number or a flag is one of the settings.
        let most = if self.language == Language::Php { 1 } else { usize::MAX };
        let is_path = |it: &&Object| !matches!(it, Object::Record(_) | Object::Number(_) | Object::Flag(_));
        let mut paths: Vec<Object> = given.positional.iter().take(most).filter(is_path).cloned().collect();
        if given.positional.is_empty() && self.language == Language::Perl {
            paths.push(self.variable("$_"));
        }
        paths.iter().for_each(|path| self.delete(name, is_recursive, path));
    }

    fn run_command(&mut self, name: &str, given: &Arguments<'a>) {
        let most = if self.language == Language::Php || name == "IO.popen" { 1 } else { usize::MAX };
        let is_word = |it: &&Object| !matches!(it, Object::Record(_));
        let words: Vec<Object> = given.positional.iter().take(most).filter(is_word).cloned().collect();
        let is_shown = listed("*system passthru sh", name) && given.keyword("out").is_none();
        let mut scope = self.scope.clone();
        if let Some(folder) = given.keyword("chdir") {
            scope.enter(&self.text_of(&folder));
        }
        // Ruby takes the child's variables first.
        if let Object::Record(id) = given.get(0) {
            for (name, object) in self.fields_of(id) {
                scope.export(&name, &self.text_of(&object));
            }
        }
        let effect = match words.as_slice() {
            [] => return,
            [text] if !matches!(text, Object::List(_)) => {
                Effect::Shell { text: Value::derived(&*self.text_of(text)), is_shown }
            }
            _ => Effect::Program { words: self.words(&words), is_shown },
        };
        self.record_in(scope, name, effect);
    }

    /// Whether a text matches a regular expression, if both are known.
    pub(super) fn matches(&mut self, subject: &Object<'a>, pattern: &Object<'a>) -> Option<bool> {
        const LARGEST_PROGRAM: usize = 32 << 10;
        let Object::Pattern(pattern) = pattern else { return subject.equals(pattern) };
        if matches!(subject, Object::Nothing) {
            return Some(false);
        }
        let text = subject.exact().filter(|_| self.spend(200 + pattern.len()))?;
        let compiled = regex::bytes::RegexBuilder::new(pattern).unicode(false).size_limit(LARGEST_PROGRAM).build();
        Some(compiled.ok()?.is_match(text.as_bytes()))
    }
}
