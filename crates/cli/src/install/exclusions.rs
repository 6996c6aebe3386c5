//! Keeps backups, and everything of the local scope, out of commits, through the repository's own `info/exclude`.

use super::manifest::Manifest;
use super::scope::{Scope, Target};
use model::Result;
use std::path::PathBuf;
use system::{Machine, files};

pub(super) fn add(target: &Target, manifest: &Manifest, machine: &Machine) -> Result<()> {
    let mut paths: Vec<PathBuf> = target.backup().exists().then(|| target.backup()).into_iter().collect();
    if target.scope == Scope::Local {
        paths.extend([target.settings(), target.manifest()]);
        // With the project scope installed too, the skills are there to be committed.
        if !target.sibling().is_some_and(|project| project.manifest().exists()) {
            paths.extend(manifest.files.keys().map(|name| target.folder.join(name)));
        }
    }
    let patterns = paths.iter().filter_map(|path| path.strip_prefix(&machine.project.root).ok());
    rewrite(target, machine, patterns.map(|path| format!("{}\n/{}\n", heading(target), path.display())).collect())
}

pub(super) fn remove(target: &Target, machine: &Machine) -> Result<()> {
    rewrite(target, machine, String::new())
}

/// The comment above each pattern that this scope added.
fn heading(target: &Target) -> &'static str {
    if target.scope == Scope::Local { "# interlock install --local" } else { "# interlock install" }
}

fn rewrite(target: &Target, machine: &Machine, added: String) -> Result<()> {
    let Some(git) = machine.project.shared_git_folder().filter(|_| target.scope != Scope::User) else { return Ok(()) };
    let path = git.join("info/exclude");
    let before = files::read_exact(&path)?.unwrap_or_default();
    let mut lines = before.split_inclusive('\n');
    let mut after = String::new();
    while let Some(line) = lines.next() {
        if line.trim_end() == heading(target) {
            lines.next();
        } else {
            after.push_str(line);
        }
    }
    after.extend((!added.is_empty() && !after.is_empty() && !after.ends_with('\n')).then_some('\n'));
    after += &added;
    if after == before { Ok(()) } else { files::write(&path, &after) }
}
