//! One run of one program, as the functions in the tables see it.

use super::Tool;
use super::args::Args;
use crate::host::Host;
use crate::paths::{Machine, Zone};
use crate::pattern::{FlagList, MaybeValues, VerbPattern, match_verbs};
use crate::rule::Rule;
use crate::value::{self, Value};
use crate::walk::{Change, ExitStatus, Scope, Walker};
use crate::{Policy, Preset};
use model::paths::LastLink;
use model::{Action, Category, Entry, Target, Verdict, World, Writing};
use std::collections::BTreeSet;
use std::path::PathBuf;

pub(crate) struct Run<'a, 'w> {
    pub walker: &'a mut Walker<'w>,
    /// The run's own copy, with its environment and folder.
    pub scope: Scope,
    /// Where it starts, if one of its flags has moved `scope` elsewhere.
    pub started_in: Option<String>,
    pub program: &'a str,
    /// The words after the program.
    pub words: &'a [Value],
    pub args: Args,
    pub input: &'a Value,
    pub output: Value,
    pub category: Category,
    /// Whether it changes no file but those that it reports.
    pub names_its_changes: bool,
    maybe_values: MaybeValues,
}

impl<'a, 'w> Run<'a, 'w> {
    pub fn new(
        walker: &'a mut Walker<'w>,
        scope: Scope,
        tool: &Tool,
        program: &'a str,
        words: &'a [Value],
        input: &'a Value,
    ) -> Self {
        let args = Args::parse(tool, words);
        let is_plain_read = match_verbs(tool.reads, &args.operands, MaybeValues::Keep).is_some_and(|taken| taken > 0);
        let maybe_values = if is_plain_read { MaybeValues::Keep } else { MaybeValues::Skip };
        Self {
            walker,
            scope,
            started_in: None,
            program,
            words,
            args,
            input,
            output: Value::unknown(),
            category: Category::Mutative,
            names_its_changes: tool.names_its_changes,
            maybe_values,
        }
    }

    // What the run says.

