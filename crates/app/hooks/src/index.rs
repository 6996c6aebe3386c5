//! Keeps the session's entry in the index.

use crate::session;
use adapter::Payload;
use claude_code::{ClaudeCode, transcript};
use context::index::IndexedSession;
use model::Result;
use store::Session;
use system::{Machine, files};

pub(crate) fn save(payload: &Payload, machine: &Machine) -> Result<()> {
    let Some(path) = payload.transcript_path.as_ref().filter(|_| ClaudeCode::sent(payload)) else { return Ok(()) };
    let now = system::now();
    let folder = machine.environment.session_project.as_ref().unwrap_or(&machine.folder);
    let known = session::read::<Session>(payload, machine).entry;
    let mut entry =
        known.unwrap_or_else(|| IndexedSession::new(folder.clone(), machine.project.repository(), path.clone(), now));
    if let Some(mut file) = files::open(path)? {
        transcript::catch_up(&mut entry, &mut file).map_err(files::cannot("read", path))?;
    }
    (entry.updated, entry.transcript) = (now, path.clone());
    if let Ok(id) = payload.session()
        && let Some(tasks) = transcript::tasks(&id, &machine.environment)
    {
        entry.set_todos(tasks);
    }
    session::update(payload, machine, |session: &mut Session| session.entry = Some(entry.clone()))
}
