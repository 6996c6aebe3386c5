use crate::{Finding, OwnCommand, Rule};
use model::text::{excerpt, one_line};
use model::{Access, Action, Category, Loss, Target, Tier, Verdict, Witness, Writing};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// Everything that a call would run, in the order in which it would run.
#[derive(Debug, Default)]
pub struct Judgement {
    pub parts: Vec<Part>,
    /// The scripts and task files that decide what it runs.
    pub sources: Vec<PathBuf>,
    /// Whether a script was left unread, since it might have been slow to read.
    pub has_skipped_scripts: bool,
    /// The commands after whose failure the judgement counts on `set -e` to end the shell.
    pub(crate) stops: Vec<Range<usize>>,
}

/// One simple command, or one call of a tool other than a shell.
#[derive(Debug)]
pub struct Part {
    /// Where it stands in the command. Text that is run by another part has that part's span.
    pub span: Range<usize>,
    /// For a command in a file: the way from the text at `span` to it. The last link is its own file and line.
    pub links: Vec<String>,
    /// Its words, after wrappers and with the values that could be followed.
    pub words: Vec<String>,
    /// The words that its first rule matched, such as `rollout restart`; else its program.
    pub verb: String,
    /// The family of its program, if that has rules.
    pub family: Option<&'static str>,
    pub category: Category,
    /// Where it runs, if that is a known folder on this machine. It may have `..` and symlinks in it.
    pub folder: Option<PathBuf>,
    /// What it does to this machine's files.
    pub effects: Vec<Access>,
    /// The text that it puts into JSON files, where that could be worked out.
    pub written: Vec<(Target, String)>,
    /// What it puts into files of any kind, as far as that is known.
    pub contents: Vec<(Target, Content)>,
    /// The same under the managed policy alone, where no `pass` of the user's hides any.
    pub managed_contents: Vec<(Target, Content)>,
    pub findings: Vec<Finding>,
    /// What a grant for it depends on.
    pub witnesses: Vec<Witness>,
    pub own_command: Option<OwnCommand>,
    pub new_checkout: Option<NewCheckout>,
    /// Findings that count only once a check confirms them, since they depend on more than the call.
    pub provisional: Vec<Finding>,
    /// What each write among its effects does to the file's contents.
    pub(crate) writings: Vec<(Target, Writing)>,
    /// Whether it runs something of which the effects tell only a part, or nothing.
    pub(crate) may_do_more: bool,
    /// Whether it runs code that wasn't read: a program with no row, or a file that is missing or doesn't parse.
    pub(crate) is_unread: bool,
}

/// A checkout that a part makes, of which the disk shows nothing yet.
#[derive(Clone, Debug)]
pub struct NewCheckout {
    pub folder: PathBuf,
    /// For a worktree: the checkout that it is made from.
    pub worktree_of: Option<PathBuf>,
    /// For a clone: its source, taken as a path. An address leads to no folder.
    pub clone_of: Option<PathBuf>,
}

/// Something that a part puts into a file.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Text(String),
    /// All or some of a file that is secret by its name.
    SecretFile(PathBuf),
    /// A copy of any other file.
    File(PathBuf),
    /// The value of a secret variable.
    Variable(String),
    /// What `env` prints here.
    Environment,
    /// What `env` prints in a container, or on another machine.
    FarEnvironment,
}

impl Judgement {
    pub fn verdict(&self) -> Verdict {
        self.parts.iter().map(Part::verdict).max().unwrap_or(Verdict::Pass)
    }

    /// The gravest finding that doesn't pass; the first, if several are as grave.
    pub fn objection(&self) -> Option<(&Part, &Finding)> {
        self.objections().min_by_key(|(_, finding)| std::cmp::Reverse((finding.verdict, finding.rule.risk)))
    }

    /// Where the managed policy stops the call with this verdict, if it does.
    pub fn managed_place(&self, verdict: Verdict) -> Option<&str> {
        let findings = self.objections().map(|(_, finding)| finding);
        findings.filter(|finding| finding.verdict == verdict).find_map(Finding::managed_place)
    }

