//! A copy of the client's snapshot of the user's aliases and functions, for the first command of a later session.

use model::{Result, World, shell_snapshots};
use system::{Machine, files};

pub fn keep(machine: &Machine) -> Result<()> {
    let Some((live, kept)) = shell_snapshots::live(machine).zip(shell_snapshots::kept(machine)) else { return Ok(()) };
    if machine.modified(&live) <= machine.modified(&kept) {
        return Ok(());
    }
    let Some((text, folder)) = files::read_lossy(&live)?.zip(kept.parent()) else { return Ok(()) };
    // An alias may hold a secret.
    files::make_private_folder(folder)?;
    files::write_private(&kept, &text)
}
