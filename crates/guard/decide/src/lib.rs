//! The one place that decides: a [`Call`] in, an [`Outcome`] out. It changes nothing on the machine.

mod outcome;
pub mod watchdog;

pub use outcome::Outcome;

use judge::{Conduct, Finding, Judgement, OwnCommand, Policy, Scripts};
use model::{Call, Intent, Result, World};
use std::sync::Arc;
use std::time::Duration;

const LONGEST_JUDGING: Duration = Duration::from_secs(2);

/// An objection that depends on more than the call, such as the workflow's step. It sees what the call would do.
pub type Check<'a> = &'a dyn Fn(&Call, &Judgement) -> Vec<Finding>;

/// What the judge needs beside the call.
pub struct Guard<'a, W> {
    pub policy: &'a Arc<Policy>,
    pub world: &'a W,
    /// The world in which the managed policy judges, if there is one.
    pub for_managed: fn(&W) -> W,
    /// Says what a command of Interlock's own CLI does.
    pub describe: fn(&OwnCommand, &W) -> Conduct,
}

/// The strictest finding wins. Of several refusals, the judge's comes first, and then those of `checks` in their order.
pub fn decide<W: World + Clone + Send + 'static>(call: &Call, guard: &Guard<W>, checks: &[Check]) -> Result<Outcome> {
    let mut judgement = judge_in_time(call, guard)?;
    if let Some(policy) = guard.policy.managed() {
        let world = &(guard.for_managed)(guard.world);
        policy.impose(judge_in_time(call, &Guard { policy, world, ..*guard })?, &mut judgement);
    }
    let findings = checks.iter().flat_map(|check| check(call, &judgement)).collect();
    Ok(Outcome::new(judgement, findings))
}

/// A command that takes too long to judge is held. If its scripts take too long, it is judged without the slow ones.
fn judge_in_time<W: World + Clone + Send + 'static>(call: &Call, guard: &Guard<W>) -> Result<Judgement> {
    let describe = guard.describe;
    let judge = move |call: &Call, policy: &Policy, world: &W, scripts: Scripts| {
        judge::judge_with(call, policy, world, &|own| describe(own, world), scripts)
    };
    let within = |limit: Duration, scripts: Scripts| {
        let (call, policy, world) = (call.clone(), Arc::clone(guard.policy), guard.world.clone());
        watchdog::within(limit, move || judge(&call, &policy, &world, scripts))
    };
    let first = match &call.intent {
        Intent::Shell { command } if shell::could_be_slow(command) => within(LONGEST_JUDGING, Scripts::Quick)?
            .unwrap_or_else(|| judge::unreadable(command, "reading it takes over 2 s", guard.policy)),
        _ => judge(call, guard.policy, guard.world, Scripts::Quick),
    };
    if !first.has_skipped_scripts {
        return Ok(first);
    }
    Ok(within(LONGEST_JUDGING, Scripts::All)?.unwrap_or(first))
}

#[cfg(test)]
mod tests {
    use super::*;
    use judge::{CheckRule, Rule};
    use model::fake::FakeWorld;
    use model::{Problem, Verdict};

    const FIRST: Rule = CheckRule { id: "first", ..CheckRule::DENY }.rule();
    const SECOND: Rule = CheckRule { id: "second", ..CheckRule::DENY }.rule();
    const ASKS: Rule = CheckRule { id: "asks", ..CheckRule::HOLD }.rule();

    #[test]
    fn the_strictest_finding_wins_and_then_the_earliest() {
        let first: Check = &|_, _| vec![Finding::refusal(&FIRST, Problem::new("no"))];
        let second: Check = &|_, _| vec![Finding::refusal(&SECOND, Problem::new("no"))];
        let asks: Check = &|_, _| vec![Finding::hold(&ASKS, 0)];
        let guard = Guard {
            policy: &Arc::default(),
            world: &FakeWorld::default(),
            for_managed: Clone::clone,
            describe: |_, _| Conduct::default(),
        };
        for (command, checks, verdict, rule) in [
            ("ls", &[][..], Verdict::Pass, None),
            ("ls", &[asks], Verdict::Hold, Some("asks")),
            ("git push -f", &[asks], Verdict::Hold, Some("git.push-force")),
            ("git push -f", &[asks, first, second], Verdict::Deny, Some("first")),
            ("rm -rf ~", &[first], Verdict::Deny, Some("files.wipe-system")),
        ] {
            let call = Call::new("Bash", Intent::Shell { command: command.into() }, FakeWorld::PROJECT.as_ref());
            let outcome = decide(&call, &guard, checks).unwrap();
            assert_eq!((outcome.verdict(), outcome.objection().map(|it| it.rule.id)), (verdict, rule), "{command}");
        }
    }
}
