//! When to speak, and what to say.

use crate::{Band, Pressure};
use model::{Client, SessionId};
use serde::{Deserialize, Serialize};

/// What a session remembers between measurements.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// The highest band announced since the last compaction.
    pub announced: Band,
    /// How much of the transcript, in bytes, is known to hold no later compaction.
    pub checked_to: u64,
    pub window: Option<u64>,
    pub has_outgrown: bool,
}

impl Memory {
    pub fn rearm(&mut self) {
        self.announced = Band::Calm;
    }

    /// Whether the pressure has reached a band that wasn't announced yet. From now on it counts as announced.
    pub fn is_news(&mut self, pressure: Pressure) -> bool {
        if pressure.has_outgrown && !self.has_outgrown {
            // The earlier bands were shares of a budget that proved wrong.
            self.announced = self.announced.min(pressure.band());
            self.has_outgrown = true;
        }
        let is_news = pressure.band() > self.announced;
        self.announced = self.announced.max(pressure.band());
        is_news
    }
}

impl Pressure {
    pub fn notice_for_user(self, client: &Client) -> String {
        let when = if self.band() == Band::Urgent {
            "Compaction is close"
        } else if client.has_skills {
            "A pause between tasks is a good moment for /compact"
        } else {
            "A pause between tasks is a good moment to compact it"
        };
        format!("Interlock: the context holds {self} of what fits before compaction. {when}.")
    }

    /// None below 70%, where the agent isn't disturbed.
    pub fn advice_for_agent(self, client: &Client, session: &SessionId) -> Option<String> {
        let timing = match self.band() {
            Band::Calm | Band::Notice => return None,
            Band::Advise => "At the next natural pause",
            Band::Urgent => {
                "This is urgent, since automatic compaction is close and drops detail. Before starting anything large"
            }
        };
        let ways = match client.has_skills {
            true => {
                "a handoff to a fresh session (the handoff skill), or staying in this one (the compact-and-continue \
                skill). Without those skills, suggest /compact"
            }
            false => "a fresh session with a note of where the work stands, or compacting this one",
        };
        // Not every client tells its shell which session it is in.
        let flag = if client.variables.session.is_empty() { format!(" --session {session}") } else { String::new() };
        Some(format!(
            "Context pressure, measured by Interlock: {self} of the budget before automatic compaction are in use. \
             This is a measurement, not an order to stop or to cut work short. {timing}, offer the user two ways on: \
             {ways}. \
             If they want neither, `interlock context quiet{flag}` silences these notes for the session."
        ))
    }
}
