//! Gives a tool call its effects and its verdict.
//!
//! [`walk`] follows a command as the shell would, [`table`] matches each program against the rows in [`tools`],
//! and [`paths`] judges what the programs do to files.

mod judgement;
mod languages;
mod marks;
mod other_tools;
mod paths;
mod policy;
pub mod session_rules;
mod table;
mod tools;
mod walk;

pub use judgement::{Errand, Finding, Judgement, Part};
pub use policy::{Policy, Preset};
pub use table::{Level, Rule};
pub use tools::guard::{GOES_BACK, LEAVES, SIGNS_OFF};
pub use tools::{programs, rules};

use model::{Intent, World};
use std::path::Path;
use walk::{Scope, Walker};

/// Judges one call of `tool`, made in `folder`.
pub fn judge(tool: &str, intent: &Intent, folder: &Path, policy: &Policy, world: &dyn World) -> Judgement {
    let mut walker = Walker::new(policy, world);
    let mut scope = Scope::new(folder, world.places());
    scope.is_excused = policy.excuses_tool(tool);
    match intent {
        Intent::Shell { command } => walker.whole_command(command, &mut scope),
        other => other_tools::judge(&mut walker, tool, other, &scope),
    }
    if let Some(finding) = policy.objection_to_tool(tool) {
        walker.add_finding(finding);
    }
    walker.finish()
}

/// The judgement of a command that couldn't be judged, such as one that took too long.
pub fn unreadable(command: &str, cause: &str, policy: &Policy) -> Judgement {
    let mut part = Part::new(0..command.len());
    part.findings.push(policy.finding(&tools::shells::UNREADABLE, Some(cause.to_owned()), false));
    Judgement { parts: vec![part] }
}
