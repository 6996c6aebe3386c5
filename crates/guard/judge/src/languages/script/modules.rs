//! Imports. The script's own files are followed; of a library, only the name is known.

use super::objects::{Object, RecordId};
use super::{Frame, Jump, Language, Reader};
use crate::languages::syntax::{self, tree::Block};
use crate::pattern::listed;
use crate::walk::Source;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

const MOST_IMPORTS: usize = 12;
const MOST_EVALUATED: usize = 12;
/// A longer file is a bundle or a table of data.
const LONGEST_IMPORT: usize = 100 << 10;

/// The standard modules that reach no network, and whose ways to run a program are known here.
const PYTHON_MODULES: &str = "__future__ abc argparse ast asyncio base64 bisect calendar collections configparser contextlib \
    copy csv dataclasses datetime decimal difflib enum errno filecmp fileinput fnmatch fractions functools getopt getpass \
    glob gzip hashlib heapq hmac html io itertools json locale logging math operator optparse os pathlib platform pprint \
    random re secrets shlex shutil signal sqlite3 stat statistics string struct subprocess sys tarfile tempfile textwrap \
    time tomllib traceback types typing unicodedata uuid warnings xml zipfile zlib zoneinfo";
const NODE_MODULES: &str = "assert buffer child_process console crypto events fs module os path perf_hooks process \
    querystring readline sqlite stream string_decoder timers tty url util zlib";
const EXTENSIONS: [&str; 8] = ["", ".js", ".ts", ".mjs", ".cjs", ".mts", "/index.js", "/index.ts"];

/// Keeps the texts and their trees for as long as objects point into them. The trees are the imports', the script's own,
/// and then those of what it hands to `eval`.
#[derive(Clone, Copy)]
pub(super) struct Shelf<'a> {
    pub sources: &'a [OnceCell<Rc<Source>>; MOST_IMPORTS],
    pub evaluated: &'a [OnceCell<String>; MOST_EVALUATED],
    pub trees: &'a [OnceCell<Block<'a>>; MOST_IMPORTS + 1 + MOST_EVALUATED],
}

impl<'a> Shelf<'a> {
    pub fn source(self, file: usize) -> Option<&'a Rc<Source>> {
        self.sources.get(file)?.get()
    }
}

impl<'a> Reader<'a, '_, '_> {
    pub(super) fn run_main(&mut self) {
        self.run_module(self.script.code, None);
    }

    /// Text for `eval` runs as an import does, if all of it is known.
    pub(super) fn run_evaluated(&mut self, code: &Object<'a>) {
        let Some(code) = code.exact().filter(|code| code.len() <= LONGEST_IMPORT) else { return };
        let free = self.shelf.evaluated.iter().enumerate().find(|(_, cell)| cell.get().is_none());
        if let Some((index, cell)) = free.filter(|_| self.spend(200)) {
            self.run_module(cell.get_or_init(|| code.to_owned()), Some(MOST_IMPORTS + 1 + index));
        }
    }

    /// Returns what it exports.
    fn run_module(&mut self, code: &'a str, file: Option<usize>) -> Object<'a> {
        let (tree, is_whole) = syntax::parse(code, self.language);
        self.outline.is_whole &= is_whole;
        let Some(cell) = self.shelf.trees.get(file.unwrap_or(MOST_IMPORTS)) else { return Object::Unknown };
        // In Ruby, Perl and PHP, all files share their names.
        let shared = self.frames.first().filter(|_| self.language.has_sigils()).map(|frame| frame.variables);
        let (variables, module) = (shared.unwrap_or_else(|| self.heap.child_of(None)), self.heap.child_of(None));
        if self.language.has_sigils() && shared.is_none() {
            self.define_globals(variables);
        }
        self.heap.open(variables);
        if self.language == Language::JavaScript {
            // One record serves for `exports` and for what `export` declares.
            self.heap.set(module, "exports".into(), Object::Record(variables));
            self.heap.set(variables, "exports".into(), Object::Record(variables));
            self.heap.set(variables, "module".into(), Object::Record(module));
        }
        self.frames.push(Frame { function: None, variables, file, offset: 0, handed: String::new(), result: None });
        self.run_block(cell.get_or_init(|| tree));
        self.frames.pop();
        self.jump.take_if(|jump| *jump != Jump::Exit);
        self.heap.find(module, "exports").map_or(Object::Record(variables), |(_, exports)| exports.clone())
    }

    fn define_globals(&mut self, variables: RecordId) {
        let words = self.argv(if self.language == Language::Php { "$argv" } else { "ARGV" });
        let (count, main) = (self.count(&words), self.heap.child_of(None));
        self.heap.open(main);
        let globals = match self.language {
            Language::Php => [("$argv", words), ("$argc", count)],
            // Outside a function, `shift` takes from `@ARGV`.
            Language::Perl => [("ARGV", words.clone()), ("_", words)],
            _ => [("ARGV", words), ("this", Object::Record(main))],
        };
        for (name, object) in globals {
            self.heap.set(variables, name.into(), object);
        }
    }

    /// Ruby's, Perl's and PHP's `require` of one of the script's own files.
    pub(super) fn include(&mut self, file: &Object<'a>, is_relative: bool) {
        let is_own = |file: &&str| (is_relative || file.contains('.')) && !file.contains("vendor/");
        if let Some(file) = file.exact().filter(is_own) {
            self.import_own(file);
        }
    }

    /// What `require.main` is.
    pub(super) fn main_module(&mut self) -> Object<'a> {
        let module = self.frames.first().and_then(|frame| self.heap.find(frame.variables, "module"));
        module.map(|(_, module)| module.clone()).unwrap_or_default()
    }

