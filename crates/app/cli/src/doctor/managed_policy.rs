//! Whether the managed policy reaches every user, and only root can change it.

use config::{Note, NoteStatus};
use model::text::counted;
use model::{Checkup, Health, MANAGED_POLICY};
use policies::Policies;
use std::path::Path;
use system::machine_wide;

/// Its bad entries are listed with those of the other files.
pub(super) fn check(policies: &Policies, checkup: &mut Checkup) {
    let path = Path::new(MANAGED_POLICY);
    let notes: Vec<&Note> = policies.notes.iter().filter(|note| note.file == path).collect();
    if notes.iter().any(|note| note.line.is_none()) {
        let fault = format!("the managed policy, {MANAGED_POLICY}, can't be read, so none of it applies");
        return checkup.add(Health::Problem, fault, "ask your administrator");
    }
    if !path.exists() {
        return;
    }
    let applied = notes.iter().filter(|note| note.status == NoteStatus::Applied).count();
    checkup.ok(format!("the managed policy, {MANAGED_POLICY}, applies {}", counted(applied, "setting")));
    if let Some(part) = machine_wide::closed_part(path) {
        let fault = format!("{} is closed to other users, so the managed policy doesn't bind them", part.display());
        checkup.add(Health::Problem, fault, "let everyone read it");
    }
    if let Some(part) = machine_wide::changeable_part(path) {
        let fault = format!("a user other than root can change the managed policy, through {}", part.display());
        checkup.add(Health::Warning, fault, "let only root write it");
    }
    for note in policies.notes_with(NoteStatus::Overruled) {
        checkup.add(Health::Warning, format!("the managed policy overrules {note}"), "remove that entry");
    }
}
