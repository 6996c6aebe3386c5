//! `interlock validate`

mod changes;
mod coverage;
mod jobs;
mod rows;

use crate::report::Report;
use crate::runner::TimeLimit;
use changes::ChangeSet;
use clap::ValueEnum;
use config::Note;
use jobs::Jobs;
use model::Result;
use model::text::counted;
use policies::Policies;
use rows::{ReportRow, ReportSection};
use serde_json::json;
use system::Machine;
use validate::commands::{Job, Root, ValidatorCommand};
use validate::source::SourceFile;
use validate::{security, wiring};

#[derive(clap::Args)]
pub(crate) struct ValidateArguments {
    #[arg(value_enum, ignore_case = true, default_value = "all")]
    validator: Validator,
    /// Look at what changed since the branch left this commit; by default, since it left the default branch
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// Take every file for new
    #[arg(long, conflicts_with = "base")]
    all_files: bool,
    #[command(flatten)]
    limit: TimeLimit,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Validator {
    /// Secrets and unsafe patterns in changed files; gitleaks and the dependency audit
    Security,
    /// The tests, the coverage floor, and changed functions that no test ran
    #[value(alias = "test")]
    Tests,
    /// Hints at new code that isn't wired in
    Architecture,
    /// Build, test, lint, format and audit
    Ci,
    All,
}

pub(crate) fn run(arguments: &ValidateArguments, machine: &Machine) -> Result<Report> {
    let machine = &Machine::at(Some(machine.require_project()?), machine.environment.clone())?;
    let (root, policies) = (&machine.project.root, Policies::load(machine));
    // Before any command has left files behind.
    let base = if arguments.all_files { None } else { changes::base(root, arguments.base.as_deref())? };
    let changes = ChangeSet::since(base, root, &policies.validate)?;
    let mut jobs = Jobs::new(&policies, machine, arguments.limit);

    let mut sections = Vec::new();
    let section =
        |name, rows: Vec<ReportRow>| ReportSection::new(name, policy_gap(&policies).into_iter().chain(rows).collect());
    let is_wanted = |validator| [validator, Validator::All].contains(&arguments.validator);
    if is_wanted(Validator::Security) {
        sections.push(section("security", security(&changes, &mut jobs)?));
    }
    if is_wanted(Validator::Tests) {
        sections.push(section("tests", tests(&changes, &mut jobs)?));
    }
    if is_wanted(Validator::Architecture) {
        sections.push(section("architecture", architecture(&changes)));
    }
    if is_wanted(Validator::Ci) {
        sections.push(section("ci", jobs.rows(&Job::CI)?));
    }

    let warnings = crate::policy::warnings(&policies);
    let parts = [changes.summary()].into_iter().chain(warnings.clone()).chain(sections.iter().map(ReportSection::text));
    let has_failed = sections.iter().any(ReportSection::fails);
    let paths: Vec<&str> = changes.files.iter().map(|change| change.now.path.as_str()).collect();
    let json = json!({
        "ok": !has_failed,
        "base": changes.base.as_ref().map(|base| &base.commit),
        "changedFiles": paths,
        "validators": sections,
        "warnings": warnings.iter().flat_map(|lines| lines.lines()).collect::<Vec<_>>(),
    });
    Ok(Report::new(parts.collect::<Vec<_>>().join("\n\n"), json).failing_if(has_failed))
}

/// The commands of `checks run`.
pub(crate) fn for_gate(policies: &Policies, machine: &Machine, limit: TimeLimit) -> Vec<(Job, ValidatorCommand)> {
    validate::commands::for_gate(&policies.validate, &Jobs::new(policies, machine, limit))
}

/// A mistyped command or floor must not let a change through on the defaults.
pub(crate) fn has_policy_gap(policies: &Policies) -> bool {
    let loses_file = |note: &&Note| {
        let is_managed = note.file.as_os_str() == model::MANAGED_POLICY;
        !is_managed && (note.line.is_none() || note.text.starts_with("not valid TOML"))
    };
    policies.validate.has_mistake || policies.notes_with(config::NoteStatus::Invalid).iter().any(loses_file)
}

fn policy_gap(policies: &Policies) -> Option<ReportRow> {
    has_policy_gap(policies).then(|| ReportRow {
        is_required: true,
        ..ReportRow::not_run("the policy's own checks", "mend what the warning names")
    })
}

fn security(changes: &ChangeSet, jobs: &mut Jobs) -> Result<Vec<ReportRow>> {
    let scan = security::scan(&changes.files);
    let mut detail = format!("{} scanned.", counted(changes.files.len(), "file"));
    if scan.waived > 0 {
        detail += &format!(" Comments waive {}.", counted(scan.waived, "finding"));
    }
    let foreign = changes.paths_where(security::lacks_patterns);
    if scan.findings.is_empty() && changes.unread.is_empty() && foreign.is_empty() {
        detail += " No security issues found.";
    }
    let mut rows = vec![ReportRow::of_findings("secrets and patterns", detail, scan.findings)];
    rows.extend(ReportRow::of_skipped("files that can't be scanned", &changes.unread));
    rows.extend(ReportRow::of_skipped("patterns in other languages", &foreign));
    rows.extend(gitleaks(changes, jobs)?);
    rows.extend(jobs.rows(&[Job::Audit])?);
    Ok(rows)
}

/// It reads git's patches, so it also finds a secret that a later commit removed.
fn gitleaks(changes: &ChangeSet, jobs: &mut Jobs) -> Result<Vec<ReportRow>> {
    let commits = match &changes.base {
        _ if !jobs.can_run("gitleaks") => return Ok(vec![ReportRow::not_run("gitleaks", "it is not installed")]),
        _ if !changes.root.join(".git").exists() => return Ok(vec![ReportRow::not_run("gitleaks", "it needs git")]),
        Some(base) if base.is_head => None,
        Some(base) => Some(format!("detect --log-opts={}..HEAD", base.commit)),
        None => Some("detect".into()),
    };
    let scans = commits
        .map(|verb| ("gitleaks, commits", verb))
        .into_iter()
        .chain([("gitleaks, staged", "protect --staged".into()), ("gitleaks, unstaged", "protect".into())]);
    let command = |verb| {
        ValidatorCommand::usual(
            &format!("gitleaks {verb} --redact --verbose --no-banner"),
            &["unknown flag", "unknown command"],
        )
    };
    scans.map(|(name, verb)| jobs.run(name, &command(verb))).collect()
}

fn tests(changes: &ChangeSet, jobs: &mut Jobs) -> Result<Vec<ReportRow>> {
    let began = std::time::SystemTime::now();
    let mut rows = jobs.rows(&[Job::Test, Job::Contract, Job::EndToEnd])?;
    rows.extend(coverage::rows(changes, began, jobs)?);
    Ok(rows)
}

fn architecture(changes: &ChangeSet) -> Vec<ReportRow> {
    let (new, project) = (wiring::new_definitions(&changes.files), changes.project());
    let symbols = counted(new.len(), "new symbol");
    let files = counted(changes.files.iter().filter(|change| change.before.is_none()).count(), "new file");
    let mut rows = vec![
        ReportRow::of_findings("callers", &symbols, wiring::uncalled(&new, &project)),
        ReportRow::of_findings("type names", &symbols, wiring::duplicate_types(&new, &project)),
        ReportRow::of_findings("modules", files, wiring::unused_modules(&changes.files, &project)),
    ];
    rows.extend(ReportRow::of_skipped("files that can't be searched", &changes.unread));
    rows.extend(ReportRow::of_skipped("code in other languages", &changes.paths_where(SourceFile::hides_definitions)));
    rows
}
