//! The requests of every repository, for a person who may be in any folder.

use crate::{Requests, Selection};
use approvals::{IdPrefix, Request};
use model::{Client, Problem, Result, Timestamp};
use std::path::PathBuf;
use system::{Machine, files};

pub struct Inbox {
    client: &'static Client,
    /// Their folders inside the state folder.
    repositories: Vec<PathBuf>,
}

/// A request, with where it is kept. Its checkout may be gone.
pub struct Filed {
    pub request: Request,
    repository: PathBuf,
}

impl Filed {
    /// Its repository's requests. `client` is the one that asked, whose folder holds the readable copy.
    pub fn neighbours(&self, client: &'static Client) -> Requests {
        Requests::in_folder(&self.repository, client)
    }
}

impl Inbox {
    pub fn of(machine: &Machine) -> Result<Self> {
        let repositories = files::list(&machine.environment.repositories_folder()?)?;
        Ok(Self { client: machine.client(), repositories })
    }

    /// The open requests and unspent grants, the newest first, and what couldn't be read.
    pub fn live(&self, now: Timestamp) -> (Vec<Filed>, Vec<Problem>) {
        let (mut found, faults) = self.read(Selection::Recent);
        found.retain(|filed| filed.request.is_live(now));
        (found, faults)
    }

    /// The request that a person means by `id`.
    pub fn find(&self, id: &str, now: Timestamp) -> Result<Filed> {
        let id: IdPrefix = id.parse()?;
        let (mut found, faults) = self.read(Selection::Id(&id));
        if found.is_empty() {
            let fault = faults.first().map(|fault| format!(", but {}", fault.message)).unwrap_or_default();
            return Err(Problem::new(format!("unknown request: none starts with {id}{fault}"))
                .help("`interlock approvals list --all` shows the open ones"));
        }
        let requests: Vec<Request> = found.iter().map(|filed| filed.request.clone()).collect();
        Ok(found.swap_remove(id.find(&requests, now)?))
    }

    /// One repository that can't be read hides no other.
    fn read(&self, selection: Selection) -> (Vec<Filed>, Vec<Problem>) {
        let (mut found, mut faults) = (Vec::new(), Vec::new());
        for repository in &self.repositories {
            let read = Requests::in_folder(repository, self.client).read_with_faults(selection);
            let (requests, own_faults) = read.unwrap_or_else(|fault| (Vec::new(), vec![fault]));
            found.extend(requests.into_iter().map(|request| Filed { request, repository: repository.clone() }));
            faults.extend(own_faults);
        }
        found.sort_by_key(|filed| std::cmp::Reverse(filed.request.created));
        (found, faults)
    }
}
