//! What each command of the CLI does, so that it is no way around the guard or the gate.

use judge::{Conduct, OwnCommand};
use model::{Access, Action, Entry, Result, Target, Template, World};
use review::cleanup::Cleanup;
use std::path::Path;
use store::Checkout;
use system::{Machine, Project};
use undo::Timeline;
use workflow::Move;

const READING: &str = "completions|explain|rules|replay|log|doctor|status|pr-review, approvals list|show, \
    state|roadmap|preferences read, phase current, todo list, branch guard, context status, session list|show|resume, \
    mode status, snippet list, policy check|show|schema, docs check, validate architecture, \
    plan list|risk|tier|pause|check, node frontier|walk|round|diagram";

/// The gate may start git for each.
const MOST_UNDONE_FILES: usize = 100;

pub(crate) fn describe(command: &OwnCommand, machine: &Machine) -> Conduct {
    let mut conduct = Conduct { only_reads: command.is_plainly(READING), ..Conduct::default() };
    let folder = command.folder.as_ref().unwrap_or(&machine.folder);
    if command.is("undo") && command.has("--forget") {
        conduct.rules = vec![&undo::rules::FORGETS];
    } else if restores(command) {
        let there = Machine::at(Some(folder), machine.environment.clone());
        let effects = there.and_then(|there| undo_effects(command, &there));
        conduct.effects = effects.unwrap_or_else(|_| anything(&machine.project.root));
    } else if command.is("undo") || (command.is("repo cleanup-apply") && !command.has("--confirm")) {
        conduct.only_reads = true;
    } else if command.is("repo cleanup-apply") {
        let finding = match command.values("--file").last() {
            Some("-" | "/dev/stdin") => command.input.clone(),
            file => file.and_then(|file| machine.text(&command.path(file)?)),
        };
        conduct.effects = cleanup_effects(&Project::containing(folder).root, finding.as_deref(), machine);
    } else if command.is("mode off") {
        (conduct.verb, conduct.rules) = (Some("mode off"), vec![&restraints::rules::LEAVES_MODE]);
    } else if command.is("docs new *") {
        conduct.writes.push(new_page(command, machine));
    } else if let Some((kind, verb)) = Move::of(command) {
        (conduct.verb, conduct.provisional_rules) = (Some(verb), kind.possible_rules(command));
    } else if command.is("plan|node") {
        describe_planning(command, machine, &mut conduct);
    }
    conduct
}

/// A kind that isn't known could be any, so the folder stands for the file.
fn new_page(command: &OwnCommand, machine: &Machine) -> (String, bool) {
    match command.operands().nth(2).and_then(Template::named) {
        Some(template) => {
            (template.path(command.operands().nth(3), machine.client()).to_string_lossy().into_owned(), false)
        }
        None => (".".into(), true),
    }
}

fn describe_planning(command: &OwnCommand, machine: &Machine, conduct: &mut Conduct) {
    // A node's file comes back out in a round, and a fault in any other is quoted.
    conduct.shows.extend(command.values("--file").map(Into::into));
    let written = if command.is("plan new") {
        let kind = command.operands().find(|word| ["scope", "research", "design"].contains(word));
        let apart = || kind.map_or("docs/plans/ID.md".into(), |kind| format!("docs/plans/.{kind}/ID.md"));
        phase_file(command, kind.unwrap_or("plan"), machine).unwrap_or_else(apart)
    } else if command.is("plan learnings add") || (command.is("plan learnings") && command.has("--summary --file")) {
        "docs/learn/index.md".into()
    } else {
        conduct.only_reads |= command.is("plan learnings") || (command.is("plan tasks") && command.has("--dry-run"));
        return;
    };
    // In the checkout where the command runs, which after a `cd` may not be the session's.
    let mut above = command.folder.iter().flat_map(|folder| folder.ancestors());
    let checkout = above.find(|folder| machine.entry(&folder.join(".git")) != Entry::Missing);
    let root = checkout.or(machine.places().project.as_deref()).filter(|_| command.is_local);
    conduct.writes.extend(root.map(|root| (root.join(written).to_string_lossy().into_owned(), false)));
}

/// The step's own file, from the checkout's root, if `plan new` is sure to write that.
fn phase_file(command: &OwnCommand, kind: &str, machine: &Machine) -> Option<String> {
    let is_here =
        command.folder.as_ref().is_some_and(|folder| Project::containing(folder).root == machine.project.root);
    let is_plain = is_here && command.is_all_known && !command.has("--from --reuse --checkout");
    let checkout = Checkout::of(machine).filter(|_| is_plain)?;
    let due = checkout.due_phase_file(&crate::Policies::load_for(&checkout, machine).workflow)?;
    let inside = due.path.strip_prefix(&checkout.tree).ok().filter(|_| due.kind.name() == kind)?;
    Some(inside.to_string_lossy().into_owned())
}

/// A finding that can't be read yet could name any file.
fn cleanup_effects(root: &Path, finding: Option<&str>, machine: &Machine) -> Vec<Access> {
    let cleanup = finding.and_then(|finding| Cleanup::parse(finding, root, machine).ok());
    cleanup.map_or_else(|| anything(root), |cleanup| cleanup.effects(root))
}

/// The snapshot that `interlock undo` names. A path after `--path` is none.
fn undo_id(command: &OwnCommand) -> Option<&str> {
    let mut operands: Vec<&str> = command.operands().skip(1).collect();
    for path in command.values("--path") {
        operands.iter().position(|operand| *operand == path).into_iter().for_each(|at| _ = operands.remove(at));
    }
    operands.first().copied().filter(|id| *id != "list")
}

fn restores(command: &OwnCommand) -> bool {
    command.is("undo") && !command.has("--dry-run") && (command.has("--last") || undo_id(command).is_some())
}

/// Artifacts may come back in any step.
fn undo_effects(command: &OwnCommand, machine: &Machine) -> Result<Vec<Access>> {
    let settings = crate::Policies::load(machine).undo;
    let owner = undo_id(command).and_then(|id| Timeline::of(machine, settings).ok()?.other_owner_of(id));
    let timeline = Timeline::of(owner.as_ref().unwrap_or(machine), settings)?;
    let named: Option<Vec<_>> = command.values("--path").map(|path| command.path(path)).collect();
    let named = timeline.as_saved(&named.unwrap_or_default());
    let (snapshot, only) = match undo_id(command) {
        Some(id) => (timeline.find(id)?, named),
        None => timeline.last_or_unfinished(&named)?,
    };
    let versions = timeline.changes(&snapshot, &only).into_iter().map(|change| change.version);
    let paths = versions.filter(|version| !version.state.is_folder()).map(|version| version.path);
    let phases = machine.project.root.join(workflow::FOLDER).join("phases");
    let access = |path| Access { action: Action::Write, target: Target::Path(path), recursive: false };
    Ok(paths.filter(|path| !path.starts_with(&phases)).take(MOST_UNDONE_FILES).map(access).collect())
}

fn anything(root: &Path) -> Vec<Access> {
    vec![Access { action: Action::Write, target: Target::Path(root.into()), recursive: true }]
}
