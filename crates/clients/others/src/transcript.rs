//! What some clients say only in their transcripts.

use serde::de::DeserializeOwned;
use serde_json::Value;
use std::path::Path;

const LONGEST_TURN: u64 = 2 << 20;

/// What `read` makes of the transcript's last line that has `mark` and that it can use.
pub(crate) fn last_row<Row: DeserializeOwned, T>(
    transcript: &Path,
    mark: &str,
    read: impl Fn(Row) -> Option<T>,
) -> Option<T> {
    let mut file = system::files::open(transcript).ok()??;
    let of_line = |line: &[u8]| {
        let line = str::from_utf8(line).ok().filter(|line| line.contains(mark))?;
        read(serde_json::from_str(line).ok()?)
    };
    adapter::transcript::last_row(&mut file, of_line).ok()?
}

/// The rows after the last one whose payload is of that `kind`, the latest first.
pub(crate) fn rows_since(transcript: &Path, kind: &str) -> Option<Vec<Value>> {
    let mut file = system::files::open(transcript).ok()??;
    let length = file.metadata().ok()?.len();
    let tail = adapter::transcript::tail(&mut file, length.saturating_sub(LONGEST_TURN), length).ok()?;
    let rows = tail.rsplit(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice::<Value>(line).ok());
    Some(rows.take_while(|row| row.pointer("/payload/type").is_none_or(|it| it != kind)).collect())
}
