//! Hands a run of Interlock's own CLI to the caller, and reports what the caller says that it does.

use crate::OwnCommand;
use crate::host::Host;
use crate::pattern::Operand;
use crate::table::Run;
use crate::value;
use model::{Action, Category, Target};

/// The commands that start the project's checks, or an agent.
const RUNS_PROGRAMS: &str = "checks run, validate, handoff launch";

/// The `effects` of the CLI's row.
pub(super) fn follow(run: &mut Run) {
    let command = own_command(run);
    let conduct = (run.walker.describe)(&command);
    let as_value = |word: &str| word.replace(Target::GAP, value::UNKNOWN);
    if conduct.only_reads {
        run.reads_only();
    }
    for file in &conduct.shows {
        let contents = run.read(&as_value(file));
        run.expose(&contents);
    }
    for (path, recursive) in &conduct.writes {
        run.change(Action::Write, &as_value(path), *recursive);
    }
    for rule in &conduct.rules {
        run.report(rule, None);
    }
    for rule in &conduct.provisional_rules {
        run.category = Category::Mutative;
        let finding = run.walker.policy.finding(rule, None, run.scope.is_excused);
        run.walker.part().provisional.push(finding);
    }
    run.names_its_changes = command.is_all_known && !command.is(RUNS_PROGRAMS);
    let part = run.walker.part();
    if let Some(verb) = conduct.verb {
        verb.clone_into(&mut part.verb);
    }
    part.effects.extend(conduct.effects);
    part.own_command = Some(command);
}

fn own_command(run: &Run) -> OwnCommand {
    let shown = |operand: &Operand| Operand { text: value::shown(&operand.text), ..operand.clone() };
    let flags = run.args.flags.iter().map(|flag| (flag.name.clone(), flag.value.as_deref().map(value::shown)));
    OwnCommand {
        operands: run.args.operands.iter().map(shown).collect(),
        flags: flags.collect(),
        is_local: run.scope.host == Host::Local,
        folder: run.path("."),
        input: value::is_known(run.input).then(|| run.input.to_string()),
        is_all_known: run.words.iter().all(|word| value::is_known(word)),
        is_in_loop: run.walker.loops > 0,
    }
}
