//! Writes findings and effects into the part being judged.

use super::rules::CHANGES_FAR_MACHINE;
use super::{Scope, Walker};
use crate::host::{FAR_HOME, Host};
use crate::paths::{self, Machine, Zone};
use crate::pattern::listed;
use crate::value::{self, DOWNLOAD, MOST_SECRETS, Value};
use crate::{Finding, Part, Rule};
use model::paths::LastLink;
use model::{Access, Action, Category, Target, Verdict, Writing};
use std::path::Path;

/// What is done to a path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    action: Action,
    /// None unless it is a write.
    writing: Option<Writing>,
    pub recursive: bool,
    /// Whether a symlink at the path is what changes, and not the file that it points to.
    takes_link: bool,
    /// Whether it is made to every match of a pattern, and not just to some.
    reaches_every_match: bool,
}

impl Change {
    pub fn new(action: Action, recursive: bool) -> Self {
        let writing = (action == Action::Write).then_some(Writing::Edits);
        Self {
            action,
            writing,
            recursive,
            takes_link: matches!(action, Action::Delete | Action::MoveAway),
            reaches_every_match: true,
        }
    }

    pub fn write(writing: Writing, recursive: bool) -> Self {
        Self { writing: Some(writing), ..Self::new(Action::Write, recursive) }
    }

    /// For a write that puts a new file in the old one's place, as `mv` does.
    pub fn by_rename(self) -> Self {
        Self { takes_link: true, ..self }
    }

    /// For a pattern that stands for new names, as `dir/*` does in `cp src/* dir`.
    pub fn of_some_matches(self) -> Self {
        Self { reaches_every_match: false, ..self }
    }

    /// Whether a link at the path, or in the folder there, is gone afterwards.
    fn takes_name(self) -> bool {
        let merges_folders = self.action == Action::Write && self.recursive;
        self.takes_link && self.writing != Some(Writing::Adds) && !merges_folders
    }

    pub fn writes_through_links(self) -> bool {
        !self.takes_link
    }

    pub(super) fn last_link(self, word: &str) -> LastLink {
        if self.takes_link && !word.ends_with('/') && !word.ends_with("/.") { LastLink::Keep } else { LastLink::Follow }
    }
}

