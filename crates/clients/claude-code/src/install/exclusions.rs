//! Keeps backups, and everything of the local scope, out of commits, through the repository's own `info/exclude`.

use super::destination::Destination;
use super::manifest::Manifest;
use installer::InstallScope;
use model::Result;
use system::Machine;

/// Makes this checkout's patterns match the files that both of its scopes now have.
pub(super) fn refresh(destination: &Destination, machine: &Machine) -> Result<()> {
    let Some(sibling) = destination.sibling() else { return Ok(()) };
    let (local, project) =
        if destination.scope == InstallScope::Local { (destination, &sibling) } else { (&sibling, destination) };
    let mut paths = vec![project.backup(), local.backup(), local.manifest()];
    if local.manifest().exists() {
        paths.push(local.settings());
    }
    // The skills that the project scope has too are there to be committed.
    let (shared, own) = (Manifest::read(&project.manifest())?.files, Manifest::read(&local.manifest())?.files);
    paths.extend(own.keys().filter(|name| !shared.contains_key(*name)).map(|name| local.folder.join(name)));
    installer::exclusions::refresh("interlock install", &paths, machine)
}