    fn own_path(&self) -> Option<&'a Path> {
        let source = self.frames.last()?.file.map_or(self.script.source, |file| self.shelf.source(file));
        source.map(|source| source.file.as_path())
    }

    pub(super) fn own_file(&self) -> Object<'a> {
        self.own_path().map_or(Object::Unknown, |path| Object::text(path.to_string_lossy()))
    }

    pub(super) fn import(&mut self, module: &str) -> Object<'a> {
        let name = match module.trim_start_matches("node:").trim_end_matches("/promises").trim_end_matches("/promise") {
            "fs-extra" | "graceful-fs" => "fs",
            "zx/globals" => "zx",
            name => name,
        };
        let package = name.split('.').next().unwrap_or(name);
        self.note_driver(package);
        let is_standard = match self.is_python() {
            true => listed(PYTHON_MODULES, package) || name == "urllib.parse",
            false => listed(NODE_MODULES, name) || name.ends_with(".json"),
        };
        if !is_standard {
            if let Some(exports) = self.import_own(module) {
                return exports;
            }
            self.lose_sight();
        }
        self.named(name)
    }

    /// In `from package import name`, the name may be a file of the package.
    pub(super) fn imported_member(&mut self, owner: &Object<'a>, name: &str) -> Object<'a> {
        let file = match owner {
            // What has no default export is its own.
            Object::Record(id) if name == "default" && self.heap.find(*id, name).is_some() => None,
            _ if name == "default" && !self.is_python() => return owner.clone(),
            Object::Named(package) if self.is_python() && !listed(PYTHON_MODULES, package) => {
                Some(format!("{package}{}{name}", if package.ends_with('.') { "" } else { "." }))
            }
            Object::Record(id) if self.is_python() && self.heap.find(*id, name).is_none() => {
                self.file_of_package(*id, name)
            }
            _ => None,
        };
        file.and_then(|file| self.import_own(&file)).unwrap_or_else(|| self.member(owner, name))
    }

    fn file_of_package(&self, package: RecordId, name: &str) -> Option<String> {
        let (path, _) = self.modules.iter().find(|(_, it)| matches!(it, Object::Record(id) if *id == package))?;
        Some(path.with_file_name(name).to_string_lossy().into())
    }

    fn candidates(&self, module: &str) -> Vec<PathBuf> {
        let current = PathBuf::from(self.scope.folder());
        let own = self.own_path().and_then(Path::parent).map_or(current.clone(), Path::to_owned);
        if self.language.has_sigils() {
            return vec![own.join(format!("{module}.rb")), own.join(module), current.join(module)];
        }
        if !self.is_python() {
            // TypeScript imports `x.ts` as `x.js`.
            let stem = module.strip_suffix(".js").unwrap_or(module);
            let files =
                EXTENSIONS.iter().filter(|_| module.starts_with('.')).map(|end| own.join(format!("{stem}{end}")));
            return files.collect();
        }
        let dots = module.bytes().take_while(|byte| *byte == b'.').count();
        let path =
            if module.starts_with('/') { module.into() } else { module.trim_start_matches('.').replace('.', "/") };
        let main = self.script.source.and_then(|source| source.file.parent()).map(Path::to_owned);
        let roots = match dots {
            0 => main.into_iter().chain([current]).collect(),
            _ => Vec::from_iter(own.ancestors().nth(dots - 1).map(Path::to_owned)),
        };
        roots.iter().flat_map(|root| [root.join(format!("{path}.py")), root.join(&path).join("__init__.py")]).collect()
    }

    fn import_own(&mut self, module: &str) -> Option<Object<'a>> {
        let file = self.modules.len();
        if !self.spend(200) || self.language == Language::Other {
            return None;
        }
        let is_file = |path: &&PathBuf| self.run.world().entry(path) == model::Entry::File;
        let candidates = self.candidates(module);
        let path = model::paths::fold(candidates.iter().find(is_file)?);
        if let Some(exports) = self.modules.get(&path) {
            return Some(exports.clone());
        }
        let cell = self.shelf.sources.get(file)?;
        let source = self.run.walker.source_at(&path.to_string_lossy(), &self.scope)?;
        if source.text.len() > LONGEST_IMPORT {
            return None;
        }
        // For a file that imports its importer.
        self.modules.insert(path.clone(), Object::Unknown);
        let exports = self.run_module(&cell.get_or_init(|| source).text, Some(file));
        self.modules.insert(path, exports.clone());
        Some(exports)
    }
}
