//! Generated policies, read as `policy check` reads them.

#![cfg(test)]

use config::{NoteStatus, Reading};
use interlock_workflow::checks::LastRun;
use interlock_workflow::{Ending, Evidence, Gate, Stamp, State, StepArtifact, WorkflowSettings};
use model::fake::FakeWorld;
use model::{Access, Action, Target};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::cell::Cell;
use std::path::Path;

const NAMES: &[&str] = &["a", "b", "c", "d", "e", "f", "g", "h", "A", "triage", "review", "red", "idle", "no name"];
const WRITES: &[&str] = &["code", "tests", "docs/**", "*.md", "src/", "!tests", "!docs/**", "code", "code", "{a"];
const ARTIFACTS: &[&str] =
    &["a.md", "b.md", "notes", "notes/a.md", "x/y/z.txt", "plan.md", "audits/REVIEWER.md", "../a"];

/// A step's own lines, and its way back by the other step's number.
fn step() -> impl Strategy<Value = (&'static str, String, Option<usize>)> {
    let fields = (
        prop::collection::vec(select(WRITES), 0..3),
        prop::option::of(select(ARTIFACTS)),
        any::<bool>(),
        prop::option::of(select(&["pass", "fail"][..])),
    );
    let lines = fields.prop_map(|(writes, artifact, sign_off, checks)| {
        let line = |key, value: Option<&str>| value.map(|it| format!("{key} = {it:?}\n")).unwrap_or_default();
        format!("writes = {writes:?}\nsign_off = {sign_off}\n{}{}", line("artifact", artifact), line("checks", checks))
    });
    (select(NAMES), lines, prop::option::weighted(0.3, 0..3_usize))
}

fn policy() -> impl Strategy<Value = String> {
    prop::collection::vec(step(), 1..6).prop_map(|steps| {
        let table = |(name, lines, back): &(&str, String, Option<usize>)| {
            let back = Vec::from_iter(back.map(|number| steps.get(number).map_or("idle", |step| step.0)));
            format!("[[flows.own.steps]]\nname = {name:?}\n{lines}back = {back:?}\n")
        };
        steps.iter().map(table).collect()
    })
}

fn accepted(policy: &str) -> Option<WorkflowSettings> {
    let (mut settings, mut notes) = (WorkflowSettings::default(), Vec::new());
    Reading::new("policy.toml".as_ref(), &|_| true, &mut notes)
        .document(policy, |reading, entry| settings.flows.read(reading, entry));
    notes.iter().all(|note| note.status == NoteStatus::Applied).then_some(settings)
}

/// Takes the default way as an agent could: it writes only what the gate allows, and the checks change their result
/// only in a step that writes files.
fn go_on(state: &State, settings: &WorkflowSettings, last_run: &mut Option<Ending>) -> model::Result<State> {
    let (position, home) = (state.position(&settings.flows)?, Path::new(FakeWorld::PROJECT));
    let mut artifacts = Vec::new();
    if let Some(name) = position.step.needed_artifact() {
        let path = home.join(state.require_phase()?.folder()).join(name.replace("REVIEWER", "security"));
        let gate = Gate { home, worktree: None, is_away: false, state: &Ok(state.clone()), settings };
        for (action, path) in [(Action::MakeFolder, path.parent().unwrap()), (Action::Write, &path)] {
            let access = Access { action, target: Target::Path(path.into()), recursive: false };
            gate.check(&access, &Vec::new, &FakeWorld::default())?;
        }
        let text = match name {
            "verify.json" => VERIFIED,
            _ => "Text",
        };
        artifacts.push(StepArtifact { stamp: Stamp { path, hash: String::new(), modified: 0 }, text: text.into() });
    }
    if !position.step.writes.is_nothing() {
        *last_run = None;
    }
    if let Some(needed) = position.step.checks {
        position.require_checks_step()?;
        last_run.get_or_insert(needed);
    }
    let checks = last_run.map_or(LastRun::NotRun, |ending| LastRun::Ended(ending, Vec::new()));
    position.advance(None, || Ok(Evidence { artifacts, folder: String::new(), checks }))
}

const VERIFIED: &str = r#"{"status": "PASS", "criteria": [{"criterionId": "a", "description": "A", "met": true, "evidence": "Ran", "blocking": true}]}"#;

fn assert_every_step_reaches_idle(name: &str, settings: &WorkflowSettings) {
    let flow = settings.flows.find(name).unwrap();
    let mut started = State::default();
    started.start("Work", flow).unwrap();
    for (number, step) in flow.steps.iter().enumerate() {
        assert!(step.back.iter().all(|to| flow.step(to).is_some()), "{step:?}");
        let (mut state, mut last_run) = (State { pipeline_step: step.name.clone(), ..started.clone() }, None);
        for later in &flow.steps[number..] {
            assert_eq!(state.pipeline_step, later.name);
            state = go_on(&state, settings, &mut last_run).unwrap();
        }
        assert!(state.is_idle() && state.active_phase().is_none(), "{state:?}");
    }
}

#[test]
fn whatever_the_policy_accepts_reaches_idle_from_every_step() {
    let config = Config { cases: 2_000, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..Config::default() };
    let (refused, long) = (Cell::new(0), Cell::new(0));
    let outcome = TestRunner::new(config).run(&policy(), |policy| {
        match accepted(&policy) {
            Some(settings) => {
                assert_every_step_reaches_idle("own", &settings);
                long.set(long.get() + usize::from(policy.matches("[[").count() > 2));
            }
            None => refused.set(refused.get() + 1),
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(refused.get() > 200 && long.get() > 50, "{refused:?} were refused, and {long:?} had three steps or more");
}

#[test]
fn so_do_the_built_in_flows() {
    let settings = WorkflowSettings::default();
    settings.flows.names().for_each(|name| assert_every_step_reaches_idle(name, &settings));
}
