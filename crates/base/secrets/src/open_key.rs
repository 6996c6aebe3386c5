//! A private key that comes in pieces, of which only the first has the header that gives it away.

const HEADER: &str = "-----BEGIN PRIVATE KEY-----\n";
/// More than the longest usual key. One that is cut short has no last line to end it.
const LONGEST_KEY: usize = 8 << 10;

#[derive(Default)]
pub struct OpenKey {
    bytes_left: usize,
}

impl OpenKey {
    /// What to put before this piece of whole lines while it is searched: a header, if it continues a key.
    pub fn lead_for(&mut self, piece: &str) -> &'static str {
        let lead = if self.bytes_left > 0 { HEADER } else { "" };
        self.bytes_left = match piece.lines().rfind(|line| line.contains("PRIVATE KEY") && line.contains("-----")) {
            Some(line) if line.contains("-----BEGIN ") && !line.contains("-----END ") => LONGEST_KEY,
            Some(_) => 0,
            None => self.bytes_left.saturating_sub(piece.len()),
        };
        lead
    }
}
