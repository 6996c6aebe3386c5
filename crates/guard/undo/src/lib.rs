//! Saves what a call would lose, and brings it back. The user's repository is never touched to save.
//!
//! A [`Plan`] saves what a call names, before it runs. A checkpoint keeps the rest of the checkout's unsaved work, and
//! finds out afterwards what a call took. Both leave [`Snapshot`]s on the repository's [`Timeline`].

mod checkpoint;
pub mod losses;
mod migration;
mod objects;
mod others;
mod pruning;
mod repository;
mod restoring;
pub mod rules;
mod saving;
mod settings;
mod settling;
mod snapshot;
mod timeline;
mod version;
mod worth;

pub use checkpoint::{Ended, Notice, await_checkpoint};
pub use repository::{Item, ItemChange, Kind, staged_only};
pub use restoring::{Change, Restored};
pub use saving::Plan;
pub use settings::UndoSettings;
pub use snapshot::{Cause, Origin, Snapshot};
pub use timeline::{Timeline, Unreadable};
pub use version::{Fate, State, Version};
