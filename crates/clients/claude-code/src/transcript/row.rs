//! One row, borrowed from its line, so that a field can be replaced and every other byte kept.

use model::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use std::ops::Range;

/// An image costs about as many tokens as this many characters of text.
const IMAGE_CHARACTERS: usize = 6_000;
/// How the client starts the results that carry a person's word.
const DECISIONS: [&str; 5] = [
    "The user doesn't want to",
    "Permission for this",
    "User has approved",
    "User has answered",
    "Your questions have been answered",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    /// From the user, or results of tool calls.
    User,
    Assistant,
    Compaction,
    /// The client's summary after a compaction.
    Summary,
    /// A system row, an attachment, a subagent's row, or one that isn't known.
    Other,
}

pub struct TranscriptRow<'a> {
    line: &'a str,
    fields: RowFields<'a>,
    message: RowMessage<'a>,
    pub blocks: Vec<ContentBlock<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RowFields<'a> {
    r#type: &'a str,
    subtype: Option<&'a str>,
    uuid: Option<&'a str>,
    timestamp: Option<&'a str>,
    is_sidechain: bool,
    is_meta: bool,
    is_compact_summary: bool,
    #[serde(borrow)]
    parent_uuid: Option<&'a RawValue>,
    #[serde(borrow)]
    leaf_uuid: Option<&'a RawValue>,
    #[serde(borrow)]
    session_id: Option<&'a RawValue>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
    #[serde(borrow)]
    tool_use_result: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
struct RowMessage<'a> {
    id: Option<&'a str>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    #[serde(borrow)]
    usage: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ContentBlock<'a> {
    r#type: &'a str,
    id: Option<&'a str>,
    name: Option<&'a str>,
    tool_use_id: Option<&'a str>,
    #[serde(borrow, alias = "thinking")]
    text: Option<&'a RawValue>,
    #[serde(borrow)]
    input: Option<&'a RawValue>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
}

/// A span of a row's line, and the JSON that takes its place.
pub struct RowEdit(Range<usize>, String);

