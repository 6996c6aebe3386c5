//! Finds a program's row. The rows lie all over the binary, and a fresh process pays for each one that it looks at.

use super::{Family, Tool};
use crate::pattern::{Sieve, listed};

/// The compiler makes it.
pub(crate) struct Index<const TOOLS: usize> {
    families: &'static [Family],
    /// One for each row, in order.
    sieves: [Sieve; TOOLS],
}

pub(crate) const fn count_tools(families: &[Family]) -> usize {
    match families {
        [family, later @ ..] => family.tools.len() + count_tools(later),
        [] => 0,
    }
}

impl<const TOOLS: usize> Index<TOOLS> {
    pub const fn of(families: &'static [Family]) -> Self {
        let mut sieves = [Sieve::EMPTY; TOOLS];
        let (mut unfilled, mut families_left) = (sieves.as_mut_slice(), families);
        while let [family, later_families @ ..] = families_left {
            let mut tools_left = family.tools;
            while let [tool, later_tools @ ..] = tools_left {
                let [sieve, later_sieves @ ..] = unfilled else { break };
                *sieve = Sieve::of_list(tool.names);
                (unfilled, tools_left) = (later_sieves, later_tools);
            }
            families_left = later_families;
        }
        Self { families, sieves }
    }

    /// The first row that names the program.
    pub fn find(&self, program: &str) -> Option<(&'static Family, &'static Tool)> {
        let (wanted, mut sieves) = (Sieve::of_word(program.as_bytes()), self.sieves.iter());
        for family in self.families {
            for (tool, sieve) in family.tools.iter().zip(&mut sieves) {
                if sieve.may_list(wanted) && listed(tool.names, program) {
                    return Some((family, tool));
                }
            }
        }
        None
    }
}
