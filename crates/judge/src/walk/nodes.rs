//! Walks the tree. Each node takes what is piped into it and returns what it prints.

use super::{Scope, Walker};
use crate::marks::{self, UNKNOWN};
use crate::tools::{self, machine::FORK_BOMB};
use model::Action;
use shell::{Assignment, Command, Link, Node, Piece, Redirect, Value, Word};

/// Past this many parts, a loop is followed once, with an unknown value.
const MOST_PARTS_UNROLLED: usize = 4096;

/// A command's input and output, after its redirects.
struct Streams {
    input: Option<String>,
    prints: bool,
    /// The file that takes the output.
    file: Option<String>,
}

impl Walker<'_> {
    pub(super) fn node(&mut self, node: &Node, scope: &mut Scope, input: &str) -> String {
        let output = match node {
            Node::Command(command) => {
                self.in_part(command.span.clone(), &scope.clone(), |walker| walker.command(command, scope, input))
            }
            Node::Sequence(nodes) => concatenate(nodes.iter().map(|node| self.node(node, scope, input))),
            Node::Pipeline(stages) => {
                stages.iter().fold(input.to_owned(), |piped, stage| self.fork(stage, scope, &piped))
            }
            Node::Chain(first, rest) => {
                let first = self.node(first, scope, input);
                first + &concatenate(rest.iter().map(|(link, node)| self.linked(*link, node, scope, input)))
            }
            Node::Subshell(inner) => self.subshell(inner, scope, input),
            Node::Background(inner) => self.fork(inner, scope, input),
            Node::Redirected(inner, redirects, span) => self.in_part(span.clone(), &scope.clone(), |walker| {
                let streams = walker.redirect(redirects, scope);
                let output = walker.node(inner, scope, streams.input.as_deref().unwrap_or(input));
                walker.deliver(output, &streams, scope)
            }),
            Node::OneOf(arms) => self.one_of(arms, scope, input),
            Node::For { variable, words, body } => {
                let values = self.expand_words(words, scope);
                self.for_each(variable, &values, body, scope, input)
            }
            Node::Loop(body) => self.maybe(body, scope, input),
            Node::Function { name, body } => {
                scope.define(name, body);
                String::new()
            }
            Node::Expand(word) => {
                self.expand_to_text(word, scope);
                String::new()
            }
        };
        marks::bounded(output)
    }

    pub(super) fn subshell(&mut self, node: &Node, scope: &Scope, input: &str) -> String {
        let mut inner = scope.subshell();
        self.node(node, &mut inner, input) + &self.run_traps(&mut inner)
    }

    fn fork(&mut self, node: &Node, scope: &Scope, input: &str) -> String {
        let mut forked = scope.clone();
        forked.is_forked = true;
        self.subshell(node, &forked, input)
    }

    fn linked(&mut self, link: Link, node: &Node, scope: &mut Scope, input: &str) -> String {
        match link {
            Link::And => self.node(node, scope, input),
            // What runs on failure is judged, but adds to the output only where that came from.
            Link::Or => marks::rewritten(&self.maybe(node, scope, input)).replace(UNKNOWN, ""),
        }
    }

    fn maybe(&mut self, node: &Node, scope: &mut Scope, input: &str) -> String {
        let mut taken = scope.clone();
        let output = self.node(node, &mut taken, input);
        scope.join(taken);
        output
    }

    fn one_of(&mut self, arms: &[Node], scope: &mut Scope, input: &str) -> String {
        let mut joined: Option<Scope> = None;
        let output = concatenate(arms.iter().map(|arm| {
            let mut taken = scope.clone();
            let output = self.node(arm, &mut taken, input);
            match &mut joined {
                Some(joined) => joined.join(taken),
                None => joined = Some(taken),
            }
            output
        }));
        *scope = joined.unwrap_or_else(|| scope.clone());
        output
    }

    fn for_each(&mut self, variable: &str, values: &[String], body: &Node, scope: &mut Scope, input: &str) -> String {
        // What a command prints is a guess, so the body may run all the same.
        if values.is_empty() {
            self.in_part(self.current.span.clone(), scope, |walker| {
                walker.set_words("for", &[variable.to_owned()]);
                walker.distrust();
                String::new()
            });
        }
        let mut output = String::new();
        for value in values {
            let is_last = self.parts.len() > MOST_PARTS_UNROLLED;
            scope.set(variable, if is_last { UNKNOWN } else { value });
            output = marks::bounded(output + &self.node(body, scope, input));
            if is_last {
                break;
            }
        }
        output
    }

    fn command(&mut self, command: &Command, scope: &mut Scope, input: &str) -> String {
        let words = self.expand_words(&command.words, scope);
        if command.words.first().is_some_and(|name| !is_spelled_out(name)) {
            self.distrust();
        }
        let streams = self.redirect(&command.redirects, scope);
        let input = streams.input.as_deref().unwrap_or(input);
        let output = match words.split_first() {
            None => {
                command.assignments.iter().for_each(|assignment| self.assign(assignment, scope));
                // `$(< file)`
                streams.input.clone().filter(|_| command.assignments.is_empty()).unwrap_or_default()
            }
            Some((name, arguments)) => {
                let mut environment = scope.clone();
                for assignment in &command.assignments {
                    self.assign(assignment, &mut environment);
                    environment.mark_exported(&assignment.name);
                }
                self.set_words(name, arguments);
                self.call_function(name, arguments, scope, input)
                    .or_else(|| self.builtin(&words, &command.declared, environment.value("IFS"), scope, input))
                    .unwrap_or_else(|| self.run_program(&words, &environment, input))
            }
        };
        self.deliver(output, &streams, scope)
    }

    /// What is left of the output once a redirect has taken it.
    fn deliver(&mut self, output: String, streams: &Streams, scope: &Scope) -> String {
        streams.file.iter().for_each(|file| self.note_contents(file, &output, scope));
        if streams.prints { output } else { String::new() }
    }

    pub(super) fn assign(&mut self, assignment: &Assignment, scope: &mut Scope) {
        match &assignment.value {
            Value::Scalar(word) => {
                let value = self.expand_to_text(word, scope);
                scope.set(&assignment.name, &value);
            }
            Value::Array(words) => {
                let values = self.expand_words(words, scope);
                scope.set_array(&assignment.name, values);
            }
        }
    }

    fn redirect(&mut self, redirects: &[Redirect], scope: &Scope) -> Streams {
        let mut streams = Streams { input: None, prints: true, file: None };
        for redirect in redirects {
            match redirect {
                Redirect::Text(word) => streams.input = Some(self.expand_to_text(word, scope)),
                Redirect::Read(file) => {
                    let file = self.expand_to_text(file, scope);
                    streams.input = Some(self.read(&file, scope));
                }
                Redirect::Write { file, stdout } => {
                    if !is_spelled_out(file) {
                        self.distrust();
                    }
                    let file = self.expand_to_text(file, scope);
                    // To the shell, `-` is a name like any other.
                    self.change(Action::Write, if file == "-" { "./-" } else { &file }, false, scope);
                    streams.prints &= !stdout || matches!(file.as_str(), "/dev/stdout" | "/dev/stderr" | "/dev/tty");
                    streams.file = if *stdout { Some(file) } else { streams.file };
                }
            }
        }
        streams
    }

    fn call_function(&mut self, name: &str, arguments: &[String], scope: &mut Scope, input: &str) -> Option<String> {
        let body = scope.function(name)?;
        // Where the definition didn't run or doesn't reach, the program of that name does.
        if tools::find(name).is_some() {
            self.distrust();
        }
        if self.functions.iter().any(|running| running == name) {
            if scope.is_forked {
                self.report(&FORK_BOMB, None, scope);
            }
            return Some(UNKNOWN.into());
        }
        let outer_arguments = scope.values("@").unwrap_or_else(|| vec![UNKNOWN.into()]);
        let was_forked = std::mem::take(&mut scope.is_forked);
        scope.set_array("@", arguments.to_vec());
        self.functions.push(name.to_owned());
        let output = self.deeper(&scope.clone(), |walker| walker.node(&body, scope, input));
        self.functions.pop();
        scope.set_array("@", outer_arguments);
        scope.is_forked = was_forked;
        Some(output)
    }
}

/// A value that was followed may not be the real one, as with `${PAGER:-cat}` and `${LOG:-/dev/null}`.
fn is_spelled_out(word: &Word) -> bool {
    word.0.iter().all(|piece| matches!(piece, Piece::Bare(_) | Piece::Quoted(_)))
}

fn concatenate(outputs: impl Iterator<Item = String>) -> String {
    outputs.fold(String::new(), |all, output| marks::bounded(all + &output))
}
