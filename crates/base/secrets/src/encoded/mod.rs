//! Finds known values where a text has them encoded. The text is brought into one form first, so that a search needn't
//! know an encoding's alphabet, its line breaks, or which characters it has escaped.

mod digits;
mod escapes;

pub(crate) use digits::Digits;
pub(crate) use escapes::{Unescaped, could_be_escaped, percent_decoded};
