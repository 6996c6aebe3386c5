use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::PathBuf;

/// Something outside a command's text that decides what it does. A grant lapses when one changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Witness {
    /// The branch checked out in this folder.
    Branch(PathBuf),
    /// A file or folder of the project that the command names.
    Contents(PathBuf),
    /// The Terraform files and workspace of this folder.
    Terraform(PathBuf),
    /// The current context of this kubeconfig, or of the user's own.
    KubeContext(Option<PathBuf>),
}

impl fmt::Display for Witness {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Branch(_) => formatter.write_str("the git branch"),
            Self::Contents(path) => write!(formatter, "`{}`", path.file_name().unwrap_or_default().display()),
            Self::Terraform(_) => formatter.write_str("the Terraform files or workspace"),
            Self::KubeContext(_) => formatter.write_str("the kube context"),
        }
    }
}
