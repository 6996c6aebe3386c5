//! The second pass, which writes the copy.

use super::{Survey, key};
use crate::transcript::{ContentBlock, RowEdit, RowKind, TranscriptRow};
use adapter::{Role, ToolCall};
use context::Band;
use model::text::one_line;
use model::{FileUse, Intent};
use serde::Serialize;
use std::collections::HashMap;
use std::io::{self, BufRead, Write};
use std::path::Path;
use std::rc::Rc;

/// Code takes more tokens than this gives, so the saving is understated and the client errs towards compacting.
const CHARACTERS_PER_TOKEN: usize = 4;

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Saving {
    pub elided_results: usize,
    pub digested_rows: usize,
    pub dropped_thinking_blocks: usize,
    /// Lines that are no JSON.
    pub skipped_lines: usize,
    /// Of the messages in the context.
    pub characters_before: usize,
    pub characters_after: usize,
    /// What the digested replies cost, and what their characters account for. The rest is hidden thinking.
    #[serde(skip)]
    reply_tokens: u64,
    #[serde(skip)]
    reply_characters: usize,
}

impl Saving {
    /// An estimate of what `tokens` come to, given the messages so far.
    pub fn lowered(&self, tokens: u64) -> u64 {
        let tokens_of = |characters: usize| (characters / CHARACTERS_PER_TOKEN) as u64;
        let thinking = self.reply_tokens.saturating_sub(tokens_of(self.reply_characters));
        let saved = tokens_of(self.characters_before.saturating_sub(self.characters_after)).saturating_add(thinking);
        let in_proportion = u128::from(tokens) * self.characters_after as u128 / self.characters_before.max(1) as u128;
        tokens.saturating_sub(saved).max(in_proportion as u64).max(1).min(tokens)
    }
}

struct Rewriter<'a> {
    survey: &'a Survey,
    band: Band,
    session: &'a str,
    /// Until it is written.
    digest: Option<String>,
    /// What stands in for the result of each call that hasn't been answered yet.
    markers: HashMap<u64, String>,
    /// For each row that was dropped, the one that takes its place in the chain.
    heirs: HashMap<u64, Option<Rc<str>>>,
    /// The last row that was kept before the cut, which is the heir of digested ones.
    survivor: Option<Rc<str>>,
    /// The last digested reply, with its output tokens so far, which each of its rows repeats.
    reply: (Option<u64>, u64),
    saving: Saving,
}

pub fn rewrite(
    transcript: impl BufRead,
    mut copy: impl Write,
    survey: &Survey,
    band: Band,
    session: &str,
    original: &Path,
) -> io::Result<Saving> {
    let digest = Some(survey.digest.text(survey.cut(), original));
    let mut rewriter = Rewriter {
        survey,
        band,
        session,
        digest,
        markers: HashMap::new(),
        heirs: HashMap::new(),
        survivor: None,
        reply: (None, 0),
        saving: Saving::default(),
    };
    for (place, line) in transcript.split(b'\n').enumerate() {
        let line = line?;
        match TranscriptRow::parse(&line) {
            Some(row) => rewriter.row(place, &row).iter().try_for_each(|line| writeln!(copy, "{line}"))?,
            None => rewriter.saving.skipped_lines += usize::from(!line.trim_ascii().is_empty()),
        }
    }
    copy.flush().map(|()| rewriter.saving)
}

