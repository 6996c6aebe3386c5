//! The words that the person reads before deciding. None of them are the agent's, but for the command.

use crate::{HeldCall, Request, SessionScope};
use model::text::{one_line, shell_quoted, visible};
use model::{Choice, Dialog, Observation, Witness};

/// The positions of the options. The first has the focus, so a stray Enter must be safe.
pub(crate) const REJECT: usize = 0;
pub(crate) const APPROVE: usize = 1;
pub(crate) const APPROVE_FOR_SESSION: usize = 2;

/// The client's limit is 2,000.
const MOST_UNITS: usize = 1_950;
/// Leaves room for the command.
const MOST_FACT_UNITS: usize = 1_500;
const MOST_WHYS: usize = 3;
const MOST_STAKES: usize = 4;
/// Sets a command's later lines apart, so that none of them can pose as a field.
const GUTTER: &str = "\n         | ";

/// The dialog, and whether the whole command fitted into it.
pub(crate) fn write(request: &Request, seen: &[Observation]) -> (Dialog, bool) {
    let (id, call) = (request.id(), &request.call);
    // Tall text opens at its end, so the facts come after the command.
    let facts = call.facts(seen);
    let question = |command: &str| {
        format!("Interlock is holding this call as {id}. Run it once?\n\nCommand:   {command}\n{facts}")
    };
    let whole = question(&call.command_block());
    let is_whole = units(&whole) <= MOST_UNITS;
    let question = if is_whole {
        whole
    } else {
        let length = call.command.chars().count();
        let notice = format!(
            "TOO LONG TO SHOW ({length} characters). There is more than this; all of it is printed above.{GUTTER}"
        );
        let room = MOST_UNITS.saturating_sub(units(&question(&notice)));
        let held = visible(&call.held_parts.join("\n")).replace('\n', GUTTER);
        question(&(notice + &fitted(&held, room)))
    };
    let mut options = vec![
        Choice { label: "Reject".into(), description: "Don't run it".into() },
        Choice {
            label: format!("Approve -- {} [{id}]", call.action()),
            description: "Run it once, within 5 minutes".into(),
        },
    ];
    if is_whole && let Some(scope) = call.session_scope(seen) {
        let description = match scope {
            SessionScope::Rules(_) => "Run it, and don't ask again for this rule there",
            SessionScope::SameCall => "Run it, and don't ask again for this same command in this folder",
        };
        let label = format!("Approve for this session -- {} [{id}]", scope.describe(call));
        options.push(Choice { label, description: description.into() });
    }
    (Dialog { header: "Approval".into(), question: fitted(&question, MOST_UNITS), options }, is_whole)
}

/// UTF-16 units as the client counts them: it widens what it has to make visible.
fn units(text: &str) -> usize {
    text.chars().map(width).sum()
}

fn width(character: char) -> usize {
    if character == '\t' || (!character.is_ascii() && !character.is_alphanumeric()) { 8 } else { character.len_utf16() }
}

/// The text, cut to `room` units.
fn fitted(text: &str, room: usize) -> String {
    if units(text) <= room {
        return text.to_owned();
    }
    let mut kept = String::new();
    let mut used = "...".len();
    for character in text.chars() {
        used += width(character);
        if used > room {
            break;
        }
        kept.push(character);
    }
    kept + "..."
}

/// The first `most` items, and a count of the rest.
fn first_few(items: &[String], most: usize) -> Vec<String> {
    let mut few: Vec<String> = items.iter().take(most).cloned().collect();
    if items.len() > most {
        few.push(format!("and {} more", items.len() - most));
    }
    few
}

impl HeldCall {
    /// The gravest held part, briefly, and as the command spells it.
    pub fn action(&self) -> String {
        if let Some(spelling) = &self.spelling {
            return one_line(spelling, 60);
        }
        let words: Vec<_> = self.words.iter().map(|word| shell_quoted(word)).collect();
        one_line(&words.join(" "), 60)
    }

    /// The command verbatim, safe to show after an 11-character label.
    pub fn command_block(&self) -> String {
        visible(self.command.trim_matches('\n')).replace('\n', GUTTER)
    }

    /// Where the held part acts, which after a `cd` or `-C` is not where the command starts.
    fn directory(&self, seen: &[Observation]) -> String {
        let acts_in = seen.iter().find_map(|observation| match &observation.witness {
            Witness::Branch(folder) => Some((folder, observation.value.as_ref())),
            _ => None,
        });
        let (folder, branch) = acts_in.unwrap_or((&self.folder, None));
        let branch = branch.map(|branch| format!(" (branch {branch})")).unwrap_or_default();
        let start = if *folder == self.folder { String::new() } else { format!(", from {}", self.folder.display()) };
        format!("{}{branch}{start}", folder.display())
    }

    /// What the call would cost, in the order of its parts.
    pub fn stakes(&self, seen: &[Observation]) -> Vec<String> {
        let mut stakes: Vec<String> = Vec::new();
        for line in seen.iter().flat_map(|it| &it.stake).flat_map(|stake| stake.lines()) {
            if !stakes.iter().any(|known| known == line) {
                stakes.push(line.into());
            }
        }
        if stakes.iter().any(|line| line.starts_with("loses ")) {
            stakes.retain(|line| line != Observation::NO_LOSS);
        }
        let is_early = self.changes_first && !stakes.is_empty();
        if is_early {
            stakes.push("(as things stand, before the command's earlier parts run)".into());
        }
        stakes
    }

    /// One labelled line for each fact.
    pub fn facts(&self, seen: &[Observation]) -> String {
        let mut fields = Vec::new();
        if !self.is_single || self.chain.is_some() {
            fields.push(("Held part", self.held_parts.join(" ; ")));
        }
        fields.push(("Operation", first_few(&self.whys, MOST_WHYS).join("; ")));
        fields.push(("Directory", self.directory(seen)));
        if self.disables_sandbox {
            fields.push(("Sandbox", "switched OFF for this call".into()));
        }
        for stake in first_few(&self.stakes(seen), MOST_STAKES) {
            fields.push(("At stake", stake));
        }
        fields.push(("Scope", self.scope.clone()));
        fields.push(("Risk", format!("{} (rule {})", self.risk, self.rule)));
        fields.extend(self.managed.as_ref().map(|place| ("Required", format!("by the managed policy at {place}"))));
        fields.push(("Rollback", self.rollback.clone()));
        let fields: Vec<(&str, String)> =
            fields.into_iter().map(|(label, value)| (label, one_line(&value, 400))).collect();
        let lines = |room: usize| {
            let line = |(label, value): &(&str, String)| format!("{:<11}{}", format!("{label}:"), fitted(value, room));
            fields.iter().map(line).collect::<Vec<_>>().join("\n")
        };
        [330, 200].into_iter().map(lines).find(|facts| units(facts) <= MOST_FACT_UNITS).unwrap_or_else(|| lines(110))
    }
}
