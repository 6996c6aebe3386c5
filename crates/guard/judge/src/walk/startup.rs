//! Aliases and functions from the user's start-up files, as the client's snapshot of them has them.
//!
//! A snapshot is long, so it is searched for one name and never parsed whole.

use super::scope::Function;
use super::{Scope, Source, Walker};
use crate::pattern::listed;
use crate::value::{self, Value};
use shell::{Command, Node, Piece, Word};
use std::rc::Rc;

/// How many places are tried as the end of one definition.
const MOST_ENDS: usize = 40;
/// Builtins of bash and zsh that have no row, and that are no more worth a search than a program that has one.
const BUILTINS: &str = "autoload bg bind bindkey builtin caller compgen complete dirs disown emulate enable fc fg functions \
    getopts help kill logout print rehash source suspend times unalias unfunction whence where zmodload zparseopts zstyle";

impl Walker<'_> {
    /// Follows the program that has just been judged as an unknown one, if it is an alias or a function after all.
    pub(super) fn follow_startup(
        &mut self,
        command: &Command,
        words: &[Value],
        scope: &mut Scope,
        input: &Value,
    ) -> Option<Value> {
        let (name, arguments) = words.split_first()?;
        let is_rowless = self.current.family.is_none() && !name.contains('/') && value::is_known(name);
        if !is_rowless || !scope.options.is_clients_shell || listed(BUILTINS, name) {
            return None;
        }
        // In its own text, the name means the program. A wrapper has no family if what it runs has none.
        if self.is_running(name) || self.programs.knows(name) {
            return None;
        }
        let files = Rc::clone(&self.files);
        let snapshot = files.shell_snapshot(self.world)?;
        let is_typed = matches!(command.words.first(), Some(Word(pieces)) if matches!(**pieces, [Piece::Bare(_)]));
        let alias = if is_typed { self.alias(snapshot, name, !arguments.is_empty(), scope) } else { None };
        let function = alias.or_else(|| self.startup_function(snapshot, name, scope))?;
        // oh-my-zsh's pushes name their branch by this one, whose several ways would leave it unknown.
        if name == "git_current_branch" {
            return Some(self.child_program(&["git".into(), "branch".into(), "--show-current".into()], scope, input));
        }

        let was_excused = std::mem::replace(&mut scope.is_excused, self.is_last_rowless_excused);
        let output = self.run_function(name, &function, arguments, scope, input);
        scope.is_excused = was_excused;
        Some(output)
    }

    /// As a function that hands on its arguments.
    fn alias(&mut self, snapshot: &str, name: &str, has_arguments: bool, scope: &Scope) -> Option<Function> {
        let may_be_quoted = !name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
        let line = from_line(snapshot, &format!("\nalias -- {name}="))
            .or_else(|| may_be_quoted.then(|| from_line(snapshot, &format!("\nalias -- '{name}'=")))?)?;
        let definition = self.word_of(line, 2, scope)?;
        let (_, text) = definition.split_once('=')?;
        let text = format!("{text}{}", if has_arguments { " \"$@\"" } else { "" });
        let source = Source::of_definition(&format!("alias {name}"), text.into());
        let body = self.files.tree(&source.text, scope.options.dialect)?.tree;
        Some(Function { body, source: Some(source) })
    }

    /// Zsh's stands there as it is, and bash's as one word for `eval`.
    fn startup_function(&mut self, snapshot: &str, name: &str, scope: &Scope) -> Option<Function> {
        let text: Rc<str> = match scope.options.dialect {
            shell::Dialect::Zsh => {
                self.first_statement(from_line(snapshot, &format!("\n{name} () {{"))?, "\n}", scope)?.0
            }
            shell::Dialect::Bash => {
                self.word_of(from_line(snapshot, &format!("\neval $'{name} () "))?, 1, scope)?.as_str().into()
            }
        };
        let tree = self.files.tree(&text, scope.options.dialect)?.tree;
        let Node::Function { body, .. } = only(&tree) else { return None };
        Some(Function { body: Rc::clone(body), source: Some(Source::of_definition(&format!("function {name}"), text)) })
    }

    /// Of the command with which the text starts.
    fn word_of(&mut self, text: &str, position: usize, scope: &Scope) -> Option<Value> {
        let (_, tree) = self.first_statement(text, "\n", scope)?;
        let Node::Command(command) = only(&tree) else { return None };
        Some(self.expand_to_text(command.words.get(position)?, scope))
    }

    /// Its text and its tree. It goes up to the first `end` that isn't in a string or a heredoc.
    fn first_statement(&self, text: &str, end: &str, scope: &Scope) -> Option<(Rc<str>, Node)> {
        let starts = text.match_indices(end).take(MOST_ENDS).filter_map(|(at, _)| text.get(..at + end.len()));
        starts.map(value::outside_text).take_while(|start| self.files.may_parse(start)).find_map(|start| {
            let (tree, _) = shell::read_script(&start, scope.options.dialect).ok()?;
            Some((start.into(), tree))
        })
    }
}

/// The snapshot from the line that starts so. `start` has the newline before that line.
fn from_line<'s>(snapshot: &'s str, start: &str) -> Option<&'s str> {
    // Nearly always it isn't there, and `contains` is many times quicker than `find`.
    if !snapshot.contains(start) {
        return None;
    }
    snapshot.get(snapshot.find(start)? + 1..)
}

fn only(tree: &Node) -> &Node {
    match tree {
        Node::Sequence(nodes) if nodes.len() == 1 => nodes.first().unwrap_or(tree),
        _ => tree,
    }
}
