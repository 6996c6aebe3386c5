//! Notes which artifacts a call writes. By its time alone, one that is written with the same text again looks like one
//! that `touch` or `git stash pop` has been over.

use judge::{Judgement, Part};
use model::{Action, Target, Writing};
use std::path::Path;
use store::Checkout;
use system::Machine;
use workflow::FOLDER;

/// Before a call that may run. Where this can't be saved, the artifact counts only with another text.
pub(super) fn note_writes(judgement: &Judgement, machine: &Machine) {
    let parts = judgement.parts.iter().filter(|part| part.family != Some("git"));
    for path in parts.flat_map(files_written) {
        let root = path.ancestors().find(|folder| folder.ends_with(FOLDER)).and_then(Path::parent);
        if let Some(checkout) = root.and_then(|root| Checkout::find_from(&machine.project, root, machine)) {
            let _ = checkout.note_rewrite(path);
        }
    }
}

fn files_written(part: &Part) -> impl Iterator<Item = &Path> {
    part.effects.iter().filter_map(|access| match (&access.target, access.action) {
        (Target::Path(path), Action::Write) if part.writing(&access.target) == Writing::Replaces => {
            Some(path.as_path())
        }
        _ => None,
    })
}
