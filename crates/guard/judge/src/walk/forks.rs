//! Steps that can go either way, such as a `cd` into a folder that may be missing.
//!
//! The first walk takes every step to succeed, and notes the forks at which another outcome would change where later
//! steps land. The command is then walked again for each such outcome, and the findings are merged.

use super::Walker;
use crate::Part;
use model::Verdict;
use model::text::excerpt;
use std::collections::{BTreeMap, VecDeque};

/// Enough for every combination of six steps. Beyond that, those with the fewest failures are followed,
/// and then the one in which all fail.
const MOST_WALKS: usize = 64;

/// What is known of the last command's exit status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ExitStatus {
    Succeeded,
    Failed,
    #[default]
    Unknown,
}

impl ExitStatus {
    pub fn negated(self) -> Self {
        match self {
            Self::Succeeded => Self::Failed,
            Self::Failed => Self::Succeeded,
            Self::Unknown => Self::Unknown,
        }
    }
}

impl From<Option<bool>> for ExitStatus {
    fn from(succeeds: Option<bool>) -> Self {
        succeeds.map_or(Self::Unknown, |succeeds| if succeeds { Self::Succeeded } else { Self::Failed })
    }
}

/// What is known of a step before it runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Forecast {
    Succeeds,
    MayFail,
    /// As things stand it fails, though an earlier step may yet change that.
    LikelyFails,
}

/// A place in a walk, counted from its start. Two walks count alike until they part.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fork(usize);

/// The outcome that a walk takes at one fork.
#[derive(Clone)]
struct Turn {
    fork: Fork,
    arm: usize,
    /// Completes "if …".
    condition: String,
    is_likely: bool,
}

#[derive(Default)]
pub(super) struct Route {
    turns: Vec<Turn>,
    forks_met: usize,
    /// The turns that later walks should add to these.
    untried: Vec<Turn>,
    /// Set for the one walk in which every step fails that can.
    is_worst: bool,
    /// Set in text that this walk doesn't reach, but judges all the same.
    pub is_off_route: bool,
}

impl Route {
    pub fn is_first(&self) -> bool {
        self.turns.is_empty() && !self.is_worst
    }

    /// The next fork, and the arm that this walk must take there, if any.
    pub fn fork(&mut self) -> (Fork, Option<usize>) {
        let fork = Fork(self.forks_met);
        if self.is_off_route {
            return (fork, None);
        }
        self.forks_met += 1;
        (fork, self.turns.iter().find(|turn| turn.fork == fork).map(|turn| turn.arm))
    }

    /// Asks for a walk that takes this arm.
    pub fn offer(&mut self, fork: Fork, arm: usize, condition: String) {
        self.push(Turn { fork, arm, condition, is_likely: false });
    }

    fn push(&mut self, turn: Turn) {
        // An earlier fork is combined with this walk's turns by the walk that starts with it.
        let is_later = self.turns.last().is_none_or(|last| last.fork < turn.fork);
        if is_later && !self.is_off_route && self.untried.len() < MOST_WALKS {
            self.untried.push(turn);
        }
    }

    fn onward(&mut self) -> Vec<Vec<Turn>> {
        let untried = std::mem::take(&mut self.untried);
        untried.into_iter().map(|turn| [self.turns.as_slice(), &[turn]].concat()).collect()
    }
}

/// Completes "if …" with the outcome of a part.
pub(super) fn outcome_of(part: Option<&Part>, outcome: &str) -> String {
    match part.map(|part| part.words.join(" ")).filter(|words| !words.is_empty()) {
        Some(words) => format!("`{}` {outcome}", excerpt(&words, 60)),
        None => format!("an earlier step {outcome}"),
    }
}

impl Walker<'_> {
    /// Whether the current part succeeds in this walk.
    pub fn attempt(&mut self, forecast: Forecast) -> bool {
        // In a file, a failure counts only if it can be seen coming.
        if self.is_in_file() && forecast == Forecast::MayFail {
            self.status = ExitStatus::Unknown;
            return true;
        }
        let mut fails = false;
        if forecast != Forecast::Succeeds {
            let (fork, arm) = self.route.fork();
            fails = arm.is_some() || self.route.is_worst;
            let condition = outcome_of(Some(&self.current), "fails");
            let turn = Turn { fork, arm: 0, condition, is_likely: forecast == Forecast::LikelyFails };
            if self.route.is_worst { self.route.turns.push(turn) } else { self.route.push(turn) }
        }
        self.status = if fails { ExitStatus::Failed } else { ExitStatus::Succeeded };
        !fails
    }

    /// Calls `walk` once for each way through the command that matters.
    pub(super) fn on_every_route(&mut self, walk: impl Fn(&mut Self)) {
        let mut merged: Option<Vec<Part>> = None;
        let mut waiting = VecDeque::from([Vec::new()]);
        let (start, mut parts_walked) = (self.current.span.clone(), 0);
        for walks_left in (0..=MOST_WALKS).rev() {
            let Some(turns) = waiting.pop_front() else { break };
            self.route = match walks_left {
                0 => Route { is_worst: true, ..Route::default() },
                _ => Route { turns, ..Route::default() },
            };
            walk(self);
            let parts = self.take_parts(start.clone());
            parts_walked += parts.len();
            match &mut merged {
                Some(merged) => merge(merged, parts, &self.route.turns),
                None => merged = Some(parts),
            }
            if parts_walked < super::MOST_PARTS {
                waiting.extend(self.route.onward());
            } else {
                waiting.clear();
            }
        }
        self.parts = merged.unwrap_or_default();
    }
}

/// Adds what a later walk found to the same parts of the first.
fn merge(merged: &mut Vec<Part>, later: Vec<Part>, turns: &[Turn]) {
    let key = |part: &Part| (part.span.start, part.span.end, part.links.clone());
    let mut unmatched: BTreeMap<_, VecDeque<usize>> = BTreeMap::new();
    for (index, part) in merged.iter().enumerate() {
        unmatched.entry(key(part)).or_default().push_back(index);
    }
    let conditions: Vec<&str> = turns.iter().rev().take(3).rev().map(|turn| turn.condition.as_str()).collect();
    for mut part in later {
        for finding in part.findings.iter_mut().chain(&mut part.provisional) {
            finding.why = format!("{}, if {}", finding.why, conditions.join(" and "));
            // A person may know that it won't come to that.
            if finding.origin.is_none() && !turns.iter().all(|turn| turn.is_likely) {
                finding.verdict = finding.verdict.min(Verdict::Hold);
            }
        }
        let index = unmatched.get_mut(&key(&part)).and_then(VecDeque::pop_front);
        match index.and_then(|index| merged.get_mut(index)).filter(|first| first.own_command == part.own_command) {
            Some(first) => first.absorb(part),
            None => merged.push(part),
        }
    }
}
