//! The real machine. Everything that reads the environment or the clock, touches a file or starts git is here.

mod deadline;
pub mod detached;
mod environment;
pub mod files;
pub mod git;
mod lock;
mod machine;
pub mod machine_wide;
pub mod process;
mod project;
pub mod records;
pub mod relay;
mod revision;
mod tree;

pub use deadline::Deadline;
pub use environment::{CloudVariables, Environment, PARENT_SESSION};
pub use lock::Lock;
pub use machine::Machine;
pub use project::Project;
pub use revision::Revision;
pub use tree::Tree;

use model::{Nonce, Problem, Result, SessionId, Timestamp};
use std::time::UNIX_EPOCH;

pub fn now() -> Timestamp {
    Timestamp(UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_millis() as u64))
}

pub fn new_nonce() -> Result<Nonce> {
    random().map(Nonce::new)
}

/// In the form that the client takes.
pub fn new_session_id() -> Result<SessionId> {
    uuid::Builder::from_random_bytes(random()?).into_uuid().hyphenated().to_string().try_into()
}

fn random() -> Result<[u8; 16]> {
    let mut random = [0; 16];
    getrandom::fill(&mut random).map_err(|error| Problem::new(format!("cannot get random bytes: {error}")))?;
    Ok(random)
}
