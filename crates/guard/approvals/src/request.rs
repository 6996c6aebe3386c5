use crate::{Grant, Showing};
use model::{Fingerprint, Nonce, Observation, Problem, RequestId, Result, Risk, SessionId, Timestamp, Witness};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::time::Duration;

/// One held call, from its hold to its end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub nonce: Nonce,
    /// Equal for calls that a grant treats as the same.
    pub key: Fingerprint,
    /// The session that last made the call.
    pub session: SessionId,
    /// The [id](model::Client::id) of that session's client. None in a request from before there were several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client: Option<String>,
    /// Where that session started, which is where its client can find it again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_folder: Option<PathBuf>,
    pub created: Timestamp,
    pub call: HeldCall,
    pub state: RequestState,
    /// The latest dialogs about it.
    pub showings: Vec<Showing>,
    /// Whether the user has seen a dialog or a notice about it.
    pub user_knows: bool,
    /// Whether the notifiers have been started for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_notified: bool,
    /// Why the grant before this request lapsed.
    pub last_lapse: Option<String>,
}

/// What the person is asked about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeldCall {
    pub tool: String,
    /// The command verbatim, or another tool's name and input.
    pub command: String,
    pub folder: PathBuf,
    /// The checkout that keeps a readable copy of the request.
    pub project: PathBuf,
    /// The text of each held part.
    pub held_parts: Vec<String>,
    /// The way to the gravest held part, if that is in a script or a task file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chain: Option<String>,
    /// The words of the gravest held part, after wrappers.
    pub words: Vec<String>,
    /// The gravest held part as the command spells it. For a line of a script, that is the part which runs the script.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spelling: Option<String>,
    pub verb: String,
    pub family: String,
    pub rule: String,
    /// Where the managed policy requires the hold, if it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub managed: Option<String>,
    /// Each completes "It …", the gravest first.
    pub whys: Vec<String>,
    pub risk: Risk,
    pub scope: String,
    pub rollback: String,
    /// A sentence for the agent, or nothing.
    #[serde(rename = "preflight")]
    pub advice: String,
    pub instead: Option<String>,
    /// Whether the held part is the whole command.
    pub is_single: bool,
    pub disables_sandbox: bool,
    pub witnesses: Vec<Witness>,
    /// Whether earlier parts of the command may change the stakes before the held one runs.
    pub changes_first: bool,
    /// The rules that hold it, if the person may allow them for the rest of the session.
    pub repeatable_rules: Option<Vec<String>>,
    /// What its held parts do, if the person may allow this same call for the rest of the session.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub routine_steps: Option<Vec<Fingerprint>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", tag = "status")]
pub enum RequestState {
    Pending,
    Granted(Grant),
    /// Granted for the rest of the session, to every call that it [covers](Request::covers).
    Standing(Grant),
    Spent {
        grant: Grant,
        by: Option<Fingerprint>,
        at: Timestamp,
    },
    Rejected,
    /// Granted, but not in time or not for what the call had become.
    Lapsed,
}

/// One event of the client. A hook that is registered twice sees the same one twice.
#[derive(Clone, Debug)]
pub struct Moment {
    pub session: SessionId,
    /// A hash of the tool call's id, or of the prompt's.
    pub event: Option<Fingerprint>,
    pub now: Timestamp,
}

/// A request's state with the time taken into account.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub enum RequestStatus {
    Pending,
    Expired,
    Granted,
    Standing,
    Spent,
    Rejected,
    Lapsed,
}

impl From<RequestStatus> for &'static str {
    fn from(status: RequestStatus) -> Self {
        match status {
            RequestStatus::Pending => "pending",
            RequestStatus::Expired => "expired",
            RequestStatus::Granted => "granted",
            RequestStatus::Standing => "standing",
            RequestStatus::Spent => "spent",
            RequestStatus::Rejected => "rejected",
            RequestStatus::Lapsed => "lapsed",
        }
    }
}

impl Request {
    pub const LIFE: Duration = Duration::from_secs(24 * 60 * 60);

