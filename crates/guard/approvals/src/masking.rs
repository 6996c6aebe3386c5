//! A held call without its secrets. Only somebody who decides on it, or asks for it by its id, gets the real text.

use crate::HeldCall;
use secrets::{LONGEST_SEARCHED, mask_start, mask_text, mask_words};

impl HeldCall {
    /// A command whole, but of another tool only what it acts on, since its input may be a file's contents.
    pub fn summary(&self) -> String {
        if self.command.starts_with(&format!("{} {{", self.tool)) { self.words.join(" ") } else { self.command.clone() }
    }

    pub fn masked_command(&self) -> String {
        mask_start(&self.summary(), LONGEST_SEARCHED)
    }

    pub fn masked_verb(&self) -> String {
        secrets::mask_command(&self.verb)
    }

    /// With every text masked that comes from the call.
    pub fn masked(&self) -> Self {
        let summary = self.summary();
        Self {
            command: self.masked_command(),
            held_parts: mask_words(&self.held_parts, &summary),
            chain: self.chain.as_deref().map(secrets::mask_command),
            words: mask_words(&self.words, &summary),
            spelling: self.spelling.as_deref().map(secrets::mask_command),
            verb: self.masked_verb(),
            whys: self.whys.iter().map(|why| mask_text(why).text).collect(),
            ..self.clone()
        }
    }
}
