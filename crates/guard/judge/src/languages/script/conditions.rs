//! Conditions on files. One that is there settles them. One that is missing doesn't, since an unseen step may make it.

use super::objects::Object;
use super::{Effect, Reader, Step};
use crate::paths::could_hold;
use crate::pattern::listed;
use model::paths::LastLink;
use model::{Action, Entry, Target};
use std::path::Path;

const ASKS_FOR_ANY: &str = "exists lexists existsSync pathExists pathExistsSync exist? exists? file_exists -e";
const ASKS_FOR_FILE: &str = "isfile is_file file? -f";
const ASKS_FOR_FOLDER: &str = "isdir is_dir directory? -d";

impl<'a> Reader<'a, '_, '_> {
    /// None unless `name` is such a condition.
    pub(super) fn file_test(&mut self, name: &str, path: &Object<'a>) -> Option<Object<'a>> {
        let wanted: &[Entry] = match name {
            _ if listed(ASKS_FOR_ANY, name) => &[Entry::File, Entry::Folder],
            _ if listed(ASKS_FOR_FILE, name) => &[Entry::File],
            _ if listed(ASKS_FOR_FOLDER, name) => &[Entry::Folder],
            _ => return None,
        };
        let is_there = path.exact().and_then(|word| self.entry_by_now(word)).is_some_and(|it| wanted.contains(&it));
        Some(Object::from_truth(is_there.then_some(true)))
    }

    /// What is on the disk at the path. None if an earlier step may have removed it.
    fn entry_by_now(&mut self, word: &str) -> Option<Entry> {
        let walker = &*self.run.walker;
        let work = 50 + 10 * self.outline.steps.len() + walker.earlier_parts().len();
        if word.is_empty() || !self.spend(work) {
            return None;
        }
        let (path, spelled) = (walker.path_of(word, &self.scope)?, self.absolute(word));
        let covers = |removed: &Target| could_hold(removed, &path) || could_hold(removed, Path::new(&spelled));
        let is_secret = walker.finds_secrets(word, &self.scope);
        // The script's commands aren't judged yet, so they may remove anything. Only a secret file is taken to outlast
        // those that don't name it, as it outlasts the `bundle install` of a set-up script.
        let command_removes = |text: &str| !is_secret || text.contains(word.rsplit('/').next().unwrap_or(word));
        let removes = |step: &Step| match &step.effect {
            Effect::Change(change, _) if change.writes_through_links() => false,
            Effect::Change(_, removed) => {
                covers(&walker.machine(&step.scope).locate(&step.scope.absolute(removed), LastLink::Keep))
            }
            Effect::Program { words, .. } => command_removes(&words.join(" ")),
            Effect::Shell { text, .. } => command_removes(text),
            _ => false,
        };
        let mut earlier = walker.earlier_parts().iter().flat_map(|part| &part.effects);
        let is_removed = earlier.any(|it| matches!(it.action, Action::Delete | Action::MoveAway) && covers(&it.target))
            || self.outline.steps.iter().any(removes);
        (!is_removed).then(|| walker.world.entry(&path))
    }
}