    pub fn objections(&self) -> impl Iterator<Item = (&Part, &Finding)> {
        let findings = self.parts.iter().flat_map(|part| part.findings.iter().map(move |finding| (part, finding)));
        findings.filter(|(_, finding)| finding.verdict > Verdict::Pass)
    }

    pub fn effects(&self) -> impl Iterator<Item = &Access> {
        self.parts.iter().flat_map(|part| &part.effects)
    }

    /// The changes that a gate may refuse, each with its part. In a file, those are the ones whose path is known.
    pub fn changes(&self) -> impl Iterator<Item = (&Part, &Access)> {
        let effects = self.parts.iter().flat_map(|part| part.effects.iter().map(move |access| (part, access)));
        effects.filter(|(part, access)| access.action.changes() && (part.links.is_empty() || !access.target.has_gap()))
    }

    pub fn has_unseen_effects(&self) -> bool {
        self.parts.iter().any(Part::has_unseen_effects)
    }

    /// The files that the call would discard, and those that its held parts would delete.
    pub fn losses(&self) -> Vec<Loss> {
        let mut losses = Vec::new();
        let mut deleted = Vec::new();
        for part in &self.parts {
            for witness in &part.witnesses {
                if let Witness::Loss(loss) = witness {
                    losses.push(loss.clone());
                }
            }
            let counts = |access: &&Access| access.action == Action::Delete && part.verdict() > Verdict::Pass;
            deleted.extend(part.effects.iter().filter(counts).map(|access| access.target.clone()));
        }
        deleted.retain(|target| target.base().is_some());
        losses.extend((!deleted.is_empty()).then_some(Loss::Deleted(deleted)));
        losses
    }

    /// `undo --last` would restore an unrelated snapshot after a call that takes none, such as one on another machine.
    pub fn rollback(&self, rule: &Rule) -> &'static str {
        let mut witnesses = self.parts.iter().flat_map(|part| &part.witnesses);
        let drops_commits = witnesses.any(|it| matches!(it, Witness::Stash { .. } | Witness::Branches { .. }));
        let loses_files = || !self.losses().is_empty() || self.parts.iter().any(Part::replaces_watched_file);
        match rule.needs_snapshot && !drops_commits && !loses_files() {
            true => "by hand; Interlock saves nothing before this call",
            false => rule.rollback,
        }
    }

    /// The command with an `|| exit` wherever the judgement counts on `set -e`; None if it does so nowhere.
    ///
    /// Claude Code runs a command inside an `&&` list, where bash and zsh ignore `set -e`.
    pub fn with_stops(&self, command: &str) -> Option<String> {
        let mut stops = self.stops.clone();
        stops.sort_by_key(|span| std::cmp::Reverse(span.end));
        stops.dedup();
        let mut text = (!stops.is_empty()).then(|| command.to_owned())?;
        for span in stops {
            let (before, step) = (text.get(..span.start)?, text.get(span.clone())?);
            let is_in_list = before.trim_end_matches([' ', '\t', '\n', '\\']).ends_with(['&', '|']);
            let stopping = if is_in_list { format!("{{ {step} || exit; }}") } else { format!("{step} || exit") };
            text.replace_range(span, &stopping);
        }
        Some(text)
    }

    /// Whether a part that changes things runs before the last held one, so that the stakes may differ by then.
    pub fn changes_before_hold(&self) -> bool {
        let mut earlier = self.parts.iter().rev().skip_while(|part| part.verdict() == Verdict::Pass).skip(1);
        earlier.any(|part| part.category > Category::Simulation)
    }

    /// Whether the call is one part, leaving aside a leading `cd` and the runner of a file. Only then is its failure
    /// that part's failure.
    pub fn is_single(&self) -> bool {
        let runs_earlier = |earlier: &Part, part: &Part| part.span == earlier.span && part.links != earlier.links;
        let mut parts: Vec<&Part> = self.parts.iter().collect();
        if let [.., earlier, last] = parts.as_slice()
            && last.links.is_empty()
            && runs_earlier(earlier, last)
        {
            parts.pop();
        }
        match parts.as_slice() {
            [_] => true,
            [first, _] => first.words.first().is_some_and(|name| name == "cd"),
            _ => false,
        }
    }
}

