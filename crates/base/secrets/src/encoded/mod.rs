//! Finds known values where a text has them encoded. The text is decoded, so that one search for each value covers
//! every variant of an encoding.

mod digits;
mod escapes;

pub(crate) use digits::Digits;
pub(crate) use escapes::{Unescaped, could_be_escaped};
