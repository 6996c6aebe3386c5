//! `interlock phase`

use super::state::{self, Open};
use crate::report::Report;
use clap::Subcommand;
use model::Result;
use serde_json::json;
use store::Checkout;
use system::Machine;
use workflow::State;

#[derive(Subcommand)]
pub(crate) enum PhaseVerb {
    /// Show the active phase and its folder
    Current,
    /// Leave the active phase undone, and go on to the next
    Skip,
}

impl PhaseVerb {
    pub fn run(self, machine: &Machine) -> Result<Report> {
        match self {
            Self::Current => current(&Checkout::require(machine)?),
            Self::Skip => Open::of(machine)?.change("phase skip", state::report, State::skip_phase),
        }
    }
}

fn current(checkout: &Checkout) -> Result<Report> {
    let Some(phase) = checkout.read()?.active_phase() else {
        return Ok(Report::new("No phase is active.", json!({ "active": false })));
    };
    let folder = checkout.tree.join(phase.folder()).to_string_lossy().into_owned();
    Ok(Report::new(
        format!("phase: {}\ndir:   {folder}", phase.slug),
        json!({ "active": true, "NN": phase.number, "slug": phase.slug, "name": phase.name, "dir": folder }),
    ))
}
