//! What is known of a variable that the command doesn't set: its name, the client's own value of it, and the secret
//! files that the shell has loaded.

use super::{Scope, Walker};
use crate::Content;
use crate::environments::mark_for;
use crate::host::Host;
use crate::paths::{SHOWS_SECRET_VARIABLE, agents};
use crate::pattern::listed;
use crate::value::{self, UNKNOWN, Value};
use model::Verdict;
use secrets::names;
use shell::Dialect;

/// Holds the mark of what was loaded. No script can spell this name.
const LOADED: &str = "loaded secrets";

/// Marks are few, and the rest are left to files and to the programs that print secrets.
const MOST_VARIABLE_MARKS: usize = 12;
/// Alone, these are as often a loop's variable or a counter.
const VAGUE_NAMES: &str = "KEY PASS AUTH PAT PW SALT";

impl Scope {
    /// What the name of a variable from the environment says of its value.
    pub fn inherited(&self, name: &str) -> Value {
        // Where the shell is installed isn't known, but what it does with `-c` is.
        match (name, self.options.dialect) {
            ("SHELL", Dialect::Zsh) => return Value::unknown() + &"/zsh".into(),
            ("SHELL" | "BASH", _) => return Value::unknown() + &"/bash".into(),
            _ => {}
        }
        self.value(&mark_holder(name)).map_or_else(|| mark_for(name).clone(), Value::derived)
    }

    pub fn has_loaded_secrets(&self) -> bool {
        self.value(LOADED).is_some()
    }
}

impl Walker<'_> {
    /// The value of a variable from the environment, with a mark if it is a secret.
    pub fn inherited(&mut self, name: &str, scope: &Scope) -> Value {
        // So that `$CODEX_HOME/config.toml` is known for what it is.
        if agents::is_folder_variable(name)
            && let Some(folder) = self.machine(scope).path_variable(name)
        {
            return Value::from_outside(&folder.to_string_lossy());
        }
        match scope.inherited(name) {
            value if !self.inherits_secret(name, scope) => value,
            value if value == *UNKNOWN => self.secret_variable(name, scope),
            value => value + &self.secret_variable(name, scope),
        }
    }

    /// Gives a mark to each secret variable that inline code looks up, since its reader can't make one.
    pub fn mark_variables_in(&mut self, code: &str, scope: &mut Scope) {
        let words = code.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
        let mut words = words.filter(|word| !word.is_empty() && *word != "get").peekable();
        while let Some(word) = words.next() {
            if matches!(word, "env" | "environ" | "getenv" | "ENV")
                && let Some(name) = words.peek()
                && scope.value(&mark_holder(name)).is_none()
                && self.inherits_secret(name, scope)
            {
                let value = self.inherited(name, scope);
                scope.set(&mark_holder(name), &value);
            }
        }
    }

    pub(super) fn inherits_secret(&self, name: &str, scope: &Scope) -> bool {
        // What a script prints is left to the masking, which knows the environment's values.
        if self.is_in_file() && !scope.has_loaded_secrets() {
            return false;
        }
        let is_address = names::is_address_with_password(name);
        if scope.has_loaded_secrets() && (is_address || names::is_secret(name)) {
            return true;
        }
        if !is_address && !names::may_be_secret(name) {
            return false;
        }
        match self.world.variable(name).filter(|_| scope.host == Host::Local) {
            Some(value) => secrets::is_sensitive(name, &value),
            None if self.assigned.contains(name) || self.has_sourced_example() => false,
            // The shell's start-up files may set it.
            None => names::is_secret(name) && !name.contains(char::is_lowercase) && !listed(VAGUE_NAMES, name),
        }
    }

    /// As `source .env.example`, which would have loaded secrets if it held any.
    fn has_sourced_example(&self) -> bool {
        let is_dotenv = |word: &String| word.contains(".env.");
        self.parts.iter().any(|part| listed("source .", &part.verb) && part.words.iter().any(is_dotenv))
    }

    pub fn secret_variable(&mut self, name: &str, scope: &Scope) -> Value {
        let earlier = self.origins.iter().rfind(|(_, origin)| matches!(origin, Content::Variable(_)));
        match earlier.filter(|_| self.secrets.len() >= MOST_VARIABLE_MARKS) {
            Some((number, _)) => Value::secret(*number),
            None => self.secret_from(Content::Variable(value::shown(name)), &SHOWS_SECRET_VARIABLE, Some(name), scope),
        }
    }

    /// What `env` prints. Showing it is left to the masking, unless the shell has loaded a file of secrets.
    pub fn environment(&mut self, scope: &Scope) -> Value {
        let number = self.secrets.len();
        if number >= MOST_VARIABLE_MARKS {
            return Value::rewritten(scope.value(LOADED).unwrap_or_default());
        }
        let origin = if scope.host == Host::Local { Content::Environment } else { Content::FarEnvironment };
        let mark = self.secret_from(origin, &SHOWS_SECRET_VARIABLE, None, scope);
        if let Some((.., finding)) = self.secrets.get_mut(number).filter(|_| !scope.has_loaded_secrets()) {
            finding.verdict = Verdict::Pass;
        }
        mark
    }

    /// Notes that the shell has made variables of `text`, as `source` and `export $(…)` do.
    pub(super) fn load_variables(&mut self, text: &str, scope: &mut Scope) {
        if value::starts_unknown(text) && value::secrets_in(text).next().is_some() {
            let mark = self.secret(&SHOWS_SECRET_VARIABLE, None, scope);
            scope.export(LOADED, &mark);
        }
        if value::starts_unknown(text) {
            self.load_last_read(scope);
        }
    }
}

/// Where a variable's mark is kept. No script can spell this name.
fn mark_holder(name: &str) -> String {
    format!("secret {name}")
}
