//! In the workflow, `plan new` writes the step's own `research.md` or `plan.md`, and no second set in `docs/plans`.

use model::{Problem, Result};
use planning::artifact::{ArtifactId, ArtifactKind, DraftRequest};
use std::path::PathBuf;
use store::{PhaseFile, Plans};

/// Where the artifact goes, if that is in the phase. The request is then completed for that place.
pub(super) fn place(request: &mut DraftRequest, due: Option<PhaseFile>, plans: &Plans) -> Result<Option<PathBuf>> {
    let due = due.filter(|due| due.kind == request.kind);
    let is_in_phase = |id: &ArtifactId| plans.find(id).map(|path| path.starts_with(plans.phases()));
    let due = match (&request.reuse, &request.from) {
        (Some(id), _) if id.kind == request.kind && is_in_phase(id)? => {
            // The gate keeps a plan as it was signed off, and this must be no way around that.
            let elsewhen = || Problem::new(format!("{id} is a phase's {}, which only its own step rewrites", id.kind));
            Some(due.filter(|due| plans.find(id).is_ok_and(|path| path == due.path)).ok_or_else(elsewhen)?)
        }
        (Some(_), _) => None,
        // A chain that began in `docs/plans` stays there.
        (None, Some(from)) if !is_in_phase(from)? => None,
        (None, _) => due,
    };
    let Some(due) = due else { return Ok(None) };
    if request.kind == ArtifactKind::Plan && request.from.is_none() {
        let mut research = plans.list(ArtifactKind::Research)?.into_iter();
        request.from = research.find(|(_, path)| path.parent() == due.path.parent()).map(|(id, _)| id);
    }
    request.phase = Some(due.phase);
    Ok(Some(due.path))
}

/// For an artifact that goes to `docs/plans` while the workflow's step waits for its own.
pub(super) fn warning(due: &PhaseFile, plans: &Plans) -> String {
    let (file, kind) = (plans.name(&due.path), due.kind);
    format!(
        "this lies beside the workflow, whose step needs {file}; `interlock plan new {kind}` with no `--from` writes that"
    )
}
