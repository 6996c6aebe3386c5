//! A transcript with one JSON row per line, read from the end, so that the cost doesn't grow with the file.

use std::io::{self, Read, Seek, SeekFrom};

const FIRST_TAIL: u64 = 16 << 10;
pub const LONGEST_TAIL: u64 = 8 << 20;

/// What `read` makes of the last line that it can use. None if the last 8 MiB hold no such line.
pub fn last_row<T>(transcript: &mut (impl Read + Seek), read: impl Fn(&[u8]) -> Option<T>) -> io::Result<Option<T>> {
    let length = transcript.seek(SeekFrom::End(0))?;
    let mut size = FIRST_TAIL;
    loop {
        let tail = tail(transcript, length.saturating_sub(size), length)?;
        // The first line is most likely cut, and so doesn't parse.
        let found = tail.rsplit(|byte| *byte == b'\n').find_map(&read);
        if found.is_some() || size >= length.min(LONGEST_TAIL) {
            return Ok(found);
        }
        size *= 8;
    }
}

pub fn tail(transcript: &mut (impl Read + Seek), start: u64, end: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (end - start) as usize];
    transcript.seek(SeekFrom::Start(start))?;
    transcript.read_exact(&mut bytes)?;
    Ok(bytes)
}
