//! Which of a command's moves need a person, by the state of the workflow that each one moves.

use crate::Policies;
use judge::{Finding, Judgement, OwnCommand, Part};
use model::{Category, Problem, Result, Verdict, Witness};
use std::collections::BTreeMap;
use std::path::PathBuf;
use store::Checkout;
use system::{Machine, Project, files};
use workflow::rules::{GATE, SIGNS_OFF_STEP};
use workflow::{FULL, Flow, Move, Named, Oversight, Reason, State, Step, WorkflowSettings};

/// One part of a command that moves a workflow.
struct Moving<'a> {
    index: usize,
    part: &'a Part,
    kind: Move,
    /// Whether the move will find the files as they are now.
    is_foreseeable: bool,
    is_in_loop: bool,
}

impl Moving<'_> {
    fn provisional(&self) -> impl Iterator<Item = Finding> {
        self.part.provisional.iter().map(|finding| Finding { part: Some(self.index), ..finding.clone() })
    }
}

fn moves(judgement: &Judgement) -> Vec<(Moving<'_>, &OwnCommand)> {
    let mut moves = Vec::new();
    let mut follows_change = false;
    for (index, part) in judgement.parts.iter().enumerate() {
        if let Some(command) = &part.own_command
            && let Some((kind, _)) = Move::of(command)
        {
            let is_foreseeable = !follows_change && place_of(command).is_some();
            moves.push((Moving { index, part, kind, is_foreseeable, is_in_loop: command.is_in_loop }, command));
        }
        follows_change |= part.category > Category::Simulation || part.effects.iter().any(|it| it.action.changes());
    }
    moves
}

/// Where it runs, and the checkout that it moves; None if either can't be worked out.
fn place_of(command: &OwnCommand) -> Option<(PathBuf, PathBuf)> {
    let folder = command.folder.clone()?;
    let checkout = match command.values("--checkout").last() {
        Some(named) => command.path(named)?,
        None => folder.clone(),
    };
    Some((folder, checkout))
}

/// The step at the time isn't known, so only the exits count.
pub(crate) fn check_past(judgement: &Judgement) -> Vec<Finding> {
    let moves = moves(judgement);
    let exits = moves.iter().filter(|(moving, _)| moving.kind.is_exit());
    exits.flat_map(|(moving, _)| moving.provisional()).collect()
}

pub(crate) fn check(judgement: &Judgement, settings: &WorkflowSettings, machine: &Machine) -> Vec<Finding> {
    let (blind_exits, moves): (Vec<_>, _) = moves(judgement).into_iter().partition(is_blind_exit);
    let mut findings: Vec<Finding> = blind_exits.iter().flat_map(|(moving, _)| moving.provisional()).collect();
    for (checkout, moves) in by_workflow(moves, machine) {
        let elsewhere = Policies::workflow_elsewhere(&checkout, machine);
        findings.extend(follow(&checkout, &moves, elsewhere.as_ref().unwrap_or(settings)));
    }
    findings
}

/// An exit from a workflow that can't be looked at stays held.
fn is_blind_exit((moving, command): &(Moving, &OwnCommand)) -> bool {
    moving.kind.is_exit() && place_of(command).is_none()
}

pub(crate) fn are_among(judgement: &Judgement) -> bool {
    judgement.parts.iter().flat_map(|part| &part.own_command).any(|command| Move::of(command).is_some())
}

/// In a loop, a later move runs before the part too.
fn moves_before(index: usize, judgement: &Judgement) -> Vec<(Moving<'_>, &OwnCommand)> {
    let mut moves = moves(judgement);
    moves.retain(|(moving, _)| moving.index < index || (moving.is_in_loop && moving.index > index));
    moves
}

/// Each other state that a workflow may be in by the time the part with this index runs.
pub(crate) fn states_before(
    index: usize,
    judgement: &Judgement,
    settings: &WorkflowSettings,
    machine: &Machine,
) -> Vec<(Checkout, State)> {
    let mut found = Vec::new();
    for (checkout, moves) in by_workflow(moves_before(index, judgement), machine) {
        let Ok(state) = state_of(&checkout) else { continue };
        let elsewhere = Policies::workflow_elsewhere(&checkout, machine);
        let states = Oversight::new(state, elsewhere.as_ref().unwrap_or(settings)).states_after(&kinds(&moves));
        found.extend(states.into_iter().map(|state| (checkout.clone(), state)));
    }
    found
}

