//! One `package.json`.

use crate::document::Node;
use crate::trail::{Trail, Unreadable, Variables};
use std::path::{Path, PathBuf};

const DEPENDENCIES: [&str; 4] = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];

#[derive(Clone, Default)]
pub(super) struct Package {
    pub folder: PathBuf,
    pub manifest: Node,
}

impl Package {
    /// Without its dependencies, which are most of a manifest and matter only in a workspace.
    pub fn at(trail: &mut Trail, folder: &Path) -> Result<Option<Self>, Unreadable> {
        Self::read(trail, folder, is_wanted)
    }

    pub fn member_at(trail: &mut Trail, folder: &Path) -> Result<Option<Self>, Unreadable> {
        Self::read(trail, folder, |key| is_wanted(key) || DEPENDENCIES.contains(&key))
    }

    fn read(trail: &mut Trail, folder: &Path, wanted: fn(&str) -> bool) -> Result<Option<Self>, Unreadable> {
        let manifest = trail.read(&folder.join("package.json"), |text| Node::from_json(text, wanted))?;
        Ok(manifest.map(|manifest| Self { folder: folder.to_owned(), manifest }))
    }

    /// None if there is none, or the nearest can't be read.
    pub fn nearest(trail: &mut Trail, folder: &Path) -> Option<Self> {
        folder.ancestors().find_map(|folder| Self::at(trail, folder).transpose())?.ok()
    }

    pub fn file(&self) -> PathBuf {
        self.folder.join("package.json")
    }

    pub fn name(&self) -> &str {
        self.manifest.get("name").text().unwrap_or_default()
    }

    pub fn scripts(&self) -> &Node {
        self.manifest.get("scripts")
    }

    pub fn has(&self, script: &str) -> bool {
        self.scripts().get(script).text().is_some()
    }

    pub fn dependencies(&self) -> impl Iterator<Item = &str> {
        DEPENDENCIES.iter().flat_map(|kind| self.manifest.get(kind).keys())
    }

    /// What a script is told of its package.
    pub fn variables(&self) -> Variables {
        let own = ["name", "version"].map(|key| (key.to_owned(), self.manifest.get(key)));
        let config = self.manifest.get("config").entries().iter().map(|(key, node)| (format!("config_{key}"), node));
        let fields = own.into_iter().chain(config);
        fields.filter_map(|(key, node)| Some((format!("npm_package_{key}"), node.text()?.to_owned()))).collect()
    }
}

fn is_wanted(key: &str) -> bool {
    matches!(
        key,
        "name" | "version" | "scripts" | "config" | "workspaces" | "packageManager" | "private" | "nx" | "wireit"
    )
}
