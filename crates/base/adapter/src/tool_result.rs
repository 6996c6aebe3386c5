//! A tool's result. A client takes a replacement only in the tool's own shape, so only its texts are ever changed.

use serde_json::Value;

#[derive(Debug)]
pub struct ToolResult(pub Value);

impl ToolResult {
    /// Keeps the original from the model, and leaves the replacement to another run of the hook.
    pub const GIVEN_ELSEWHERE: Self = Self(Value::Null);

    /// All its texts, but for the bytes of images and documents.
    pub fn texts(&mut self) -> Vec<&mut String> {
        let mut texts = Vec::new();
        collect(&mut self.0, &mut texts);
        texts
    }

    /// For a client that replaces a result only with the reason for blocking it.
    pub fn into_block_reason(self) -> String {
        if self.0.is_null() {
            return "(Interlock masked this result.)".into();
        }
        format!("The call ran, so don't repeat it. Its result, with secrets masked:\n{}", self.into_text())
    }

    /// For a client that takes only one text in its place.
    pub fn into_text(mut self) -> String {
        let kinds = ["text", "image", "audio", "resource"];
        let texts = self.texts().into_iter().map(|text| text.as_str()).filter(|text| !kinds.contains(text));
        texts.collect::<Vec<_>>().join("\n")
    }
}

fn collect<'a>(value: &'a mut Value, texts: &mut Vec<&'a mut String>) {
    match value {
        Value::String(text) => texts.push(text),
        Value::Array(items) => items.iter_mut().for_each(|item| collect(item, texts)),
        Value::Object(fields) => {
            let kind = fields.get("type").and_then(Value::as_str);
            let is_media = matches!(kind, Some("image" | "audio" | "base64"));
            for (name, field) in fields {
                if name != "base64" && name != "blob" && !(is_media && name == "data") {
                    collect(field, texts);
                }
            }
        }
        _ => {}
    }
}
