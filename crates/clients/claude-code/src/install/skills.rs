//! The skills and agents, which are embedded so that installing needs no checkout. One that the user wrote or edited is theirs.

use super::manifest::{Extent, Manifest};
use installer::{Changes, remove_empty_folders};
use model::{Fingerprint, Result};
use restraints::Registry;
use std::collections::BTreeMap;
use std::path::Path;
use system::files;

macro_rules! embedded {
    ($($path:literal),* $(,)?) => { &[$(($path, include_str!(concat!("../../../../../", $path)))),*] };
}

const FILES: &[(&str, &str)] = embedded![
    "agents/architecture-validator.md",
    "agents/ci-validator.md",
    "agents/code-review.md",
    "agents/explore.md",
    "agents/general-research.md",
    "agents/security-review.md",
    "agents/security-validator.md",
    "agents/test-validator.md",
    "skills/approve/SKILL.md",
    "skills/bring-back/SKILL.md",
    "skills/compact-and-continue/SKILL.md",
    "skills/explore/SKILL.md",
    "skills/grilling/SKILL.md",
    "skills/handoff/SKILL.md",
    "skills/init-workspace/SKILL.md",
    "skills/memory-audit/SKILL.md",
    "skills/pending-approvals/SKILL.md",
    "skills/plan-mode/SKILL.md",
    "skills/plan-work/SKILL.md",
    "skills/readme-writing/SKILL.md",
    "skills/scope/SKILL.md",
    "skills/snippet/SKILL.md",
    "skills/validate/SKILL.md",
    "skills/workflow/SKILL.md",
];

/// The skills that approvals and undo need.
const GUARD_FILES: [&str; 3] =
    ["skills/approve/SKILL.md", "skills/bring-back/SKILL.md", "skills/pending-approvals/SKILL.md"];

/// By lines, since git may check the file out with either line ending.
fn hash(text: &str) -> String {
    Fingerprint::of(text.lines()).to_string()
}

fn stored_hash(path: &Path) -> Option<String> {
    // A file that can't be read is certainly not the one that was written.
    files::read(path).map_or(Some(String::new()), |text| text.as_deref().map(hash))
}

/// The extent's embedded files, and one for each agent that the policy defines.
fn wanted(extent: Extent, registry: &Registry) -> BTreeMap<String, String> {
    let defined = registry.defined.iter().map(|agent| (format!("agents/{}.md", agent.name), agent.definition()));
    let embedded = FILES.iter().filter(|(name, _)| extent == Extent::Full || GUARD_FILES.contains(name));
    embedded.map(|(name, text)| ((*name).into(), (*text).into())).chain(defined).collect()
}

pub(super) fn install(
    folder: &Path,
    registry: &Registry,
    manifest: &mut Manifest,
    sibling: &Manifest,
    changes: &mut Changes,
) -> Result<()> {
    let wanted = wanted(manifest.extent, registry);
    for (name, text) in FILES {
        if !wanted.contains_key(*name) && manifest.files.contains_key(*name) {
            remove(folder, name, text, [manifest, sibling], changes)?;
            manifest.files.remove(*name);
        }
    }
    for (name, text) in &wanted {
        let path = folder.join(name);
        let stored = stored_hash(&path);
        let is_ours = [&*manifest, sibling].iter().any(|manifest| manifest.files.get(name) == stored.as_ref());
        if stored != Some(hash(text)) {
            if stored.is_some() && !is_ours {
                changes.left.push((path, "you wrote or edited it"));
                continue;
            }
            files::write(&path, text)?;
            changes.written.push(path);
        }
        manifest.files.insert(name.clone(), hash(text));
    }
    Ok(())
}

/// Of the manifest's names only the embedded ones and the agents' are believed: a committed one could list any path.
pub(super) fn uninstall(folder: &Path, manifest: &Manifest, sibling: &Manifest, changes: &mut Changes) -> Result<()> {
    // A run that was cut short may have written files that it didn't get to list.
    let mut known = wanted(manifest.extent, &Registry::default());
    let is_embedded = |name: &str| FILES.iter().any(|(embedded, _)| *embedded == name);
    let is_agent = |name: &str| Path::new(name).parent() == Some(Path::new("agents"));
    for name in manifest.files.keys().filter(|name| is_embedded(name) || is_agent(name)) {
        known.entry(name.clone()).or_default();
    }
    known.iter().try_for_each(|(name, text)| remove(folder, name, text, [manifest, sibling], changes))
}

/// Removes a file that is still as it was written, unless the other scope has it too.
fn remove(folder: &Path, name: &str, text: &str, [own, sibling]: [&Manifest; 2], changes: &mut Changes) -> Result<()> {
    let path = folder.join(name);
    match stored_hash(&path) {
        None => {}
        Some(_) if sibling.files.contains_key(name) => {
            changes.left.push((path, "the other scope of this project uses it"));
        }
        Some(stored) if stored == hash(text) || own.files.get(name) == Some(&stored) => {
            files::remove(&path)?;
            remove_empty_folders(&path, folder);
            changes.removed.push(path);
        }
        Some(_) => changes.left.push((path, "you wrote or edited it")),
    }
    Ok(())
}
