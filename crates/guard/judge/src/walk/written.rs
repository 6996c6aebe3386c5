//! What a call puts into files, for the later steps that run or read them.

use super::history::Contents;
use super::{Scope, Walker};
use crate::host::Host;
use crate::paths;
use crate::pattern::listed;
use crate::value::{self, Value};
use model::paths::LastLink;
use model::{Action, Target, Writing};
use std::path::PathBuf;

impl Walker<'_> {
    pub(super) fn target_of(&self, word: &str, scope: &Scope) -> Target {
        self.machine(scope).locate(&scope.absolute(word), LastLink::Follow)
    }

    /// The path that `word` names, if it is a known one on this machine.
    pub fn path_of(&self, word: &str, scope: &Scope) -> Option<PathBuf> {
        match self.target_of(word, scope) {
            Target::Path(path) if scope.host == Host::Local => Some(path),
            _ => None,
        }
    }

    /// Remembers what a file has just been given: a script, a download, or JSON to check.
    pub fn note_contents(&mut self, word: &str, writing: Writing, contents: &str, scope: &Scope) {
        if paths::is_stream(word) {
            return;
        }
        let target = self.target_of(word, scope);
        self.note_json(word, contents, scope);
        self.note_text_written(word, contents, scope);
        let text = Value::derived(contents);
        let earlier = self.history.written.iter().rposition(|(known, _)| *known == target);
        let contents = match earlier.map(|index| self.history.written.remove(index).1) {
            _ if writing != Writing::Adds || value::is_download(&text) => Contents::Text(text),
            Some(Contents::Text(earlier)) => Contents::Text(earlier + &text),
            Some(Contents::AddedTo(earlier)) => Contents::AddedTo(earlier + &text),
            Some(Contents::CopyOf(_)) | None => Contents::AddedTo(text),
        };
        self.history.written.push((target, contents));
    }

    pub fn note_json(&mut self, word: &str, contents: &str, scope: &Scope) {
        if word.ends_with(".json") && scope.host == Host::Local && value::is_known(contents) {
            self.current.written.push((self.target_of(word, scope), contents.to_owned()));
        }
    }

    /// After `cp` and `mv`.
    pub fn note_copy(&mut self, original: &Target, copy: &str, scope: &Scope) {
        self.note_file_copied(original, copy, scope);
        let contents = match (self.history.written.iter().rfind(|(known, _)| known == original), original) {
            (Some((_, contents)), _) => contents.clone(),
            (None, Target::Path(path)) if !paths::is_secret_at(&self.machine(scope), original, "") => {
                Contents::CopyOf(path.clone())
            }
            _ => return,
        };
        self.history.written.push((self.target_of(copy, scope), contents));
    }

    pub(super) fn has_downloaded(&self, target: &Target) -> bool {
        let latest = self.history.written.iter().rfind(|(known, _)| known == target);
        matches!(latest, Some((_, Contents::Text(text))) if value::is_download(text))
    }

    /// Whether an earlier step has filled the file from the network.
    pub fn is_download(&self, word: &str, scope: &Scope) -> bool {
        !self.history.written.is_empty() && self.has_downloaded(&self.target_of(word, scope))
    }

    pub fn trust_download(&mut self, word: &str, scope: &Scope) {
        if self.is_download(word, scope) {
            self.history.written.push((self.target_of(word, scope), Contents::Text(Value::unknown())));
        }
    }

    /// The files that the latest part printed as they are, or with their variables filled in. `$(< FILE)` has no verb.
    pub(super) fn files_printed(&self) -> Vec<PathBuf> {
        let printer = self.parts.last().filter(|part| part.words.is_empty() || listed("cat envsubst", &part.verb));
        let read = printer.into_iter().flat_map(|part| &part.effects).filter(|access| access.action == Action::Read);
        read.filter_map(|access| path_or_glob(&access.target)).collect()
    }
}

pub(super) fn path_or_glob(target: &Target) -> Option<PathBuf> {
    matches!(target, Target::Path(_) | Target::Within { .. }).then(|| PathBuf::from(target.spelled().as_os_str()))
}