impl Walker<'_> {
    pub fn part(&mut self) -> &mut Part {
        &mut self.current
    }

    pub fn earlier_parts(&self) -> &[Part] {
        &self.parts
    }

    pub fn distrust(&mut self) {
        self.is_distrusted = true;
    }

    pub fn has_found(&self, rule: &Rule) -> bool {
        self.current.findings.iter().any(|finding| finding.rule.id == rule.id)
    }

    pub fn has_found_nothing(&self) -> bool {
        self.current.findings.is_empty()
    }

    pub fn set_words(&mut self, program: &str, words: &[Value]) {
        self.current.verb = value::shown(program);
        self.current.words = [program].into_iter().chain(words.iter().map(Value::as_str)).map(shown).collect();
    }

    pub fn report(&mut self, rule: &'static Rule, subject: Option<&str>, scope: &Scope) {
        self.add_finding(self.policy.finding(rule, subject.map(shown), scope.is_excused));
    }

    pub fn add_finding(&mut self, finding: Finding) {
        let finding = self.in_its_place(finding);
        self.current.add(finding);
    }

    /// In a file, a user's `pass` for the call lifts every hold, and a person may know that a branch isn't taken.
    fn in_its_place(&self, mut finding: Finding) -> Finding {
        if self.is_in_file() && self.doubtful_arms > 0 && finding.origin.is_none() {
            finding.verdict = finding.verdict.min(Verdict::Hold);
        }
        if finding.verdict == Verdict::Hold && self.frames.iter().any(|frame| frame.is_excused) {
            finding.verdict = Verdict::Pass;
        }
        finding
    }

    /// A mark for a secret, whose rule applies if the mark is ever [exposed](Self::expose).
    pub fn secret(&mut self, rule: &'static Rule, subject: Option<&str>, scope: &Scope) -> Value {
        let finding = self.in_its_place(self.policy.finding(rule, subject.map(shown), scope.is_excused));
        if finding.verdict == Verdict::Pass {
            return Value::unknown();
        }
        let number = self.secrets.len();
        if number < MOST_SECRETS {
            self.secrets.push((self.current.span.clone(), self.current.links.clone(), finding));
        }
        Value::secret(number)
    }

    pub fn expose(&mut self, value: &str) {
        let shown = value::secrets_in(value).filter_map(|number| self.secrets.get(number));
        for (span, links, finding) in shown.filter(|(.., finding)| finding.verdict > Verdict::Pass) {
            let source = self.parts.iter_mut().find(|part| part.span == *span && part.links == *links);
            source.unwrap_or(&mut self.current).add(finding.clone());
        }
    }

    /// Like [`expose`](Self::expose), for what goes to a server. That is what a loaded variable is for.
    pub fn send(&mut self, value: &str) {
        let is_loaded = |number: &usize| {
            self.secrets.get(*number).is_some_and(|(.., finding)| finding.rule.id == paths::SHOWS_SECRET_VARIABLE.id)
        };
        let others: Value = value::secrets_in(value).filter(|it| !is_loaded(it)).map(Value::secret).collect();
        self.expose(&others);
    }

    /// The contents of the file that `word` names, as far as they are known.
    pub fn read(&mut self, word: &str, scope: &Scope) -> Value {
        if let Some(contents) = value::pipe_contents(word) {
            return contents;
        }
        let (access, scope) = self.access(Change::new(Action::Read, false), word, scope);
        let machine = self.machine(&scope);
        let contents = match paths::is_secret_at(&machine, &access.target, &scope.absolute(word)) {
            true => self.secret_file(&access.target, &scope),
            false if self.has_downloaded(&access.target) => DOWNLOAD.clone(),
            false => Value::unknown(),
        };
        self.keep(access, &scope);
        contents
    }

    /// Judges a change to the path that `word` names. Returns false if that is no file, as `/dev/null` isn't.
    pub fn change(&mut self, change: Change, word: &str, scope: &Scope) -> bool {
        let action = change.action;
        if word.is_empty() || value::is_pipe(word) || (action == Action::Write && paths::is_stream(word)) {
            // The other streams are connections, terminals, and files that were opened earlier.
            if word.starts_with("/dev/")
                && !listed("/dev/null /dev/stdout /dev/stderr /dev/tty /dev/fd/1 /dev/fd/2", word)
            {
                self.distrust();
            }
            return false;
        }
        if let Some(paths) = scope.paths_on_host(word) {
            self.current.category = Category::Mutative;
            for path in &paths {
                self.change(change, path, &scope.of_host());
            }
            return true;
        }
        let target = self.change_path(change, word, scope);
        self.change_matches(change, word, &target, scope);
        if change.takes_name() && scope.host == Host::Local {
            self.forget_links(&target);
        }
        if matches!(action, Action::Delete | Action::MoveAway) && scope.host == Host::Local {
            self.history.removed.push((target, self.history.whereabouts.folders.len()));
        }
        true
    }

    /// Judges a change that a pattern among the part's effects already stands for.
    pub fn change_covered_path(&mut self, change: Change, word: &str, scope: &Scope) {
        let (known_effects, known_writings) = (self.current.effects.len(), self.current.writings.len());
        self.change_path(change, word, scope);
        self.current.effects.truncate(known_effects);
        self.current.writings.truncate(known_writings);
    }

    /// Judges the path as it is spelled, and returns where that lands.
    pub(super) fn change_path(&mut self, change: Change, word: &str, scope: &Scope) -> Target {
        let (access, scope) = self.access(change, word, scope);
        let machine = self.machine(&scope);
        let shown = access.target.to_string();
        if !self.is_in_file() || can_be_seen(&access.target, &machine) {
            for rule in paths::rules_against(&machine, &access, &scope.absolute(word)) {
                self.report(rule, Some(&shown), &scope);
            }
        }
        if change.writing == Some(Writing::Replaces) && change.reaches_every_match {
            self.check_replacement(&access.target, word, &scope);
        }
        if scope.host == Host::Ssh {
            self.report(&CHANGES_FAR_MACHINE, Some(&shown), &scope);
        }
        self.current.category = Category::Mutative;
        let target = access.target.clone();
        if let Some(writing) = change.writing.filter(|_| scope.host == Host::Local) {
            self.current.writings.push((target.clone(), writing));
        }
        self.keep(access, &scope);
        target
    }

    /// The access, and the scope to judge it in once the user's path rules have had their say.
    fn access(&mut self, change: Change, word: &str, scope: &Scope) -> (Access, Scope) {
        let target = self.machine(scope).locate(&scope.absolute(word), change.last_link(word));
        let access = Access { action: change.action, target, recursive: change.recursive };
        let mut scope = scope.clone();
        match self.policy.entry_for_path(&access, self.world).filter(|_| scope.host == Host::Local) {
            Some(finding) if finding.verdict == Verdict::Pass => scope.is_excused = true,
            Some(finding) => self.add_finding(finding),
            None => {}
        }
        (access, scope)
    }

    fn keep(&mut self, access: Access, scope: &Scope) {
        if scope.host == Host::Local {
            self.current.effects.push(access);
        }
    }
}

/// Whether enough is known of a path to tell that it lies outside the project and the temp folders.
fn can_be_seen(target: &Target, machine: &Machine) -> bool {
    let may_hold_project = |base: &Path| machine.project().is_some_and(|project| project.starts_with(base));
    let is_elsewhere = |base: &Path| base.parent().is_some() && !may_hold_project(base);
    !target.has_gap() || (machine.zone(target) == Zone::Elsewhere && target.base().is_some_and(is_elsewhere))
}

/// Another machine's home folder is shown as `~`.
fn shown(value: &str) -> String {
    let is_far = || value.starts_with(FAR_HOME) && Path::new(value).starts_with(FAR_HOME);
    value::shown(value.strip_prefix('/').filter(|_| is_far()).unwrap_or(value))
}
