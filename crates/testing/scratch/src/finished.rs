use serde_json::Value;
use std::process::Output;

/// How a program ended, with the fields of a hook's reply at hand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Finished {
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self
    }

    /// The error of a command that must have exited with 1.
    #[track_caller]
    pub fn error(self) -> String {
        assert_eq!(self.code, Some(1), "{self:#?}");
        self.stderr
    }

    pub fn is_silent(&self) -> bool {
        self.code == Some(0) && self.stdout.is_empty() && self.stderr.is_empty()
    }

    pub fn json(&self) -> Value {
        if self.stdout.is_empty() { Value::Null } else { serde_json::from_str(&self.stdout).unwrap() }
    }

    fn text_at(&self, pointer: &str) -> String {
        self.json().pointer(pointer).and_then(Value::as_str).unwrap_or_default().to_owned()
    }

    /// `pass`, `hold`, `deny`, `ask` or `allow`.
    #[track_caller]
    pub fn verdict(&self) -> String {
        let decision = self.text_at("/hookSpecificOutput/permissionDecision");
        assert_eq!(self.code, Some(if decision == "deny" { 2 } else { 0 }), "{self:#?}");
        match decision.as_str() {
            "" => "pass".into(),
            "deny" if self.reason().starts_with("Interlock is waiting for your approval") => "hold".into(),
            _ => decision,
        }
    }

    pub fn reason(&self) -> String {
        self.text_at("/hookSpecificOutput/permissionDecisionReason")
    }

    /// The id of the request that a hold names.
    #[track_caller]
    pub fn request(&self) -> String {
        assert_eq!(self.verdict(), "hold", "{self:#?}");
        self.reason().split_once("P-").map(|(_, rest)| format!("P-{}", &rest[..8])).unwrap()
    }

    pub fn to_agent(&self) -> String {
        self.text_at("/hookSpecificOutput/additionalContext")
    }

    pub fn to_user(&self) -> String {
        self.text_at("/systemMessage")
    }

    /// The questions that the hook put in place of the agent's.
    pub fn questions(&self) -> Value {
        self.json()["hookSpecificOutput"]["updatedInput"]["questions"].clone()
    }
}
