use crate::commands::Job;
use config::{Direction, Mistake, PolicyEntry, PolicyValue, Reading};
use model::paths::matches_glob;
use serde_json::json;
use std::path::Path;
use workflow::WorkflowSettings;
use workflow::checks::CheckCommand;

const USUAL_FLOOR: u64 = 80;

/// `[validate]` in the policy. No entry loosens the guard: each command is judged before it runs.
#[derive(Debug, Default)]
pub struct ValidateSettings {
    /// The last entry for a job holds. None is for a job that the project doesn't have.
    commands: Vec<(Job, Option<CheckCommand>)>,
    /// The list under `[workflow]`.
    pub(crate) checks: Vec<CheckCommand>,
    /// Whether a command that the workflow's checks include can't be read.
    has_unreadable_check: bool,
    pub lcov: Option<String>,
    floor: Option<u64>,
    ignored: Vec<String>,
    /// Whether an entry was skipped, so that some check is not the one that was asked for.
    pub has_mistake: bool,
}

impl ValidateSettings {
    /// Once every policy file is read, so that a check counts for both wherever it is named.
    pub fn share_checks(&mut self, workflow: &mut WorkflowSettings) {
        self.checks.clone_from(&workflow.checks);
        self.has_mistake |= workflow.has_unreadable_checks;
        workflow.has_unreadable_checks |= self.has_unreadable_check;
        workflow.checks.extend(Job::CI.into_iter().filter_map(|job| self.named(job)?.clone()));
    }

    /// None if the policy says nothing of the job.
    pub(crate) fn named(&self, job: Job) -> Option<&Option<CheckCommand>> {
        self.commands.iter().rfind(|(named, _)| *named == job).map(|(_, check)| check)
    }

    /// The least share of lines that tests must run, in per cent.
    pub fn coverage_floor(&self) -> u64 {
        self.floor.unwrap_or(USUAL_FLOOR)
    }

    /// Whether the policy asks for a measurement, which then has to be made.
    pub fn requires_coverage(&self) -> bool {
        self.lcov.is_some() || self.floor.is_some_and(|floor| floor > 0)
    }

    pub fn ignores(&self, path: &str) -> bool {
        Path::new(path).ancestors().any(|path| self.ignored.iter().any(|glob| matches_glob(glob, path)))
    }

    /// The section's properties, for the policy's JSON Schema.
    pub fn schema() -> serde_json::Value {
        let command = json!({ "anyOf": [{ "type": ["string", "array", "object"] }, { "const": false }] });
        let others = [
            ("lcov", json!({ "type": "string", "description": "The LCOV report, from the project's root." })),
            ("coverage_floor", json!({ "type": "integer", "minimum": 0, "maximum": 100, "default": USUAL_FLOOR })),
            ("ignore", json!({ "type": "array", "items": { "type": "string" }, "description": "Globs to leave out." })),
        ];
        Job::ALL.map(|job| (job.name(), command.clone())).into_iter().chain(others).collect()
    }

    pub fn read(&mut self, reading: &mut Reading, section: &PolicyEntry) -> Result<(), Mistake> {
        reading.each(section.table().inspect_err(|_| self.has_mistake = true)?, |reading, entry| {
            let value = self.read_entry(entry).inspect_err(|_| self.has_mistake = true)?;
            reading.admits(entry, Direction::Keeps, format!("validate.{} = {value}", entry.key));
            Ok(())
        });
        Ok(())
    }

    /// Returns the value as `policy show` gives it.
    fn read_entry(&mut self, entry: &PolicyEntry) -> Result<String, Mistake> {
        match entry.key.as_str() {
            "lcov" => Ok(format!("{:?}", self.lcov.insert(entry.text()?.into()))),
            "coverage_floor" => {
                let floor = entry.integer().ok().and_then(|floor| u64::try_from(floor).ok()).filter(|it| *it <= 100);
                Ok(self.floor.insert(floor.ok_or_else(|| entry.must_be("a whole number from 0 to 100"))?).to_string())
            }
            "ignore" => {
                let glob =
                    |item: &PolicyEntry| Ok(item.text()?.trim_start_matches("./").trim_end_matches('/').to_owned());
                self.ignored.extend(entry.list()?.iter().map(glob).collect::<Result<Vec<_>, Mistake>>()?);
                Ok(format!("{:?}", self.ignored))
            }
            key => {
                let keys = || [&Job::ALL.map(Job::name)[..], &["lcov", "coverage_floor", "ignore"]].concat();
                let job =
                    Job::ALL.into_iter().find(|job| job.name() == key).ok_or_else(|| entry.unknown_key(&keys()))?;
                let check = match entry.value {
                    PolicyValue::Boolean(false) => Ok(None),
                    PolicyValue::Text(_) | PolicyValue::List(_) | PolicyValue::Table(_) => {
                        CheckCommand::from_policy(entry).map(Some)
                    }
                    _ => Err(entry.must_be("a command, or false")),
                };
                self.has_unreadable_check |= check.is_err() && Job::CI.contains(&job);
                let check = check?;
                let shown = check.as_ref().map_or("false".into(), |check| format!("{:?}", check.command()));
                self.commands.push((job, check));
                Ok(shown)
            }
        }
    }
}
