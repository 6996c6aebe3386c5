use crate::Problem;
use serde::{Deserialize, Serialize};
use std::fmt;

/// 128 bits of a hash, as hex digits. Safe in a file name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Fingerprint(String);

impl Fingerprint {
    pub fn of<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> Self {
        let mut hasher = blake3::Hasher::new();
        for part in parts {
            // With each length, `ab`, `c` differs from `a`, `bc`.
            hasher.update(&(part.as_ref().len() as u64).to_le_bytes()).update(part.as_ref());
        }
        hasher.finalize().into()
    }
}

impl From<blake3::Hash> for Fingerprint {
    fn from(hash: blake3::Hash) -> Self {
        Self(hash.to_hex().split_at(32).0.to_owned())
    }
}

impl TryFrom<String> for Fingerprint {
    type Error = Problem;

    fn try_from(digits: String) -> Result<Self, Problem> {
        let is_valid = digits.len() == 32 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        is_valid.then_some(Self(digits)).ok_or_else(|| Problem::new("a fingerprint has 32 hex digits"))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
