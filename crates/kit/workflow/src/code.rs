//! Which paths are a project's code. The stage gate and the no-code modes both go by this.

use crate::{FOLDER, WorkflowSettings};
use model::paths::matches_glob;
use model::text::one_line;
use model::{Access, Action, Entry, Target, World};
use std::path::Path;

/// `inside` is the access's path from the root of its checkout.
pub fn changes_code(access: &Access, inside: &Path, settings: &WorkflowSettings, world: &dyn World) -> bool {
    let path = access.target.spelled();
    let is_needless_folder = || {
        world.entry(&path) == Entry::Folder
            || settings.always_writable().iter().any(|glob| Path::new(glob).starts_with(inside))
    };
    let is_free = !access.action.changes()
        // What `info/exclude` lists is ignored, and so would be free.
        || (top(inside) == ".git" && !inside.ends_with("info/exclude"))
        || is_interlocks(inside)
        || settings.is_always_writable(inside)
        || (access.action == Action::MakeFolder && is_needless_folder())
        // These two spawn git, so they come last.
        || world.is_ignored(&path)
        || world.has_conflicts(&path);
    !is_free
}

/// In any letter case, since macOS finds a folder under all of them.
fn top(inside: &Path) -> String {
    inside.iter().next().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Also as `.inter*`.
pub(crate) fn is_interlocks(inside: &Path) -> bool {
    top(inside).starts_with('.') && matches_glob(&top(inside), Path::new(FOLDER))
}

pub fn shown(inside: &Path) -> String {
    let shown = one_line(&inside.to_string_lossy().replace(&format!("**/{}", Target::GAP), "**"), 150);
    if shown.is_empty() { "./".into() } else { shown }
}
