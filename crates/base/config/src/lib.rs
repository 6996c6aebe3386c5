//! Reads a policy file into entries that know their line. Each policy crate takes its own section from them.
//!
//! One bad entry must not cost the user the rest, which is why this isn't a derived deserializer.

mod entry;
mod reading;
mod salvage;
mod setting;
pub mod shape;

pub use entry::{Mistake, PolicyEntry, PolicyValue, nearest};
pub use reading::{Direction, Note, NoteStatus, Reading};
pub use setting::Setting;
