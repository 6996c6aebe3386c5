//! The loosening entries of a project's policy that a person has agreed to.

use model::{Fingerprint, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use system::{Lock, Machine, files, records};

/// Branches and worktrees may each have their own version of the file.
const MOST_EARLIER: usize = 200;
const FILE: &str = "trust.json";

/// For each entry, the holds and denies that narrow it.
pub type Limits = BTreeMap<String, Vec<String>>;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Trusted {
    /// Whole files, as they were trusted before entries were.
    policies: Vec<Fingerprint>,
    /// The file's loosening entries when it was last trusted.
    pub entries: Vec<String>,
    /// Those of its other versions, the newest first.
    earlier: Vec<String>,
    /// As they were when the entry was trusted.
    #[serde(skip_serializing_if = "Limits::is_empty")]
    pub limits: Limits,
}

impl Trusted {
    /// A record that can't be read trusts nothing.
    pub fn read(machine: &Machine) -> Self {
        machine.state_folder().and_then(|folder| records::read_or_default(&folder.join(FILE))).unwrap_or_default()
    }

    pub fn has_entry(&self, entry: &str) -> bool {
        self.entries.iter().chain(&self.earlier).any(|known| known == entry)
    }

    pub fn limits_of(&self, entry: &str) -> &[String] {
        self.limits.get(entry).map_or(&[], Vec::as_slice)
    }

    /// By lines, since git may check the same file out with either line ending.
    pub fn has_file(&self, text: &str) -> bool {
        !self.policies.is_empty() && self.policies.contains(&Fingerprint::of(text.lines()))
    }
}

/// `entries` are all that loosen in the file as it is now. `limits` has those that are trusted anew.
pub fn add(entries: &[&str], limits: Limits, machine: &Machine) -> Result<()> {
    let folder = machine.state_folder()?;
    files::make_private_folder(&folder)?;
    let _lock = Lock::take(&folder)?;
    let before: Trusted = records::read_or_default(&folder.join(FILE))?;
    let earlier = before.entries.into_iter().chain(before.earlier).filter(|entry| !entries.contains(&entry.as_str()));
    let mut trusted = Trusted {
        policies: before.policies,
        entries: entries.iter().copied().map(Into::into).collect(),
        earlier: earlier.take(MOST_EARLIER).collect(),
        limits: Limits::new(),
    };
    let mut all = before.limits;
    all.extend(limits);
    all.retain(|entry, limits| trusted.has_entry(entry) && !limits.is_empty());
    trusted.limits = all;
    records::write(&folder.join(FILE), &trusted)
}
