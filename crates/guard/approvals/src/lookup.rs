//! Finding requests by what people type, and forgetting old ones.

use crate::Request;
use model::text::one_line;
use model::{Problem, Result, Timestamp};
use std::fmt;
use std::str::FromStr;

const MOST_LIVE: usize = 100;
const MOST_CLOSED: usize = 100;

/// The first 4 or more hex digits of a nonce.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IdPrefix(String);

impl FromStr for IdPrefix {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.trim().to_lowercase();
        let digits = lower.strip_prefix("p-").unwrap_or(&lower);
        if (4..=32).contains(&digits.len()) && digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return Ok(Self(digits.to_owned()));
        }
        Err(Problem::new(format!("`{}` is not a request id", one_line(text, 60)))
            .help("give at least 4 of its hex digits, such as `P-8072` or `8072af80`"))
    }
}

impl fmt::Display for IdPrefix {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "P-{}", self.0)
    }
}

impl IdPrefix {
    /// Each `P-…` that stands as a word of its own in `text`.
    pub fn mentioned_in(text: &str) -> impl Iterator<Item = Self> {
        let words = text.split(|character: char| !character.is_ascii_alphanumeric() && character != '-');
        words
            .map(|word| word.trim_matches('-'))
            .filter(|word| word.starts_with(['P', 'p']))
            .filter_map(|word| word.parse().ok())
    }

    /// A shorter one may well be a ticket's number.
    pub fn is_whole_id(&self) -> bool {
        self.0.len() >= 8
    }

    pub fn matches(&self, request: &Request) -> bool {
        self.starts(&request.nonce.to_string())
    }

    pub fn starts(&self, digits: &str) -> bool {
        digits.starts_with(&self.0)
    }

    /// The position of the one request that it names. A live request is preferred to closed ones.
    pub fn find(&self, requests: &[Request], now: Timestamp) -> Result<usize> {
        let mut matches: Vec<(usize, &Request)> =
            requests.iter().enumerate().filter(|(_, request)| self.matches(request)).collect();
        if matches.iter().any(|(_, request)| request.is_live(now)) {
            matches.retain(|(_, request)| request.is_live(now));
        }
        match matches.as_slice() {
            [(position, _)] => Ok(*position),
            [] => Err(Problem::new(format!("unknown request: none in this repository starts with {self}"))
                .help("`interlock approvals list --all` shows the open ones")),
            several => {
                let ids: Vec<String> = several.iter().map(|(_, request)| request.id().to_string()).collect();
                Err(Problem::new(format!("{self} is ambiguous: it matches {}", ids.join(", ")))
                    .help("give more digits"))
            }
        }
    }
}

/// Keeps the newest requests. A closed one stays a while, so that a question about it gets a true answer.
pub fn prune(requests: &mut Vec<Request>, now: Timestamp) {
    requests.sort_by_key(|request| std::cmp::Reverse(request.created));
    let (mut live, mut closed) = (0, 0);
    requests.retain(|request| {
        let (count, most) = if request.is_live(now) { (&mut live, MOST_LIVE) } else { (&mut closed, MOST_CLOSED) };
        *count += 1;
        *count <= most && request.created.distance(now) < 7 * Request::LIFE
    });
}

/// Whether [`prune`] can't wait for its day. Closed requests may pile up a little, so that few holds read them all.
pub fn is_crowded(pending: usize, all: usize) -> bool {
    pending > MOST_LIVE || all > MOST_LIVE + MOST_CLOSED
}
