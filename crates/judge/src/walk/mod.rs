//! Follows a command as the shell would, without running it: its values, its folder and what flows through its pipes.

mod braces;
mod builtins;
mod expand;
mod mounts;
mod nodes;
mod record;
mod scope;
mod variables;

pub(crate) use mounts::{Mount, Source};
pub(crate) use scope::{Host, Scope};

use crate::marks::{self, UNKNOWN};
use crate::tools::shells::UNREADABLE;
use crate::{Finding, Judgement, Part, Policy};
use model::{Category, Target, World};
use std::ops::Range;
use std::path::PathBuf;

const MOST_REREADS: u8 = 8;
const DEEPEST_CALLS: u8 = 32;
/// Functions that call functions can multiply a short text without end.
const MOST_PARTS: usize = 50_000;
/// So can values that are made of values.
const MOST_BYTES_FOLLOWED: usize = 32 << 20;
/// What a string costs beside its text.
const BYTES_PER_VALUE: usize = 24;
/// The caller sees from the command whether the parser needs a watchdog, so no text may be much longer than that.
const MOST_GROWTH: usize = 16 << 10;

pub(crate) struct Walker<'w> {
    pub policy: &'w Policy,
    pub world: &'w dyn World,
    /// What earlier parts of the command did to the machine.
    pub history: History,
    /// The part being judged, and those before it.
    current: Part,
    parts: Vec<Part>,
    /// Set once the current part can't be called read-only, whatever its words say.
    is_distrusted: bool,
    /// Findings that apply only if their secret is shown, each with the span of its part.
    secrets: Vec<(Range<usize>, Finding)>,
    /// Set inside text that another part runs, whose own spans mean nothing in the command.
    borrowed_span: Option<Range<usize>>,
    /// The functions being run.
    functions: Vec<String>,
    rereads: u8,
    depth: u8,
    bytes_followed: usize,
    command_length: usize,
}

#[derive(Clone, Default)]
pub(crate) struct History {
    /// Each checkout in which a branch was switched to, with that branch, if it is known.
    pub branches: Vec<(PathBuf, Option<String>)>,
    pub tags: Vec<String>,
    /// The files that hold a download.
    pub downloads: Vec<Target>,
    pub kube_context: Option<String>,
    pub terraform_workspace: Option<String>,
}

impl<'w> Walker<'w> {
    pub fn new(policy: &'w Policy, world: &'w dyn World) -> Self {
        let (history, parts, is_distrusted, secrets, functions) = Default::default();
        let current = Part::new(0..0);
        Self {
            policy,
            world,
            history,
            current,
            parts,
            is_distrusted,
            secrets,
            borrowed_span: None,
            functions,
            rereads: 0,
            depth: 0,
            bytes_followed: 0,
            command_length: 0,
        }
    }

    pub fn finish(mut self) -> Judgement {
        if !self.current.findings.is_empty() || self.parts.is_empty() {
            self.parts.push(self.current);
        }
        Judgement { parts: self.parts }
    }

    pub fn whole_command(&mut self, command: &str, scope: &mut Scope) {
        (self.current.span, self.command_length) = (0..command.len(), command.len());
        let output = self.text(command, scope, "") + &self.run_traps(scope);
        self.expose(&output);
    }

    fn text(&mut self, text: &str, scope: &mut Scope, input: &str) -> String {
        match shell::read(text) {
            Ok(tree) => self.node(&tree, scope, input),
            Err(cause) => self.give_up(&cause.to_string(), scope),
        }
    }

    /// Reads text that the current part runs in this same shell, as `eval` does.
    fn reread(&mut self, text: &str, scope: &mut Scope, input: &str) -> String {
        if self.rereads >= MOST_REREADS {
            return self.give_up(&format!("it hands text to a shell more than {MOST_REREADS} levels deep"), scope);
        }
        if text.len() > self.command_length + MOST_GROWTH {
            return self.give_up("it builds a script far longer than itself", scope);
        }
        let outer_span = self.borrowed_span.replace(self.current.span.clone());
        self.rereads += 1;
        let output = self.text(text, scope, input);
        self.rereads -= 1;
        self.borrowed_span = outer_span;
        output
    }

    /// Reads text that the current part hands to a new shell, with `$0` and the arguments after it.
    pub fn child_shell(&mut self, text: &str, arguments: &[String], scope: &Scope, input: &str) -> String {
        let mut child = scope.child(arguments);
        self.reread(text, &mut child, input) + &self.run_traps(&mut child)
    }

    /// Judges a program that the current part starts, as a part of its own.
    pub fn child_program(&mut self, words: &[String], scope: &Scope, input: &str) -> String {
        let span = self.current.span.clone();
        self.in_part(span, scope, |walker| walker.run_program(words, scope, input))
    }

    /// Traps run last, with the values that the shell has by then.
    fn run_traps(&mut self, scope: &mut Scope) -> String {
        let traps = std::mem::take(&mut scope.traps).into_iter();
        let run = |(text, span): (String, Range<usize>)| {
            self.in_part(span, &scope.clone(), |walker| walker.reread(&text, &mut scope.clone(), ""))
        };
        marks::bounded(traps.map(run).collect())
    }

    fn in_part(&mut self, span: Range<usize>, scope: &Scope, judge: impl FnOnce(&mut Self) -> String) -> String {
        if self.parts.len() >= MOST_PARTS || self.bytes_followed > MOST_BYTES_FOLLOWED {
            return self.give_up("it runs too many commands to follow", scope);
        }
        let span = self.borrowed_span.clone().unwrap_or(span);
        let outer = std::mem::replace(&mut self.current, Part::new(span));
        let outer_is_distrusted = std::mem::take(&mut self.is_distrusted);
        let output = judge(self);
        let mut finished = std::mem::replace(&mut self.current, outer);
        if std::mem::replace(&mut self.is_distrusted, outer_is_distrusted) && finished.category == Category::ReadOnly {
            finished.category = Category::Unknown;
        }
        self.parts.push(finished);
        output
    }

    pub fn deeper(&mut self, scope: &Scope, judge: impl FnOnce(&mut Self) -> String) -> String {
        if self.depth >= DEEPEST_CALLS {
            return self.give_up(&format!("it nests calls more than {DEEPEST_CALLS} levels deep"), scope);
        }
        self.depth += 1;
        let output = judge(self);
        self.depth -= 1;
        output
    }

    /// Counts values against the limit. Past it, the command is held and they are unknown.
    fn afford(&mut self, values: Vec<String>, scope: &Scope) -> Vec<String> {
        self.bytes_followed += values.iter().map(|value| value.len() + BYTES_PER_VALUE).sum::<usize>();
        match self.bytes_followed > MOST_BYTES_FOLLOWED {
            true => vec![self.give_up("its values grow too large to follow", scope)],
            false => values,
        }
    }

    fn give_up(&mut self, cause: &str, scope: &Scope) -> String {
        self.current.category = self.current.category.max(Category::Unknown);
        self.report(&UNREADABLE, Some(cause), scope);
        UNKNOWN.into()
    }
}
