//! Keeps backups, and everything of the local scope, out of commits, through the repository's own `info/exclude`.

use super::destination::{Destination, InstallScope};
use super::manifest::Manifest;
use model::Result;
use model::text::one_line;
use std::path::Path;
use system::{Machine, files};

/// Makes this checkout's patterns match the files that both of its scopes now have.
pub(super) fn refresh(destination: &Destination, machine: &Machine) -> Result<()> {
    let (Some(sibling), Some(git)) = (destination.sibling(), machine.project.shared_git_folder()) else {
        return Ok(());
    };
    let (local, project) =
        if destination.scope == InstallScope::Local { (destination, &sibling) } else { (&sibling, destination) };
    let mut paths = vec![project.backup(), local.backup(), local.manifest()];
    if local.manifest().exists() {
        paths.push(local.settings());
    }
    // The skills that the project scope has too are there to be committed.
    let (shared, own) = (Manifest::read(&project.manifest())?.files, Manifest::read(&local.manifest())?.files);
    paths.extend(own.keys().filter(|name| !shared.contains_key(*name)).map(|name| local.folder.join(name)));
    // The file is shared by all worktrees, so each marks its own patterns.
    let heading = format!("# interlock install, in {}", one_line(&machine.project.root.to_string_lossy(), 4_096));
    let patterns =
        paths.iter().filter(|path| path.exists()).filter_map(|path| path.strip_prefix(&machine.project.root).ok());
    let added: String =
        patterns.map(|path| format!("{heading}\n/{}\n", one_line(&path.to_string_lossy(), 4_096))).collect();
    replace(&git.join("info/exclude"), &heading, &added)
}

fn replace(path: &Path, heading: &str, added: &str) -> Result<()> {
    let before = files::read_exact(path)?.unwrap_or_default();
    let mut lines = before.split_inclusive('\n');
    let mut after = String::new();
    while let Some(line) = lines.next() {
        if line.trim_end() == heading {
            lines.next();
        } else {
            after.push_str(line);
        }
    }
    if !added.is_empty() && !after.is_empty() && !after.ends_with('\n') {
        after.push('\n');
    }
    after += added;
    if after == before { Ok(()) } else { files::write(path, &after) }
}
