//! The pending requests' headlines in one file, so that listing them reads no record. It grants nothing, and is made
//! again from the records whenever it is missing.

use approvals::{Headline, Request, RequestState, RequestStatus};
use model::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct PendingList {
    /// When old records were last removed.
    pruned: Option<Timestamp>,
    /// The newest first.
    headlines: Vec<Headline>,
}

impl PendingList {
    /// `requests` has the newest first.
    pub(crate) fn of(requests: &[Request], now: Timestamp) -> Self {
        let pending = requests.iter().filter(|request| request.status(now) == RequestStatus::Pending);
        Self { pruned: None, headlines: pending.map(Headline::of).collect() }
    }

    /// As [`of`](Self::of), but keeps the headlines that it has, since masking a long command takes milliseconds.
    pub(crate) fn after_pruning(mut self, kept: &[Request], now: Timestamp) -> Self {
        let mut headlines = Vec::new();
        for request in kept.iter().filter(|request| request.status(now) == RequestStatus::Pending) {
            let known = self.headlines.iter().position(|headline| headline.nonce == request.nonce);
            headlines.push(known.map_or_else(|| Headline::of(request), |index| self.headlines.swap_remove(index)));
        }
        Self { pruned: Some(now), headlines }
    }

    pub(crate) fn is_changed_by(before: &[Request], after: &[Request]) -> bool {
        !undecided(before).eq(undecided(after))
    }

    pub(crate) fn with_change(mut self, before: &[Request], after: &[Request]) -> Self {
        self.headlines.retain(|headline| before.iter().all(|request| request.nonce != headline.nonce));
        self.headlines.extend(undecided(after));
        self.headlines.sort_by_key(|headline| std::cmp::Reverse(headline.created));
        self
    }

    /// Once a day, and when a request has expired, whose copy must then leave the project.
    pub fn is_pruning_due(&self, now: Timestamp) -> bool {
        self.pruned.is_none_or(|pruned| pruned.distance(now) > Request::LIFE)
            || self.headlines.iter().any(|headline| headline.has_expired(now))
    }

    /// Those that await a decision, the newest first.
    pub fn open(mut self, now: Timestamp) -> Vec<Headline> {
        self.headlines.retain(|headline| !headline.has_expired(now));
        self.headlines
    }
}

fn undecided(requests: &[Request]) -> impl Iterator<Item = Headline> {
    requests.iter().filter(|request| request.state == RequestState::Pending).map(Headline::of)
}
