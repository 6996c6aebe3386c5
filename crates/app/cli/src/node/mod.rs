//! `interlock node`

mod changes;
mod views;

use crate::input;
use crate::report::Report;
use clap::{Args, Subcommand};
use model::Result;
use planning::map::{Map, MapName, NodeId, NodeMode};
use policies::Policies;
use std::path::Path;
use store::{Checkout, MapFolder};
use system::Machine;

#[derive(Subcommand)]
pub(crate) enum NodeVerb {
    /// Add a node, and print its id. The first is the map's root
    #[command(mut_arg("title", |title| title.required(true)))]
    Create(changes::NodeFlags),
    /// Change what is given, and keep the rest of the node's file
    Update {
        id: NodeId,
        /// Goes under `## Answer`, and resolves the node
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = input::words)]
        answer: Option<String>,
        #[command(flatten)]
        flags: changes::NodeFlags,
    },
    /// List the open nodes that nothing blocks
    Frontier {
        #[command(flatten)]
        source: MapSource,
        /// hitl or afk
        #[arg(long)]
        mode: Option<NodeMode>,
    },
    /// List every node in reading order
    Walk(MapSource),
    #[command(about = format!(
        "Print the questions that a person can answer now, as {}'s input or as prose",
        claude_code::DIALOG_TOOL
    ))]
    Round(MapArgument),
    /// Draw the map in Mermaid
    Diagram(MapArgument),
}

#[derive(Args)]
pub(crate) struct MapArgument {
    /// A folder in .interlock/maps
    #[arg(long, value_name = "NAME")]
    map: MapName,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub(crate) struct MapSource {
    /// A folder in .interlock/maps
    #[arg(long, value_name = "NAME")]
    map: Option<MapName>,
    /// Read `gh issue list --state all --limit 1000 --json number,url,title,body,state,stateReason,labels,assignees`
    #[arg(long)]
    stdin: bool,
}

impl NodeVerb {
    pub fn run(self, machine: &Machine) -> Result<Report> {
        let read = |name: &MapName| MapFolder::of(&Checkout::or_project(machine)?, name).read();
        let load = |source: &MapSource| {
            source.map.as_ref().map_or_else(|| Map::of_issues(&input::read(Path::new("-"))?), read)
        };
        match self {
            Self::Create(flags) => changes::create(flags, machine),
            Self::Update { id, answer, flags } => changes::update(id, answer, flags, machine),
            Self::Frontier { source, mode } => Ok(views::frontier(&load(&source)?, mode)),
            Self::Walk(source) => Ok(views::walk(&load(&source)?)),
            Self::Round(named) => Ok(views::round(read(&named.map)?.round(&Policies::load(machine).planning))),
            Self::Diagram(named) => Ok(views::diagram(&read(&named.map)?)),
        }
    }
}
