//! The databases that a Rails project's `config/database.yml` gives a run.

use super::addresses::names_production;
use super::runners::Job;
use super::variables::{self, Origin};
use crate::pattern::listed;
use crate::table::Run;
use crate::value;
use std::cell::RefCell;
use std::path::PathBuf;

const FILE: &str = "config/database.yml";

pub(super) struct Settings {
    file: PathBuf,
    /// Each `url`, `host` and `database` that counts, with its key.
    places: Vec<(&'static str, String)>,
    /// The variables that were asked for and are set, with their values.
    variables: Vec<(String, String, Origin)>,
}

impl Settings {
    /// None unless the file has a section for `mode`.
    pub fn of(run: &Run, job: &Job, mode: &str) -> Option<Self> {
        let file = run.path(FILE)?;
        let text = run.walker.text_by_now(&file)?;
        let asked = RefCell::new(Vec::new());
        let variable = |name: &str| {
            let (value, origin) = variables::value_for(run, job, name)?;
            asked.borrow_mut().push((name.to_owned(), value.clone(), origin));
            Some(value)
        };
        let operands = run.args.operands.iter().map(|operand| &*operand.text);
        let tasks: Vec<&str> = operands.filter(|it| listed("rails rake", run.program) && !it.contains('=')).collect();
        let databases = tasks::rails_databases(&text, mode, &tasks, &variable)?;
        let places = databases.into_iter().flat_map(|it| [("url", it.url), ("host", it.host), ("database", it.name)]);
        let places = places.filter(|(_, place)| !place.is_empty()).collect();
        Some(Self { file, places, variables: asked.into_inner() })
    }

    pub fn is_known(&self) -> bool {
        self.places.iter().all(|(_, place)| value::is_known(place))
    }

    /// The variable that brings production's address, or else the file's own key, and where that is set.
    pub fn naming_production(&self) -> Option<(String, Origin)> {
        let (key, place) = self.places.iter().find(|(_, place)| names_production(place))?;
        let source = self.variables.iter().find(|(_, value, _)| place.contains(value) && names_production(value));
        Some(source.map_or((key.to_string(), Origin::File(self.file.clone())), |it| (it.0.clone(), it.2.clone())))
    }

    pub fn addresses_and_hosts(self) -> impl Iterator<Item = String> {
        self.places.into_iter().filter(|(key, _)| *key != "database").map(|(_, place)| place)
    }
}
