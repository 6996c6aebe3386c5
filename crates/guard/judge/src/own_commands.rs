//! Commands of Interlock's own CLI. The judge reads their words, and its caller says what they do.

use crate::Rule;
use crate::pattern::{FlagList, MaybeValues, Operand, listed, match_verbs};
use model::{Access, Target};
use std::path::PathBuf;

/// One such command. In its words, [`Target::GAP`] stands for what couldn't be worked out.
#[derive(Clone, Debug, PartialEq)]
pub struct OwnCommand {
    pub(crate) operands: Vec<Operand>,
    pub(crate) flags: Vec<(String, Option<String>)>,
    pub is_local: bool,
    /// Where it runs, if that is a known folder on this machine.
    pub folder: Option<PathBuf>,
    /// What is piped into it, if that is known.
    pub input: Option<String>,
    pub is_all_known: bool,
    pub is_in_loop: bool,
}

/// What one of them does.
#[derive(Default)]
pub struct Conduct {
    pub only_reads: bool,
    /// Its leading words, for a dialog.
    pub verb: Option<&'static str>,
    pub rules: Vec<&'static Rule>,
    /// These apply only once a check confirms them.
    pub provisional_rules: Vec<&'static Rule>,
    /// Paths as the command would spell them, each with whether what is below it is written too.
    pub writes: Vec<(String, bool)>,
    /// Files whose contents it may print.
    pub shows: Vec<String>,
    /// Changes that the command guards itself, so that only the checks need see them.
    pub effects: Vec<Access>,
}

pub type Describe<'a> = &'a dyn Fn(&OwnCommand) -> Conduct;

impl OwnCommand {
    /// Whether the operands start with the [verb pattern](crate::pattern), as far as can be told.
    pub fn is(&self, verbs: &str) -> bool {
        match_verbs(verbs.into(), &self.operands, MaybeValues::Skip).is_some()
    }

    /// The same, with nothing passed over.
    pub fn is_plainly(&self, verbs: &str) -> bool {
        match_verbs(verbs.into(), &self.operands, MaybeValues::Keep).is_some()
    }

    pub fn operands(&self) -> impl Iterator<Item = &str> {
        self.operands.iter().map(|operand| operand.text.as_str())
    }

    pub fn has(&self, flags: &str) -> bool {
        self.flags.iter().any(|(name, _)| listed(FlagList::from(flags), name))
    }

    pub fn values<'a>(&'a self, flag: &'a str) -> impl Iterator<Item = &'a str> {
        self.flags.iter().filter(move |(name, _)| name == flag).filter_map(|(_, value)| value.as_deref())
    }

    /// The path that one of its words names, if that is a known one on this machine.
    pub fn path(&self, word: &str) -> Option<PathBuf> {
        if !self.is_local || word.contains([Target::GAP, '*', '?']) {
            return None;
        }
        if word.starts_with('/') { Some(word.into()) } else { Some(self.folder.as_ref()?.join(word)) }
    }
}
