//! A readable copy of each open request, in the project, for other tools. Nothing is ever read back from it.

use approvals::{Request, RequestState};
use model::{Category, Client, Result};
use serde_json::{Value, json};
use std::path::PathBuf;
use system::files;

fn folder(request: &Request, client: &Client) -> PathBuf {
    request.call.project.join(client.folders.request_copies)
}

fn path(request: &Request, client: &Client) -> PathBuf {
    folder(request, client).join(format!("pending-{}.json", request.nonce))
}

/// A copy that can't be kept up costs nobody their approval.
pub(crate) fn update(request: &Request, client: &Client) {
    if request.state != RequestState::Pending {
        remove(request, client);
    } else if let Err(problem) = write(request, client) {
        tracing::warn!(%problem, "no copy of the request");
    }
}

pub(crate) fn remove(request: &Request, client: &Client) {
    if let Err(problem) = files::remove(&path(request, client)) {
        tracing::warn!(%problem, "the copy of a closed request stays");
    }
}

fn write(request: &Request, client: &Client) -> Result<()> {
    if !client.has_skills || !request.call.project.is_dir() {
        return Ok(());
    }
    // A command may hold a secret that no pattern knows.
    files::make_private_folder(&folder(request, client))?;
    let ignore = folder(request, client).join(".gitignore");
    if !ignore.exists() {
        files::write(&ignore, "*\n")?;
    }
    files::write(&path(request, client), &format!("{:#}\n", copy(request)))
}

fn copy(request: &Request) -> Value {
    let call = request.call.masked();
    let (flags, tokens): (Vec<&String>, Vec<&String>) = call.words.iter().partition(|word| word.starts_with('-'));
    json!({
        "version": 1,
        "nonce": request.nonce,
        "session_id": request.session,
        "command": call.command,
        "cwd": call.folder.to_string_lossy(),
        "rule": call.rule,
        "danger_verb": call.verb,
        "danger_category": Category::Mutative,
        "scope_type": "semantic_signature",
        "scope_signature": {
            "base_cmd": call.words.first(),
            "cli_family": call.family,
            "verb": call.verb,
            "semantic_tokens": tokens,
            "normalized_flags": flags,
        },
        "timestamp": request.created.0 as f64 / 1000.0,
        "ttl_minutes": Request::LIFE.as_secs() / 60,
        "context": { "scope": call.scope, "rollback": call.rollback, "risk": call.risk },
    })
}
