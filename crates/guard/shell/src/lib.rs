//! Reads shell text into a small tree that holds every command that could run.
//!
//! The parser supplies the statements and where each word starts and ends. Words are read here, and an audit
//! accounts for every byte between them, so a misreading comes out as [`Unreadable`], never as a shorter tree.

mod audit;
mod canonical;
mod commands;
mod edits;
mod escapes;
mod globs;
mod heredoc;
mod parameter;
mod plain;
mod reader;
mod script;
mod statements;
mod substitution;
mod tree;
mod words;
mod zsh;

pub use canonical::{Canonical, canonical};
pub use script::read_script;
pub use tree::*;

use std::fmt;

/// Why the text can't be trusted to mean what a tree would say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreadable {
    cause: String,
    /// The line that the parser rejects, from 1. It is 0 for any other cause.
    line: usize,
}

impl Unreadable {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), line: 0 }
    }

    /// Bash reads such text twice, and not the same way both times.
    fn not_arithmetic() -> Self {
        Self::new("a `((` in it isn't arithmetic; two subshells open with `( (`")
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.cause)
    }
}

type ReadResult<T> = std::result::Result<T, Unreadable>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Bash,
    Zsh,
}

impl Dialect {
    /// The dialect of a shell, by its name or path. Text for `sh` and its other kin is read as bash.
    pub fn of(shell: &str) -> Self {
        let name = shell.rsplit('/').next().unwrap_or(shell);
        if name.contains("zsh") { Self::Zsh } else { Self::Bash }
    }
}

/// Reads `text` as that shell would.
pub fn read(text: &str, dialect: Dialect) -> ReadResult<Node> {
    match plain::read(text, dialect) {
        Some(tree) => Ok(tree),
        None => reader::read_whole(text, dialect).map(|(tree, _)| tree),
    }
}

/// Whether the parser might take long over the text. Some texts take it minutes.
pub fn could_be_slow(text: &str) -> bool {
    text.len() > 2048 || text.bytes().filter(|byte| b"({[`".contains(byte)).count() > 12
}

/// Whether it is one of the 32 code points that Unicode sets aside for a program's own use.
pub fn is_noncharacter(character: char) -> bool {
    ('\u{fdd0}'..='\u{fdef}').contains(&character)
}

/// Whether `text` is a valid name for a variable.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
