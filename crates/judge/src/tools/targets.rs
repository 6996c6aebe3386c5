//! What a call's own words show about its target: loopback, a test environment, or production.

use crate::table::Call;
use crate::table::pattern::{listed, name_words};

/// The host of a URL, or of `host:port`.
pub(super) fn host_of(address: &str) -> &str {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority = rest.split(['/', '?', '#']).next().unwrap_or(rest);
    let host = authority.rsplit('@').next().unwrap_or(authority);
    host.find(']').and_then(|end| host.get(..=end)).unwrap_or_else(|| host.split(':').next().unwrap_or(host))
}

pub(super) fn is_loopback(address: &str) -> bool {
    let host = host_of(address).to_lowercase();
    listed("localhost *.localhost 0.0.0.0 [::1] host.docker.internal", &host)
        || host.parse::<std::net::Ipv4Addr>().is_ok_and(|address| address.is_loopback())
}

/// Whether a word of the call, of its wrappers or of its environment names production.
pub(super) fn names_production(call: &Call) -> bool {
    call.words.iter().map(String::as_str).chain(call.scope.settings()).any(|word| has_word(word, "prod production prd"))
}

pub(super) fn has_word(name: &str, words: &str) -> bool {
    name_words(name).iter().any(|word| listed(words, word))
}
