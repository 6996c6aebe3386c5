//! Writes that would lose a secret to its marker, or leave one where git would take it.

use judge::{CheckRule, Content, Finding, Judgement, Part, Policy, Rule};
use model::{Action, Call, Intent, Problem, Risk, Target, Verdict, World, Writing};
use secrets::files::Format;
use secrets::{Known, marker};
use std::collections::BTreeSet;
use std::path::Path;
use store::known_secrets;
use system::{Environment, Machine, files, git};

pub(crate) const WRITES_MARKER: Rule = CheckRule {
    id: "secrets.write-marker",
    why: "writes the marker of a masked secret where its real value belongs",
    scope: "the file, which may hold the only copy of the secret",
    holds: &["a Write of a file that was read with a secret masked", "adding `API_KEY=[masked:API_KEY]` to `.env`"],
    passes: &["an Edit of that file's other lines", "a document or a test that mentions a marker"],
    ..CheckRule::DENY
}
.rule();

pub(crate) const WRITES_UNIGNORED: Rule = CheckRule {
    id: "secrets.write-unignored",
    risk: Risk::High,
    why: "puts a secret into a file that git doesn't ignore",
    scope: "everyone who can read the repository, once the file is committed",
    rollback: "take it out before a commit; after a push, rotate the secret",
    preflight: "check whether the file can name the variable instead, or belongs in .gitignore",
    advice: "A file that names the variable instead, or that git ignores, needs no approval.",
    holds: &["copying `.env` to `.env.example`", "a Write of a document with a value from `.env` in it"],
    passes: &["copying `.env` to a file that git ignores", "writing only the names from `.env` to `.env.example`"],
    ..CheckRule::HOLD
}
.rule();

/// What these write is somewhere in the command, though the judge can't tell where.
const EDITORS: [&str; 9] = ["sed", "gsed", "awk", "yq", "perl", "python", "python3", "node", "ruby"];
const SETTINGS_EXTENSIONS: [&str; 10] =
    ["json", "yaml", "yml", "toml", "ini", "cfg", "conf", "properties", "tfvars", "xml"];
const SAMPLE_FOLDERS: [&str; 8] = ["test", "tests", "__tests__", "spec", "fixtures", "testdata", "docs", "examples"];
const MOST_NAMED: usize = 5;

struct Write<'a> {
    path: &'a Path,
    writing: Writing,
    content: Content,
}

pub(crate) fn check(call: &Call, judgement: &Judgement, policy: &Policy, machine: &Machine) -> Option<Finding> {
    let Finding { verdict, origin, is_managed, .. } = policy.ruling(&WRITES_UNIGNORED);
    let is_required = policy.requirement(&WRITES_UNIGNORED).is_some();
    let of_part = |(index, part)| writes(call, part, is_required).into_iter().map(move |write| (index, write));
    let writes: Vec<(usize, Write)> = judgement.parts.iter().enumerate().flat_map(of_part).collect();
    if let Some(problem) = writes.iter().find_map(|(_, write)| write.marker_problem(machine)) {
        return Some(Finding::refusal(&WRITES_MARKER, problem));
    }
    if writes.is_empty() || verdict == Verdict::Pass {
        return None;
    }
    let mut known = known_secrets::gather(machine).values_only();
    let mut newly_ignored = String::new();
    for (index, write) in &writes {
        if let Content::Text(text) = &write.content
            && write.path.ends_with(".gitignore")
        {
            newly_ignored.extend([text, "\n"]);
        }
        let labels = write.exposed_secrets(&mut known, &newly_ignored, machine);
        if !labels.is_empty() {
            let labels = Vec::from_iter(labels.into_iter().take(MOST_NAMED)).join(", ");
            let why = format!("{}: {labels} into {}", WRITES_UNIGNORED.why, write.path.display());
            return Some(Finding { why, verdict, origin, is_managed, ..Finding::hold(&WRITES_UNIGNORED, *index) });
        }
    }
    None
}

/// `is_required` says that the managed policy wants them checked.
fn writes<'a>(call: &Call, part: &'a Part, is_required: bool) -> Vec<Write<'a>> {
    let write = |target: &'a Target, content: Content| match target {
        Target::Path(path) => Some(Write { path, writing: part.writing(target), content }),
        _ => None,
    };
    let contents = part.contents.iter().chain(part.managed_contents.iter().filter(|_| is_required));
    let mut writes: Vec<Write> = contents.filter_map(|(target, it)| write(target, it.clone())).collect();
    let is_editor = part.links.is_empty() && part.words.first().is_some_and(|it| EDITORS.contains(&it.as_str()));
    if let Intent::Shell { command } = &call.intent
        && is_editor
    {
        let written = part.effects.iter().filter(|access| access.action == Action::Write);
        writes.extend(written.filter_map(|access| write(&access.target, Content::Text(command.clone()))));
    }
    writes
}

