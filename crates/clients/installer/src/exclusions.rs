//! Keeps files out of commits, through the repository's own `info/exclude`.

use model::Result;
use model::text::one_line;
use std::path::{Path, PathBuf};
use system::{Machine, files};

/// Makes the patterns that `command` has in this checkout match those of `paths` that exist.
pub fn refresh(command: &str, paths: &[PathBuf], machine: &Machine) -> Result<()> {
    let Some(git) = machine.project.shared_git_folder() else { return Ok(()) };
    // The file is shared by all worktrees, so each marks its own patterns.
    let heading = format!("# {command}, in {}", one_line(&machine.project.root.to_string_lossy(), 4_096));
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
