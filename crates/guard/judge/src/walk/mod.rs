//! Follows a command as the shell would, without running it: its values, its folder and what flows through its pipes.

mod arguments;
mod braces;
mod builtins;
mod children;
mod conditions;
mod contents;
mod dotenvs;
mod edits;
mod expand;
mod file_cache;
mod flow;
mod folders;
mod forks;
mod functions;
mod git_cache;
mod history;
mod links;
mod matches;
mod mounts;
mod nodes;
mod options;
mod record;
mod replacements;
pub(crate) mod rules;
mod scope;
mod scripts;
mod sources;
mod startup;
mod switches;
mod variables;
mod wildcards;
mod written;

pub use file_cache::Scripts;

pub(crate) use dotenvs::{Dotenv, Precedence};
pub(crate) use file_cache::FileCache;
pub(crate) use forks::{ExitStatus, Forecast};
pub(crate) use git_cache::SettingPairs;
pub(crate) use history::{GitStep, History, Merge, RefChange, RefChangeKind, SettingChange};
pub(crate) use mounts::{Mount, MountSource};
pub(crate) use record::Change;
pub(crate) use scope::Scope;
pub(crate) use sources::Source;

use crate::host::Host;
use crate::value::{self, EMPTY, Value};
use crate::{Content, Describe, Finding, Judgement, Part, Policy};
use forks::Route;
use git_cache::GitCache;
use model::{Category, World};
use rules::UNREADABLE;
use sources::Frame;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

const DEEPEST_CALLS: u8 = 32;
/// Functions that call functions can multiply a short text without end.
const MOST_PARTS: usize = 50_000;
/// Values that are made of other values can double at each step.
const MOST_BYTES_FOLLOWED: usize = 32 << 20;
/// What a value costs beside its text.
const BYTES_PER_VALUE: usize = 24;

/// What is known of the programs that a command runs. The walk itself knows only the shell.
pub(crate) trait Programs {
    fn knows(&self, program: &str) -> bool;

    /// Judges `words` as part of the walker's current part, and returns what they print.
    fn run(&self, walker: &mut Walker, words: &[Value], scope: &Scope, input: &Value) -> Value;
}

pub(crate) struct Walker<'w> {
    pub programs: &'w dyn Programs,
    pub policy: &'w Policy,
    pub world: &'w dyn World,
    pub describe: Describe<'w>,
    pub history: History,
    pub status: ExitStatus,
    /// The status before the current command.
    status_before: ExitStatus,
    /// How many loops are around the current command.
    pub loops: usize,
    /// What git has said, which every walk of the command shares.
    pub git_cache: Rc<GitCache>,
    pub files: Rc<FileCache>,
    /// The files that are being followed, the innermost last.
    frames: Vec<Frame>,
    /// The files whose text is the current command's input, as after `< FILE` and `cat FILE |`.
    pub input_files: Vec<PathBuf>,
    /// The files whose text stands in the current command's words, as after `"$(cat FILE)"`.
    pub substituted_files: Vec<PathBuf>,
    /// How many of the branches around the current command may not be taken.
    doubtful_arms: usize,
    /// How often the current function has met a `return`, on any way through it.
    returns: usize,
    /// Set once a word of the current command lacks a value that the script insists on.
    lacks_value: bool,
    /// Whether the command may push, and so depends on which branch is checked out.
    pub mentions_push: bool,
    /// Whether the user's policy passes the latest program that has no row.
    pub is_last_rowless_excused: bool,
    route: Route,
    /// The commands after whose failure `set -e` is trusted to end the agent's own shell.
    stops: Vec<Range<usize>>,
    /// Where the commands start that some call of their function asks about, and so must not end the shell.
    tested_in_functions: BTreeSet<usize>,
    /// The changes to globs whose matches have been judged, in any walk, by the start of their part.
    expanded: BTreeSet<(usize, String)>,
    /// The words in which `**` and `[` are the shell's to expand.
    shell_globs: Vec<String>,
    /// How many more names may be read to expand globs.
    names_left: usize,
    /// The part being judged, and those before it.
    current: Part,
    parts: Vec<Part>,
    /// Set once the current part can't be called read-only, whatever its words say.
    is_distrusted: bool,
    /// Findings that apply only if their secret is shown, each with the span and links of its part.
    secrets: Vec<(Range<usize>, Vec<String>, Finding)>,
    /// Where those secrets come from, by their numbers.
    origins: BTreeMap<usize, Content>,
    /// The variables that the command sets anywhere, even in a subshell that has ended.
    assigned: BTreeSet<String>,
    /// Set inside text that another part runs, whose own spans mean nothing in the command.
    borrowed_span: Option<Range<usize>>,
    /// The functions being run.
    functions: Vec<String>,
    rereads: u8,
    depth: u8,
    bytes_followed: usize,
    command_length: usize,
}

