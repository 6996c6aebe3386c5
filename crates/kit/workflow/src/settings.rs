use crate::checks::CheckCommand;
use crate::{Content, Flows, Step, globs, test_files};
use config::{Direction, Mistake, PolicyEntry, Reading};
use model::Problem;
use model::paths::matches_glob;
use std::path::Path;

/// `[workflow]` in the policy.
#[derive(Debug, Default)]
pub struct WorkflowSettings {
    always_writable: Option<Vec<String>>,
    /// Whether a plan needs no sign-off.
    pub is_autopilot: bool,
    /// Set by an entry that asks for the sign-off, which then no other file lifts.
    insists_on_sign_off: bool,
    /// If there are any, only these are evidence.
    pub checks: Vec<CheckCommand>,
    /// Set if a policy names checks that can't be read. No others may stand in for them.
    pub has_unreadable_checks: bool,
    /// Globs for tests outside the usual layouts.
    tests: Vec<String>,
    pub flows: Flows,
}

const ALWAYS_WRITABLE: [&str; 5] =
    ["docs/plans/**", "docs/learn/**", "docs/adr/**", "specs/**", WorkflowSettings::GLOSSARY];

impl WorkflowSettings {
    /// Wherever the project keeps one.
    pub const GLOSSARY: &str = "**/{glossary,Glossary,GLOSSARY}.md";

    /// Globs for the paths that no step gates.
    pub fn always_writable(&self) -> Vec<&str> {
        self.always_writable
            .as_ref()
            .map_or(ALWAYS_WRITABLE.to_vec(), |globs| globs.iter().map(String::as_str).collect())
    }

    /// For a path from the project's root.
    pub fn is_always_writable(&self, path: &Path) -> bool {
        let globs = self.always_writable();
        let mut folders = path.ancestors().filter(|path| !path.as_os_str().is_empty());
        folders.any(|path| globs.iter().any(|glob| matches_glob(glob, path)))
    }

    /// What a change to the file may be to. For a path from the project's root.
    pub(crate) fn contents(&self, path: &Path) -> &'static [Content] {
        if test_files::is_test(path) || self.tests.iter().any(|glob| globs::covers(glob, path)) {
            &[Content::Tests]
        } else if test_files::may_hold_tests(path) {
            &[Content::Code, Content::Tests]
        } else {
            &[Content::Code]
        }
    }

    /// Whether the step allows some change to the file.
    pub fn is_written_in(&self, step: &Step, path: &Path) -> bool {
        !step.writes.is_nothing() && self.contents(path).iter().any(|content| step.writes.allows(path, *content))
    }

    pub fn require_readable_checks(&self) -> model::Result<()> {
        let problem = || Problem::new("the policy's `checks` can't be read, and no others open the gate");
        (!self.has_unreadable_checks)
            .then_some(())
            .ok_or_else(|| problem().help("`interlock policy check` says what to correct"))
    }

    pub fn read(&mut self, reading: &mut Reading, section: &PolicyEntry) -> Result<(), Mistake> {
        reading.each(section.table()?, |reading, entry| match entry.key.as_str() {
            "always_writable" => self.read_always_writable(reading, entry),
            "oversight" => self.read_oversight(reading, entry),
            "checks" => self.read_checks(reading, entry),
            "flows" => self.flows.read_startable(reading, entry),
            "tests" => self.read_tests(reading, entry),
            _ => Err(entry.unknown_key(&["always_writable", "oversight", "checks", "flows", "tests"])),
        });
        Ok(())
    }

    fn read_always_writable(&mut self, reading: &mut Reading, entry: &PolicyEntry) -> Result<(), Mistake> {
        let glob = |item: &PolicyEntry| Ok(item.text()?.trim_start_matches("./").trim_end_matches('/').to_owned());
        let globs: Vec<String> = entry.list()?.iter().map(glob).collect::<Result<_, Mistake>>()?;
        let adds_paths = globs.iter().any(|glob| !self.always_writable().contains(&glob.as_str()));
        let direction = if adds_paths { Direction::Loosens } else { Direction::Keeps };
        if reading.admits(entry, direction, format!("workflow.always_writable = {globs:?}")) {
            self.always_writable = Some(globs);
        }
        Ok(())
    }

    fn read_tests(&mut self, reading: &mut Reading, entry: &PolicyEntry) -> Result<(), Mistake> {
        let tests = entry.texts()?;
        tests.iter().try_for_each(|glob| globs::validate(glob))?;
        if reading.admits(entry, Direction::Loosens, format!("workflow.tests = {tests:?}")) {
            self.tests.extend(tests);
        }
        Ok(())
    }

    fn read_oversight(&mut self, reading: &mut Reading, entry: &PolicyEntry) -> Result<(), Mistake> {
        let direction = entry.choice(&[("sign-off", Direction::Keeps), ("autopilot", Direction::Loosens)])?;
        if reading.admits(entry, direction, format!("workflow.oversight = {:?}", entry.text()?.to_lowercase())) {
            self.insists_on_sign_off |= direction == Direction::Keeps;
            self.is_autopilot = !self.insists_on_sign_off;
        }
        Ok(())
    }

    fn read_checks(&mut self, reading: &mut Reading, entry: &PolicyEntry) -> Result<(), Mistake> {
        let checks: Vec<CheckCommand> =
            entry.list()?.iter().map(CheckCommand::from_policy).collect::<Result<_, _>>()?;
        let commands: Vec<String> = checks.iter().map(CheckCommand::command).collect();
        reading.admits(entry, Direction::Keeps, format!("workflow.checks = {commands:?}"));
        self.checks.extend(checks);
        Ok(())
    }
}
