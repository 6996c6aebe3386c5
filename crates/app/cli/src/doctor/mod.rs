//! `interlock doctor`: whether the guard would really work here, proved by running it as the client would.

mod clients;
mod managed_policy;
mod surroundings;

use crate::agents::AgentFlag;
use crate::report::Report;
use crate::styled::{BAD, CAUTION, GOOD, STRONG, Styled, styled};
use model::text::counted;
use model::{Checkup, Diagnosis, Health, Verdict};
use policies::{Policies, Situation};
use serde_json::json;
use std::path::Path;
use system::Machine;

const RISKY: [&str; 4] = ["git push --force origin main", "interlock uninstall", "npm publish", "interlock trust"];

pub(crate) fn run(agents: &AgentFlag, plugin_dir: Option<&Path>, machine: &Machine) -> Report {
    let mut checkup = Checkup::default();
    let policies = Policies::load(machine);
    clients::check(agents, plugin_dir, risky_command(&policies, machine), machine, &mut checkup);
    managed_policy::check(&policies, &mut checkup);
    surroundings::check(&policies, machine, &mut checkup);

    let (problems, warnings) = (checkup.count(Health::Problem), checkup.count(Health::Warning));
    let verdict = match problems {
        0 => styled(GOOD.bold(), "The guard works"),
        _ => styled(BAD.bold(), "The guard would NOT work as it should"),
    };
    let counts = format!(": {}, {}.", counted(problems, "problem"), counted(warnings, "warning"));
    let text = Styled::join(checkup.diagnoses.iter().map(line), "\n") + "\n\n" + verdict + counts;
    Report::styled(text, json!({ "working": problems == 0, "checks": checkup.diagnoses })).failing_if(problems > 0)
}

fn line(diagnosis: &Diagnosis) -> Styled {
    let (style, label) = match diagnosis.status {
        Health::Ok => (GOOD, "ok"),
        Health::Warning => (CAUTION, "warning"),
        Health::Problem => (BAD.bold(), "PROBLEM"),
    };
    let line = styled(style, format!("{label:<8} ")) + &diagnosis.message;
    match &diagnosis.cure {
        Some(cure) => line + "\n         " + styled(STRONG, "cure: ") + cure,
        None => line,
    }
}

/// A command that the user's policy stops, with which to try the hooks.
fn risky_command(policies: &Policies, machine: &Machine) -> &'static str {
    let situation = Situation::of_the_past(policies, machine);
    let is_stopped = |command: &&str| situation.decide_command(command).is_ok_and(|it| it.verdict() > Verdict::Pass);
    RISKY.into_iter().find(is_stopped).unwrap_or_default()
}
