//! Reading the JSON that clients send.

use crate::LARGEST_PAYLOAD;
use model::{Problem, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

/// A hook's whole input.
pub fn input<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    if bytes.len() as u64 > LARGEST_PAYLOAD {
        return Err(Problem::new("the hook's input is larger than 64 MiB"));
    }
    if bytes.trim_ascii().is_empty() {
        return Err(Problem::new("the hook's input is empty"));
    }
    serde_json::from_slice(bytes).map_err(|error| match error.is_eof() {
        true => Problem::new(format!("the hook's input is truncated JSON: {error}")),
        false => Problem::new(format!("the hook's input is not a hook's JSON: {error}")),
    })
}

/// None for a field that is missing or has another shape, so that a changed field costs only its own feature.
pub fn parsed<T: DeserializeOwned>(raw: Option<&RawValue>) -> Option<T> {
    serde_json::from_str(raw?.get()).ok()
}

/// A client may cut a long output by UTF-16 units, and so leave half a character, which is no text to Rust.
pub(crate) fn without_surrogates(json: &str) -> String {
    let mended = |piece: &str| {
        let mut escapes = piece.split("\\u");
        let mut mended = escapes.next().unwrap_or_default().to_owned();
        for escape in escapes {
            let unit = escape.get(..4).and_then(|digits| u16::from_str_radix(digits, 16).ok());
            let after_half = escape.get(4..).filter(|_| matches!(unit, Some(0xd800..=0xdfff)));
            mended.extend(after_half.map_or(["\\u", escape], |rest| ["\\ufffd", rest]));
        }
        mended
    };
    json.split("\\\\").map(mended).collect::<Vec<_>>().join("\\\\")
}
