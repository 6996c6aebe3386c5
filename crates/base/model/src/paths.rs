//! Paths as the kernel would read them.

use crate::{Entry, World};
use std::path::{Component, Path, PathBuf};

/// Linux gives up after this many symlinks in one path.
const MOST_LINKS: u8 = 40;

/// Whether a symlink at the very end of a path is followed: `cat link` does, `rm link` doesn't.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LastLink {
    Follow,
    Keep,
}

/// Resolves an absolute path one component at a time, so that `link/..` is the parent of the link's target.
pub fn resolve(path: &Path, last_link: LastLink, world: &dyn World) -> PathBuf {
    resolve_by(path, last_link, world.places().project.as_deref(), &|path| world.entry(path))
}

/// As [`resolve`], for a caller that knows more than the disk does. `entry` says what is at a path.
pub fn resolve_by(path: &Path, last_link: LastLink, project: Option<&Path>, entry: &dyn Fn(&Path) -> Entry) -> PathBuf {
    let mut resolved = PathBuf::new();
    let mut links_left = MOST_LINKS;
    descend(&mut resolved, path, last_link, &mut links_left, project, entry);
    resolved
}

fn descend(
    resolved: &mut PathBuf,
    path: &Path,
    last_link: LastLink,
    links_left: &mut u8,
    project: Option<&Path>,
    entry: &dyn Fn(&Path) -> Entry,
) {
    let mut components = path.components().peekable();
    while let Some(component) = components.next() {
        step(resolved, component);
        let follows = last_link == LastLink::Follow || components.peek().is_some();
        // The project's own path has no symlinks left, which saves most calls to the file system.
        let is_settled =
            |project: &Path| resolved.as_os_str().len() <= project.as_os_str().len() && project.starts_with(&resolved);
        if follows
            && !project.is_some_and(is_settled)
            && *links_left > 0
            && matches!(component, Component::Normal(_))
            && let Entry::Link(target) = entry(resolved)
        {
            *links_left -= 1;
            resolved.pop();
            descend(resolved, &target, LastLink::Follow, links_left, project, entry);
        }
    }
}

/// Removes `.` and `..` by spelling alone, for paths on another machine.
pub fn fold(path: &Path) -> PathBuf {
    let mut folded = PathBuf::new();
    path.components().for_each(|component| step(&mut folded, component));
    folded
}

fn step(path: &mut PathBuf, component: Component<'_>) {
    match component {
        Component::CurDir => {}
        Component::ParentDir => drop(path.pop()),
        other => path.push(other),
    }
}

/// The path as a disk that ignores letter case compares it, which macOS's does.
pub fn in_lower_case(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().into()
}

/// Whether a relative path matches a glob, in which `dir/**` also matches `dir` itself.
pub fn matches_glob(glob: &str, path: &Path) -> bool {
    let path = path.as_os_str().as_encoded_bytes();
    fast_glob::glob_match(glob, path) || glob.strip_suffix("/**").is_some_and(|dir| fast_glob::glob_match(dir, path))
}

/// Whether a shell's pattern may match. It isn't known any more which of its brackets were quoted.
pub fn matches_as_in_a_shell(pattern: &str, path: &[u8]) -> bool {
    if !pattern.contains(['?', '[', '{', '!']) {
        return fast_glob::glob_match(pattern, path);
    }
    // The matcher's `?` is one byte, as in the C locale. For the others, each character is made one.
    let narrowed = |text: &str| -> Vec<u8> {
        text.chars().map(|letter| if letter.is_ascii() { letter as u8 } else { letter as u8 | 0x80 }).collect()
    };
    let mut plain = pattern.replace('{', "\\{").replace('}', "\\}");
    if plain.starts_with('!') {
        plain.insert(0, '\\');
    }
    let quoted = plain.replace('[', "\\[").replace(']', "\\]");
    // A class such as `[[:alpha:]]` is taken to match any character.
    while let Some((before, (_, after))) =
        plain.split_once("[[:").and_then(|(it, rest)| Some((it, rest.split_once("]]")?)))
    {
        plain = format!("{before}?{after}");
    }
    let letters = narrowed(&String::from_utf8_lossy(path));
    [plain, quoted]
        .iter()
        .any(|glob| fast_glob::glob_match(glob, path) || fast_glob::glob_match(narrowed(glob), &letters))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fake::FakeWorld;

    #[test]
    fn a_pattern_matches_what_a_shell_would() {
        for (pattern, name, other) in [
            ("?.md", "é.md", "éa.md"),
            ("??.md", "é.md", "a.md"),
            ("[!a]*", "b.md", "a.md"),
            ("!*", "!a", "a"),
            ("{x}*", "{x}a", "xa"),
            ("*[[:digit:]].md", "f1.md", "f1.txt"),
            ("*/[id]/*", "app/[id]/page", "app/id/page"),
        ] {
            let matches = |name: &str| matches_as_in_a_shell(pattern, name.as_bytes());
            assert!(matches(name) && !matches(other), "{pattern}");
        }
    }

    #[test]
    fn symlinks_are_followed_as_the_kernel_follows_them() {
        let world = FakeWorld::default().link("data", "/srv/data").link("near", "../other").link("loop", "loop");
        for (path, last_link, expected) in [
            ("data", LastLink::Keep, "/home/dev/project/data"),
            ("data", LastLink::Follow, "/srv/data"),
            ("data/x", LastLink::Keep, "/srv/data/x"),
            ("data/../x", LastLink::Keep, "/srv/x"),
            ("./near/x", LastLink::Keep, "/home/dev/other/x"),
            ("../../../../..", LastLink::Keep, "/"),
            ("loop/x", LastLink::Follow, "/home/dev/project/loop/x"),
        ] {
            assert_eq!(resolve(&Path::new(FakeWorld::PROJECT).join(path), last_link, &world), Path::new(expected));
        }
    }
}
