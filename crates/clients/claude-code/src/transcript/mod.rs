//! The client's transcripts: one JSON row per line, of which the last may be half written.

mod calls;
mod contents;
mod folder;
mod index;
pub mod locate;
mod row;
mod tags;
mod todos;
mod turns;
mod usage;

pub use adapter::transcript::tail;
pub use calls::CallRow;
pub use contents::{Share, contents};
pub use index::catch_up;
pub use row::{ContentBlock, RowEdit, RowKind, TranscriptRow};
pub use todos::tasks;
pub use turns::reply_part;
pub use usage::{compacted_since, tokens_in_use};

use std::path::Path;

pub fn is_transcript(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jsonl"))
}

fn without_bom(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)
}
