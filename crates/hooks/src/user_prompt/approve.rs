//! `/approve ID`. The model can schedule a prompt that looks typed, but the client expands a user-only skill for a
//! person alone.

use crate::{audit, calls};
use approvals::{IdPrefix, Outcome, Request, Status, messages};
use model::{Problem, Result};
use protocol::{Expansion, Payload, Reply, SkillSource};
use std::path::PathBuf;
use store::audit::{Deed, Entry};
use store::{Requests, Selection};
use system::{Machine, files};

pub(super) fn respond(expansion: &Expansion, payload: &Payload, machine: &Machine) -> Reply {
    let skills: Vec<String> = skill_files(expansion.source, machine)
        .iter()
        .filter_map(|path| files::read(path).transpose())
        .map(Result::unwrap_or_default)
        .collect();
    let names_request = IdPrefix::mentioned_in(expansion.arguments).next().is_some();
    if !names_request && !skills.iter().any(|skill| skill.contains("Interlock")) {
        // Somebody else's skill of that name.
        return Reply::default();
    }
    let granted = if !skills.is_empty() && skills.iter().all(|skill| protocol::is_user_only(skill)) {
        grant(expansion.arguments, payload, machine)
    } else {
        Err(Problem::new(
            "the `approve` skill in effect lacks `disable-model-invocation: true`, so the model could have invoked it",
        )
        .help("delete that skill and run `interlock install`, or run `interlock approve ID` in a terminal"))
    };
    granted.unwrap_or_else(|problem| Reply {
        ends_turn: Some(format!("Interlock approved nothing: {problem}")),
        ..Reply::default()
    })
}

/// Every file that could be the one in effect.
fn skill_files(source: SkillSource, machine: &Machine) -> Vec<PathBuf> {
    let environment = &machine.environment;
    let folders: Vec<PathBuf> = match source {
        SkillSource::Project => {
            let here = machine.folder.ancestors().take_while(|folder| folder.starts_with(&machine.project.root));
            here.chain(environment.session_project.as_deref()).map(|folder| folder.join(".claude")).collect()
        }
        SkillSource::User => environment.client_config.iter().cloned().collect(),
        SkillSource::Plugin => environment.plugin.iter().cloned().collect(),
        SkillSource::Other => Vec::new(),
    };
    folders
        .iter()
        .flat_map(|folder| ["skills/approve/SKILL.md", "commands/approve.md"].map(|file| folder.join(file)))
        .collect()
}

fn grant(id: &str, payload: &Payload, machine: &Machine) -> Result<Reply> {
    let (requests, moment) = (Requests::of(machine)?, calls::moment(payload)?);
    if id.is_empty() {
        let all = requests.read(Selection::All)?;
        let pending: Vec<&Request> =
            all.iter().filter(|request| request.status(moment.now) == Status::Pending).collect();
        let open =
            if pending.is_empty() { "No request is open.".into() } else { messages::waiting(&pending, moment.now) };
        return Err(Problem::new(format!("`/approve` needs a request's id.\n{open}")));
    }
    let request = requests.find(id, moment.now)?;
    let seen = machine.observe(&request.call.witnesses, Machine::GLANCE);
    let details = messages::details(&request, &seen);
    let is_first = requests.change(&request, |current| current.grant_to_session(seen, &moment))?;
    audit::note(Entry::decision(Deed::Approve, "prompt", &request), payload, machine);
    Ok(Reply {
        to_agent: vec![messages::answered(&request, Outcome::Approved, moment.now)],
        to_user: is_first
            .then(|| format!("You approved {}, to run once.\n{details}", request.id()))
            .into_iter()
            .collect(),
        ..Reply::default()
    })
}