fn state_of(checkout: &Checkout) -> Result<State> {
    if checkout.has_workflow() { checkout.read() } else { Ok(State::default()) }
}

fn kinds(moves: &[Moving]) -> Vec<(Move, bool)> {
    moves.iter().map(|moving| (moving.kind.clone(), moving.is_in_loop)).collect()
}

fn by_workflow<'a>(moves: Vec<(Moving<'a>, &OwnCommand)>, machine: &Machine) -> Vec<(Checkout, Vec<Moving<'a>>)> {
    let mut by_workflow: BTreeMap<PathBuf, (Checkout, Vec<Moving>)> = BTreeMap::new();
    for (moving, command) in moves {
        // From a folder that can't be worked out, the session's own workflow is the one at risk.
        let (folder, named) = place_of(command).unwrap_or((machine.folder.clone(), machine.folder.clone()));
        let project = Project::containing(&files::real_path(&folder));
        // A start gives the checkout a workflow of its own, which the later moves then find.
        let has_own = matches!(moving.kind, Move::Start(_)) || by_workflow.contains_key(&project.root);
        let checkout = match has_own && !command.has("--checkout") {
            true => Some(Checkout::at(&project.root, machine.client())),
            false => Checkout::find_from(&project, &named, machine),
        };
        if let Some(checkout) = checkout {
            by_workflow.entry(checkout.root.clone()).or_insert((checkout, Vec::new())).1.push(moving);
        }
    }
    by_workflow.into_values().collect()
}

fn follow(checkout: &Checkout, moves: &[Moving], settings: &WorkflowSettings) -> Vec<Finding> {
    let Ok(state) = state_of(checkout) else {
        // Only a reset works on a state that can't be read.
        return moves.iter().filter(|moving| moving.kind == Move::Reset).flat_map(Moving::provisional).collect();
    };
    let mut findings = Vec::new();
    for (moving, reasons) in moves.iter().zip(Oversight::new(state.clone(), settings).reasons(&kinds(moves))) {
        for reason in reasons {
            let finding = moving.provisional().find(|finding| finding.rule.id == reason.rule().id);
            let refusal = match (reason, finding) {
                (Reason::Unlisted(flow), _) => settings.flows.require_startable(&flow.name).err(),
                (Reason::SignOff(flow, step), Some(finding)) => {
                    let is_held = finding.verdict == Verdict::Hold;
                    findings.push(sign_off(finding, flow, step, &state, checkout));
                    is_held.then(|| lacking_evidence(moving, &state, checkout, settings)).flatten()
                }
                (_, finding) => {
                    findings.extend(finding);
                    None
                }
            };
            findings.extend(refusal.map(|problem| Finding::refusal(&GATE, problem)));
        }
    }
    findings
}

/// Binds the grant to what the person signs off.
fn sign_off(finding: Finding, flow: &Flow, step: &Step, state: &State, checkout: &Checkout) -> Finding {
    let witness = step.plan.as_ref().and_then(|plan| checkout.artifact_path(state, plan)).map(Witness::Plan);
    if flow.name == FULL {
        return Finding { witness, ..finding };
    }
    let why = format!("enters step `{}` of flow `{}`, which a person signs off", step.name, flow.name);
    Finding { rule: &SIGNS_OFF_STEP, witness, why, ..finding }
}

/// A sign-off that lacks its evidence can't simply pass, since that may appear before the move runs.
fn lacking_evidence(
    moving: &Moving,
    state: &State,
    checkout: &Checkout,
    settings: &WorkflowSettings,
) -> Option<Problem> {
    let to = match &moving.kind {
        Move::Advance(Named::As(step)) if moving.is_foreseeable => Some(step.as_str()),
        Move::Advance(Named::Default) if moving.is_foreseeable => None,
        _ => return None,
    };
    checkout.advance(state, to, settings).err()
}
