//! Wireit, which keeps a script's command and the scripts that it needs in a section of their own.

use super::manifest::Package;
use super::scripts::Launch;
use crate::command_line::appended;
use crate::document::Node;
use crate::trail::{Trail, Variables, joined};
use std::path::PathBuf;

/// Wireit refuses a script that does more than start it.
pub(super) fn is_started_by(script: &Node) -> bool {
    let is_path = |text: &str| text.trim_start_matches("../") == "node_modules/.bin/wireit";
    script.text().is_some_and(|text| text == "wireit" || text == "yarn run -TB wireit" || is_path(text))
}

pub(super) fn run(trail: &mut Trail, launch: &Launch, package: &Package, name: &str, arguments: &[String]) {
    Graph { launch, visited: Vec::new() }.run(trail, package, name, arguments);
}

struct Graph<'a> {
    launch: &'a Launch,
    /// Each script runs once, however many need it.
    visited: Vec<(PathBuf, String)>,
}

impl Graph<'_> {
    fn run(&mut self, trail: &mut Trail, package: &Package, name: &str, arguments: &[String]) {
        let key = (package.folder.clone(), name.to_owned());
        if self.visited.contains(&key) {
            return;
        }
        self.visited.push(key);
        let (settings, script) = (package.manifest.get("wireit").get(name), package.scripts().get(name));
        if !settings.exists() && (!script.exists() || is_started_by(script)) {
            return trail.give_up();
        }
        for dependency in settings.get("dependencies").items() {
            let dependency = dependency.get("script").or(dependency).text().unwrap_or_default();
            trail.descend(|trail| self.run_dependency(trail, package, dependency));
        }
        // A plain script may be needed too. It runs without its `pre` and `post` scripts.
        let command = if settings.exists() { settings.get("command") } else { script };
        if let Some(text) = command.text() {
            let mut step = self.launch.step_of(package, name, appended(text, arguments));
            step.line = command.line;
            step.variables.extend(variables(trail, settings));
            trail.run(step);
        }
    }

    /// One in another package is written `../package:script`.
    fn run_dependency(&mut self, trail: &mut Trail, package: &Package, dependency: &str) {
        let Some((folder, name)) = dependency.split_once(':').filter(|_| dependency.starts_with('.')) else {
            return self.run(trail, package, dependency, &[]);
        };
        match Package::at(trail, &joined(&package.folder, folder)) {
            Ok(Some(other)) => self.run(trail, &other, name, &[]),
            _ => trail.give_up(),
        }
    }
}

/// An `external` variable keeps the caller's value, if it has one.
fn variables(trail: &Trail, settings: &Node) -> Variables {
    let value_of = |(name, node): &(String, Node)| {
        let default = || node.get("default").text().filter(|_| trail.caller.variable(name).is_none());
        Some((name.clone(), node.text().or_else(default)?.to_owned()))
    };
    settings.get("env").entries().iter().filter_map(value_of).collect()
}
