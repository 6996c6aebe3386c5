//! Follows a program in a scripting language without running it, and lists the obvious things that it does.
//!
//! Values are worked out as far as literals, arguments and the usual helpers go. A function counts once something calls
//! it, and a branch unless its condition is known to fail. Lua and R get only their plain calls read.

mod active_record;
mod builtins;
mod calls;
mod command_line;
mod commands;
mod conditions;
mod drivers;
mod evaluate;
mod files;
mod library;
mod methods;
mod modules;
mod objects;
mod operators;
mod options;
mod paths;
mod perl;
mod php;
mod ruby;
mod statements;

use super::outline::{Database, Effect, MOST_STEPS, Outline, Script, Step};
use super::syntax::Language;
use super::syntax::tree::Function;
use crate::table::Run;
use crate::walk::Scope;
use modules::Shelf;
use objects::{Heap, Object, RecordId};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Once this much work is done, no call is followed and no loop repeated, which keeps the time linear.
const FUEL: usize = 50_000;

pub(crate) fn outline(run: &Run, script: &Script, language: Language) -> Outline {
    let sources = Default::default();
    let evaluated = Default::default();
    let trees = Default::default();
    let mut reader = Reader {
        run,
        script,
        language,
        shelf: Shelf { sources: &sources, evaluated: &evaluated, trees: &trees },
        scope: run.scope.clone(),
        heap: Heap::default(),
        frames: Vec::new(),
        modules: BTreeMap::new(),
        command_line: command_line::CommandLine::default(),
        database: None,
        has_models: language == Language::Ruby && active_record::is_loaded(run, script),
        jump: None,
        doubts: 0,
        depth: 0,
        fuel: FUEL,
        outline: Outline { steps: Vec::new(), is_whole: matches!(language, Language::Python | Language::JavaScript) },
    };
    reader.run_main();
    reader.outline.is_whole &= reader.fuel > 0;
    reader.outline
}

struct Reader<'a, 'r, 'w> {
    run: &'a Run<'r, 'w>,
    script: &'a Script<'a>,
    language: Language,
    shelf: Shelf<'a>,
    scope: Scope,
    heap: Heap<'a>,
    /// The modules and functions that are being run, the innermost last.
    frames: Vec<Frame<'a>>,
    /// What each import has given, by its file.
    modules: BTreeMap<std::path::PathBuf, Object<'a>>,
    command_line: command_line::CommandLine<'a>,
    /// The latest one to be opened, which serves for a connection that can't be traced.
    database: Option<Rc<Database>>,
    /// Whether any list that isn't known may hold Active Record's rows.
    has_models: bool,
    jump: Option<Jump>,
    /// How many of the branches around the current statement may not be taken.
    doubts: usize,
    depth: usize,
    fuel: usize,
    outline: Outline,
}

struct Frame<'a> {
    /// None for a module.
    function: Option<&'a Function<'a>>,
    variables: RecordId,
    /// Its place on the shelf. None for the script itself.
    file: Option<usize>,
    /// Where the latest call starts.
    offset: usize,
    /// The text of the first argument, by which a thin wrapper is known.
    handed: String,
    result: Option<Object<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Jump {
    Leave,
    Return,
    Raise,
    Exit,
}

impl Reader<'_, '_, '_> {
    fn is_python(&self) -> bool {
        self.language == Language::Python
    }

    fn spend(&mut self, work: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(work);
        self.fuel > 0
    }

    /// Notes that the script may do more than can be seen.
    fn lose_sight<'a>(&mut self) -> Object<'a> {
        self.outline.is_whole = false;
        Object::Unknown
    }

    fn record(&mut self, name: &str, effect: Effect) {
        self.record_in(self.scope.clone(), name, effect);
    }

    fn record_in(&mut self, scope: Scope, name: &str, effect: Effect) {
        if self.jump.is_some() {
            return;
        }
        if self.outline.steps.len() >= MOST_STEPS {
            self.lose_sight();
            return;
        }
        let subject = match &effect {
            Effect::Program { words, .. } => words.join(" "),
            Effect::Change(_, text) | Effect::Shell { text, .. } | Effect::Sql { text, .. } => text.to_string(),
            Effect::ShowsFile(_) | Effect::Prints(_) => String::new(),
        };
        // The line that spells a command out tells more than the line of the wrapper that runs it.
        let is_wrapper = |frame: &&Frame| frame.handed.len() * 2 > subject.len() && subject.contains(&frame.handed);
        let mut frames = self.frames.iter().rev().skip_while(is_wrapper).peekable();
        let import = frames.peek().and_then(|frame| Some((Rc::clone(self.shelf.source(frame.file?)?), frame.offset)));
        let offset = frames.find(|frame| frame.file.is_none()).map_or(0, |frame| frame.offset);
        let is_doubtful = self.doubts > 0;
        self.outline.steps.push(Step { effect, name: name.to_owned(), scope, offset, import, is_doubtful });
    }
}
