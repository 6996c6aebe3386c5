//! The shape of the tables' rows, and the run of a program that their functions see.

mod args;
mod index;
mod run;
mod tool;
mod trust;

pub(crate) use args::{Args, Flag};
pub(crate) use index::{Index, count_tools};
pub(crate) use run::Run;
pub(crate) use tool::{Family, FlagStyle, Prepared, Tool, Wrap};
pub(crate) use trust::is_installed;
