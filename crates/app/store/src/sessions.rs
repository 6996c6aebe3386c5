//! Records that belong to one session: a folder for each kind, and a file for each session that has one.

use context::handoff::AwaitedAck;
use context::read_cache::ReadCache;
use memory::Audit;
use model::{Fingerprint, Result, SessionId};
use restraints::{Children, Mode, ModeKind};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::time::Duration;
use system::{Environment, Lock, files, records};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const DAYS_KEPT: u32 = 30;

pub trait Record: Clone + Default + PartialEq + Serialize + DeserializeOwned {
    const FOLDER: &str;
}

/// What the session has been told, and its place in the index.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    pub pressure: context::Memory,
    /// The mistakes in the policy files that the user last heard of.
    pub policy_mistakes: Option<Fingerprint>,
    pub entry: Option<context::index::IndexedSession>,
    /// The worktree or the workflow's checkout in which it started, and those in which it started a workflow.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub own_checkouts: BTreeSet<PathBuf>,
    /// The checkout in which it started, for the sessions that it starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started_in: Option<PathBuf>,
}

/// What limits the session's calls for now. Most sessions have no such file, so a call pays one failed look for it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Restraints {
    pub duty: Option<AwaitedAck>,
    /// Whether the user has asked for a handoff, or approved one, since their last prompt.
    pub may_hand_off: bool,
    pub mode: Option<Mode>,
    /// Set while the agent has yet to hear that a mode has ended.
    pub has_left_mode: bool,
    pub audit: Option<Audit>,
    /// Whether the user has approved the latest command to show a secret. Its shell knows of no call's id.
    pub is_revealing: bool,
    /// The checkouts whose workflows gated the session that started this one, and so gate this one too.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub gated_by: BTreeSet<PathBuf>,
}

impl Restraints {
    pub fn mode(&self) -> Option<Mode> {
        self.mode.filter(|mode| mode.is_on(system::now()))
    }

    /// None leaves the mode.
    pub fn set_mode(&mut self, kind: Option<ModeKind>) {
        self.has_left_mode = kind.is_none() && (self.has_left_mode || self.mode.is_some());
        self.mode = kind.map(|kind| Mode { kind, since: system::now() });
    }

    pub fn audit(&self) -> Option<&Audit> {
        self.audit.as_ref().filter(|audit| audit.is_open(system::now()))
    }
}

/// What a hook in the background found, and the user has yet to hear. Such a hook reaches only the agent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notices {
    pub texts: Vec<String>,
}

/// What the masking of results remembers. It holds no secret.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Masking {
    /// The ids of the agents that know what a marker is. The lead's is empty.
    pub told: BTreeSet<String>,
    /// The latest calls that were approved to show a secret.
    pub revealed: Vec<Fingerprint>,
    pub uncommitted: crate::known_secrets::Uncommitted,
}

impl Masking {
    pub fn reveal(&mut self, call: &Fingerprint) {
        const MOST_KEPT: usize = 16;
        if !self.revealed.contains(call) {
            self.revealed.insert(0, call.clone());
            self.revealed.truncate(MOST_KEPT);
        }
    }
}

impl Record for Masking {
    const FOLDER: &str = "masking";
}

impl Record for Notices {
    const FOLDER: &str = "notices";
}

impl Record for Children {
    const FOLDER: &str = "children";
}

impl Record for Session {
    const FOLDER: &str = "sessions";
}

impl Record for Restraints {
    const FOLDER: &str = "restraints";
}

impl Record for ReadCache {
    const FOLDER: &str = "reads";
}

pub type Sessions = BySession<Session>;

pub struct BySession<T> {
    folder: PathBuf,
    kind: PhantomData<T>,
}

impl<T: Record> BySession<T> {
    pub fn of(environment: &Environment) -> Result<Self> {
        Ok(Self { folder: environment.state_folder()?.join(T::FOLDER), kind: PhantomData })
    }

    pub fn read(&self, id: &SessionId) -> Result<T> {
        records::read_or_default(&self.path_of(id))
    }

    /// Every record that can be read.
    pub fn all(&self) -> Result<Vec<(SessionId, T)>> {
        let record = |path: PathBuf| {
            let id = path.file_name()?.to_str()?.strip_suffix(".json")?.to_owned().try_into().ok()?;
            Some((id, records::read(&path).ok()??))
        };
        Ok(files::list(&self.folder)?.into_iter().filter_map(record).collect())
    }

    /// Applies `change`. It is first tried on a copy, so that the usual case of no change takes no lock.
    pub fn update<R>(&self, id: &SessionId, mut change: impl FnMut(&mut T) -> R) -> Result<R> {
        let before = self.read(id)?;
        let mut record = before.clone();
        let result = change(&mut record);
        if record == before {
            return Ok(result);
        }
        files::make_private_folder(&self.folder)?;
        let _lock = Lock::take(&self.folder)?;
        let mut record = self.read(id)?;
        let result = change(&mut record);
        let path = self.path_of(id);
        if record == T::default() { files::remove(&path) } else { records::write(&path, &record) }.map(|()| result)
    }

    fn path_of(&self, id: &SessionId) -> PathBuf {
        self.folder.join(format!("{id}.json"))
    }
}

impl BySession<Restraints> {
    /// Even on a full disk, where the record can't be changed but can still be removed.
    pub fn leave_mode(&self, id: &SessionId) -> Result<()> {
        // A newer Interlock's record stays.
        self.read(id)?;
        self.update(id, |restraints| restraints.set_mode(None)).or_else(|_| files::remove(&self.path_of(id)))
    }
}

/// Forgets old sessions, at most once a day.
pub fn prune_sessions(environment: &Environment) -> Result<()> {
    let state = environment.state_folder()?;
    let marker = state.join(Session::FOLDER).join(".pruned");
    if !state.join(Session::FOLDER).exists() || files::age(&marker).is_some_and(|age| age < DAY) {
        return Ok(());
    }
    files::write(&marker, "")?;
    let folders = [
        Session::FOLDER,
        Restraints::FOLDER,
        ReadCache::FOLDER,
        Children::FOLDER,
        Notices::FOLDER,
        Masking::FOLDER,
        crate::known_secrets::FOLDER,
    ];
    folders.iter().try_for_each(|folder| remove_older_than(&state.join(folder), DAYS_KEPT * DAY))
}

/// Spares what a newer Interlock wrote.
pub(crate) fn remove_older_than(folder: &Path, limit: Duration) -> Result<()> {
    let is_stale = |path: &&PathBuf| {
        files::age(path).is_some_and(|age| age > limit) && records::read_or_default::<Session>(path).is_ok()
    };
    files::list(folder)?.iter().filter(is_stale).try_for_each(|path| files::remove(path))
}
