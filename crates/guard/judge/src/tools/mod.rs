//! The tables. To teach Interlock a tool, add a row to its family's file.

mod access;
mod agents;
mod ansible;
mod app_deployers;
mod archives;
mod aws;
mod azure;
mod backends;
mod clouds;
mod containers;
mod databases;
mod deployers;
mod disks;
mod filesystem;
mod finders;
mod forges;
mod getopt;
pub(crate) mod git;
mod grammar;
mod graphql;
pub(crate) mod guard;
mod hashicorp;
mod http;
mod image_builders;
mod images;
mod inspectors;
mod interpreters;
mod keychains;
mod kubernetes;
mod launchers;
mod linkers;
mod machine;
pub(crate) mod mcp;
mod migrations;
mod migrators;
mod nosql;
mod own_cli;
mod packages;
mod platforms;
pub(crate) mod production;
mod readers;
mod registries;
mod rehearsals;
mod releases;
mod remote_shells;
pub(crate) mod resets;
pub(crate) mod script_files;
mod script_steps;
mod secret_lines;
mod secret_stores;
pub(crate) mod shells;
mod sql_files;
mod storage;
mod targets;
mod task_names;
mod task_steps;
mod tasks;
mod terraform;
mod text;
mod toolchains;
mod volumes;
mod windows;
mod wrangler;
mod wrappers;

use crate::host::Host;
use crate::rule::Rule;
use crate::table::{Family, Index, Run, Tool, count_tools};
use model::Category;

/// The commonest programs come first, since the search is linear.
static FAMILIES: &[Family] = &[
    git::FAMILY,
    text::FAMILY,
    readers::FAMILY,
    filesystem::FAMILY,
    finders::FAMILY,
    Family { name: "paths", tools: &[], reported: crate::paths::RULES },
    shells::FAMILY,
    interpreters::FAMILY,
    packages::FAMILY,
    registries::FAMILY,
    tasks::FAMILY,
    toolchains::FAMILY,
    forges::FAMILY,
    wrappers::FAMILY,
    containers::FAMILY,
    http::FAMILY,
    remote_shells::FAMILY,
    kubernetes::FAMILY,
    deployers::FAMILY,
    terraform::FAMILY,
    ansible::FAMILY,
    hashicorp::FAMILY,
    aws::FAMILY,
    clouds::FAMILY,
    azure::FAMILY,
    storage::FAMILY,
    platforms::FAMILY,
    wrangler::FAMILY,
    backends::FAMILY,
    app_deployers::FAMILY,
    releases::FAMILY,
    secret_stores::FAMILY,
    keychains::FAMILY,
    databases::FAMILY,
    nosql::FAMILY,
    migrations::FAMILY,
    migrators::FAMILY,
    production::FAMILY,
    machine::FAMILY,
    access::FAMILY,
    disks::FAMILY,
    volumes::FAMILY,
    launchers::FAMILY,
    image_builders::FAMILY,
    windows::FAMILY,
    mcp::FAMILY,
    guard::FAMILY,
    agents::FAMILY,
    inspectors::FAMILY,
];

static INDEX: Index<{ count_tools(FAMILIES) }> = Index::of(FAMILIES);

pub(crate) fn find(program: &str) -> Option<(&'static Family, &'static Tool)> {
    INDEX.find(program)
}

/// Whether changing files is what its programs are for.
pub(crate) fn works_on_files(family: &Family) -> bool {
    [filesystem::FAMILY.name, finders::FAMILY.name].contains(&family.name)
}

/// Every built-in rule, once, by id.
pub fn rules() -> Vec<&'static Rule> {
    let mut rules: Vec<&Rule> = Vec::new();
    for rule in all_rules() {
        if rules.iter().all(|known| known.id != rule.id) {
            rules.push(rule);
        }
    }
    rules.sort_by_key(|rule| rule.id);
    rules
}

/// Every built-in rule; one that several tools share comes several times.
pub(crate) fn all_rules() -> impl Iterator<Item = &'static Rule> {
    FAMILIES
        .iter()
        .flat_map(|family| family.tools.iter().flat_map(|tool| tool.rules).chain(family.reported.iter().copied()))
}

/// The programs whose rows have the rule; none if it is about paths or text.
pub fn programs(rule: &Rule) -> Vec<&'static str> {
    let tools =
        FAMILIES.iter().flat_map(|family| family.tools).filter(|tool| tool.rules.iter().any(|own| own.id == rule.id));
    tools.flat_map(|tool| tool.names.text().split_ascii_whitespace()).collect()
}

/// A program with no row is unknown. Over ssh that would hold it, so there a verb that plainly looks is believed.
pub(crate) fn guess_category(run: &Run) -> Category {
    let looks = run.has("--version --help")
        || run.words == ["-v"]
        || run.is("status|list|ls|show|get|info|version|logs|ps|describe|top|stats|check|ping, * status|list|ls|show|get|info");
    if (run.scope.host == Host::Ssh && looks) || toolchains::asks_version(run) {
        Category::ReadOnly
    } else {
        Category::Unknown
    }
}
