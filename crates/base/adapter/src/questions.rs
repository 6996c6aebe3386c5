//! A client's dialog tool: what the agent wants to ask, and what came back.

use model::Dialog;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// The tool's input. Whatever Interlock doesn't replace goes back to the client untouched.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Questionnaire {
    #[serde(default)]
    pub questions: Vec<Asked>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

/// In the shape that most clients share: a `question`, a `header`, and `options` that each have a `label`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Asked(pub Value);

/// Each question as it was shown, with the one answer that the user submitted.
#[derive(Debug)]
pub struct DialogAnswers(pub Vec<(Asked, Option<String>)>);

impl Questionnaire {
    pub fn of(question: Asked) -> Self {
        Self { questions: vec![question], ..Self::default() }
    }

    /// With another hook's `allow`, a client could pass these off as the user's.
    pub fn has_answers(&self) -> bool {
        self.rest.get("answers").is_some_and(|answers| !answers.is_null() && *answers != json!({}))
    }

    /// The tool's input, with a field that the client requires of each question, by its position.
    pub fn requiring(mut self, field: &str, value: impl Fn(usize) -> Value) -> Value {
        for (position, question) in self.questions.iter_mut().enumerate() {
            if let Some(fields) = question.0.as_object_mut() {
                fields.entry(field).or_insert_with(|| value(position));
            }
        }
        json!(self)
    }
}

impl Asked {
    /// Every text that the question shows.
    pub fn texts(&self) -> Vec<&str> {
        let fields = self.options().chain([&self.0]).filter_map(Value::as_object).flat_map(Map::values);
        fields.filter_map(Value::as_str).collect()
    }

    pub fn text(&self, field: &str) -> Option<&str> {
        self.0.get(field)?.as_str()
    }

    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.options().map(|option| option.get("label").and_then(Value::as_str).unwrap_or_default())
    }

    fn options(&self) -> impl Iterator<Item = &Value> {
        self.0.get("options").and_then(Value::as_array).into_iter().flatten()
    }

    fn is(&self, dialog: &Dialog) -> bool {
        let takes_many = ["multiSelect", "multiple"].iter().any(|flag| self.0.get(flag) == Some(&Value::Bool(true)));
        self.text("question") == Some(&dialog.question)
            && !takes_many
            && self.labels().eq(dialog.options.iter().map(|option| option.label.as_str()))
    }
}

impl From<&Dialog> for Asked {
    fn from(dialog: &Dialog) -> Self {
        Self(
            json!({ "question": dialog.question, "header": dialog.header, "options": dialog.options, "multiSelect": false }),
        )
    }
}

impl DialogAnswers {
    /// `answer` finds the answer to a question, which comes with its position.
    pub fn of<'a>(questions: Vec<Asked>, answer: impl Fn(usize, &Asked) -> Option<&'a str>) -> Self {
        let answered = |(position, question)| {
            let answer = answer(position, &question).map(Into::into);
            (question, answer)
        };
        Self(questions.into_iter().enumerate().map(answered).collect())
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|(question, _)| question.texts())
    }

    /// What the user submitted to exactly this dialog.
    pub fn to(&self, dialog: &Dialog) -> Option<&str> {
        self.0.iter().find(|(question, _)| question.is(dialog))?.1.as_deref()
    }
}
