use crate::policies;
use config::NoteStatus;
use interlock_policies::{Policies, policy_schema};

const FLOW: &str = "flows.docs.steps = [{ name = 'draft', writes = ['docs/**'] }]";

/// Each row is a managed entry, and one of the user's that would take its force away.
const OVERRULED: &[(&str, &str)] = &[
    ("approvals.mode = 'dialog'", "approvals.mode = 'prompt'"),
    ("approvals.log_passes = true", "approvals.log_passes = false"),
    ("undo.days = 30", "undo.days = 1"),
    ("undo.max_megabytes = 100", "undo.max_megabytes = 99999"),
    ("secrets.mask = true", "[Secrets]\nMASK = false"),
    ("secrets.mask = true", "secrets = { mask = false }"),
    ("workflow.oversight = 'sign-off'", "workflow.oversight = 'Autopilot'"),
    ("verdicts.'workflow.*' = 'hold'", "workflow.oversight = 'autopilot'"),
    ("preset = 'standard'", "workflow.oversight = 'autopilot'"),
    ("workflow.always_writable = ['docs/**']", "workflow.always_writable = ['docs/**', 'src/**']"),
    ("workflow.tests = ['checks/**']", "workflow.tests = ['**']"),
    ("workflow.flows = ['tdd']", "workflow.tests = ['**']"),
    ("workflow.flows = ['full']", "workflow.always_writable = ['**']"),
    (FLOW, "flows.docs.steps = [{ name = 'draft', writes = ['code'] }]"),
    (FLOW, "workflow.always_writable = ['**']"),
    ("context.budget = 100000", "context.budget = 900000"),
    ("context.read_cache = false", "context.read_cache = true"),
    ("handoff.self_invoke = false", "handoff.self_invoke = true"),
    ("handoff.launcher = []", "handoff.launcher = ['sh', '-c', '{command}']"),
    ("agents.auditor.tools = ['Read']", "agents.auditor.tools = ['*']"),
    ("agents.explore.tools = ['Read']", "[agents.Explore]\ntools = ['Read']\nread_only = false"),
    ("delegation.max_spawn_depth = 0", "delegation.max_spawn_depth = 3"),
    ("delegation.max_concurrent_children = 2", "delegation.max_concurrent_children = 9"),
    ("validate.test = 'make test'", "validate.test = false"),
    ("validate.test = 'make test'", "validate.ignore = ['**']"),
    ("validate.ignore = ['vendor']", "validate.ignore = ['src']"),
    ("validate.coverage_floor = 90", "validate.coverage_floor = 0"),
    ("validate.lcov = 'lcov.info'", "validate.lcov = 'full.info'"),
    ("muninn.vault = 'company'", "muninn.vault = 'mine'"),
    ("planning.questions = 'tool'", "planning.questions = 'inline'"),
    ("planning.add_words.security = ['badge']", "planning.remove_words = ['badge']"),
    ("planning.remove_words = ['data']", "planning.remove_words = ['password']"),
];

/// The user's entry is as strict, or is about something else.
const APPLIED: &[(&str, &str)] = &[
    ("secrets.mask = false", "secrets.mask = true"),
    ("secrets.mask = true", "undo.days = 1"),
    ("approvals.notify = ['page', 'security']", "approvals.notify = ['true']"),
    ("undo.days = 30", "undo.days = 30"),
    ("approvals.log_passes = false", "approvals.log_passes = true"),
    ("workflow.oversight = 'autopilot'", "workflow.oversight = 'sign-off'"),
    ("verdicts.'git.*' = 'hold'", "workflow.oversight = 'autopilot'"),
    ("workflow.always_writable = ['docs/**', 'specs/**']", "workflow.always_writable = ['docs/**']"),
    ("workflow.checks = ['make test']", "workflow.checks = ['make lint']"),
    ("workflow.flows = ['full']", "workflow.flows = ['full', 'quick']"),
    (FLOW, "flows.mine.steps = [{ name = 'draft', writes = ['code'] }]"),
    ("handoff.self_invoke = true", "handoff.self_invoke = false"),
    ("agents.auditor.tools = ['Read']", "agents.writer.tools = ['Write']"),
    ("delegation.max_spawn_depth = 2", "delegation.max_spawn_depth = 1"),
    ("validate.coverage_floor = 80", "validate.coverage_floor = 95"),
    ("validate.test = 'make test'", "validate.lint = 'make lint'"),
    ("planning.add_words.security = ['badge']", "planning.add_words.security = ['door']"),
];

fn statuses(policies: &Policies) -> Vec<NoteStatus> {
    policies.notes.iter().map(|note| note.status).collect()
}

fn settings(policies: Policies) -> String {
    let mut policies = policies;
    policies.notes.clear();
    format!("{policies:?}")
}

#[test]
fn a_setting_that_would_loosen_a_managed_one_changes_nothing() {
    for (managed, users) in OVERRULED {
        let together = policies(managed, users);
        assert_eq!(statuses(&together), [NoteStatus::Applied, NoteStatus::Overruled], "{managed} | {users}");
        assert_eq!(settings(together), settings(policies(managed, "")), "{managed} | {users}");
    }
}

#[test]
fn any_other_applies() {
    for (managed, users) in APPLIED {
        assert_eq!(statuses(&policies(managed, users)), [NoteStatus::Applied; 2], "{managed} | {users}");
    }
    let notifiers = policies("approvals.notify = ['page']", "approvals.notify = ['true']").approvals.notifiers;
    assert_eq!(notifiers.iter().map(|it| it.program.as_str()).collect::<Vec<_>>(), ["page", "true"]);
    let wider = "workflow.flows = ['full', 'quick', 'mine']\nflows.mine.steps = [{ name = 'all', writes = ['code'] }]";
    assert_eq!(policies("workflow.flows = ['full']", wider).workflow.flows.startable(), ["full"]);
    let checks = policies("workflow.checks = ['make test']", "workflow.checks = ['make lint']").workflow.checks;
    assert_eq!(checks.iter().map(|check| check.command()).collect::<Vec<_>>(), ["make test", "make lint"]);
}

#[test]
fn every_setting_of_the_schema_has_a_row() {
    let schema = policy_schema();
    let sections = schema["properties"].as_object().unwrap().iter();
    for (section, inner) in sections.filter(|(name, _)| !["preset", "verdicts", "rule"].contains(&name.as_str())) {
        let has_row = |key: &str| OVERRULED.iter().chain(APPLIED).any(|(managed, _)| managed.starts_with(key));
        assert!(has_row(section), "{section}");
        // The validators' jobs are all read alike.
        let keys = inner["properties"].as_object().into_iter().flatten().filter(|_| section != "validate");
        keys.for_each(|(key, _)| assert!(has_row(&format!("{section}.{key}")), "{section}.{key}"));
    }
}
