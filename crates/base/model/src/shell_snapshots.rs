//! The files in which a client keeps the aliases and functions of the user's shell, and sources before each command.

use crate::World;
use std::path::PathBuf;

/// A session that is killed leaves its file behind. Any of them comes from the same start-up files.
const MOST_COMPARED: usize = 64;

/// The newest one for the shell that runs the agent's commands.
pub fn live(world: &dyn World) -> Option<PathBuf> {
    let places = world.places();
    let folder = places.client_config.as_ref()?.join(places.client.shell_snapshots?);
    let shell = shell_of(world);
    let names = world.list(&folder, MOST_COMPARED).into_iter().filter(|(name, _)| name.contains(shell));
    names.map(|(name, _)| folder.join(name)).max_by_key(|path| world.modified(path))
}

/// Where Interlock keeps a copy. The client makes a session's own only after the first command has been judged.
pub fn kept(world: &dyn World) -> Option<PathBuf> {
    let places = world.places();
    let folder = places.state.as_ref()?.join(places.client.shell_snapshots?);
    Some(folder.join(format!("{}{}.sh", places.client.id, shell_of(world).trim_end_matches('-'))))
}

/// As it stands in a file's name.
fn shell_of(world: &dyn World) -> &'static str {
    if world.shell().contains("zsh") { "-zsh-" } else { "-bash-" }
}
