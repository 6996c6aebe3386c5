//! The helpers that work out paths.

use super::Reader;
use super::calls::Arguments;
use super::objects::Object;
use crate::pattern::listed;
use crate::value::{self, UNKNOWN};
use std::rc::Rc;

const TEMPORARY_FOLDER: &str = "/tmp/tmp.XXXXXXXXXX";
/// The name of pathlib's `parents` is the path itself behind this.
const PARENTS: &str = "parents of ";

/// Joins as Python does, and Node's `resolve`: an absolute piece starts anew.
pub(super) fn resolve(pieces: &[Rc<str>]) -> String {
    let start = pieces.iter().rposition(|piece| piece.starts_with('/')).unwrap_or(0);
    if pieces.is_empty() { ".".into() } else { pieces.get(start..).unwrap_or_default().join("/") }
}

pub(super) fn parent(path: &str) -> String {
    match path.rsplit_once('/').unwrap_or((".", path)) {
        (_, name) if !value::is_known(name) => UNKNOWN.to_string(),
        (_, "." | "..") => format!("{path}/.."),
        ("", _) => "/".into(),
        (folder, _) => folder.into(),
    }
}

pub(super) fn property<'a>(path: &str, name: &str) -> Object<'a> {
    match name {
        "parent" => Object::path(&parent(path)),
        "parents" => Object::Named(format!("{PARENTS}{path}").into()),
        "name" => Object::text(path.rsplit('/').next().unwrap_or(path)),
        _ => Object::Unknown,
    }
}

pub(super) fn ancestor<'a>(parents: &str, levels: i64) -> Object<'a> {
    let path = parents.strip_prefix(PARENTS).filter(|_| levels < 16);
    path.map_or(Object::Unknown, |path| Object::path(&(0..=levels).fold(path.to_owned(), |path, _| parent(&path))))
}

/// For every name in a folder, those of them that meet a condition.
pub(super) fn some_of(object: Object) -> Object {
    let is_every = |path: &str| path == "*" || path.ends_with("/*");
    match &object {
        Object::Text(path) if is_every(path) => Object::text(format!("{path}{UNKNOWN}")),
        Object::Path(path) if is_every(path) => Object::path(&format!("{path}{UNKNOWN}")),
        _ => object,
    }
}

impl<'a> Reader<'a, '_, '_> {
    fn home(&self) -> &str {
        self.scope.value("HOME").unwrap_or(UNKNOWN)
    }

    pub(super) fn expand_home(&self, path: &str) -> String {
        let rest = path.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/'));
        rest.map_or(path.to_owned(), |rest| format!("{}{rest}", self.home()))
    }

    pub(super) fn absolute(&self, path: &str) -> String {
        let path = self.scope.absolute(path);
        if value::is_known(&path) { model::paths::fold(path.as_ref()).to_string_lossy().into() } else { path }
    }

    pub(super) fn path_call(&mut self, module: &str, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        const MODULES: &str = "os os.path path pathlib pathlib.Path Path tempfile fs glob fast-glob globby url process \
            Deno Dir File FileTest zx";
        if !module.is_empty() && !listed(MODULES, module) {
            return None;
        }
        let pieces = self.texts_of(&given.positional);
        let first = pieces.first().map_or(".", |first| first);
        Some(match name {
            "Path" | "PurePath" | "PosixPath" => Object::path(&resolve(&pieces)),
            "home" => Object::path(self.home()),
            "homedir" => Object::text(self.home()),
            "cwd" if module.ends_with("Path") => Object::path(self.scope.folder()),
            "cwd" | "getcwd" => Object::text(self.scope.folder()),
            "chdir" | "cd" => {
                self.scope.enter(first);
                Object::Nothing
            }
            "mkdtemp" | "mkdtempSync" | "mktmpdir" | "makeTempDir" | "makeTempDirSync" | "TemporaryDirectory"
            | "NamedTemporaryFile" => Object::text(TEMPORARY_FOLDER),
            "gettempdir" | "tmpdir" => Object::text("/tmp"),
            "expanduser" | "expand_path" => Object::text(self.expand_home(first)),
            "expandvars" => {
                Object::text(first.replace("${HOME}", "$HOME").replacen("$HOME", self.home(), 1).replace('$', UNKNOWN))
            }
            "join" if self.is_python() => Object::text(resolve(&pieces)),
            "join" => Object::text(pieces.join("/")),
            "resolve" | "abspath" | "realpath" | "realpathSync" => Object::text(self.absolute(&resolve(&pieces))),
            "normpath" | "normalize" | "fileURLToPath" | "pathToFileURL" => Object::text(first),
            "dirname" => Object::text(parent(first)),
            "basename" if pieces.len() == 1 => property(first, "name"),
            "URL" => match pieces.get(1) {
                Some(base) if base.starts_with('/') => {
                    Object::text(self.absolute(&resolve(&[parent(base).into(), first.into()])))
                }
                Some(_) => Object::Unknown,
                None => Object::text(first.trim_start_matches("file://")),
            },
            "glob" | "iglob" | "globSync" | "sync" if self.setting(given, "cwd").is_none() => {
                self.heap.list(vec![Object::text(first)])
            }
            "listdir" | "readdirSync" | "readdir" if given.positional.len() <= 1 => {
                self.heap.list(vec![Object::text("*")])
            }
            "exist?" if module == "Dir" => return self.file_test("directory?", &given.get(0)),
            _ => return self.file_test(name, &given.get(0)),
        })
    }

    pub(super) fn path_method(&mut self, path: &Rc<str>, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        let path = self.text_of(&Object::Path(Rc::clone(path)));
        let pieces = self.texts_of(&given.positional);
        let first = pieces.first().map_or("", |first| first);
        Some(match name {
            "resolve" | "absolute" => Object::path(&self.absolute(&path)),
            "expanduser" => Object::path(&self.expand_home(&path)),
            "as_posix" => Object::Text(path),
            "joinpath" => Object::path(&resolve(&[&[path], pieces.as_slice()].concat())),
            "with_name" => Object::path(&format!("{}/{first}", parent(&path))),
            "with_suffix" => Object::path(&format!("{}/{UNKNOWN}{first}", parent(&path))),
            "iterdir" => self.heap.list(vec![Object::path(&format!("{path}/*"))]),
            "glob" => self.heap.list(vec![Object::path(&format!("{path}/{first}"))]),
            "rglob" => self.heap.list(vec![Object::path(&format!("{path}/**/{first}"))]),
            _ => return self.file_method(path, name, given),
        })
    }
}
