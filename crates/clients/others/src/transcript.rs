//! The clients that say how full the context is only in their transcripts.

use serde::de::DeserializeOwned;
use std::path::Path;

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