impl<'w> Walker<'w> {
    pub fn new(programs: &'w dyn Programs, policy: &'w Policy, world: &'w dyn World, describe: Describe<'w>) -> Self {
        let (history, parts, is_distrusted, secrets, functions) = Default::default();
        let current = Part::new(0..0);
        Self {
            programs,
            policy,
            world,
            describe,
            history,
            status: ExitStatus::Unknown,
            status_before: ExitStatus::Unknown,
            loops: 0,
            git_cache: Rc::default(),
            files: Rc::default(),
            frames: Vec::new(),
            input_files: Vec::new(),
            substituted_files: Vec::new(),
            doubtful_arms: 0,
            returns: 0,
            lacks_value: false,
            mentions_push: false,
            is_last_rowless_excused: false,
            route: Route::default(),
            stops: Vec::new(),
            tested_in_functions: BTreeSet::new(),
            expanded: BTreeSet::new(),
            shell_globs: Vec::new(),
            names_left: matches::MOST_NAMES,
            current,
            parts,
            is_distrusted,
            secrets,
            origins: BTreeMap::new(),
            assigned: BTreeSet::new(),
            borrowed_span: None,
            functions,
            rereads: 0,
            depth: 0,
            bytes_followed: 0,
            command_length: 0,
        }
    }

    pub fn finish(mut self) -> Judgement {
        let parts = self.take_parts(0..0);
        let (sources, has_skipped_scripts) = (self.files.files_read(), self.files.has_skipped_scripts.get());
        Judgement { parts, sources, has_skipped_scripts, stops: self.stops }
    }

    /// For a text that isn't the command as it was given.
    pub fn forget_spans(&mut self) {
        self.stops.clear();
        self.parts.iter_mut().chain([&mut self.current]).for_each(|part| part.span = 0..0);
    }

    /// Ends one walk, and readies the walker for another.
    fn take_parts(&mut self, span: Range<usize>) -> Vec<Part> {
        let outermost = std::mem::replace(&mut self.current, Part::new(span));
        if !outermost.findings.is_empty() || self.parts.is_empty() {
            self.parts.push(outermost);
        }
        self.history = History::default();
        self.secrets.clear();
        self.origins.clear();
        std::mem::take(&mut self.parts)
    }

    pub fn whole_command(&mut self, command: &str, scope: &Scope) {
        (self.current.span, self.command_length) = (0..command.len(), command.len());
        self.mentions_push = command.contains("push");
        let tree = match shell::read(command, scope.options.dialect) {
            Ok(tree) => tree,
            Err(cause) => {
                self.give_up(&cause.to_string(), scope);
                return;
            }
        };
        self.on_every_route(|walker| {
            let mut scope = scope.clone();
            let output = walker.node(&tree, &mut scope, EMPTY) + &walker.run_traps(&mut scope);
            walker.expose(&output);
        });
    }

    fn in_part(&mut self, span: Range<usize>, scope: &Scope, judge: impl FnOnce(&mut Self) -> Value) -> Value {
        if self.parts.len() >= MOST_PARTS || self.bytes_followed > MOST_BYTES_FOLLOWED {
            return self.give_up("it runs too many commands to follow", scope);
        }
        if self.is_in_file() && self.has_followed_enough() {
            self.status = ExitStatus::Unknown;
            return self.leave_unread();
        }
        let part = Part { links: self.links(), ..Part::new(self.borrowed_span.clone().unwrap_or(span)) };
        let outer = std::mem::replace(&mut self.current, part);
        let outer_is_distrusted = std::mem::take(&mut self.is_distrusted);
        let output = judge(self);
        let mut finished = std::mem::replace(&mut self.current, outer);
        let is_distrusted = std::mem::replace(&mut self.is_distrusted, outer_is_distrusted);
        finished.may_do_more |= is_distrusted || finished.category == Category::Unknown;
        if is_distrusted && finished.category == Category::ReadOnly {
            finished.category = Category::Unknown;
        }
        let is_located = scope.host == Host::Local && value::is_known(scope.folder());
        finished.folder = is_located.then(|| scope.folder().into());
        self.parts.push(finished);
        output
    }

    pub fn deeper(&mut self, scope: &Scope, judge: impl FnOnce(&mut Self) -> Value) -> Value {
        if self.depth >= DEEPEST_CALLS {
            return self.give_up(&format!("it nests calls more than {DEEPEST_CALLS} levels deep"), scope);
        }
        self.depth += 1;
        let output = judge(self);
        self.depth -= 1;
        output
    }

    /// Counts values against the limit. Past it, the command is held and they are unknown.
    fn afford(&mut self, values: Vec<Value>, scope: &Scope) -> Vec<Value> {
        if self.is_in_file() && self.has_followed_enough() {
            return vec![self.leave_unread()];
        }
        self.bytes_followed += values.iter().map(|value| value.len() + BYTES_PER_VALUE).sum::<usize>();
        match self.bytes_followed > MOST_BYTES_FOLLOWED {
            true => vec![self.give_up("its values grow too large to follow", scope)],
            false => values,
        }
    }

    pub fn give_up(&mut self, cause: &str, scope: &Scope) -> Value {
        self.current.category = self.current.category.max(Category::Unknown);
        self.current.may_do_more = true;
        self.current.is_unread = true;
        if !self.is_in_file() {
            self.report(&UNREADABLE, Some(cause), scope);
        }
        Value::unknown()
    }
}
