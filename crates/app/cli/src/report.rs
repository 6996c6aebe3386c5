use crate::styled::{Highlights, Styled};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;

pub(crate) type Afterwards = Box<dyn FnOnce() -> model::Result<()>>;

/// A command's result, for people and for programs. Control characters in the text are escaped when it is printed.
pub(crate) struct Report {
    pub text: String,
    pub json: Value,
    pub is_success: bool,
    pub warnings: Vec<String>,
    /// What a terminal shows of the text in colour.
    pub highlights: Highlights,
    /// Runs once the report has been printed.
    pub afterwards: Option<Afterwards>,
}

impl Report {
    pub fn new(text: impl Into<String>, json: Value) -> Self {
        Self::styled(Styled::from(text), json)
    }

    pub fn styled(Styled { text, highlights }: Styled, json: Value) -> Self {
        Self { text, json, is_success: true, warnings: Vec::new(), highlights, afterwards: None }
    }

    /// With one more field in the JSON.
    pub fn with(mut self, field: &str, value: impl Into<Value>) -> Self {
        if let Some(fields) = self.json.as_object_mut() {
            fields.insert(field.into(), value.into());
        }
        self
    }

    /// With `warnings` in the JSON, and each on stderr.
    pub fn warning_of(self, warnings: Vec<String>) -> Self {
        let report = self.with("warnings", warnings.clone());
        Self { warnings, ..report }
    }

    pub fn failing_if(self, has_failed: bool) -> Self {
        Self { is_success: !has_failed, ..self }
    }
}

/// Counts bytes. It draws on stderr, only if that is a terminal, and clears itself when dropped.
pub(crate) fn progress(bytes: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {percent}% {eta}").unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(bytes).with_style(style)
}

/// JSON in which the characters that could alter a terminal are escapes, which every parser reads back.
pub(crate) fn json_text(json: &Value) -> String {
    let mut text = String::new();
    for character in format!("{json:#}").chars() {
        match model::text::is_deceptive(character) {
            true => text.extend(character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
            false => text.push(character),
        }
    }
    text
}
