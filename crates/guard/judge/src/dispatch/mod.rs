//! Runs one program's words past its table.

mod command_pattern;
mod databases;
mod excuse;

use crate::host::Host;
use crate::paths::Zone;
use crate::pattern::{MaybeValues, Operand, listed, match_verbs};
use crate::policy::user_rule::UserRule;
use crate::rule::Rule;
use crate::table::{Args, Flag, Prepared, Run, Tool, Wrap, is_installed};
use crate::tools::production::{self, EnvFiles};
use crate::tools::{self, resets, script_files, shells};
use crate::value::{self, EMPTY, Value};
use crate::walk::rules::CHANGES_FAR_MACHINE;
use crate::walk::{Programs, Scope, Walker};
use command_pattern::CommandPattern;
use model::{Action, Category, Entry, Verdict, Witness};
use std::path::Path;

/// A run that names more files than this is bound to the first of them only.
const MOST_WITNESSES: usize = 32;

/// The programs that have a row under [`tools`].
pub(crate) struct Tables;

impl Programs for Tables {
    fn knows(&self, program: &str) -> bool {
        tools::find(program).is_some()
    }

    fn run(&self, walker: &mut Walker, words: &[Value], scope: &Scope, input: &Value) -> Value {
        let mut scope = scope.clone();
        // Wrappers such as `env` and `sudo` take assignments before the command.
        let assignments = words.iter().map_while(|word| word.split_once('=').filter(|(name, _)| shell::is_name(name)));
        let mut assigned = 0;
        for (name, value) in assignments {
            scope.export(name, value);
            assigned += 1;
        }
        let Some((name, words)) = words.get(assigned..).and_then(<[Value]>::split_first) else {
            return Value::default();
        };
        // On a disk that ignores case, `RM` runs `rm`.
        let lower_case = program_name(name).to_ascii_lowercase();
        let is_shouted = lower_case != program_name(name) && tools::find(program_name(name)).is_none();
        let program = if is_shouted && tools::find(&lower_case).is_some() { &lower_case } else { program_name(name) };
        walker.set_words(program, words);
        if value::is_download(name) {
            walker.report(&shells::RUNS_DOWNLOAD, None, &scope);
        }
        if !is_installed(name, program) {
            walker.distrust();
        }
        // As in `npx wrangler@3`, whose version decides what its commands mean.
        if name.contains('@') && name != program {
            scope.note_wrapper(std::slice::from_ref(name));
        }
        scope.prefers_own_programs |= name.contains("node_modules/") || is_package_runner(program);
        tools::guard::check_program(walker, name, &scope);

        let (family, tool) = tools::find(program).unzip();
        walker.part().family = family.map(|family| family.name);
        walker.deeper(&scope, |walker| {
            Run::new(walker, scope.clone(), tool.unwrap_or(&Tool::CLI), program, words, input).judge(name, tool)
        })
    }
}

fn is_package_runner(program: &str) -> bool {
    matches!(program, "npm" | "npx" | "pnpm" | "pnpx" | "yarn" | "bun" | "bunx" | "node" | "turbo")
}

/// `/usr/bin/git` and `vercel@latest` without their trimmings. A scoped npm package keeps its scope.
fn program_name(name: &str) -> &str {
    let name = if name.starts_with('@') { name } else { name.rsplit('/').next().unwrap_or(name) };
    let name = name.rsplit_once('@').map_or(name, |(package, _)| if package.is_empty() { name } else { package });
    name.strip_suffix(".exe").unwrap_or(name)
}

impl Run<'_, '_> {
    /// `name` is the program as it was typed.
    fn judge(mut self, name: &str, tool: Option<&'static Tool>) -> Value {
        let known_parts = self.walker.earlier_parts().len();
        self.apply_user_rules(tool.unwrap_or(&Tool::CLI));
        // `uv run` takes a file by its bare name.
        let is_path = name.contains('/') && !is_installed(name, self.program);
        let is_file = is_path || (name.ends_with(".py") && self.scope.is_wrapped());
        let is_script = is_file && script_files::run_by_path(&mut self, name);
        self.walker.part().is_unread |= tool.is_none() && !is_script;
        if tool.and_then(|tool| tool.prepare).is_some_and(|prepare| prepare(&mut self) == Prepared::Replaced) {
            return self.output;
        }
        match tool {
            Some(tool) => match tool.wraps.iter().find_map(|wrap| Some((wrap, self.wrapped_command(wrap)?))) {
                Some((wrap, start)) => return self.unwrap(tool, wrap, start),
                None => self.judge_by(tool),
            },
            None => {
                self.category = tools::guess_category(&self);
                self.walker.is_last_rowless_excused = self.scope.is_excused;
            }
        }
        if self.scope.host == Host::Ssh && self.category > Category::Simulation {
            self.walker.report(&CHANGES_FAR_MACHINE, Some(self.program), &self.scope);
        }
        if self.category == Category::ReadOnly {
            self.check_surroundings();
        }
        let was_followed = self.walker.earlier_parts().len() > known_parts;
        let env_file = self.check_database(tool, was_followed);
        resets::note_reach(&mut self);
        self.note_witnesses(tool);
        self.walker.part().witnesses.extend(env_file.map(Witness::Contents));
        let part = self.walker.part();
        part.category = part.category.max(self.category);
        part.may_do_more |= self.category != Category::ReadOnly && !self.names_its_changes;
        self.output
    }