fn blocks(content: Option<&RawValue>) -> Vec<ContentBlock<'_>> {
    match content {
        Some(text) if text.get().starts_with('"') => {
            vec![ContentBlock { r#type: "text", text: Some(text), ..ContentBlock::default() }]
        }
        list => list.and_then(|list| serde_json::from_str(list.get()).ok()).unwrap_or_default(),
    }
}

impl<'a> TranscriptRow<'a> {
    /// None for a line that is no JSON, such as a half-written one.
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        let line = std::str::from_utf8(super::without_bom(line)).ok()?.trim();
        let unknown = |_| serde_json::from_str::<&RawValue>(line).map(|_| RowFields::default());
        let fields: RowFields = serde_json::from_str(line).or_else(unknown).ok()?;
        let message: RowMessage =
            fields.message.and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default();
        Some(Self { line, blocks: blocks(message.content), fields, message })
    }

    pub fn kind(&self) -> RowKind {
        match (self.fields.r#type, self.fields.subtype) {
            _ if self.fields.is_sidechain => RowKind::Other,
            ("system", Some("compact_boundary")) => RowKind::Compaction,
            ("user", _) if self.fields.is_compact_summary => RowKind::Summary,
            ("user", _) => RowKind::User,
            ("assistant", _) => RowKind::Assistant,
            _ => RowKind::Other,
        }
    }

    /// Whether the client wrote it in the user's name.
    pub fn is_meta(&self) -> bool {
        self.fields.is_meta
    }

    pub fn is_sidechain(&self) -> bool {
        self.fields.is_sidechain
    }

    pub fn uuid(&self) -> Option<&'a str> {
        self.fields.uuid
    }

    pub fn parent(&self) -> Option<&'a str> {
        serde_json::from_str(self.fields.parent_uuid?.get()).ok()
    }

    /// The row that the conversation ended with, from which the client resumes.
    pub fn leaf(&self) -> Option<&'a str> {
        serde_json::from_str(self.fields.leaf_uuid?.get()).ok()
    }

    pub fn time(&self) -> Option<Timestamp> {
        Timestamp::parse(self.fields.timestamp?)
    }

    /// The same for all the rows of one of the model's messages.
    pub fn reply_id(&self) -> Option<&'a str> {
        self.message.id.filter(|_| self.fields.r#type == "assistant")
    }

    pub fn text(&self) -> String {
        let texts = self.blocks.iter().filter(|block| block.r#type == "text");
        texts.filter_map(|block| serde_json::from_str::<String>(block.text?.get()).ok()).collect::<Vec<_>>().join(" ")
    }

    /// What a person typed, without the blocks that the client adds.
    pub fn prompt(&self) -> Option<String> {
        let is_typed = self.kind() == RowKind::User && !self.is_meta();
        is_typed.then(|| super::tags::strip(&self.text())).filter(|text| !text.is_empty())
    }

    pub fn characters(&self) -> usize {
        self.blocks.iter().map(ContentBlock::characters).sum()
    }

    /// Of the whole reply, with the thinking whose text isn't on record.
    pub fn output_tokens(&self) -> Option<u64> {
        serde_json::from_str::<Value>(self.message.usage?.get()).ok()?.get("output_tokens")?.as_u64()
    }

    fn span_of(&self, field: &RawValue) -> Range<usize> {
        let start = field.get().as_ptr().addr() - self.line.as_ptr().addr();
        start..start + field.get().len()
    }

    fn edit(&self, field: &RawValue, value: &Value) -> RowEdit {
        RowEdit(self.span_of(field), value.to_string())
    }

    pub fn set_session(&self, id: &str) -> Option<RowEdit> {
        Some(self.edit(self.fields.session_id?, &id.into()))
    }

    pub fn set_parent(&self, uuid: Option<&str>) -> Option<RowEdit> {
        Some(self.edit(self.fields.parent_uuid?, &uuid.into()))
    }

    pub fn set_leaf(&self, uuid: Option<&str>) -> Option<RowEdit> {
        Some(self.edit(self.fields.leaf_uuid?, &uuid.into()))
    }

    pub fn remove_thinking(&self) -> Option<RowEdit> {
        let content = self.message.content?;
        let written: Vec<&RawValue> = serde_json::from_str(content.get()).ok()?;
        let others = written.iter().zip(&self.blocks).filter(|(_, block)| !block.is_thinking());
        let others: Vec<&str> = others.map(|(raw, _)| raw.get()).collect();
        Some(RowEdit(self.span_of(content), format!("[{}]", others.join(","))))
    }

    pub fn set_result(&self, block: &ContentBlock, text: &str) -> Option<RowEdit> {
        Some(self.edit(block.content?, &text.into()))
    }

    /// The client's own copy of a result, from which it would take a file to be read already.
    pub fn forget_result(&self) -> Option<RowEdit> {
        Some(self.edit(self.fields.tool_use_result?, &"elided".into()))
    }

    /// The client believes these figures, and would compact by them.
    pub fn lower_usage(&self, lowered: impl FnOnce(u64) -> u64) -> Option<RowEdit> {
        const COUNTS: [&str; 3] = ["cache_read_input_tokens", "cache_creation_input_tokens", "input_tokens"];
        let mut usage: Value = serde_json::from_str(self.message.usage?.get()).ok()?;
        let total = COUNTS.iter().filter_map(|name| usage.get(name)?.as_u64()).fold(0, u64::saturating_add);
        let mut excess = Some(total.saturating_sub(lowered(total))).filter(|excess| *excess > 0)?;
        for name in COUNTS {
            let Some(count) = usage.get_mut(name) else { continue };
            let before = count.as_u64().unwrap_or(0);
            (*count, excess) = (before.saturating_sub(excess).into(), excess.saturating_sub(before));
        }
        usage.get_mut("iterations").into_iter().for_each(|copies| *copies = json!([]));
        Some(self.edit(self.message.usage?, &usage))
    }

    pub fn edited(&self, mut edits: Vec<RowEdit>) -> String {
        edits.sort_by_key(|RowEdit(span, _)| span.start);
        let (mut line, mut copied) = (String::new(), 0);
        for RowEdit(span, json) in edits {
            line.extend([self.line.get(copied..span.start).unwrap_or_default(), &json]);
            copied = span.end;
        }
        line + self.line.get(copied..).unwrap_or_default()
    }

    /// A row that says `text` in the user's name, and takes this one's place in the chain.
    pub fn replaced_by(&self, text: &str, session: &str) -> String {
        let RowFields { uuid, timestamp, .. } = self.fields;
        let row = json!({
            "parentUuid": self.parent(), "isSidechain": false, "type": "user", "uuid": uuid,
            "message": { "role": "user", "content": text }, "timestamp": timestamp, "sessionId": session,
        });
        row.to_string()
    }
}

impl<'a> ContentBlock<'a> {
    /// The call, with its id.
    pub fn call(&self) -> Option<(&'a str, adapter::ToolCall<'a>)> {
        Some((self.id.filter(|_| self.r#type == "tool_use")?, crate::tool_call::recorded(self.name?, self.input?)))
    }

    pub fn is_thinking(&self) -> bool {
        matches!(self.r#type, "thinking" | "redacted_thinking")
    }

    /// The id of the call that it answers.
    pub fn result_of(&self) -> Option<&'a str> {
        self.tool_use_id.filter(|_| self.r#type == "tool_result")
    }

    /// The text of a result in which the user answers, approves a plan or turns a call down.
    pub fn users_decision(&self) -> Option<String> {
        let text = blocks(self.content).first()?.text?.get();
        let is_decision = DECISIONS.iter().any(|start| text.trim_start_matches('"').starts_with(start));
        is_decision.then(|| serde_json::from_str(text).ok())?
    }

    /// About how much of the context it takes.
    pub fn characters(&self) -> usize {
        let own: usize = [self.text, self.input].into_iter().flatten().map(|raw| raw.get().len()).sum();
        let inner: usize = blocks(self.content).iter().map(ContentBlock::characters).sum();
        if matches!(self.r#type, "image" | "document") { IMAGE_CHARACTERS } else { own + inner }
    }
}
