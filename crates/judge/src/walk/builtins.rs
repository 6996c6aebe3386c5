//! The builtins that change the shell itself. Those that only print are rows in the tables.

use super::{Scope, Walker};
use crate::marks::{self, PIPE, UNKNOWN};
use model::Category;
use shell::Assignment;

impl Walker<'_> {
    /// What the builtin prints, or None if `words` name no such builtin. `separators` is the call's `IFS`.
    pub(super) fn builtin(
        &mut self,
        words: &[String],
        declared: &[Assignment],
        separators: Option<&str>,
        scope: &mut Scope,
        input: &str,
    ) -> Option<String> {
        let (name, arguments) = words.split_first()?;
        let operands = || arguments.iter().map(String::as_str).filter(|word| *word == "-" || !word.starts_with('-'));
        if hides_its_effect(name, arguments) {
            self.distrust();
        }
        match name.as_str() {
            "builtin" | "command" => return self.builtin(arguments, declared, separators, scope, input),
            "cd" | "pushd" => self.change_folder(name, operands().next(), scope),
            "popd" => {
                let mut stack = scope.values("DIRSTACK").unwrap_or_default();
                scope.enter(&stack.pop().unwrap_or_else(|| UNKNOWN.into()));
                scope.set_array("DIRSTACK", stack);
            }
            "export" | "declare" | "typeset" | "local" | "readonly" => self.declare(words, declared, scope),
            "unset" => operands().for_each(|variable| scope.set(variable, "")),
            "read" | "mapfile" | "readarray" => {
                // One line stands for them all, as the pattern that `find` prints does.
                let is_one_value =
                    input.lines().count() == 1 && operands().filter(|word| shell::is_name(word)).count() == 1;
                let value = if is_one_value { input.trim().to_owned() } else { marks::rewritten(input) };
                operands().filter(|word| shell::is_name(word)).for_each(|variable| scope.set(variable, &value));
                // Only `IFS==` parts `NAME=value`. With blanks between fields, the first holds the whole line.
                if let [key, _, ..] = operands().collect::<Vec<_>>().as_slice()
                    && separators == Some("=")
                    && marks::secrets_in(input).next().is_some()
                {
                    scope.set(key, UNKNOWN);
                }
            }
            "set" => {
                if let Some(values) = arguments.strip_prefix(&["--".to_owned()]) {
                    scope.set_array("@", values.to_vec());
                }
            }
            "shift" => {
                let count = operands().next().and_then(|count| count.parse().ok()).unwrap_or(1);
                if let Some(values) = scope.values("@").filter(|values| values.iter().all(|value| value != UNKNOWN)) {
                    scope.set_array("@", values.into_iter().skip(count).collect());
                }
            }
            "trap" => scope.traps.extend(operands().next().map(|text| (text.to_owned(), self.current.span.clone()))),
            "eval" => {
                let text = arguments.join(" ");
                self.load_variables(&text, scope);
                return Some(self.reread(&text, scope, input));
            }
            "source" | "." => {
                let file = operands().next()?;
                if let Some(script) = file.strip_prefix(PIPE).or((file == "/dev/stdin").then_some(input)) {
                    self.load_variables(script, scope);
                    return Some(self.reread(script, scope, ""));
                }
                let contents = self.read(file, scope);
                self.load_variables(&contents, scope);
                self.part().category = Category::Unknown;
            }
            _ => return None,
        }
        Some(String::new())
    }

    fn change_folder(&mut self, builtin: &str, operand: Option<&str>, scope: &mut Scope) {
        if builtin == "pushd" {
            let mut stack = scope.values("DIRSTACK").unwrap_or_default();
            stack.push(scope.folder().to_owned());
            scope.set_array("DIRSTACK", stack);
        }
        let folder = match operand {
            None => scope.value("HOME"),
            Some("-") => scope.value("OLDPWD"),
            folder => folder,
        };
        let folder = folder.unwrap_or(UNKNOWN).to_owned();
        scope.enter(&folder);
    }

    fn declare(&mut self, words: &[String], declared: &[Assignment], scope: &mut Scope) {
        let exports = words.iter().any(|word| word == "export" || (word.starts_with('-') && word.contains('x')));
        let mut names: Vec<&str> = declared.iter().map(|assignment| assignment.name.as_str()).collect();
        declared.iter().for_each(|assignment| self.assign(assignment, scope));
        for word in words.iter().skip(1) {
            self.load_variables(word, scope);
            match word.split_once('=') {
                Some((name, value)) if shell::is_name(name) => {
                    scope.set(name, value);
                    names.push(name);
                }
                _ => names.extend(shell::is_name(word).then_some(word.as_str())),
            }
        }
        names.into_iter().filter(|_| exports).for_each(|name| scope.mark_exported(name));
    }
}

/// Whether the builtin runs a callback, or sets or exports variables that its words don't name.
fn hides_its_effect(name: &str, arguments: &[String]) -> bool {
    let has = |letter: char| arguments.iter().any(|word| word.starts_with('-') && word.contains(letter));
    match name {
        "mapfile" | "readarray" => has('C'),
        "set" => has('a') || has('k') || arguments.iter().any(|word| word == "allexport"),
        "export" | "declare" | "typeset" | "local" | "readonly" => {
            has('n') || arguments.iter().any(|word| word.starts_with(marks::is_mark))
        }
        _ => false,
    }
}
