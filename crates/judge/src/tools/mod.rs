//! The tables. To teach Interlock a tool, add a row to its family's file.

mod filesystem;
mod finders;
mod git;
pub(crate) mod guard;
mod http;
mod interpreters;
mod kubernetes;
pub(crate) mod machine;
mod packages;
mod readers;
pub(crate) mod remote_shells;
pub(crate) mod shells;
mod targets;
mod terraform;
mod text;
mod wrappers;

use crate::table::pattern::listed;
use crate::table::{Call, Family, Rule, Tool};
use crate::walk::Host;
use model::Category;

/// The commonest programs come first, since the search is linear.
pub static FAMILIES: &[Family] = &[
    git::FAMILY,
    text::FAMILY,
    readers::FAMILY,
    filesystem::FAMILY,
    finders::FAMILY,
    crate::paths::FAMILY,
    shells::FAMILY,
    interpreters::FAMILY,
    packages::FAMILY,
    wrappers::FAMILY,
    http::FAMILY,
    remote_shells::FAMILY,
    kubernetes::FAMILY,
    terraform::FAMILY,
    machine::FAMILY,
    guard::FAMILY,
];

pub(crate) fn find(program: &str) -> Option<(&'static Family, &'static Tool)> {
    FAMILIES.iter().find_map(|family| Some((family, family.tools.iter().find(|tool| listed(tool.names, program))?)))
}

/// Every built-in rule, once.
pub fn rules() -> Vec<&'static Rule> {
    FAMILIES.iter().flat_map(Family::rules).collect()
}

/// Every built-in rule; one that several tools share comes several times.
pub(crate) fn all_rules() -> impl Iterator<Item = &'static Rule> {
    FAMILIES.iter().flat_map(Family::rules_by_tool)
}

impl Family {
    pub fn rules(&self) -> Vec<&'static Rule> {
        let mut rules: Vec<&Rule> = Vec::new();
        for rule in self.rules_by_tool() {
            if rules.iter().all(|known| known.id != rule.id) {
                rules.push(rule);
            }
        }
        rules
    }

    fn rules_by_tool(&self) -> impl Iterator<Item = &'static Rule> {
        self.tools.iter().flat_map(|tool| tool.rules).chain(self.reported.iter().copied())
    }
}

/// A program with no row is unknown. Over ssh that would hold it, so there a verb that plainly looks is believed.
pub(crate) fn guess_category(call: &Call) -> Category {
    let looks = call.has("--version --help")
        || call.words == ["-v"]
        || call.is("status|list|ls|show|get|info|version|logs|ps|describe|top|stats|check|ping, * status|list|ls|show|get|info");
    if call.scope.host == Host::Ssh && looks { Category::ReadOnly } else { Category::Unknown }
}
