//! One run of the audit, from `start` to `finish`.

use super::judging::Batch;
use super::{Cursor, Cursors, Judged, Trust};
use model::text::counted;
use model::{Problem, Result, Timestamp};
use serde::{Deserialize, Serialize};
use std::time::Duration;

pub struct Options {
    pub vault: String,
    pub applies: bool,
    pub is_automatic: bool,
    pub resumes: bool,
    pub limit: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Audit {
    /// Where it began.
    pub start: Cursor,
    pub is_automatic: bool,
    pub limit: usize,
    pub since: Timestamp,
    pub judged: Vec<Judged>,
    /// As the last batch gave it.
    next_cursor: Option<String>,
}

impl Audit {
    pub const MOST_MEMORIES: usize = 200;
    const LIFE: Duration = Duration::from_secs(60 * 60);

    /// The inner error is a cursor that finished the vault within the last 24 hours, so that there is nothing to do.
    pub fn start(options: Options, cursors: &Cursors, now: Timestamp) -> Result<Result<Self, Cursor>> {
        let Options { vault, applies, is_automatic, resumes, limit } = options;
        let real = cursors.find(&vault, false);
        let resumed = cursors.find(&vault, !applies).or(real).filter(|_| resumes);
        if let Some(other) = cursors.cursors.first().filter(|last| resumes && resumed.is_none() && last.vault != vault)
        {
            return Err(Problem::new(format!(
                "vault mismatch: the cursor is of vault `{}`, not `{vault}`",
                other.vault
            ))
            .help(format!("pass `--vault {}` to resume that, or leave out `--resume`", other.vault)));
        }
        if let Some(done) = real.into_iter().chain(resumed).find(|cursor| cursor.is_freshly_complete(now)) {
            return Ok(Err(done.clone()));
        }
        let start = Cursor {
            vault,
            dry_run: !applies,
            ..resumed.filter(|cursor| !cursor.complete).cloned().unwrap_or_default()
        };
        Ok(Ok(Self { start, is_automatic, limit, since: now, judged: Vec::new(), next_cursor: None }))
    }

    pub fn is_open(&self, now: Timestamp) -> bool {
        self.since.distance(now) < Self::LIFE
    }

    /// A memory that is judged again replaces its earlier judgement.
    pub fn judge(&mut self, json: &str) -> Result<Vec<Judged>> {
        let Batch { mut memories, next_cursor } = Batch::parse(json)?;
        memories.retain(|memory| !memory.concept.starts_with("memory-audit:"));
        let mut judged = self.judged.clone();
        for memory in &memories {
            judged.retain(|earlier| earlier.id != memory.id);
            judged.push(memory.clone());
        }
        if judged.len() > self.limit {
            return Err(Problem::new(format!(
                "that makes {}, and this run's limit is {}",
                counted(judged.len(), "judgement"),
                self.limit
            ))
            .help(format!(
                "fetch at most {} more; then finish, and start again with `--resume`",
                self.limit - self.judged.len()
            )));
        }
        (self.judged, self.next_cursor) = (judged, next_cursor.or(self.next_cursor.take()));
        Ok(memories)
    }

    /// The cursor to save. None if a change failed, so that the next run takes the same memories again.
    pub fn finish(&self, now: Timestamp) -> Option<Cursor> {
        let mut cursor = Cursor { last_run_at: now.utc(), ..self.start.clone() };
        for trust in Trust::ALL {
            let judged = || self.judged.iter().filter(|memory| memory.proposed_trust == Some(trust));
            *cursor.judged_by_tier.entry(trust).or_default() += judged().count();
            if trust <= Trust::Inferred {
                *cursor.applied_by_tier.entry(trust).or_default() +=
                    judged().filter(|memory| memory.is_applied == Some(true)).count();
            }
        }
        cursor.total_processed += self.judged.len();
        if let Some(next) = &self.next_cursor {
            (cursor.cursor, cursor.complete) = (next.clone(), next.is_empty());
        }
        self.judged.iter().all(|memory| memory.is_applied != Some(false)).then_some(cursor)
    }
}
