//! The tool calls that a transcript records.

use crate::tool_call;
use adapter::ToolCall;
use serde::Deserialize;
use serde_json::value::RawValue;
use std::path::PathBuf;

/// Any row, with the calls in it and where they were made.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CallRow<'a> {
    r#type: String,
    pub cwd: Option<PathBuf>,
    git_branch: Option<String>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct CallMessage<'a> {
    #[serde(borrow)]
    content: Vec<CallBlock<'a>>,
}

#[derive(Deserialize)]
struct CallBlock<'a> {
    r#type: &'a str,
    id: Option<&'a str>,
    name: Option<&'a str>,
    #[serde(borrow)]
    input: Option<&'a RawValue>,
}

impl<'a> CallRow<'a> {
    /// None for a line that is no row, such as a half-written one.
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        serde_json::from_slice(super::without_bom(line)).ok()
    }

    /// The client records `HEAD` when there is none.
    pub fn branch(&self) -> Option<String> {
        self.git_branch.clone().filter(|branch| !branch.is_empty() && branch != "HEAD")
    }

    /// Each call, with its id.
    pub fn calls(&self) -> Vec<(Option<&'a str>, ToolCall<'a>)> {
        let message = self.message.filter(|_| self.r#type == "assistant");
        let blocks =
            message.and_then(|raw| serde_json::from_str::<CallMessage>(raw.get()).ok()).map(|message| message.content);
        let uses = blocks.into_iter().flatten().filter(|block| block.r#type == "tool_use");
        uses.filter_map(|block| Some((block.id, tool_call::recorded(block.name?, block.input?)))).collect()
    }
}
