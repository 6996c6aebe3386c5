//! How much of the context is in use, read from the end, so that the cost doesn't grow with the file.

use adapter::transcript::{LONGEST_TAIL, last_row, tail};
use serde::Deserialize;
use std::io::{self, Read, Seek, SeekFrom};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct UsageRow {
    r#type: String,
    subtype: Option<String>,
    #[serde(default)]
    is_sidechain: bool,
    message: Option<UsageMessage>,
    compact_metadata: Option<Compaction>,
}

#[derive(Deserialize)]
struct UsageMessage {
    model: Option<String>,
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Usage {
    input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compaction {
    post_tokens: Option<u64>,
}

impl UsageRow {
    fn parse(line: &[u8]) -> Option<Self> {
        serde_json::from_slice(super::without_bom(line)).ok().filter(|row: &Self| !row.is_sidechain)
    }

    fn is_compaction(&self) -> bool {
        self.r#type == "system" && self.subtype.as_deref() == Some("compact_boundary")
    }

    fn tokens(self) -> Option<u64> {
        if self.is_compaction() {
            // Older clients don't say what is left, but what came before is gone all the same.
            return Some(self.compact_metadata.and_then(|compaction| compaction.post_tokens).unwrap_or(0));
        }
        let is_real =
            |message: &UsageMessage| self.r#type == "assistant" && message.model.as_deref() != Some("<synthetic>");
        let usage = self.message.filter(is_real)?.usage?;
        let counts = [usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens];
        Some(counts.into_iter().flatten().fold(0, u64::saturating_add)).filter(|tokens| *tokens > 0)
    }
}

/// None if the last 8 MiB hold neither a reply nor a compaction.
pub fn tokens_in_use(transcript: &mut (impl Read + Seek)) -> io::Result<Option<u64>> {
    last_row(transcript, |line| UsageRow::parse(line)?.tokens())
}

/// Whether a compaction was recorded after the transcript was `offset` bytes long.
pub fn compacted_since(transcript: &mut (impl Read + Seek), offset: u64) -> io::Result<bool> {
    let length = transcript.seek(SeekFrom::End(0))?;
    let start = if offset > length { 0 } else { offset };
    let tail = tail(transcript, start.max(length.saturating_sub(LONGEST_TAIL)), length)?;
    let tail = String::from_utf8_lossy(&tail);
    let mut candidates = tail.lines().filter(|line| line.contains("compact_boundary"));
    Ok(candidates.any(|line| UsageRow::parse(line.as_bytes()).is_some_and(|row| row.is_compaction())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Cursor;

    const REPLY: &str = r#"{"type":"assistant","message":{"usage":{"input_tokens":1,"cache_creation_input_tokens":20,"cache_read_input_tokens":300,"output_tokens":4000}}}"#;
    const COMPACTION: &str = r#"{"type":"system","subtype":"compact_boundary","compactMetadata":{"postTokens":7}}"#;

    fn tokens(rows: &[&str]) -> Option<u64> {
        tokens_in_use(&mut Cursor::new(rows.join("\n"))).unwrap()
    }

    #[test]
    fn the_last_real_reply_or_a_later_compaction_counts() {
        let huge = format!(r#"{{"type":"attachment","text":"{}"}}"#, "x".repeat(300_000));
        for later in [
            r#"{"type":"assistant","message":{"model":"<synthetic>","usage":{"input_tokens":9}}}"#,
            r#"{"type":"assistant","isSidechain":true,"message":{"usage":{"input_tokens":9}}}"#,
            r#"{"type":"user","message":{"usage":{"input_tokens":9}}}"#,
            r#"{"type":"assistant","message":{"usage":{"input_tok"#,
            "\r\n\n",
            REPLY,
            &huge,
        ] {
            assert_eq!(tokens(&[COMPACTION, REPLY, later]), Some(321));
        }
        assert_eq!(tokens(&[REPLY, COMPACTION]), Some(7));
        assert_eq!(tokens(&[]), None);
    }

    #[test]
    fn nothing_is_read_before_the_last_eight_mebibytes() {
        assert_eq!(tokens(&[REPLY, &"x".repeat(9 << 20)]), None);
    }

    #[test]
    fn only_a_later_compaction_is_news() {
        let mut transcript = Cursor::new([REPLY, COMPACTION, REPLY].join("\n"));
        assert!(compacted_since(&mut transcript, REPLY.len() as u64).unwrap());
        assert!(!compacted_since(&mut transcript, (REPLY.len() + COMPACTION.len()) as u64).unwrap());
    }
}
