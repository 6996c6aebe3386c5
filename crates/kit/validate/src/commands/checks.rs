//! The one set of commands behind `checks run` and `validate ci`.

use super::{Job, Root, ValidatorCommand, for_job};
use crate::ValidateSettings;

/// The jobs that do what is `wanted`. The policy's list of checks stands in for each usual command but the audit.
pub fn jobs_for(wanted: &[Job], settings: &ValidateSettings) -> Vec<Job> {
    let has_list = !settings.checks.is_empty();
    let is_replaced = |job| has_list && job != Job::Audit && Job::CI.contains(&job) && settings.named(job).is_none();
    let mut jobs = Vec::new();
    for job in wanted.iter().map(|&job| if is_replaced(job) { Job::Checks } else { job }) {
        if !jobs.contains(&job) && (has_list || job != Job::Checks) {
            jobs.push(job);
        }
    }
    jobs
}

/// What a workflow's step waits for: `validate ci`, less the tools that the project never asked for. Code that fails
/// those may be right by the project's own rules, and would never get through.
pub fn for_gate(settings: &ValidateSettings, root: &dyn Root) -> Vec<(Job, ValidatorCommand)> {
    let mut commands: Vec<(Job, ValidatorCommand)> = Vec::new();
    for job in jobs_for(&Job::CI, settings) {
        for command in for_job(job, settings, root).unwrap_or_default() {
            let is_unasked = !command.is_required && (command.is_guess || job == Job::Audit);
            let is_repeat = job != Job::Checks && commands.iter().any(|(_, it)| it.check.argv == command.check.argv);
            if !is_unasked && !is_repeat {
                commands.push((job, command));
            }
        }
    }
    commands
}
