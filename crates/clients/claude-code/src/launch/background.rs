//! A background session of the client's own.

use super::{PROGRAM, command_outside_session};
use crate::CLIENT;
use model::text::one_line;
use model::{Problem, Result, SessionId};
use serde::Deserialize;
use serde_json::{Map, json};
use std::path::Path;
use system::Environment;
use system::process::launcher_output;

/// A row of `claude agents --json`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ListedSession {
    /// The short id, which only a background session has.
    id: Option<String>,
    session_id: Option<SessionId>,
}

pub struct BackgroundSession {
    pub session: SessionId,
    /// Opens it in a terminal.
    pub attach_command: String,
}

pub fn start_in_background(name: &str, prompt: &str, folder: &Path) -> Result<BackgroundSession> {
    let client = || {
        let mut command = command_outside_session(PROGRAM, folder);
        // It may start the daemon, which would pass this on to the user's own sessions.
        command.env_remove(system::PARENT_SESSION);
        command
    };
    let said = launcher_output(client().args(["--bg", "--name", name, "--settings", &settings(), prompt]))?;

    // `--bg` ignores `--session-id`, and prints only the start of the id that it chose.
    let listing = launcher_output(client().args(["agents", "--json", "--all"]))?;
    let listed: Vec<ListedSession> = serde_json::from_str(&listing)
        .map_err(|error| Problem::new(format!("cannot read the answer of `claude agents --json`: {error}")))?;
    let mut sessions = listed.into_iter().filter_map(|row| row.id.zip(row.session_id));
    let Some((id, session)) = sessions.find(|(id, _)| said.contains(id)) else {
        return Err(Problem::new(format!("`claude agents` lists no session for: {}", one_line(&said, 200))));
    };
    Ok(BackgroundSession { session, attach_command: format!("{PROGRAM} attach {id}") })
}

fn settings() -> String {
    // The client's daemon has the environment of whoever started it, and settings can't remove a variable.
    let mut places = Map::new();
    for (name, value) in Environment::place_variables(&CLIENT) {
        // These count as unset when they are empty, which can't be said of the others.
        let blank = (name.starts_with("XDG_") || name.starts_with("INTERLOCK_")).then(String::new);
        // Each configuration folder has a daemon of its own.
        if let Some(value) = value.or(blank).filter(|_| name != CLIENT.variables.config) {
            places.insert(name.into(), value.into());
        }
    }
    // Otherwise it may edit only in a worktree of its own making, which lacks the sender's uncommitted work.
    json!({ "env": places, "worktree": { "bgIsolation": "none" } }).to_string()
}
