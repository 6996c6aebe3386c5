//! What a session, and each of its subagents, may do; and the snippets that a prompt can call up.

mod children;
mod mode;
mod registry;
pub mod snippets;

pub use children::Children;
pub use mode::{Mode, ModeKind};
pub use registry::{Agent, Delegation, MARK, Registry, Role};
