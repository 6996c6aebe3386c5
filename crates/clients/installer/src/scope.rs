use serde::Serialize;

/// Whom an install is for.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum InstallScope {
    Project,
    Local,
    User,
    Managed,
}

impl InstallScope {
    pub fn audience(self) -> &'static str {
        match self {
            Self::Project => "this project",
            Self::Local => "you in this project",
            Self::User => "you in every project",
            Self::Managed => "everyone on this machine",
        }
    }

    pub fn flag(self) -> &'static str {
        match self {
            Self::Project => "--project",
            Self::Local => "--local",
            Self::User => "--user",
            Self::Managed => "--managed",
        }
    }
}