    fn apply_user_rules(&mut self, tool: &Tool) {
        let matching = self.walker.policy.rules.iter().filter(|rule| self.is_covered_by(rule, tool));
        match matching.max_by_key(|rule| rule.verdict).map(UserRule::finding) {
            Some(finding) if finding.verdict == Verdict::Pass => self.scope.is_excused = true,
            Some(finding) => self.walker.add_finding(finding),
            None => {}
        }
    }

    fn is_covered_by(&self, rule: &UserRule, tool: &Tool) -> bool {
        let Some(globs) = rule.subject.words_for(self.program) else { return false };
        let pattern = CommandPattern::new(tool, globs);
        if rule.verdict == Verdict::Pass { excuse::covers(&pattern, self) } else { pattern.is_within(self) }
    }

    fn enter_folders(&mut self, tool: &Tool) {
        // After the verb, git's `-C` means something else.
        let names_folder = |flag: &&Flag| {
            listed(tool.folder, &flag.name) && (flag.is_leading || !listed(tool.leading_values, &flag.name))
        };
        for folder in self.args.flags.iter().filter(names_folder).filter_map(|flag| flag.value.as_deref()) {
            self.started_in.get_or_insert_with(|| self.scope.folder().to_owned());
            self.scope.enter(folder);
        }
    }

    fn asks_for_help(&self, tool: &Tool) -> bool {
        let is_help = |flag: &Flag| flag.value.is_none() && listed(tool.help, &flag.name);
        let runs_more = tool.lists_targets && self.operand(1).is_some();
        // As its own word, since the `h` in a cluster may belong to a value.
        self.args.flags.iter().any(|flag| is_help(flag) && self.words.iter().any(|word| word.ends_with(&flag.name)))
            || (!tool.rules.is_empty() && tool.help == Tool::CLI.help && self.operand(0) == Some("help") && !runs_more)
    }

    fn judge_by(&mut self, tool: &'static Tool) {
        if matches!(self.words, [word] if listed(tool.version, word)) {
            return self.reads_only();
        }
        if self.asks_for_help(tool) {
            self.check_help(tool);
            return self.reads_only();
        }
        self.judge_work(tool);
        if self.category != Category::Simulation {
            self.apply_changing_flags(tool);
        }
        if self.category == Category::ReadOnly || self.names_its_changes {
            self.check_reading(tool);
        }
    }

    fn judge_work(&mut self, tool: &'static Tool) {
        self.enter_folders(tool);
        EnvFiles::named_by(self).load_into(&mut self.scope);
        if self.has(tool.read_flags) {
            return self.reads_only();
        }
        if self.has(tool.dry_run) || self.simulates(tool) {
            self.category = Category::Simulation;
            // A preview shows a secret as well as the real thing does.
            for rule in tool.rules.iter().filter(|rule| rule.prints_secret) {
                if self.meets(rule) && !self.has(rule.unless) && !self.has(tool.dry_run) {
                    self.output = self.walker.secret(rule, None, &self.scope);
                }
            }
            return;
        }
        if self.is(tool.reads) {
            self.reads_only();
        }
        let (rehearsed, mut applying): (Vec<_>, Vec<_>) =
            tool.rules.iter().filter(|rule| self.meets(rule)).partition(|rule| self.has(rule.unless));
        if !rehearsed.is_empty() && self.has("-n --dry-run") {
            self.category = Category::Simulation;
        }
        if !applying.is_empty() && tool.is_local.is_some_and(|is_local| is_local(self)) {
            applying.clear();
        }
        if let Some(rule) = applying.first() {
            let verbs = self.args.operands.iter().take(self.verb_length(rule.verbs).unwrap_or(1));
            let verbs: Vec<&str> =
                verbs.map(|operand| operand.text.as_str()).filter(|word| !word.contains(['/', '.'])).collect();
            self.walker.part().verb =
                value::shown(&if verbs.is_empty() { self.program.into() } else { verbs.join(" ") });
        }
        for rule in applying {
            if rule.prints_secret {
                self.output = self.walker.secret(rule, None, &self.scope);
            } else {
                self.report(rule, None);
            }
        }
        if let Some(effects) = tool.effects {
            effects(self);
        }
    }

    /// In `helm --debug uninstall template`, the real verb may look like a flag's value, and a name like the verb.
    fn simulates(&self, tool: &Tool) -> bool {
        let as_written = |verbs| match_verbs(verbs, &self.args.operands, MaybeValues::Keep).is_some();
        let has_changing_verb = || tool.rules.iter().any(|rule| !rule.verbs.is_empty() && as_written(rule.verbs));
        as_written(tool.simulates) || (self.is(tool.simulates) && !has_changing_verb())
    }

