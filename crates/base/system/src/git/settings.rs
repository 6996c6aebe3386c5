//! git's settings. Every push needs them, so they are read from the files where nothing about those is unusual.

use super::{GitFolders, run};
use crate::{Environment, files};
use std::path::{Path, PathBuf};

type Settings = Vec<(String, String)>;

/// Any other of git's variables may move its repository or add settings.
const HARMLESS_VARIABLES: [&str; 5] = ["GIT_ASKPASS", "GIT_EDITOR", "GIT_PAGER", "GIT_TERMINAL_PROMPT", NO_SYSTEM_FILE];
const NO_SYSTEM_FILE: &str = "GIT_CONFIG_NOSYSTEM";
/// The machine's file is compiled into git. For one in these places on Linux, it is one of the two after them.
const USUAL_PROGRAMS: [&str; 3] = ["/bin/git", "/usr/bin/git", "/usr/local/bin/git"];
const SYSTEM_FILES: [&str; 2] = ["/etc/gitconfig", "/usr/local/etc/gitconfig"];

/// In the order of `git config --list`, so that a later one wins.
pub(crate) fn settings(folder: &Path, environment: &Environment) -> Option<Settings> {
    read_plain(folder, environment).or_else(|| Some(of_listing(&run(folder, ["config", "--null", "--list"])?)))
}

fn of_listing(listing: &str) -> Settings {
    // A key with no value is switched on.
    let pairs = listing.split_terminator('\0').map(|setting| setting.split_once('\n').unwrap_or((setting, "true")));
    pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
}

/// None if only git can tell.
fn read_plain(folder: &Path, environment: &Environment) -> Option<Settings> {
    let is_doubtful = |name: &str| name.starts_with("GIT_") && !HARMLESS_VARIABLES.contains(&name);
    if Environment::variables().any(|(name, _)| is_doubtful(&name)) || may_have_system_file(environment) {
        return None;
    }
    let GitFolders { own, shared } = GitFolders::above(&files::real_path(folder))?;
    let home = environment.home.as_ref()?;
    let config = Environment::client_variable("XDG_CONFIG_HOME").map_or(home.join(".config"), PathBuf::from);
    if config.is_relative() || own.join("config.worktree").exists() {
        return None;
    }
    let mut settings = Vec::new();
    for file in [config.join("git/config"), home.join(".gitconfig")] {
        settings.extend(parse_plain(&files::read(&file).ok()?.unwrap_or_default())?);
    }
    settings.extend(parse_plain(&files::read(&shared.join("config")).ok()??)?);
    Some(settings)
}

fn may_have_system_file(environment: &Environment) -> bool {
    let git = environment.search_path.iter().map(|folder| folder.join("git")).find(|git| git.exists());
    let is_usual = git.is_some_and(|git| USUAL_PROGRAMS.map(Path::new).contains(&files::real_path(&git).as_path()));
    let is_left_out = Environment::client_variable(NO_SYSTEM_FILE).as_deref() == Some("1");
    !cfg!(target_os = "linux") || !is_usual || (!is_left_out && SYSTEM_FILES.iter().any(|it| Path::new(it).exists()))
}

/// None for a file with an include, an escape, a quoted value, or anything else beyond a header or a pair on a line.
fn parse_plain(text: &str) -> Option<Settings> {
    let (mut section, mut settings) = (None, Vec::new());
    for line in text.lines().map(|line| line.trim_matches([' ', '\t'])) {
        if line.is_empty() || line.starts_with(['#', ';']) {
            continue;
        }
        if line.contains(|character: char| character == '\\' || character.is_control()) {
            return None;
        }
        if let Some(header) = line.strip_prefix('[') {
            section = Some(section_of(header.strip_suffix(']')?)?);
            continue;
        }
        let (key, value) = line.split_once('=').unwrap_or((line, "true"));
        if value.contains(['"', '#', ';']) {
            return None;
        }
        let key = name_of(key.trim_end_matches(' '))?;
        settings.push((format!("{}.{key}", section.as_ref()?), value.trim_start_matches(' ').to_owned()));
    }
    Some(settings)
}

/// `remote.origin`, for `remote "origin"`.
fn section_of(header: &str) -> Option<String> {
    let (name, quoted) = header.split_once(" \"").unzip();
    let name = name_of(name.unwrap_or(header)).filter(|name| !name.starts_with("include"))?;
    match quoted {
        Some(quoted) => Some(format!("{name}.{}", quoted.strip_suffix('"').filter(|it| !it.contains('"'))?)),
        None => Some(name),
    }
}

fn name_of(text: &str) -> Option<String> {
    let is_name = text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    is_name.then(|| text.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lines, and whether they are plain below a header.
    const LINES: [(&str, bool); 24] = [
        ("[Push]", true),
        ("[remote \"Origin.x y\"]", true),
        ("[branch \"a]#b\"]", true),
        ("\tDefault = upstream", true),
        ("push=+refs/heads/*:refs/heads/*  ", true),
        ("followTags", true),
        ("url =", true),
        ("co = checkout  -b é=\u{a0}", true),
        ("", true),
        ("  # a comment \\", true),
        ("; [include]", true),
        ("[include]", false),
        ("[IncludeIf \"gitdir:~/\"]", false),
        ("[branch.main]", false),
        ("[push] default = matching", false),
        ("[remote \"a\\\"b\"]", false),
        ("[remote \"a\"] [remote \"b\"]", false),
        ("[push", false),
        ("url = \"a b\"", false),
        ("url = a # b", false),
        ("mirror ; no", false),
        ("url = a\\", false),
        ("url = a\tb", false),
        ("2fa = on", false),
    ];

    #[test]
    fn a_plain_file_reads_as_git_reads_it_and_any_other_is_left_to_git() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("config");
        for (line, is_plain) in LINES {
            for (start, end) in [("", "\n"), ("\u{feff}", "\r\n")] {
                std::fs::write(&file, [&format!("{start}[core]"), line, "last = 1"].join(end)).unwrap();
                let read = parse_plain(&files::read(&file).unwrap().unwrap());
                let listing = || run(folder.path(), ["config", "--file", "config", "--null", "--list"]).unwrap();
                assert_eq!(read, is_plain.then(|| of_listing(&listing())), "{line}");
            }
        }
        assert_eq!(parse_plain("key = before any header"), None);
    }
}
