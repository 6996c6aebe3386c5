//! The judge's modules import in one direction only.

use crate::assert_none_wrong;
use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up. A module may name only those before it.
const LAYERS: &[&str] = &[
    "value",
    "pattern",
    "host",
    "environments",
    "rule",
    "finding",
    "own_commands",
    "judgement",
    "repeats",
    "policy",
    "paths",
    "walk",
    "table",
    "languages",
    "tools",
    "dispatch",
    "other_tools",
    "policy_file",
    "limits",
];

/// A rule is also a row, so the type of its `when` names the run that it is asked about. It calls nothing there.
const UPWARD_IMPORT: (&str, &str) = ("rule", "use crate::table::Run;");

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// The text of a file, or of all the files below a folder, without the comments.
fn code_of(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code_of(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect()
}

fn names_in(code: &str) -> impl Iterator<Item = &str> {
    code.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|name| !name.is_empty())
}

/// The names that follow `crate::`: the first of a path, or all those of a group.
fn imports(code: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for path in code.split("crate::").skip(1) {
        match path.strip_prefix('{') {
            Some(group) => names.extend(names_in(group.split(';').next().unwrap())),
            None => names.extend(names_in(path).next()),
        }
    }
    names
}

/// The module that `name` is, or from which the crate's root exports it.
fn module_of<'a>(name: &'a str, root: &'a str) -> &'a str {
    let exports = root.split("pub use ").skip(1).filter_map(|rest| rest.split(';').next()?.split_once("::"));
    let mut exporters = exports.filter(|(_, items)| names_in(items).any(|item| item == name));
    exporters.next().map_or(name, |(module, _)| module)
}

#[test]
fn a_module_imports_only_those_below_it() {
    let root = code_of(&source_folder().join("lib.rs"));
    let layer = |module: &str| LAYERS.iter().position(|known| *known == module);
    let mut wrong = Vec::new();
    for entry in fs::read_dir(source_folder()).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if module == "lib" {
            continue;
        }
        assert!(layer(module).is_some(), "`{module}` has no place in LAYERS");
        let mut code = code_of(&path);
        if module == UPWARD_IMPORT.0 {
            code = code.replace(UPWARD_IMPORT.1, "");
        }
        for name in imports(&code) {
            let imported = module_of(name, &root);
            if layer(imported).is_none() || layer(imported) > layer(module) {
                wrong.push(format!("`{module}` imports `{imported}`"));
            }
        }
    }
    assert_none_wrong(wrong.into_iter());
}
