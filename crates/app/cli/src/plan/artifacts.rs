//! `interlock plan new` and `check`

use super::phase_files;
use crate::input;
use crate::report::Report;
use clap::Args;
use model::Result;
use planning::artifact::{ArtifactFlaw, ArtifactId, ArtifactKind, DraftRequest};
use planning::pause::PauseMode;
use planning::risk::RiskLevel;
use planning::tier::Complexity;
use policies::Policies;
use serde_json::json;
use std::path::{Path, PathBuf};
use store::{Checkout, Plans};
use system::{Machine, files};

#[derive(Args)]
pub(crate) struct NewFlags {
    /// scope, research, design or plan
    kind: ArtifactKind,
    #[arg(long, allow_hyphen_values = true, value_parser = input::words)]
    title: String,
    /// The artifact of the phase before, whose ids, mode and findings carry over
    #[arg(long, value_name = "ID")]
    from: Option<ArtifactId>,
    /// Start this artifact over under the same id; its old text is kept in .interlock/replaced
    #[arg(long, value_name = "ID")]
    reuse: Option<ArtifactId>,
    /// detailed, smart or autopilot
    #[arg(long)]
    mode: Option<PauseMode>,
    /// LOW, MEDIUM, HIGH or CRITICAL; by default the earlier artifact's, or else the title's
    #[arg(long)]
    risk: Option<RiskLevel>,
    /// For a design or a plan: TRIVIAL, LOW, MEDIUM, HIGH or VERY_HIGH
    #[arg(long)]
    complexity: Option<Complexity>,
    /// For a plan: fast, standard, deep or auto
    #[arg(long, visible_alias = "tier")]
    preference: Option<String>,
}

pub(super) fn new(flags: NewFlags, machine: &Machine) -> Result<Report> {
    let NewFlags { kind, title, from, reuse, mode, risk, complexity, preference } = flags;
    let (plans, policies) = (Plans { root: machine.require_project()? }, Policies::load(machine));
    let checkout = Checkout::or_project(machine)?;
    let due = checkout.due_phase_file(&Policies::load_for(&checkout, machine).workflow);
    let mut request = DraftRequest { kind, title, from, reuse, mode, risk, complexity, preference, phase: None };
    let place = phase_files::place(&mut request, due.clone(), &plans)?;
    let mut draft = request.draft(&policies.planning.vocabulary, &|id| plans.get(id))?;
    draft.warnings.extend(due.filter(|_| place.is_none()).map(|due| phase_files::warning(&due, &plans)));
    let report = match &request.reuse {
        None => plans.add(&draft, place.as_deref(), &checkout).map(|(id, path)| made(&id, &path))?,
        Some(id) => {
            let (path, copy) = plans.replace(id, &draft, &checkout)?;
            let mut report = made(id, &path).with("replaced", copy.to_string_lossy());
            report.text += &format!("\nIts old text is in {}", copy.display());
            report
        }
    };
    Ok(report.warning_of(draft.warnings))
}

fn made(id: &ArtifactId, path: &Path) -> Report {
    let (id, path) = (id.to_string(), path.to_string_lossy());
    Report::new(format!("id:   {id}\npath: {path}"), json!({ "id": id, "path": path }))
}

/// A path, or failing that an id.
pub(super) fn locate(file: &Path, plans: &Plans) -> Result<PathBuf> {
    match file.to_string_lossy().parse() {
        _ if file.exists() => Ok(files::real_path(file)),
        Ok(id) => plans.find(&id),
        Err(_) => Err(files::cannot("read", file)("there is no such file")),
    }
}

pub(super) fn check(file: &Path, machine: &Machine) -> Result<Report> {
    let plans = Plans { root: &machine.project.root };
    let path = locate(file, &plans)?;
    let (name, findings) = (plans.name(&path), plans.check(&path));
    let has_failed = findings.iter().any(ArtifactFlaw::is_error);
    let lines: String = findings.iter().map(|finding| format!("{finding}\n")).collect();
    let text = format!("{lines}{name} {}", if has_failed { "fails the check" } else { "passes the check" });
    Ok(Report::new(text, json!({ "file": name, "ok": !has_failed, "findings": findings })).failing_if(has_failed))
}
