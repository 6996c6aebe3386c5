//! What Interlock keeps on disk, and where. The hooks and the CLI both go through here.

mod anchor;
mod answers;
pub mod audit;
mod call_starts;
mod checkout;
mod copies;
mod handoffs;
mod inbox;
pub mod known_secrets;
mod learnings;
mod maps;
mod notifier_failures;
mod pending_list;
mod plans;
mod quiet;
mod requests;
mod sessions;
pub mod shell_snapshot;
mod temp;
pub mod trust;
mod used_ids;

pub use anchor::Anchor;
pub use answers::Answer;
pub use call_starts::CallStart;
pub use checkout::{Changed, Checkout, CodeChanges, Confidence, OutOfTurn, PhaseFile};
pub use handoffs::{Handoff, Parties};
pub use inbox::{Filed, Inbox};
pub use learnings::Learnings;
pub use maps::MapFolder;
pub use notifier_failures::NotifierFailure;
pub use pending_list::PendingList;
pub use plans::Plans;
pub use quiet::QuietMarker;
pub use requests::{Requests, Selection};
pub use sessions::{BySession, Masking, Notices, Record, Restraints, Session, Sessions, prune_sessions};
