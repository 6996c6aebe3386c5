//! The audit log: one JSON line for each refusal, decision and restore, for all of the user's repositories.

use approvals::Request;
use model::{Fingerprint, Result, Timestamp};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::PathBuf;
use system::{Lock, Machine, files};

const VERSION: u32 = 1;
const LARGEST_FILE: u64 = 4 << 20;
const OLDER_FILES: u32 = 3;
const LONGEST_COMMAND: usize = 2_000;
/// The two runs of a hook that is registered twice write within this many bytes of each other.
const TWIN_DISTANCE: u64 = 16 << 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AuditVerdict {
    #[default]
    Pass,
    Hold,
    /// Left to the client's own prompt.
    Ask,
    Deny,
    Approve,
    Reject,
    /// A grant was spent.
    Allow,
    /// What a call took was brought back.
    Undo,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct AuditRecord {
    pub version: u32,
    pub time: u64,
    pub verdict: AuditVerdict,
    pub rule: Option<String>,
    /// The policy's file and line that set the verdict.
    pub origin: Option<String>,
    pub request: Option<String>,
    /// How a person decided: `dialog`, `session`, `prompt` or `command`.
    pub via: Option<String>,
    pub tool: String,
    pub command: String,
    pub cwd: String,
    pub repository: String,
    pub session: Option<String>,
    pub agent: Option<String>,
    /// The same for both runs of a hook that is registered twice.
    pub event: Option<Fingerprint>,
    /// The same for a call's own entries and for that of its undoing.
    pub call: Option<Fingerprint>,
}

impl AuditRecord {
    /// A person's decision on a request.
    pub fn decision(verdict: AuditVerdict, via: &str, request: &Request) -> Self {
        let call = &request.call;
        Self {
            verdict,
            rule: Some(call.rule.clone()),
            request: Some(request.id().to_string()),
            via: Some(via.into()),
            tool: call.tool.clone(),
            command: call.summary(),
            session: Some(request.session.to_string()),
            ..Self::default()
        }
    }

    pub fn at(&self) -> Timestamp {
        Timestamp(self.time)
    }
}

pub struct AuditLog {
    folder: PathBuf,
    cwd: String,
    pub repository: String,
}

impl AuditLog {
    pub fn of(machine: &Machine) -> Result<Self> {
        let git_folder = machine.project.repository();
        let repository = git_folder.parent().filter(|_| git_folder.ends_with(".git")).unwrap_or(&git_folder);
        Ok(Self {
            folder: machine.environment.state_folder()?.join("audit"),
            cwd: machine.folder.to_string_lossy().into_owned(),
            repository: repository.to_string_lossy().into_owned(),
        })
    }

    /// A log that can't be written changes no verdict.
    pub fn note(entry: AuditRecord, machine: &Machine) {
        if let Err(problem) = Self::of(machine).and_then(|log| log.append(entry)) {
            tracing::warn!(%problem, "not logged");
        }
    }

    fn append(&self, entry: AuditRecord) -> Result<()> {
        let twin_of = |event| {
            Fingerprint::of([format!("{event} {:?} {:?}", entry.verdict, entry.request), entry.command.clone()])
        };
        let entry = AuditRecord {
            version: VERSION,
            time: system::now().0,
            command: masked(&entry.command),
            cwd: self.cwd.clone(),
            repository: self.repository.clone(),
            event: entry.event.as_ref().map(twin_of),
            call: entry.call.clone().or(entry.event.clone()),
            ..entry.clone()
        };
        files::make_private_folder(&self.folder)?;
        let _lock = Lock::take(&self.folder)?;
        self.write(&entry).map_err(files::cannot("write", &self.path(0)))
    }

    fn write(&self, entry: &AuditRecord) -> io::Result<()> {
        let mut file = File::options().create(true).read(true).append(true).mode(0o600).open(self.path(0))?;
        let length = file.metadata()?.len();
        let mut tail = vec![0; length.min(TWIN_DISTANCE) as usize];
        file.read_exact_at(&mut tail, length.saturating_sub(TWIN_DISTANCE))?;
        if entry.event.as_ref().is_some_and(|event| String::from_utf8_lossy(&tail).contains(&event.to_string())) {
            return Ok(());
        }
        if length > LARGEST_FILE {
            for age in (0..OLDER_FILES).rev().filter(|age| self.path(*age).exists()) {
                fs::rename(self.path(age), self.path(age + 1))?;
            }
            return self.write(entry);
        }
        // A line that a full disk tore must not take the next one with it.
        let mended = if tail.last().is_none_or(|byte| *byte == b'\n') { "" } else { "\n" };
        file.write_all(format!("{mended}{}\n", serde_json::to_string(entry)?).as_bytes())
    }

    /// The wanted entries, the oldest first, and how many lines couldn't be read.
    pub fn read(&self, is_wanted: impl Fn(&AuditRecord) -> bool) -> Result<(Vec<AuditRecord>, usize)> {
        let (mut entries, mut unreadable) = (Vec::new(), 0);
        for path in (0..=OLDER_FILES).rev().map(|age| self.path(age)) {
            for line in files::open(&path)?.into_iter().flat_map(|file| BufReader::new(file).split(b'\n')) {
                let line = line.map_err(files::cannot("read", &path))?;
                match serde_json::from_slice::<AuditRecord>(&line) {
                    Ok(entry) if entry.version == VERSION => entries.extend(is_wanted(&entry).then_some(entry)),
                    _ => unreadable += usize::from(!line.trim_ascii().is_empty()),
                }
            }
        }
        Ok((entries, unreadable))
    }

    fn path(&self, age: u32) -> PathBuf {
        self.folder.join(if age == 0 { "audit.jsonl".into() } else { format!("audit.{age}.jsonl") })
    }
}

pub(crate) fn masked(command: &str) -> String {
    secrets::mask_start(command, LONGEST_COMMAND)
}
