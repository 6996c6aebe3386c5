//! The links that earlier steps of a call have made, of which the disk shows nothing yet.

use model::{Entry, World};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// What a step has put at a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Link {
    /// A symlink with this text. A hard link counts as one too, since a write goes through it in the same way.
    To(PathBuf),
    /// A folder in which each file is a link to that in this folder of the disk, as after `cp -al` and `cp -rs`.
    ToEachFileIn(PathBuf),
    /// A folder that has the symlinks of this folder of the disk, as after `mv` and `cp -r`.
    CarriedFrom(PathBuf),
}

impl Link {
    /// The folder of the disk that it stands for.
    fn original(&self) -> Option<&Path> {
        match self {
            Self::To(_) => None,
            Self::ToEachFileIn(original) | Self::CarriedFrom(original) => Some(original),
        }
    }

    /// What it makes of the entry at `original`. None if the disk decides.
    fn counterpart(&self, original: PathBuf, entry: Entry) -> Option<Entry> {
        match (self, entry) {
            (Self::ToEachFileIn(_), Entry::File) => Some(Entry::Link(original)),
            (Self::ToEachFileIn(_), Entry::Folder) => Some(Entry::Folder),
            (_, Entry::Link(text)) => Some(Entry::Link(text)),
            _ => None,
        }
    }
}

/// By their resolved paths. It is cheap to copy, and takes no memory while it is empty.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Links(Option<Rc<BTreeMap<PathBuf, Link>>>);

impl Links {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn add(&mut self, path: PathBuf, link: Link) {
        Rc::make_mut(self.0.get_or_insert_default()).insert(path, link);
    }

    /// Those at and below the path.
    pub fn remove(&mut self, top: &Path) {
        if self.below(top).next().is_some()
            && let Some(links) = &mut self.0
        {
            Rc::make_mut(links).retain(|path, _| !path.starts_with(top));
        }
    }

    /// Those at and below the path, each with its own path from there.
    pub fn below<'a>(&'a self, top: &'a Path) -> impl Iterator<Item = (&'a Path, &'a Link)> {
        let from_top = self.0.iter().flat_map(move |links| links.range(top.to_owned()..));
        from_top.map_while(move |(path, link)| Some((path.strip_prefix(top).ok()?, link)))
    }

    /// The link of the innermost folder around the path, with the place on the disk that the path stands for.
    fn around(&self, path: &Path) -> Option<(&Link, PathBuf)> {
        let links = self.0.as_ref()?;
        let (folder, link) = path.ancestors().find_map(|folder| links.get_key_value(folder))?;
        Some((link, joined(link.original()?, path.strip_prefix(folder).ok()?)))
    }

    /// What the folder takes along when it is moved, or copied with its symlinks.
    pub fn carried_by(&self, folder: &Path) -> Link {
        match self.around(folder) {
            Some((Link::ToEachFileIn(_), original)) => Link::ToEachFileIn(original),
            Some((_, original)) => Link::CarriedFrom(original),
            None => Link::CarriedFrom(folder.to_owned()),
        }
    }

    /// None if the disk decides.
    pub fn entry(&self, path: &Path, disk: &dyn World) -> Option<Entry> {
        if let Some(Link::To(text)) = self.0.as_ref()?.get(path) {
            return Some(Entry::Link(text.clone()));
        }
        let (link, original) = self.around(path)?;
        let entry = disk.entry(&original);
        link.counterpart(original, entry)
    }

    /// The names in a folder, with those that the links add or replace.
    pub fn list(&self, folder: &Path, most: usize, disk: &dyn World) -> Vec<(String, Entry)> {
        let on_disk = disk.list(folder, most);
        if self.is_empty() {
            return on_disk;
        }
        let mut names = BTreeMap::from_iter(on_disk);
        if let Some((link, original)) = self.around(folder) {
            for (name, entry) in disk.list(&original, most) {
                names.extend(link.counterpart(original.join(&name), entry).map(|entry| (name, entry)));
            }
        }
        for (inside, link) in self.below(folder).filter(|(inside, _)| inside.iter().count() == 1) {
            let entry = match link {
                Link::To(text) => Entry::Link(text.clone()),
                Link::ToEachFileIn(_) => Entry::Folder,
                Link::CarriedFrom(_) => continue,
            };
            names.insert(inside.to_string_lossy().into_owned(), entry);
        }
        names.into_iter().take(most).collect()
    }
}

/// Unlike `join`, it adds no slash for an empty path.
pub(crate) fn joined(folder: &Path, inside: &Path) -> PathBuf {
    folder.iter().chain(inside).collect()
}