impl Rewriter<'_> {
    fn row(&mut self, place: usize, row: &TranscriptRow) -> Option<String> {
        let mut edits = Vec::from_iter(row.set_session(self.session));
        if place >= self.survey.start && matches!(row.kind(), RowKind::User | RowKind::Assistant | RowKind::Summary) {
            edits.extend(row.lower_usage(|tokens| self.saving.lowered(tokens)));
            self.saving.characters_before += row.characters();
            if self.band == Band::Urgent && place < self.survey.cut() && row.kind() != RowKind::Summary {
                return self.digested(row);
            }
            self.saving.characters_after += row.characters();
            let thinking = self.invalid_thinking(row);
            self.saving.dropped_thinking_blocks += thinking.len();
            self.saving.characters_after -= thinking.iter().map(|block| block.characters()).sum::<usize>();
            if !thinking.is_empty() {
                // The API refuses an empty message too.
                if thinking.len() == row.blocks.len() {
                    self.unlink(row);
                    return None;
                }
                edits.extend(row.remove_thinking());
            }
            if place < self.survey.tail() {
                edits.extend(self.elisions(place, row));
            }
        }
        if let Some(heir) = self.heir_of(row.parent()) {
            edits.extend(row.set_parent(heir.as_deref()));
        }
        if let Some(heir) = self.heir_of(row.leaf()) {
            edits.extend(row.set_leaf(heir.as_deref()));
        }
        if let Some(uuid) = row.uuid().filter(|_| place < self.survey.cut() && !row.is_sidechain()) {
            self.survivor = Some(uuid.into());
        }
        Some(row.edited(edits))
    }

    /// A thinking block is signed together with all that precedes it, so the API refuses every one after an edit.
    fn invalid_thinking<'r>(&self, row: &'r TranscriptRow) -> Vec<&'r ContentBlock<'r>> {
        let follows_edit = self.saving.elided_results > 0 || self.saving.digested_rows > 0;
        row.blocks.iter().filter(|block| follows_edit && block.is_thinking()).collect()
    }

    /// None for a row that was kept.
    fn heir_of(&self, uuid: Option<&str>) -> Option<Option<Rc<str>>> {
        self.heirs.get(&key(uuid?)).cloned()
    }

    /// Leaves its children to its parent.
    fn unlink(&mut self, row: &TranscriptRow) {
        let heir = self.heir_of(row.parent()).unwrap_or_else(|| row.parent().map(Rc::from));
        self.heirs.extend(row.uuid().map(|uuid| (key(uuid), heir)));
    }

    /// The first such row becomes the digest.
    fn digested(&mut self, row: &TranscriptRow) -> Option<String> {
        self.saving.digested_rows += 1;
        if let Some(tokens) = row.output_tokens() {
            let id = row.reply_id().map(key);
            let counted = if id.is_some() && id == self.reply.0 { self.reply.1 } else { 0 };
            self.reply = (id, tokens.max(counted));
            self.saving.reply_tokens = self.saving.reply_tokens.saturating_add(tokens.saturating_sub(counted));
            self.saving.reply_characters += row.characters();
        }
        let Some(digest) = self.digest.take() else {
            self.heirs.extend(row.uuid().map(|uuid| (key(uuid), self.survivor.clone())));
            return None;
        };
        self.saving.characters_after += digest.len();
        self.survivor = row.uuid().map(Rc::from);
        Some(row.replaced_by(&digest, self.session))
    }

    fn elisions(&mut self, place: usize, row: &TranscriptRow) -> Vec<RowEdit> {
        let mut edits = Vec::new();
        for block in &row.blocks {
            let marker = block.call().and_then(|(id, call)| Some((key(id), self.marker(place, &call)?)));
            self.markers.extend(marker);
            let marker = block.result_of().and_then(|id| self.markers.remove(&key(id)));
            if let Some(marker) = marker.filter(|it| it.len() < block.characters() && block.users_decision().is_none())
            {
                self.saving.elided_results += 1;
                self.saving.characters_after -= block.characters() - marker.len();
                edits.extend(row.set_result(block, &marker));
            }
        }
        edits.extend(row.forget_result().filter(|_| !edits.is_empty()));
        edits
    }

    fn marker(&self, place: usize, call: &ToolCall) -> Option<String> {
        let cure = match call.intent() {
            Ok(Intent::Files(files)) if call.role() == Role::FileRead => {
                let path = files.first().map_or("", FileUse::path);
                if self.band < Band::Advise && !self.survey.is_changed_after(path, place) {
                    return None;
                }
                format!("read {} again if you need it", one_line(path, 200))
            }
            // The user's answers can't be had again.
            _ if self.band < Band::Advise || call.role() == Role::Question => return None,
            _ => "read the files again if you need this; don't repeat a change".into(),
        };
        Some(format!("[elided to save context: {cure}]"))
    }
}