    /// Leaves `unless` aside.
    fn meets(&self, rule: &Rule) -> bool {
        (rule.verbs.is_empty() || self.is(rule.verbs))
            && (rule.with.is_empty() || self.has(rule.with))
            && rule.when.is_none_or(|when| when(self))
    }

    /// Where among the words the command starts that `wrap` runs. Past the end for a command in a flag or on stdin.
    fn wrapped_command(&self, wrap: &Wrap) -> Option<usize> {
        let verb_length = if wrap.verbs.is_empty() { 0 } else { self.verb_length(wrap.verbs)? };
        if let Some(dashes) = self.args.dashes.filter(|_| wrap.after_dashes) {
            return Some(dashes + 1);
        }
        if wrap.starts.is_some() {
            return Some(self.args.operands.get(verb_length)?.position + 1).filter(|start| *start < self.words.len());
        }
        // As in `su - postgres` and `env - make`, where it is a flag.
        let lone_dash = usize::from(self.operand(0) == Some("-"));
        let candidates = self.args.operands.get(verb_length + lone_dash + wrap.own_operands..);
        let is_doubtful = |operand: &&Operand| {
            wrap.own_operands == 0 && operand.may_be_value && tools::find(program_name(&operand.text)).is_none()
        };
        let command = candidates.and_then(|all| all.iter().find(|operand| !is_doubtful(operand)).or(all.first()));
        let runs_anyway = (wrap.is_text && candidates.is_some()) || self.has(wrap.text_flags);
        command.map(|operand| operand.position).or(runs_anyway.then_some(self.words.len()))
    }

    fn unwrap(mut self, tool: &'static Tool, wrap: &Wrap, start: usize) -> Value {
        let (own_words, command) = self.words.split_at_checked(start).unwrap_or((self.words, &[]));
        self.args = Args::parse(tool, own_words);
        // In `nice $CMD ls`, the command may be the word that was passed over.
        let has_guessed_start = wrap.own_operands == 0 && self.args.operands.iter().any(|operand| operand.may_be_value);
        if !wrap.is_plain || has_guessed_start || tool.unsure.is_some_and(|unsure| unsure(&self)) {
            self.distrust();
        }
        self.check_surroundings();
        if self.has(wrap.unless) || self.has(tool.dry_run) || self.asks_for_help(tool) {
            return Value::unknown();
        }
        self.enter_folders(tool);
        self.scope.note_wrapper(own_words);
        let text = self.value(wrap.text_flags).map(str::to_owned);
        let mut scope = self.scope.on(wrap.host);
        scope.may_be_remote = self.scope.may_be_remote || !resets::wraps_locally(&self, wrap);
        production::prepare_wrapped(&self, &mut scope);
        scope.is_excused |= tool.is_local.is_some_and(|is_local| is_local(&self));
        let command = command.strip_prefix(&["--".into()]).unwrap_or(command);
        let started = wrap.starts.map(|start| start(&self, &mut scope, command));
        let command = started.as_deref().unwrap_or(command);
        match text {
            Some(text) => self.walker.child_shell(&text, &[], &scope, self.input),
            None if command.is_empty() => self.walker.child_shell(self.input, &[], &scope, EMPTY),
            None if wrap.is_text => self.walker.child_shell(&command.join(" "), &[], &scope, self.input),
            None => self.walker.run_program(command, &scope, self.input),
        }
    }

    fn note_witnesses(&mut self, tool: Option<&Tool>) {
        let part = self.walker.part();
        if part.verdict() != Verdict::Hold && part.provisional.is_empty() {
            return;
        }
        let mut witnesses: Vec<Witness> = self.path(".").map(Witness::Branch).into_iter().collect();
        // Another machine has its own contexts and profiles.
        witnesses.extend(tool.filter(|_| self.scope.host == Host::Local).and_then(|tool| tool.witness?(self)));
        let part = self.walker.part();
        // The files that it loses are watched more exactly than those that it names could be.
        if !part.witnesses.is_empty() || part.effects.iter().any(|access| access.action == Action::Delete) {
            return part.witnesses.extend(witnesses);
        }
        let values = self.args.flags.iter().filter_map(|flag| flag.value.as_deref());
        let named = values.chain(self.args.operands.iter().map(|operand| operand.text.as_str()));
        // As in `-F file=@report.pdf` and `--from-file=key=config.json`.
        let named = named.map(|word| word.rsplit(['=', '@']).next().unwrap_or(word));
        let project = self.world().places().project.as_ref();
        // A glob stands for its folder.
        let files = named
            .filter(|word| value::is_known(word) && self.zone(word) == Zone::Project)
            .filter_map(|word| self.locate(word).base().map(Path::to_owned))
            .filter(|path| Some(path) != project && self.world().entry(path) != Entry::Missing);
        witnesses.extend(files.take(MOST_WITNESSES).map(Witness::Contents));
        self.walker.part().witnesses.extend(witnesses);
    }
}
