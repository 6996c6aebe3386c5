use serde_json::Value;

/// A command's result, for people and for programs. Control characters in the text are escaped when it is printed.
pub(crate) struct Report {
    pub text: String,
    pub json: Value,
    pub is_success: bool,
}

impl Report {
    pub fn new(text: impl Into<String>, json: Value) -> Self {
        Self { text: text.into(), json, is_success: true }
    }

    pub fn failing_if(self, has_failed: bool) -> Self {
        Self { is_success: !has_failed, ..self }
    }
}
