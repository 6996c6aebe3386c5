//! Gives a tool call its effects and its verdict.
//!
//! [`walk`] follows a command as the shell would, [`dispatch`] matches each program against the rows in [`tools`],
//! and [`paths`] judges what the programs do to files. `tests/tables/layers.rs` lists the modules from the bottom up.

mod dispatch;
mod environments;
mod finding;
mod host;
mod judgement;
mod languages;
mod limits;
mod other_tools;
mod own_commands;
mod paths;
mod pattern;
mod policy;
mod policy_file;
mod repeats;
mod rule;
mod table;
mod tools;
mod value;
mod walk;

pub use finding::{Finding, Reset};
pub use judgement::{Content, Judgement, NewCheckout, Part};
pub use own_commands::{Conduct, Describe, OwnCommand};
pub use paths::EXAMPLE_CLIENT;
pub use policy::{Policy, USER_RULE};
pub use rule::{CheckRule, Level, Preset, Rule};
pub use tools::{programs, rules};
pub use walk::Scripts;

use model::{Call, FileUse, Intent, World};
use shell::Dialect;
use std::rc::Rc;
use walk::{FileCache, Scope, Walker};

pub fn judge(call: &Call, policy: &Policy, world: &dyn World, describe: Describe) -> Judgement {
    judge_with(call, policy, world, describe, Scripts::All)
}

pub fn judge_with(call: &Call, policy: &Policy, world: &dyn World, describe: Describe, scripts: Scripts) -> Judgement {
    let Call { tool, intent, folder, .. } = call;
    let mut walker = Walker::new(&dispatch::Tables, policy, world, describe);
    walker.files = Rc::new(FileCache::new(scripts));
    let mut scope = Scope::new(folder, world);
    scope.is_excused = policy.excuses_tool(tool);
    // What is left without the marks is judged too, so that adding one never lowers a verdict.
    let unmarked = without_marks(intent);
    match unmarked.as_ref().unwrap_or(intent) {
        Intent::Shell { command } => {
            (scope.options.dialect, scope.options.is_clients_shell) = (Dialect::of(world.shell()), true);
            walker.whole_command(command, &scope);
        }
        other => other_tools::judge(&mut walker, tool, other, &scope),
    }
    if unmarked.is_some() {
        walker.give_up(value::MARK_IN_INPUT, &scope);
        walker.forget_spans();
    }
    if let Some(finding) = policy.objection_to_tool(tool) {
        walker.add_finding(finding);
    }
    walker.finish()
}

/// None if the call holds no mark.
fn without_marks(intent: &Intent) -> Option<Intent> {
    let unmarked = |text: &String| value::without_marks(text);
    match intent {
        Intent::Shell { command } if !value::is_known(command) => Some(Intent::Shell { command: unmarked(command) }),
        Intent::Files(files) if !files.iter().all(|file| value::is_known(file.path())) => {
            let mut files = files.clone();
            for FileUse::Read { path } | FileUse::Write { path, .. } | FileUse::Delete { path } in &mut files {
                *path = unmarked(path);
            }
            Some(Intent::Files(files))
        }
        Intent::Schedule { prompt } if !value::is_known(prompt) => Some(Intent::Schedule { prompt: unmarked(prompt) }),
        Intent::Mcp { arguments } if !arguments.iter().all(|(_, text)| value::is_known(text)) => Some(Intent::Mcp {
            arguments: arguments.iter().map(|(name, text)| (name.clone(), unmarked(text))).collect(),
        }),
        _ => None,
    }
}

/// The judgement of a command that couldn't be judged, such as one that took too long.
pub fn unreadable(command: &str, cause: &str, policy: &Policy) -> Judgement {
    let mut part = Part::new(0..command.len());
    part.may_do_more = true;
    part.findings.push(policy.finding(&walk::rules::UNREADABLE, Some(cause.to_owned()), false));
    Judgement { parts: vec![part], ..Judgement::default() }
}
