//! The calls that delete, write, move, link and read files.

use super::calls::Arguments;
use super::objects::Object;
use super::{Effect, Reader, paths};
use crate::pattern::listed;
use crate::value::Value;
use crate::walk::Change;
use model::{Action, Writing};
use std::rc::Rc;

// These names tell what they do, whatever they are called on.
const DELETES_TREE: &str =
    "rmtree rm_rf rm_r remove_tree remove_dir emptyDirSync rimrafSync rimraf deleteSync deleteAsync";
const DELETES: &str = "rmSync rmdirSync unlinkSync";
const WRITES: &str = "writeFileSync appendFileSync createWriteStream writeTextFileSync file_put_contents";
const COPIES: &str = "copyfile copy2 copytree copyFileSync cpSync";

/// The modules in which the plainer names are about files too.
const MODULES: &str = "os shutil fs Deno Bun File FileUtils io codecs";
/// The functions of those modules that make a link, and the flags with which `ln` does the same.
const LINKS: &[(&str, &str)] =
    &[("symlink symlinkSync", "-sT"), ("link linkSync", "-T"), ("ln_s", "-s"), ("ln_sf", "-sf"), ("ln", "-P")];

impl<'a> Reader<'a, '_, '_> {
    fn change(&mut self, name: &str, change: Change, paths: &Object<'a>) {
        let paths = if let Object::List(_) = paths { self.items_of(paths) } else { vec![paths.clone()] };
        for path in paths {
            let path = if self.doubts > 0 { paths::some_of(path) } else { path };
            let path = Value::derived(&*self.text_of(&path));
            self.record(name, Effect::Change(change, path));
        }
    }

    pub(super) fn delete(&mut self, name: &str, is_recursive: bool, paths: &Object<'a>) {
        self.change(name, Change::new(Action::Delete, is_recursive), paths);
    }

    fn write(&mut self, name: &str, writing: Writing, path: &Object<'a>) {
        self.change(name, Change::write(writing, false), path);
    }

    fn rename(&mut self, name: &str, old: &Object<'a>, new: &Object<'a>) {
        self.change(name, Change::new(Action::MoveAway, true), old);
        self.write(name, Writing::Replaces, new);
    }

    /// As the `ln` that does the same, so that later steps are judged where they land.
    fn link(&mut self, name: &str, flags: &str, original: Object<'a>, link: Object<'a>) {
        let words = self.words(&[Object::text("ln"), Object::text(flags), Object::text("--"), original, link]);
        self.record(name, Effect::Program { words, is_shown: false });
    }

    pub(super) fn file_call(&mut self, module: &str, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        let is = |names: &str| listed(names, name) && listed(MODULES, module);
        // R has these as plain functions.
        let is_builtin = module.is_empty() && self.language == super::Language::Other;
        let shown = if module.is_empty() { name.to_owned() } else { format!("{module}.{name}") };
        let (path, second) = (given.at_or_named(0, "path file src"), given.at_or_named(1, "dst"));
        if listed(DELETES_TREE, name)
            || (module == "fs" && listed("remove removeSync emptyDir", name))
            || (listed("rimraf rimraf.rimraf del", module) && listed("sync native", name))
        {
            self.change(&shown, Change::new(Action::Delete, true), &path);
        } else if listed(DELETES, name)
            || is("unlink rmdir rm remove removeSync delete")
            || (is_builtin && listed("unlink rmdir", name))
        {
            let is_recursive = self.is_set(given, "recursive");
            self.change(&shown, Change::new(Action::Delete, is_recursive), &path);
        } else if listed(WRITES, name)
            || is("writeFile appendFile writeTextFile outputFile outputFileSync")
            || (is("write") && listed("File Bun", module))
        {
            let has_flag = |it: &Object| matches!(it, Object::Named(flag) if &**flag == "FILE_APPEND");
            let adds = name.starts_with("append")
                || given.positional.iter().any(has_flag)
                || self
                    .setting(given, "flag")
                    .is_some_and(|flag| flag.exact().is_some_and(|it| it.contains(['a', 'x'])));
            self.write(&shown, if adds { Writing::Adds } else { Writing::Replaces }, &path);
        } else if listed(COPIES, name) || is("copy cp copyFile copySync") {
            self.write(&shown, Writing::Replaces, &second);
        } else if name == "renameSync" || is("rename replace move moveSync") {
            self.rename(&shown, &path, &second);
        } else if let Some((_, flags)) = LINKS.iter().find(|(names, _)| is(names)) {
            self.link(&shown, flags, path, second);
        } else if name == "open" && (is("open") || module.is_empty()) && module != "os" {
            return Some(self.open(&path, &given.at_or_named(1, "mode")));
        } else if listed("readFileSync file_get_contents", name)
            || is("readFile readTextFile readTextFileSync")
            || (module, name) == ("File", "read")
        {
            self.call_back(name, &Object::Unknown, given);
            return Some(Object::Contents(self.text_of(&path)));
        } else if (module, name) == ("Bun", "file") {
            return Some(Object::OpenFile(self.text_of(&path)));
        } else {
            return None;
        }
        self.call_back("then", &Object::Unknown, given);
        Some(Object::Unknown)
    }

    /// Those of pathlib.
    pub(super) fn file_method(&mut self, path: Rc<str>, name: &str, given: &Arguments<'a>) -> Option<Object<'a>> {
        let own = Object::Path(Rc::clone(&path));
        match name {
            "unlink" | "rmdir" => self.change(name, Change::new(Action::Delete, false), &own),
            "write_text" | "write_bytes" => self.write(name, Writing::Replaces, &own),
            "touch" => self.write(name, Writing::Adds, &own),
            "rename" | "replace" => self.rename(name, &own, &given.get(0)),
            "open" => return Some(self.open(&own, &given.at_or_named(0, "mode"))),
            "read_text" | "read_bytes" => return Some(Object::Contents(path)),
            "symlink_to" | "make_symlink" => self.link(name, "-sT", given.get(0), own),
            "hardlink_to" | "make_link" => self.link(name, "-T", given.get(0), own),
            _ => return self.file_test(name, &own),
        }
        Some(Object::Unknown)
    }

    fn open(&mut self, path: &Object<'a>, mode: &Object<'a>) -> Object<'a> {
        let mode = mode.exact().filter(|mode| mode.len() <= 3 && mode.chars().all(|it| "rwaxbt+".contains(it)));
        let writing = match mode.unwrap_or_default() {
            mode if mode.contains(['a', 'x']) => Writing::Adds,
            mode if mode.contains('w') => Writing::Replaces,
            mode if mode.contains('+') => Writing::Edits,
            _ => return Object::OpenFile(self.text_of(path)),
        };
        self.write("open", writing, path);
        Object::Unknown
    }
}
