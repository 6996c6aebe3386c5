//! A phase's `confidence.jsonl`.

use super::Checkout;
use model::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use std::io::{BufRead, BufReader};
use system::{Machine, files, records};
use workflow::State;
use workflow::artifacts::CONFIDENCE;

#[derive(Debug, Serialize, Deserialize)]
pub struct Confidence {
    pub at: String,
    /// From 0 to 1.
    pub score: f64,
    pub stage: String,
    pub rationale: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Map<String, Value>>,
}

impl Checkout {
    pub fn log_confidence(&self, entry: &Confidence, machine: &Machine) -> Result<()> {
        let _lock = self.lock()?;
        let state = self.read()?;
        records::append(&self.tree.join(state.require_phase()?.folder()).join(CONFIDENCE), entry)?;
        self.note("confidence log", json!({ "score": entry.score }), Some(&state), machine);
        Ok(())
    }

    pub fn latest_confidence(&self, state: &State) -> Option<Confidence> {
        let file = files::open(&self.artifact_path(state, CONFIDENCE)?).ok()??;
        let lines = BufReader::new(file).lines().map_while(std::io::Result::ok);
        lines.filter_map(|line| serde_json::from_str(model::text::without_bom(&line)).ok()).last()
    }
}
