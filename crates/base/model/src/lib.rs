//! The words that every other crate shares. Nothing here touches the machine.

mod call;
mod checkup;
mod client;
mod dialog;
mod effects;
pub mod fake;
mod fingerprint;
pub mod generated;
mod ids;
pub mod paths;
mod problem;
pub mod programs;
pub mod shell_snapshots;
mod template;
pub mod text;
mod time;
mod verdict;
mod witness;
mod world;

pub use call::{Call, FileUse, Intent, NewText, Replacement, Subagent};
pub use checkup::{Checkup, Diagnosis, Health};
pub use client::{Client, ClientFolders, ClientVariables, ShellChoice};
pub use dialog::{Choice, Dialog};
pub use effects::{Access, Action, Target, Writing};
pub use fingerprint::Fingerprint;
pub use ids::{Nonce, RequestId, SessionId};
pub use problem::{Problem, Result};
pub use template::Template;
pub use time::Timestamp;
pub use verdict::{Category, Risk, Tier, Verdict};
pub use witness::{Cloud, Loss, Observation, Push, Source, Witness};
pub use world::{Entry, MANAGED_POLICY, Places, World};