    pub fn new(nonce: Nonce, key: Fingerprint, call: HeldCall, moment: &Moment) -> Self {
        let (session, created) = (moment.session.clone(), moment.now);
        Self {
            nonce,
            key,
            session,
            client: None,
            session_folder: None,
            created,
            call,
            state: RequestState::Pending,
            showings: Vec::new(),
            user_knows: false,
            is_notified: false,
            last_lapse: None,
        }
    }

    pub fn id(&self) -> RequestId {
        self.nonce.id()
    }

    pub fn expiry(&self) -> Timestamp {
        Timestamp(self.created.0 + Self::LIFE.as_millis() as u64)
    }

    pub(crate) fn has_expired(created: Timestamp, now: Timestamp) -> bool {
        created.distance(now) > Self::LIFE
    }

    pub fn status(&self, now: Timestamp) -> RequestStatus {
        match &self.state {
            RequestState::Pending if Self::has_expired(self.created, now) => RequestStatus::Expired,
            RequestState::Pending => RequestStatus::Pending,
            RequestState::Granted(grant) if !grant.has_run_out(now) => RequestStatus::Granted,
            RequestState::Standing(grant) if !grant.has_run_out(now) => RequestStatus::Standing,
            RequestState::Granted(_) | RequestState::Standing(_) | RequestState::Lapsed => RequestStatus::Lapsed,
            RequestState::Spent { .. } => RequestStatus::Spent,
            RequestState::Rejected => RequestStatus::Rejected,
        }
    }

    /// Whether it awaits a decision, or has a grant that awaits its call.
    pub fn is_live(&self, now: Timestamp) -> bool {
        matches!(self.status(now), RequestStatus::Pending | RequestStatus::Granted | RequestStatus::Standing)
    }

    pub fn require_pending(&self, now: Timestamp) -> Result<()> {
        let id = self.id();
        let again = "make the call again, which opens a new request";
        match self.status(now) {
            RequestStatus::Pending => Ok(()),
            RequestStatus::Expired => Err(Problem::new(format!("request {id} has expired")).help(again)),
            RequestStatus::Granted | RequestStatus::Standing => {
                Err(Problem::new(format!("request {id} is already decided: granted")).help("retry the call unchanged"))
            }
            RequestStatus::Lapsed => {
                Err(Problem::new(format!("request {id} is already decided, and its grant lapsed")).help(again))
            }
            other => Err(Problem::new(format!("request {id} is already decided: {}", <&str>::from(other)))
                .help("to ask about something else, leave the id out")),
        }
    }

    /// Grants it on a person's word, typed in a session. Returns false if this very event already did.
    pub fn grant_to_session(&mut self, seen: Vec<Observation>, moment: &Moment) -> Result<bool> {
        if let RequestState::Granted(grant) = &self.state
            && grant.given_by.is_some()
            && grant.given_by == moment.event
        {
            return Ok(false);
        }
        self.require_pending(moment.now)?;
        self.state = RequestState::Granted(Grant::new(seen, moment));
        Ok(true)
    }

    /// Grants it to the first matching call of any session, until the request would have expired.
    pub fn grant_to_any(&mut self, seen: Vec<Observation>, now: Timestamp) -> Result<()> {
        self.require_pending(now)?;
        let moment = Moment { session: self.session.clone(), event: None, now: self.created };
        self.state =
            RequestState::Granted(Grant { session: None, seconds: Self::LIFE.as_secs(), ..Grant::new(seen, &moment) });
        Ok(())
    }

    /// Whether this is the one time that the notifiers are told of it.
    pub fn take_notice(&mut self, now: Timestamp) -> bool {
        self.status(now) == RequestStatus::Pending && !std::mem::replace(&mut self.is_notified, true)
    }

    /// Closes the request, or revokes its unspent grant.
    pub fn reject(&mut self, now: Timestamp) -> Result<()> {
        if !self.is_live(now) {
            self.require_pending(now).map_err(|problem| Problem::new(problem.message))?;
        }
        self.state = RequestState::Rejected;
        Ok(())
    }
}