impl Part {
    pub(crate) fn new(span: Range<usize>) -> Self {
        let (words, verb, effects, findings, witnesses) = Default::default();
        Self {
            span,
            links: Vec::new(),
            words,
            verb,
            family: None,
            folder: None,
            category: Category::ReadOnly,
            effects,
            findings,
            written: Vec::new(),
            contents: Vec::new(),
            managed_contents: Vec::new(),
            witnesses,
            own_command: None,
            new_checkout: None,
            provisional: Vec::new(),
            writings: Vec::new(),
            may_do_more: false,
            is_unread: false,
        }
    }

    pub fn verdict(&self) -> Verdict {
        self.findings.iter().map(|finding| finding.verdict).max().unwrap_or(Verdict::Pass)
    }

    /// For a command in a file, as `npm run ship → scripts/release.sh:14: git push --force`.
    pub fn chain(&self, command: &str) -> Option<String> {
        let start = excerpt(command.get(self.span.clone()).unwrap_or(command), 80);
        let words = self.words.join(" ");
        let end = if words.is_empty() { words } else { format!(": {words}") };
        (!self.links.is_empty()).then(|| format!("{start} → {}{end}", self.links.join(" → ")))
    }

    /// Completes a sentence about what it does, if that is written in a file.
    pub fn whereabouts(&self) -> String {
        self.links.last().map(|place| format!(" (by {})", one_line(place, 120))).unwrap_or_default()
    }

    /// What it does to the contents of a target that it writes; the gravest, if it writes there several times.
    pub fn writing(&self, target: &Target) -> Writing {
        let of_target = self.writings.iter().filter(|(written, _)| written == target);
        of_target.map(|(_, writing)| *writing).max().unwrap_or(Writing::Edits)
    }

    /// Whether it may change files that its effects don't name.
    pub fn has_unseen_effects(&self) -> bool {
        let changes_unknown_path = |access: &Access| access.action.changes() && access.target.has_gap();
        self.may_do_more || self.category == Category::Unknown || self.effects.iter().any(changes_unknown_path)
    }

    /// Whether it replaces a file on this machine that its grant depends on, such as a secret one.
    fn replaces_watched_file(&self) -> bool {
        let is_replaced = |path: &Path| {
            let mut writes = self.effects.iter().filter(|access| access.action == Action::Write);
            writes.any(|access| access.target.reaches(path) && self.writing(&access.target) == Writing::Replaces)
        };
        self.witnesses.iter().any(|witness| matches!(witness, Witness::Contents(path) if is_replaced(path)))
    }

    pub(crate) fn add(&mut self, finding: Finding) {
        let says_as_much = |known: &&mut Finding| known.rule.id == finding.rule.id && known.verdict >= finding.verdict;
        match self.findings.iter_mut().find(says_as_much) {
            Some(known) => known.reset = known.reset.max(finding.reset),
            None => self.findings.push(finding),
        }
    }

    /// Adds what the same text does on another way through the command.
    pub(crate) fn absorb(&mut self, other: Self) {
        self.category = self.category.max(other.category);
        other.findings.into_iter().for_each(|finding| self.add(finding));
        add_new(&mut self.effects, other.effects);
        self.may_do_more |= other.may_do_more;
        add_new(&mut self.writings, other.writings);
        add_new(&mut self.written, other.written);
        add_new(&mut self.contents, other.contents);
        add_new(&mut self.witnesses, other.witnesses);
    }

    /// Whether it runs one of Interlock's own commands that starts with the verb pattern.
    pub fn is_own(&self, verbs: &str) -> bool {
        self.own_command.as_ref().is_some_and(|command| command.is(verbs))
    }

    pub fn tier(&self) -> Tier {
        match self.category {
            _ if self.verdict() > Verdict::Pass => Tier::T3,
            Category::ReadOnly => Tier::T0,
            Category::Simulation => Tier::T2,
            Category::Unknown | Category::Mutative => Tier::T1,
        }
    }
}

fn add_new<T: PartialEq>(known: &mut Vec<T>, more: Vec<T>) {
    if *known != more {
        let new: Vec<T> = more.into_iter().filter(|item| !known.contains(item)).collect();
        known.extend(new);
    }
}
