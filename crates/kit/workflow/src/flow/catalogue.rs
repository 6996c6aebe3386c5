//! The flows that a policy has, and which of them an agent may start.

use super::{FULL, Flow, built_in, reading};
use config::{Direction, Mistake, Note, PolicyEntry, Reading, nearest};
use model::text::one_line;
use model::{Problem, Result};
use serde_json::{Value, json};

#[derive(Debug, Default)]
pub struct Flows {
    /// Each with its file and line.
    defined: Vec<(Flow, String)>,
    untrusted: Vec<String>,
    invalid: Vec<String>,
    /// What every `[workflow] flows` lists; None if there is none.
    startable: Option<Vec<String>>,
    /// Each of those lists, with its file and line.
    lists: Vec<(Vec<String>, String)>,
    /// Each name in those lists, with the note to give if no file has such a flow.
    listed: Vec<(String, Note)>,
}

impl Flows {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        built_in::NAMES.into_iter().chain(self.defined.iter().map(|(flow, _)| flow.name.as_str()))
    }

    pub fn find(&self, name: &str) -> Result<&Flow> {
        let name = name.trim().to_lowercase();
        let defined = || self.defined.iter().map(|(flow, _)| flow).find(|flow| flow.name == name);
        built_in::named(&name).or_else(defined).ok_or_else(|| self.absence(&name))
    }

    fn absence(&self, name: &String) -> Problem {
        if self.untrusted.contains(name) {
            Problem::new(format!("the project's policy has flow `{name}`, but nobody has trusted it as it is now"))
                .help("ask the user to run `interlock trust` in a terminal")
        } else if self.invalid.contains(name) {
            Problem::new(format!("the policy's flow `{}` has a mistake", one_line(name, 40)))
                .help("correct what `interlock policy check` lists")
        } else {
            let names: Vec<&str> = self.names().collect();
            Problem::new(format!("there is no flow `{}`; the flows are {}", one_line(name, 40), names.join(", ")))
                .help("if the policy should have it, run `interlock policy check`")
        }
    }

    /// Those that an agent may start.
    pub fn startable(&self) -> Vec<&str> {
        match &self.startable {
            Some(listed) => listed.iter().map(String::as_str).filter(|name| self.find(name).is_ok()).collect(),
            None => self.names().collect(),
        }
    }

    /// For a start that names none.
    pub fn default_name(&self) -> &str {
        let startable = self.startable();
        startable.first().copied().filter(|_| !startable.contains(&FULL)).unwrap_or(FULL)
    }

    pub fn require_startable(&self, name: &str) -> Result<()> {
        let startable = self.startable();
        if startable.contains(&name) {
            return Ok(());
        }
        let help = match startable.is_empty() {
            true => "the user can start one in a terminal".into(),
            false => format!("run `interlock workflow start TITLE --flow NAME` with one of: {}", startable.join(", ")),
        };
        let omitting = self.lists.iter().find(|(names, _)| names.iter().all(|listed| listed != name));
        let place = omitting.map(|(_, place)| format!(", at {place}")).unwrap_or_default();
        let fault = format!("an agent may not start flow `{name}`: the policy's `flows` leaves it out{place}");
        Err(Problem::new(fault).help(help))
    }

    /// `[flows.NAME]`. A flow decides what may be written without a person, so a project's needs trust.
    pub fn read(&mut self, reading: &mut Reading, section: &PolicyEntry) -> Result<(), Mistake> {
        reading.each(section.table()?, |reading, entry| {
            let name = &entry.key;
            if built_in::NAMES.contains(&name.as_str()) {
                return Err(format!("flow `{name}` is built in and can't be redefined; give yours another name"));
            }
            if let Some((_, place)) = self.defined.iter().find(|(flow, _)| flow.name == *name) {
                return Err(format!("duplicate name: flow `{name}` is defined at {place} already"));
            }
            match reading::flow(reading, entry) {
                None => self.invalid.push(name.clone()),
                Some(flow) if reading.admits(entry, Direction::Loosens, reading::summary(&flow)) => {
                    self.defined.push((flow, reading.place_of(entry)));
                }
                Some(_) => self.untrusted.push(name.clone()),
            }
            Ok(())
        });
        Ok(())
    }

    /// The JSON Schema of `[flows]`.
    pub fn schema() -> Value {
        let text = |description: &str| json!({ "type": "string", "minLength": 1, "description": description });
        let step = json!({
            "type": "object", "additionalProperties": false, "required": ["name"],
            "properties": {
                "name": text("The step's name, in letters, digits, - and _."),
                "writes": { "type": "array", "items": text("A glob, \"code\" for the project's files, or \"tests\". A leading ! makes it an exception.") },
                "artifact": text("A file in the phase's folder, which must be written before the step is left."),
                "sign_off": { "type": "boolean", "description": "Whether a person approves entering the step." },
                "checks": { "enum": ["pass", "fail"], "description": "How the checks must end before the step is left." },
                "back": { "type": "array", "items": text("An earlier step that this one may go back to.") },
            },
        });
        json!({
            "type": "object",
            "description": "Your own flows for `interlock workflow start`, by name.",
            "propertyNames": { "not": { "enum": built_in::NAMES } },
            "additionalProperties": {
                "type": "object", "additionalProperties": false, "required": ["steps"],
                "properties": { "steps": { "type": "array", "minItems": 1, "items": step } },
            },
        })
    }

    /// `[workflow] flows`. Each file can only narrow it.
    pub(crate) fn read_startable(&mut self, reading: &mut Reading, entry: &PolicyEntry) -> Result<(), Mistake> {
        let names: Vec<String> = entry.texts()?.iter().map(|name| name.to_lowercase()).collect();
        reading.admits(entry, Direction::Keeps, format!("workflow.flows = {names:?}"));
        for (name, item) in names.iter().zip(entry.list()?) {
            let unknown = format!("unknown flow `{}`", one_line(name, 40));
            self.listed.push((name.clone(), Note::mistake(reading.file(), Some(item.line), unknown)));
        }
        self.startable.get_or_insert_with(|| names.clone()).retain(|name| names.contains(name));
        self.lists.push((names, reading.place_of(entry)));
        Ok(())
    }

    /// For when every file has been read, since one may list a flow that another defines.
    pub fn unknown_names(&self) -> Vec<Note> {
        let withheld = self.untrusted.iter().chain(&self.invalid).map(String::as_str);
        let known: Vec<&str> = self.names().chain(withheld).collect();
        let unknown = self.listed.iter().filter(|(name, _)| !known.contains(&name.as_str()));
        let with_guess = |(name, note): &(String, Note)| Note {
            text: format!("{}; did you mean `{}`?", note.text, nearest(name, known.iter().copied())),
            ..note.clone()
        };
        unknown.map(with_guess).collect()
    }
}
