use crate::{Adapter, Questionnaire};
use model::{Intent, Problem, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;
use std::path::Path;

/// A value takes some 40 times more room in memory than `0,` does in JSON.
const MOST_VALUES: usize = 500_000;

/// A call as a payload holds it.
#[derive(Debug)]
pub struct NamedInput<'a> {
    /// An MCP tool's is `mcp__SERVER__TOOL` on every client, so that one policy serves them all.
    pub name: String,
    pub input: &'a RawValue,
}

#[derive(Clone, Copy)]
pub struct ToolCall<'a> {
    pub adapter: &'static dyn Adapter,
    pub name: &'a str,
    pub input: &'a RawValue,
    /// Where its relative paths start.
    pub folder: &'a Path,
}

/// What a tool's name alone says of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Its input has a `command`.
    Shell,
    /// Its result is a file's text, unlike that of a search.
    FileRead,
    Question,
    Other,
}

#[derive(Deserialize)]
struct ShellInput {
    command: Option<String>,
    #[serde(rename = "dangerouslyDisableSandbox")]
    disables_sandbox: Option<bool>,
}

impl ToolCall<'_> {
    pub fn intent(&self) -> Result<Intent> {
        self.adapter.intent(self)
    }

    pub fn role(&self) -> Role {
        self.adapter.role(self.name)
    }

    pub fn questionnaire(&self) -> Result<Questionnaire> {
        self.adapter.questionnaire(self)
    }

    /// What it gives to a shell.
    pub fn command(&self) -> Option<String> {
        (self.role() == Role::Shell).then(|| self.parse::<ShellInput>().ok()?.command)?
    }

    pub fn disables_sandbox(&self) -> bool {
        self.parse::<ShellInput>().is_ok_and(|input| input.disables_sandbox == Some(true))
    }

    /// The whole input as JSON, with its keys sorted, so that equal inputs give equal text.
    pub fn input_text(&self) -> Result<String> {
        let mut input: Value = self.parse()?;
        input.sort_all_objects();
        Ok(format!("{input:#}"))
    }

    /// The whole input, with another command in it.
    pub fn with_command(&self, command: String) -> Result<Value> {
        let mut input: serde_json::Map<String, Value> = self.parse()?;
        input.insert("command".into(), command.into());
        Ok(input.into())
    }

    pub fn mcp_intent(&self) -> Result<Intent> {
        let mut arguments = Vec::new();
        collect_texts("", &self.parse()?, &mut arguments);
        Ok(Intent::Mcp { arguments })
    }

    pub fn lacks(&self, field: &str) -> Problem {
        Problem::new(format!("the input of {} has no `{field}`", self.name))
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        if has_too_many_values(self.input.get()) {
            return Err(Problem::new(format!("the input of {} has more than {MOST_VALUES} values", self.name)));
        }
        serde_json::from_str(self.input.get())
            .map_err(|error| Problem::new(format!("the input of {} can't be read: {error}", self.name)))
    }
}

fn has_too_many_values(json: &str) -> bool {
    let (mut is_in_text, mut is_escaped) = (false, false);
    let separates = |byte: &u8| {
        is_in_text ^= *byte == b'"' && !is_escaped;
        is_escaped = *byte == b'\\' && !is_escaped;
        !is_in_text && b",[{".contains(byte)
    };
    json.len() > MOST_VALUES && json.bytes().filter(separates).count() > MOST_VALUES
}

fn collect_texts(name: &str, value: &Value, texts: &mut Vec<(String, String)>) {
    match value {
        Value::String(text) => texts.push((name.chars().take(100).collect(), text.clone())),
        Value::Array(items) => items.iter().for_each(|item| collect_texts(name, item, texts)),
        Value::Object(fields) => fields.iter().for_each(|(name, field)| collect_texts(name, field, texts)),
        _ => {}
    }
}
