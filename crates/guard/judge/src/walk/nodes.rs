//! Walks the tree. Each node takes what is piped into it and returns what it prints.

use super::scope::{Function, Jump};
use super::written::path_or_glob;
use super::{Change, ExitStatus, Scope, Walker};
use crate::host::Host;
use crate::value::Value;
use model::Writing;
use shell::{Assigned, Assignment, Command, Dialect, Node, Opening, Piece, Redirect, Word};
use std::ops::Range;
use std::rc::Rc;

/// A command's input and output, after its redirects.
struct Streams {
    input: Option<Value>,
    prints: bool,
    /// The file that takes the output.
    file: Option<(Value, Writing)>,
}

impl Walker<'_> {
    pub(super) fn node(&mut self, node: &Node, scope: &mut Scope, input: &Value) -> Value {
        match node {
            Node::Command(command) => {
                let span = command.span.clone();
                self.note_offset(span.start);
                let output = self.in_part(span.clone(), &scope.clone(), |walker| walker.command(command, scope, input));
                self.exit_on_error(Some(span), scope);
                output
            }
            Node::Sequence(nodes) => self.sequence(nodes, scope, input),
            Node::Pipeline(stages) => self.pipeline(stages, scope, input),
            Node::Chain(first, rest) => self.chain(first, rest, scope, input),
            Node::Not(inner) => {
                let output = self.condition(inner, scope, input);
                self.status = self.status.negated();
                output
            }
            Node::Subshell(inner) => {
                let output = self.subshell(inner, scope, input);
                // It may have left by an earlier `exit`.
                if self.is_in_file() {
                    self.status = ExitStatus::Unknown;
                }
                self.exit_on_error(None, scope);
                output
            }
            Node::Background(inner) => {
                let output = self.fork(inner, scope, input);
                self.status = ExitStatus::Succeeded;
                output
            }
            Node::Redirected(inner, redirects, span) => {
                self.note_offset(span.start);
                self.in_part(span.clone(), &scope.clone(), |walker| {
                    let streams = walker.redirect(redirects, scope);
                    let output = walker.node(inner, scope, streams.input.as_ref().unwrap_or(input));
                    walker.deliver(output, &streams, scope)
                })
            }
            Node::If { condition, then, otherwise } => {
                self.condition(condition, scope, input) + &self.either(then, otherwise, scope, input)
            }
            Node::Case { subject, arms } => self.case(subject, arms, scope, input),
            Node::For { variable, words, body } => {
                let values = self.expand_words(words, scope);
                self.for_each(variable, &values, body, scope, input)
            }
            Node::Loop { condition, body } => self.repeat(condition, body, scope, input),
            Node::Function { name, body } => {
                scope.define(name, Function { body: Rc::clone(body), source: self.current_source().cloned() });
                self.status = ExitStatus::Succeeded;
                Value::default()
            }
            Node::Arithmetic(word) => {
                let expression = self.expand_to_text(word, scope);
                self.status = if self.is_in_file() { self.arithmetic(&expression, scope) } else { ExitStatus::Unknown };
                Value::default()
            }
            Node::Test(word) if self.is_in_file() => {
                self.status = self.double_brackets(word, scope);
                Value::default()
            }
            Node::Test(word) => {
                let text = self.expand_to_text(word, scope);
                let words: Vec<&str> = text.split_whitespace().filter(|word| !matches!(*word, "[[" | "]]")).collect();
                self.status = ExitStatus::Unknown;
                self.test(&words, scope);
                Value::default()
            }
        }
    }

    pub(super) fn subshell(&mut self, node: &Node, scope: &Scope, input: &Value) -> Value {
        let mut inner = scope.subshell();
        self.node(node, &mut inner, input) + &self.run_traps(&mut inner)
    }

    fn fork(&mut self, node: &Node, scope: &Scope, input: &Value) -> Value {
        let mut forked = scope.clone();
        forked.is_forked = true;
        self.subshell(node, &forked, input)
    }

    fn pipeline(&mut self, stages: &[Node], scope: &mut Scope, input: &Value) -> Value {
        let mut piped = input.clone();
        let mut worst = ExitStatus::Succeeded;
        for (index, stage) in stages.iter().enumerate() {
            let mut stage_scope = Scope::clone(scope);
            stage_scope.is_forked = true;
            stage_scope.traps.clear();
            // Only the pipeline as a whole can end the shell.
            stage_scope.is_tested |= matches!(stage, Node::Command(_));
            piped = self.node(stage, &mut stage_scope, &piped) + &self.run_traps(&mut stage_scope);
            self.input_files = if index + 1 < stages.len() { self.files_printed() } else { Vec::new() };
            if self.status != ExitStatus::Succeeded && worst != ExitStatus::Failed {
                worst = self.status;
            }
            // Zsh runs the last stage in the shell itself.
            if scope.options.dialect == Dialect::Zsh && index + 1 == stages.len() {
                scope.join(stage_scope);
            }
        }
        if scope.options.fails_with_pipe {
            self.status = worst;
        }
        let span = match stages {
            [Node::Command(first), .., Node::Command(last)] => Some(first.span.start..last.span.end),
            _ => None,
        };
        self.exit_on_error(span, scope);
        piped
    }

    /// Ends the shell if `set -e` says so. `command` is the span of the simple command that has just run.
    fn exit_on_error(&mut self, command: Option<Range<usize>>, scope: &mut Scope) {
        if scope.is_tested && !self.functions.is_empty() {
            self.tested_in_functions.extend(command.as_ref().map(|span| span.start));
        }
        if self.status != ExitStatus::Failed || !scope.options.exits_on_error || scope.is_tested || scope.jump.is_some()
        {
            return;
        }
        if scope.options.is_clients_shell {
            // There it ends nothing, unless the command can be given an `|| exit` of its own.
            let can_be_given = |span: &Range<usize>| {
                !span.is_empty() && self.borrowed_span.is_none() && !self.tested_in_functions.contains(&span.start)
            };
            let Some(span) = command.filter(can_be_given).filter(|_| !self.route.is_first()) else { return };
            self.stops.push(span);
        }
        scope.jump = Some(Jump::Exit);
    }

    fn command(&mut self, command: &Command, scope: &mut Scope, input: &Value) -> Value {
        self.status_before = std::mem::replace(&mut self.status, ExitStatus::Succeeded);
        self.lacks_value = false;
        let is_test = |name: &Word| matches!(name.0.as_slice(), [Piece::Bare(name)] if name == "[" || name == "test");
        let tested = (self.is_in_file() && command.words.first().is_some_and(is_test)).then(|| scope.for_condition());
        self.substituted_files.clear();
        self.keep_defaults(command, scope);
        let words = self.expand_words(&command.words, tested.as_ref().unwrap_or(scope));
        if self.lacks_value {
            return self.fail_for_lack_of_value(scope);
        }
        if command.words.first().is_some_and(|name| !is_spelled_out(name)) {
            self.distrust();
        }
        let streams = self.redirect(&command.redirects, scope);
        let input = streams.input.as_ref().unwrap_or(input);
        let output = match words.split_first() {
            None => {
                command.assignments.iter().for_each(|assignment| self.assign(assignment, scope));
                if self.lacks_value {
                    return self.fail_for_lack_of_value(scope);
                }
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
                if self.is_in_file() {
                    self.guess_program(command, &words, &environment, input);
                }
                self.status = ExitStatus::Unknown;
                self.call_function(name, arguments, scope, input)
                    .or_else(|| self.builtin(&words, &command.declared, environment.value("IFS"), scope, input))
                    .unwrap_or_else(|| {
                        let output = self.program(&words, &environment, input);
                        // The assignments before it reach what it runs, and no further.
                        let shell = if command.assignments.is_empty() { &mut *scope } else { &mut environment };
                        self.follow_startup(command, &words, shell, input).unwrap_or(output)
                    })
            }
        };
        if streams.input.is_some() {
            self.input_files.clear();
        }
        self.deliver(output, &streams, scope)
    }

    fn program(&mut self, words: &[Value], scope: &Scope, input: &Value) -> Value {
        let output = self.run_program(words, scope, input);
        if self.is_in_file()
            && let Some(answer) = self.answer(words, scope)
        {
            self.status = Some(answer).into();
            // Only its folder is unknown.
            if let [asker, .., program] = words
                && answer
                && (*asker == "which" || *asker == "command")
            {
                return Value::unknown() + &Value::derived(format!("/{program}\n"));
            }
        }
        output
    }

    fn fail_for_lack_of_value(&mut self, scope: &mut Scope) -> Value {
        (self.lacks_value, self.status, scope.jump) = (false, ExitStatus::Failed, Some(Jump::Exit));
        Value::default()
    }

    /// What is left of the output once a redirect has taken it.
    fn deliver(&mut self, output: Value, streams: &Streams, scope: &Scope) -> Value {
        streams.file.iter().for_each(|(file, writing)| self.note_contents(file, *writing, &output, scope));
        if streams.prints { output } else { Value::default() }
    }

    pub(super) fn assign(&mut self, assignment: &Assignment, scope: &mut Scope) {
        self.assigned.insert(assignment.name.clone());
        match &assignment.value {
            Assigned::Scalar(word) => {
                let value = self.expand_to_text(word, scope);
                scope.set(&assignment.name, &value);
            }
            Assigned::Array(words) => {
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
                    let target = (scope.host == Host::Local).then(|| self.target_of(&file, scope));
                    self.input_files = target.iter().filter_map(path_or_glob).collect();
                }
                Redirect::Write { file, stdout, opening } => {
                    if !is_spelled_out(file) {
                        self.distrust();
                    }
                    let file = self.expand_to_text(file, scope);
                    let writing = match opening {
                        Opening::Truncate => Writing::Replaces,
                        Opening::Append => Writing::Adds,
                        Opening::Update => Writing::Edits,
                    };
                    // To the shell, `-` is a name like any other.
                    self.change(Change::write(writing, false), if file == "-" { "./-" } else { &file }, scope);
                    streams.prints &= !stdout || matches!(file.as_str(), "/dev/stdout" | "/dev/stderr" | "/dev/tty");
                    streams.file = if *stdout { Some((file, writing)) } else { streams.file };
                }
            }
        }
        streams
    }
}

/// A value that was followed may not be the real one, as with `${PAGER:-cat}` and `${LOG:-/dev/null}`.
fn is_spelled_out(word: &Word) -> bool {
    word.0.iter().all(|piece| matches!(piece, Piece::Bare(_) | Piece::Quoted(_)))
}
