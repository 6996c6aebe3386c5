//! What `interlock doctor` finds, about a client or about the machine.

use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Ok,
    Warning,
    /// The guard, or approving what it holds, wouldn't work.
    Problem,
}

#[derive(Serialize)]
pub struct Diagnosis {
    pub status: Health,
    pub message: String,
    pub cure: Option<String>,
}

/// The diagnoses, in the order in which they are shown.
#[derive(Default)]
pub struct Checkup {
    pub diagnoses: Vec<Diagnosis>,
}

impl Checkup {
    /// The session in which `doctor` tries the hooks. Nobody is told of its requests.
    pub const SESSION: &str = "interlock-doctor";

    pub fn ok(&mut self, message: impl Into<String>) {
        self.diagnoses.push(Diagnosis { status: Health::Ok, message: message.into(), cure: None });
    }

    pub fn add(&mut self, status: Health, message: impl Into<String>, cure: impl Into<String>) {
        self.diagnoses.push(Diagnosis { status, message: message.into(), cure: Some(cure.into()) });
    }

    pub fn count(&self, status: Health) -> usize {
        self.diagnoses.iter().filter(|diagnosis| diagnosis.status == status).count()
    }
}
