use model::{Problem, Result};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use system::records;

/// How much is installed beside the hooks.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Extent {
    #[default]
    Full,
    /// Only the skills and permissions that approvals and undo need.
    GuardOnly,
}

/// What `install` added, so that a second run can upgrade it and `uninstall` can remove no more than it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Manifest {
    interlock_version: String,
    /// Chosen once, and kept by later runs.
    pub extent: Extent,
    pub created_settings: bool,
    /// The JSON pointers of the lists and objects that the settings didn't have.
    pub created_keys: BTreeSet<String>,
    /// The entries of `permissions.allow` that the user didn't have.
    pub permissions: BTreeSet<String>,
    /// Each file's path from the `.claude` folder, with the hash of what was written.
    pub files: BTreeMap<String, String>,
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Self> {
        let cure =
            |problem: Problem| Problem { help: problem.help.or(Some("repair or delete that file".into())), ..problem };
        Ok(records::read(path).map_err(|unusable| cure(unusable.into()))?.unwrap_or_default())
    }

    pub fn write(&mut self, path: &Path) -> Result<()> {
        self.interlock_version = env!("CARGO_PKG_VERSION").into();
        records::write(path, self)
    }
}
