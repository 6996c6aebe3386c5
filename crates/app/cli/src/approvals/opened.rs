//! A request as its own repository and client see it, whichever folder the person is in.

use approvals::Request;
use model::{Client, Observation, Problem, Result};
use store::audit::{AuditLog, AuditRecord, AuditVerdict};
use store::{Filed, Inbox, Requests};
use system::{Environment, Machine};

/// None for a client that only a newer Interlock knows.
pub(super) fn client_of(request: &Request) -> Option<&'static Client> {
    // The first made the requests that name no client.
    let mut clients = [&claude_code::CLIENT].into_iter().chain(others::ALL.map(|other| other.client()));
    clients.find(|client| request.client.as_ref().is_none_or(|id| id == client.id))
}

pub(super) struct Opened {
    pub request: Request,
    /// In the folder where the call was made.
    pub machine: Machine,
    pub neighbours: Requests,
}

impl Opened {
    pub fn find(id: &str, machine: &Machine) -> Result<Self> {
        Self::of(Inbox::of(machine)?.find(id, system::now())?, machine)
    }

    pub fn of(filed: Filed, machine: &Machine) -> Result<Self> {
        let client = client_of(&filed.request).unwrap_or(machine.client());
        // A call may name a folder outside its session's project, whose policy still applies.
        let mut machine = Machine::at(Some(&filed.request.call.project), Environment::read(client))?;
        machine.folder.clone_from(&filed.request.call.folder);
        Ok(Self { neighbours: filed.neighbours(client), request: filed.request, machine })
    }

    pub fn observe(&self) -> Vec<Observation> {
        stakes::observe(&self.machine, &self.request.call.witnesses, stakes::GLANCE)
    }

    /// Makes a grant, if the request is still what the person was shown.
    pub fn approve(&self, grant: impl FnOnce(&mut Request) -> Result<()>) -> Result<Request> {
        self.decide(AuditVerdict::Approve, |current| {
            if current.call != self.request.call {
                return Err(Problem::new(format!("request {} changed while you read it", current.id()))
                    .help("run this again, to see it as it is now"));
            }
            grant(current)
        })
    }

    pub fn reject(&self) -> Result<Request> {
        self.decide(AuditVerdict::Reject, |current| current.reject(system::now()))
    }

    fn decide(&self, verdict: AuditVerdict, change: impl FnOnce(&mut Request) -> Result<()>) -> Result<Request> {
        let decided = self.neighbours.change(&self.request, |current| change(current).map(|()| current.clone()))?;
        AuditLog::note(AuditRecord::decision(verdict, "command", &decided), &self.machine);
        Ok(decided)
    }
}
