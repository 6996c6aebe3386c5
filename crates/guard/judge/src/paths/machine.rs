//! A machine as a command sees it: where its paths lead, and what its folders mean.

use super::globs::{self, Expander, THROUGH_LINKS};
use super::links::Links;
use crate::host::{FAR_HOME, Host};
use crate::value;
use model::paths::{self, LastLink, in_lower_case};
use model::{Entry, Places, Target, World};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Zone {
    Project,
    Temp,
    Elsewhere,
    Unknown,
}

pub(crate) struct Machine<'w> {
    /// None on another machine, of which nothing is known.
    world: Option<&'w dyn World>,
    links: Links,
}

impl<'w> Machine<'w> {
    pub fn new(world: &'w dyn World, host: Host) -> Self {
        Self { world: (host == Host::Local).then_some(world), links: Links::default() }
    }

    pub fn with_links(self, links: Links) -> Self {
        Self { links, ..self }
    }

    pub fn places(&self) -> Option<&'w Places> {
        self.world.map(World::places)
    }

    pub fn home(&self) -> Option<&'w Path> {
        self.places().map_or(Some(Path::new(FAR_HOME)), |places| places.home.as_deref())
    }

    pub fn project(&self) -> Option<&'w Path> {
        self.places()?.project.as_deref()
    }

    /// A variable of the client's own environment, if it is an absolute path.
    pub fn path_variable(&self, name: &str) -> Option<PathBuf> {
        self.world?.variable(name).map(PathBuf::from).filter(|path| path.is_absolute())
    }

    pub fn text(&self, path: &Path) -> Option<String> {
        self.world?.text(path)
    }

    pub fn entry(&self, path: &Path) -> Entry {
        let Some(world) = self.world else { return Entry::Missing };
        self.links.entry(path, world).unwrap_or_else(|| world.entry(path))
    }

    /// Up to `most` of the names in a folder.
    pub fn list(&self, folder: &Path, most: usize) -> Vec<(String, Entry)> {
        self.world.map(|world| self.links.list(folder, most, world)).unwrap_or_default()
    }

    /// An absolute path after `..` and links.
    pub fn resolve(&self, path: &Path, last_link: LastLink) -> PathBuf {
        paths::resolve_by(path, last_link, self.project(), &|path| self.entry(path))
    }

    /// The paths that an absolute glob of the shell's matches now.
    pub fn matches(&self, glob: &str) -> Vec<String> {
        globs::expand(self, glob, Expander::Shell).paths
    }

    /// Where an absolute value leads. It may hold wildcards and marks.
    pub fn locate(&self, value: &str, last_link: LastLink) -> Target {
        let target =
            split(value, |path, is_whole| self.resolve(path, if is_whole { last_link } else { LastLink::Follow }));
        let is_open_link = |base: &Path| base.to_string_lossy().contains(is_open);
        if self.links.is_empty() || !target.base().is_some_and(is_open_link) {
            return target;
        }
        // It leads through a link whose own text has wildcards or marks, as after `ln -s "$folder" here`.
        let resolved = self.resolve(Path::new(value), last_link);
        let resolved = resolved.to_string_lossy();
        Self::as_spelled(resolved.strip_prefix('/').filter(|rest| value::starts_unknown(rest)).unwrap_or(&resolved))
    }

    pub fn as_spelled(value: &str) -> Target {
        split(value, |path, _| paths::fold(path))
    }

    /// The innermost of the project, the home folder and the temp folders decides.
    pub fn zone(&self, target: &Target) -> Zone {
        let Some(path) = target.base() else { return Zone::Unknown };
        let Some(places) = self.places() else { return Zone::Elsewhere };
        let zone_of = |folder: &Path| {
            if places.project.as_deref() == Some(folder) {
                Some(Zone::Project)
            } else if places.home.as_deref() == Some(folder) {
                Some(Zone::Elsewhere)
            } else {
                self.is_temp_folder(folder).then_some(Zone::Temp)
            }
        };
        path.ancestors().find_map(zone_of).unwrap_or(Zone::Elsewhere)
    }

    pub fn is_temp_folder(&self, folder: &Path) -> bool {
        let is_own =
            self.places().is_some_and(|places| places.temp.as_deref() == Some(folder) && folder.parent().is_some());
        is_own || fast_glob::glob_match("/{tmp,var/tmp,var/folders/*/*/T}", without_private(folder).as_bytes())
    }
}

/// On macOS `/etc`, `/tmp` and `/var` are links into `/private`.
pub(super) fn without_private(path: &Path) -> String {
    let path = path.to_string_lossy();
    path.strip_prefix("/private").filter(|rest| rest.starts_with('/')).unwrap_or(&path).to_owned()
}

fn is_open(character: char) -> bool {
    character == '*' || character == '?' || value::is_mark(character)
}

/// Splits a value at its first component that isn't plain text, and has `resolve` read what comes before.
fn split(value: &str, resolve: impl Fn(&Path, bool) -> PathBuf) -> Target {
    let Some(first_open) = value.find(is_open) else { return Target::Path(resolve(Path::new(value), true)) };
    let Some((folder, pattern)) =
        value.get(..first_open).and_then(|plain| value.split_at_checked(plain.rfind('/')? + 1))
    else {
        return Target::Unknown(value::shown(value));
    };
    let mut folder = PathBuf::from(folder);
    let mut components: Vec<&str> = Vec::new();
    for component in pattern.split('/').filter(|component| !component.is_empty() && *component != ".") {
        if component != ".." {
            components.push(if component == THROUGH_LINKS { "**" } else { component });
        } else if components.pop().is_none() {
            folder.push("..");
        }
    }
    match components.is_empty() {
        true => Target::Path(resolve(&folder, false)),
        false => Target::Within { folder: resolve(&folder, false), pattern: value::shown(&components.join("/")) },
    }
}

/// Whether the target is `path`, or a pattern that could match it, in any letter case.
pub(super) fn could_be(target: &Target, path: &Path) -> bool {
    match target {
        Target::Path(own) => own.as_os_str().eq_ignore_ascii_case(path) || own == path,
        Target::Within { folder, pattern } => {
            in_lower_case(path).strip_prefix(in_lower_case(folder)).is_ok_and(|rest| {
                let rest = rest.to_string_lossy();
                // A wildcard doesn't match a leading dot, and a gap alone says nothing about a name.
                let hides = |name: &str| name.rsplit('/').next().is_some_and(|name| name.starts_with('.'));
                // A star beside a gap is no `**`.
                let glob = pattern.to_lowercase().replace(&format!("*{}", Target::GAP), "*").replace(Target::GAP, "*");
                hides(&rest) == hides(pattern)
                    && !pattern.rsplit('/').next().is_some_and(|name| name.starts_with(Target::GAP))
                    && fast_glob::glob_match(glob, rest.as_bytes())
            })
        }
        Target::Unknown(_) => false,
    }
}

/// Whether the target could be `path` or a folder above it.
pub(crate) fn could_hold(target: &Target, path: &Path) -> bool {
    path.ancestors().any(|ancestor| could_be(target, ancestor))
}