    pub fn has<'p>(&self, flags: impl Into<FlagList<'p>>) -> bool {
        self.args.has(flags)
    }

    /// The last value given to one of `flags`.
    pub fn value<'p>(&self, flags: impl Into<FlagList<'p>>) -> Option<&str> {
        self.args.values(flags).last()
    }

    pub fn values<'p>(&self, flags: impl Into<FlagList<'p>>) -> Vec<String> {
        self.args.values(flags).map(Into::into).collect()
    }

    pub fn operands(&self) -> Vec<String> {
        self.after("..")
    }

    pub fn operand(&self, index: usize) -> Option<&str> {
        self.args.operands.get(index).map(|operand| operand.text.as_str())
    }

    /// Whether the operands start with the verb pattern.
    pub fn is<'p>(&self, verbs: impl Into<VerbPattern<'p>>) -> bool {
        self.verb_length(verbs).is_some()
    }

    pub fn verb_length<'p>(&self, verbs: impl Into<VerbPattern<'p>>) -> Option<usize> {
        match_verbs(verbs.into(), &self.args.operands, self.maybe_values)
    }

    /// The operands after the verb pattern; none if it doesn't match.
    pub fn after<'p>(&self, verbs: impl Into<VerbPattern<'p>>) -> Vec<String> {
        let taken = self.verb_length(verbs).unwrap_or(usize::MAX);
        self.args.operands.iter().skip(taken).map(|operand| operand.text.clone()).collect()
    }

    /// The words from the operand with this index to the end, flags among them.
    pub fn words_from(&self, operand: usize) -> &'a [Value] {
        self.args.operands.get(operand).and_then(|operand| self.words.get(operand.position..)).unwrap_or_default()
    }

    /// The words after `--`.
    pub fn after_dashes(&self) -> &'a [Value] {
        self.args.dashes.and_then(|dashes| self.words.get(dashes + 1..)).unwrap_or_default()
    }

    pub fn env(&self, name: &str) -> Option<&str> {
        self.scope.exported(name)
    }

    /// Whether the rule leaves out the calls that turn out to lose nothing. It doesn't under the strict preset, nor
    /// when the user has given it a verdict.
    pub fn spares_harmless(&self, rule: &'static Rule) -> bool {
        let policy = self.walker.policy;
        policy.preset == Preset::Standard && policy.finding(rule, None, false).origin.is_none()
    }

    /// The value of a variable that the program looks up.
    pub fn variable(&mut self, name: &str) -> Value {
        self.scope.value(name).map_or_else(|| self.walker.inherited(name, &self.scope), Value::derived)
    }

    /// The ids of the built-in rules, strict ones too, that the program would meet with these words.
    pub fn rules_against(&self, words: &[Value]) -> BTreeSet<&'static str> {
        let policy = Policy::with_preset(Preset::Strict);
        let mut walker = Walker::new(self.walker.programs, &policy, self.walker.world, self.walker.describe);
        walker.history = self.walker.history.clone();
        walker.git_cache = self.walker.git_cache.clone();
        walker.files = self.walker.files.clone();
        let output = walker.run_program(&[&[Value::derived(self.program)], words].concat(), &self.scope, self.input);
        walker.expose(&output);
        let parts = walker.finish().parts;
        let findings = parts.iter().flat_map(|part| part.findings.iter().chain(&part.provisional));
        findings.filter(|finding| finding.verdict > Verdict::Pass).map(|finding| finding.rule.id).collect()
    }

    // Where it runs.

    pub fn world(&self) -> &'w dyn World {
        self.walker.world
    }

    pub fn machine(&self) -> Machine<'w> {
        self.walker.machine(&self.scope)
    }

    pub fn locate(&self, word: &str) -> Target {
        self.machine().locate(&self.scope.absolute(word), LastLink::Follow)
    }

    /// The path that `word` names, if it is a known one on this machine.
    pub fn path(&self, word: &str) -> Option<PathBuf> {
        self.walker.path_of(word, &self.scope)
    }

    pub fn entry(&self, word: &str) -> Entry {
        self.path(word).map_or(Entry::Missing, |path| self.world().entry(&path))
    }

    /// The text of a small file, for a tool that reads its work from one.
    pub fn text_of(&self, word: &str) -> Option<String> {
        Some(value::outside_text(&self.world().text(&self.path(word)?)?))
    }

    pub fn zone(&self, word: &str) -> Zone {
        self.machine().zone(&self.locate(word))
    }

    // What it does.

    pub fn report(&mut self, rule: &'static Rule, subject: Option<&str>) {
        (self.category, self.names_its_changes) = (Category::Mutative, false);
        self.walker.report(rule, subject, &self.scope);
    }

    pub fn reads_only(&mut self) {
        self.category = Category::ReadOnly;
    }

    /// For a program that as good as never fails, so that what follows its `&&` is sure to run.
    pub fn succeeds(&mut self) {
        self.walker.status = ExitStatus::Succeeded;
    }

    /// The contents of a file, or of the input for `-`.
    pub fn read(&mut self, word: &str) -> Value {
        if matches!(word, "-" | "/dev/stdin") { self.input.clone() } else { self.walker.read(word, &self.scope) }
    }

    /// The contents of the files, or the input if there are none.
    pub fn read_all(&mut self, words: &[String]) -> Value {
        if words.is_empty() { self.input.clone() } else { words.iter().map(|word| self.read(word)).collect() }
    }

    pub fn change(&mut self, action: Action, word: &str, recursive: bool) {
        self.apply(Change::new(action, recursive), word);
    }

    pub fn apply(&mut self, change: Change, word: &str) {
        if self.walker.change(change, word, &self.scope) {
            self.names_its_changes |= self.category == Category::ReadOnly;
            self.category = Category::Mutative;
        }
    }

    pub fn write(&mut self, writing: Writing, word: &str) {
        self.apply(Change::write(writing, false), word);
    }

    /// Notes that `value` is shown or sent away, with any secret in it.
    pub fn expose(&mut self, value: &str) {
        self.walker.expose(value);
    }

    /// Writes `contents`, as far as they are known, to a file.
    pub fn save(&mut self, writing: Writing, word: &str, contents: &str) {
        self.write(writing, word);
        self.walker.note_contents(word, writing, contents, &self.scope);
    }

    /// Runs another program as a part of its own.
    pub fn run_child(&mut self, words: &[Value]) -> Value {
        self.walker.child_program(words, &self.scope, self.input)
    }

    /// Judges another program in this one's place, as the same part.
    pub fn hand_over(&mut self, words: &[Value]) {
        // The name is a script's or a package's, which may only look like one in the tables.
        self.distrust();
        self.continue_as(words);
    }

    /// Like [`hand_over`](Self::hand_over), for a part of this same program that has a row of its own.
    pub fn continue_as(&mut self, words: &[Value]) {
        self.reads_only();
        self.output = self.walker.run_program(words, &self.scope, self.input);
    }

    /// Runs shell text on another machine, and prints what it prints.
    pub fn run_text_on(&mut self, host: Host, text: &str) {
        self.distrust();
        self.reads_only();
        self.output = self.walker.child_shell(text, &[], &self.scope.on(host), self.input);
    }

    /// Runs shell text in a new shell.
    pub fn run_text(&mut self, text: &str) -> Value {
        self.walker.child_shell(text, &[], &self.scope, self.input)
    }
}