impl Write<'_> {
    fn name(&self) -> &str {
        self.path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    fn before(&self) -> String {
        text_of(self.path)
    }

    fn marker_problem(&self, machine: &Machine) -> Option<Problem> {
        let Content::Text(text) = &self.content else { return None };
        let labels: BTreeSet<&str> = marker::labels_in(text).collect();
        labels.first()?;
        let (before, mut known) = (self.before(), known_secrets::gather(machine));
        known_secrets::add_file(&mut known, self.path);
        let found = known.find(&before);
        let mut at_stake = found.iter().filter(|it| self.writing != Writing::Adds && !text.contains(it.as_written));
        let replaced = at_stake.find_map(|found| labels.get(found.label));
        let is_new = |label: &&&str| !before.contains(&marker::of(label));
        let label =
            replaced.or_else(|| labels.iter().filter(is_new).find(|it| self.is_read_as_value(it, &known, machine)))?;
        let message = format!(
            "`{}` only stands for a secret that was masked, and writing it to {} would put it in place of the real value",
            marker::of(label),
            self.path.display()
        );
        Some(Problem::new(message).help(
            "edit only the other lines, so that the real value stays; to use the secret elsewhere, refer to its \
             variable, or copy its line with a command such as `grep '^NAME=' .env >> FILE`",
        ))
    }

    /// Whether a program would take the marker for the secret, where a document or a test only mentions it.
    fn is_read_as_value(&self, label: &str, known: &Known, machine: &Machine) -> bool {
        let inside = self.path.strip_prefix(&machine.project.root).unwrap_or(self.path);
        let is_sample = inside.iter().any(|folder| SAMPLE_FOLDERS.iter().any(|sample| folder == *sample));
        let is_settings = self.path.extension().is_some_and(|it| SETTINGS_EXTENSIONS.iter().any(|known| it == *known));
        !is_sample && (Format::of(self.name()).is_some() || (is_settings && known.all().any(|it| it.0 == label)))
    }

    /// The labels of the secrets that git could newly take from the file. Git starts only if one is written.
    /// `newly_ignored` is what earlier parts of the call add to a `.gitignore`.
    fn exposed_secrets(&self, known: &mut Known, newly_ignored: &str, machine: &Machine) -> BTreeSet<String> {
        let names_it = |line: &str| fast_glob::glob_match(line.trim().rsplit('/').next().unwrap_or(line), self.name());
        let is_exposed = || !newly_ignored.lines().any(names_it) && could_be_committed(self.path, machine);
        let mut of_source = Known::default();
        let (known, text) = match &self.content {
            Content::Variable(name) if is_exposed() => return [name.clone()].into(),
            Content::Text(text) => (known, text.clone()),
            Content::Environment => {
                (known, Environment::variables().map(|(name, it)| format!("{name}={it}\n")).collect())
            }
            Content::File(path) if known.all().next().is_some() => (known, text_of(path)),
            Content::SecretFile(path) => {
                let text = text_of(path);
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                of_source.add_file(&name, Format::of(&name).unwrap_or(Format::Assignments), &text);
                (&mut of_source, text)
            }
            _ => return BTreeSet::new(),
        };
        let spellings: BTreeSet<&str> = known.find(&text).iter().map(|found| found.spelling).collect();
        let before = if spellings.is_empty() { String::new() } else { self.before() };
        let old: BTreeSet<&str> = known.find(&before).iter().map(|found| found.spelling).collect();
        let new: String = spellings.difference(&old).flat_map(|it| [*it, "\n"]).collect();
        // An ordinary file that git could take already is no more exposed under a second name.
        let was_exposed = || matches!(&self.content, Content::File(path) if could_be_committed(path, machine));
        if new.is_empty() || !is_exposed() || was_exposed() {
            return BTreeSet::new();
        }
        known_secrets::confirm(known, &new, machine)
    }
}

fn text_of(path: &Path) -> String {
    files::read_lossy(path).ok().flatten().unwrap_or_default()
}

fn could_be_committed(path: &Path, machine: &Machine) -> bool {
    git::root(path).is_some_and(|root| !path.starts_with(root.join(".git"))) && !machine.is_ignored(path)
}
