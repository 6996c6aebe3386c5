//! The judge, tested as tables against a world in memory.

#![cfg(test)]

mod against_bash;
mod any_text;
mod examples;
mod labelled;
mod languages;
mod layers;
mod links;
mod losses;
mod marks;
mod read_only;
mod routine;
mod scripts;
mod secret_files;
mod shown_secrets;
mod snapshots;
mod startup;
mod writes;

use interlock_judge::{Conduct, EXAMPLE_CLIENT, Judgement, Policy, judge};
use model::fake::FakeWorld;
use model::{Call, FileUse, Intent, NewText};

/// `call` is a command, or `@Tool argument` for another tool.
fn judge_in(world: &FakeWorld, policy: &Policy, call: &str) -> Judgement {
    let (tool, argument) =
        call.strip_prefix('@').map_or(("Bash", call), |call| call.split_once(' ').unwrap_or((call, "")));
    let text = argument.to_owned();
    let intent = match tool {
        "Bash" => Intent::Shell { command: text },
        "PowerShell" => Intent::PowerShell { command: text },
        "Read" => Intent::Files(vec![FileUse::Read { path: text }]),
        "Write" => Intent::Files(vec![FileUse::Write { path: text, text: NewText::Whole(None) }]),
        "Edit" => Intent::Files(vec![FileUse::Write { path: text, text: NewText::Edited(Vec::new()) }]),
        "CronCreate" | "ScheduleWakeup" => Intent::Schedule { prompt: text },
        _ => Intent::Mcp {
            arguments: text.split_once('=').map(|(name, value)| (name.into(), value.into())).into_iter().collect(),
        },
    };
    let world = world.clone().with_client(&EXAMPLE_CLIENT);
    judge(&Call::new(tool, intent, FakeWorld::PROJECT.as_ref()), policy, &world, &|_| Conduct::default())
}

fn objections(judgement: &Judgement) -> Vec<&'static str> {
    judgement.objections().map(|(_, finding)| finding.rule.id).collect()
}

/// Fails with every wrong row, so that one run shows them all.
fn assert_none_wrong(wrong: impl Iterator<Item = String>) {
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n"));
}
