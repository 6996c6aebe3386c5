//! Expands a glob against the disk.

use super::Machine;
use crate::value;
use model::Entry;
use model::paths::LastLink;
use std::path::Path;

/// Stands for any depth, through symlinks too, as with `find -L`. Zsh spells it so.
pub(crate) const THROUGH_LINKS: &str = "***";
const MOST_NAMES_FOR_A_LOOK: usize = 2_000;

/// Who expands a pattern.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Expander {
    /// To bash, `**` is `*`, which follows a link.
    Shell,
    /// To zsh, and to bash with `globstar`, `**` is any depth, and follows none.
    DeepShell,
    /// To `find` and its kin, `**` is any depth, and follows none. `[` is a letter of a name.
    Program,
}

#[derive(Default)]
pub(crate) struct Matches {
    /// Each exists, or is a pattern for any depth below a folder that does.
    pub paths: Vec<String>,
    /// Whether the limit was reached in a folder whose links would have been followed.
    pub may_lack_links: bool,
}

/// `glob` is absolute. What isn't known in it matches any name.
pub(crate) fn expand(machine: &Machine, glob: &str, expander: Expander) -> Matches {
    expand_within(machine, glob, expander, &mut { MOST_NAMES_FOR_A_LOOK })
}

pub(crate) fn expand_within(machine: &Machine, glob: &str, expander: Expander, names_left: &mut usize) -> Matches {
    let mut search = GlobSearch { machine, expander, names_left, found: Matches::default() };
    search.descend(String::new(), &glob.split('/').skip(1).collect::<Vec<_>>(), false);
    search.found
}

struct GlobSearch<'a> {
    machine: &'a Machine<'a>,
    expander: Expander,
    names_left: &'a mut usize,
    found: Matches,
}

impl GlobSearch<'_> {
    fn descend(&mut self, mut path: String, mut rest: &[&str], has_matched: bool) {
        while let Some((name, later)) = rest.split_first().filter(|(name, _)| !self.is_wildcard(name)) {
            (path, rest) = (format!("{path}/{name}"), later);
        }
        let Some((pattern, later)) = rest.split_first() else {
            let last_link = if path.ends_with('/') { LastLink::Follow } else { LastLink::Keep };
            let entry = self.machine.entry(&self.machine.resolve(Path::new(&path), last_link));
            if entry != Entry::Missing && (entry == Entry::Folder || !path.ends_with('/')) {
                self.found.paths.push(path);
            }
            return;
        };
        if *pattern == THROUGH_LINKS {
            return self.find_links(&path, later);
        }
        // Only a later name can lead through a link.
        if *pattern == "**" && self.expander == Expander::DeepShell && later.len() > 1 {
            return self.descend_everywhere(&path, later);
        }
        if *pattern == "**" && self.expander != Expander::Shell {
            return self.found.paths.extend(has_matched.then(|| format!("{path}/{}", rest.join("/"))));
        }
        // `find dir/*` stops at a link, and `find dir/*/` doesn't.
        let follows_links = later.first() != Some(&"**") || self.expander != Expander::Program;
        for (name, entry) in self.list(&path, !later.is_empty()) {
            let leads_on = entry == Entry::Folder || (follows_links && matches!(entry, Entry::Link(_)));
            if !matches(pattern, &name) {
                continue;
            } else if later.is_empty() {
                self.found.paths.push(format!("{path}/{name}"));
            } else if leads_on {
                self.descend(format!("{path}/{name}"), later, true);
            }
        }
    }

    fn descend_everywhere(&mut self, folder: &str, rest: &[&str]) {
        self.descend(folder.to_owned(), rest, true);
        for (name, entry) in self.list(folder, false) {
            if entry == Entry::Folder && !name.starts_with('.') && name != "node_modules" && name != "target" {
                self.descend_everywhere(&format!("{folder}/{name}"), rest);
            }
        }
    }

    /// Adds a pattern for what is below each link to a folder, at any depth.
    fn find_links(&mut self, folder: &str, rest: &[&str]) {
        for (name, entry) in self.list(folder, true) {
            let path = format!("{folder}/{name}");
            match entry {
                Entry::Folder if name != ".git" => self.find_links(&path, rest),
                Entry::Link(_) if self.machine.entry(&self.resolved(&path)) == Entry::Folder => {
                    self.found.paths.push(format!("{path}/**/{}", rest.join("/")));
                }
                _ => {}
            }
        }
    }

    fn resolved(&self, path: &str) -> std::path::PathBuf {
        self.machine.resolve(&Path::new("/").join(path), LastLink::Follow)
    }

    fn list(&mut self, folder: &str, follows_links: bool) -> Vec<(String, Entry)> {
        let names = self.machine.list(&self.resolved(folder), *self.names_left + 1);
        self.found.may_lack_links |= follows_links && names.len() > *self.names_left;
        *self.names_left = self.names_left.saturating_sub(names.len());
        names.into_iter().map(|(name, entry)| (value::outside_text(&name), entry)).collect()
    }

    fn is_wildcard(&self, name: &str) -> bool {
        name.contains(['*', '?'])
            || !value::is_known(name)
            || (self.expander != Expander::Program && name.contains('['))
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    let mut plain = value::as_glob(pattern);
    // A class such as `[[:alpha:]]` is taken to match any character.
    while let Some((before, after)) =
        plain.split_once("[[:").and_then(|(it, rest)| Some((it, rest.split_once("]]")?.1)))
    {
        plain = format!("{before}?{after}");
    }
    // The shell has dealt with braces, and a leading `!` is a letter to it.
    let escaped = plain.replace('{', "\\{").replace('}', "\\}");
    let escaped = escaped.strip_prefix('!').map_or(escaped.clone(), |rest| format!("\\!{rest}"));
    (pattern.starts_with('.') || !name.starts_with('.')) && fast_glob::glob_match(escaped, name)
}
