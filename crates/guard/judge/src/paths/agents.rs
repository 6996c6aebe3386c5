//! Where each coding agent keeps the files that register its hooks, switch them off, or give trust.
//! They are guarded whichever agent writes them.

use super::machine::{Machine, Zone, could_be, could_hold};
use model::paths::{LastLink, in_lower_case};
use model::{Access, Action, Entry, Target};
use std::path::{Path, PathBuf};

/// An agent's folder for the user.
pub(crate) struct UserFolder {
    /// From the home folder.
    usual: &'static str,
    /// The variable that moves it, and the way from that variable's value to the folder.
    pub moved_by: (&'static str, &'static str),
    /// A name may start with `*`.
    files: &'static [&'static str],
}

pub(crate) const CLAUDE_CODE: UserFolder = UserFolder {
    usual: ".claude",
    moved_by: ("CLAUDE_CONFIG_DIR", ""),
    files: &["settings.json", ".claude.json", "skills/approve", "plugins/installed_plugins.json"],
};

pub(crate) const CODEX: UserFolder = UserFolder {
    usual: ".codex",
    moved_by: ("CODEX_HOME", ""),
    // `--profile NAME` lays `NAME.config.toml` over the others.
    files: &["hooks.json", "config.toml", "*.config.toml"],
};

pub(crate) const GEMINI: UserFolder = UserFolder {
    usual: ".gemini",
    moved_by: ("GEMINI_CLI_HOME", ".gemini"),
    // A variable in `.env` can take the trust from a folder, and then no hook runs.
    files: &["settings.json", "trustedFolders.json", "trusted_hooks.json", ".env"],
};

pub(crate) const COPILOT: UserFolder = UserFolder {
    usual: ".copilot",
    moved_by: ("COPILOT_HOME", ""),
    files: &["hooks/interlock.json", "settings.json", "config.json"],
};

pub(crate) const OPENCODE: UserFolder =
    UserFolder { usual: ".config/opencode", moved_by: ("XDG_CONFIG_HOME", "opencode"), files: OPENCODE_FILES };

/// OpenCode reads these two beside the first.
const OPENCODE_EXTRA: UserFolder =
    UserFolder { usual: ".opencode", moved_by: ("OPENCODE_CONFIG_DIR", ""), files: OPENCODE_FILES };

const OPENCODE_FILES: &[&str] = &["plugins/interlock.ts", "opencode.json", "opencode.jsonc", "config.json"];

pub(crate) const PI: UserFolder =
    UserFolder { usual: ".pi/agent", moved_by: ("PI_CODING_AGENT_DIR", ""), files: PI_FILES };

/// An index or a manifest among the extensions is loaded in place of them all, and an ignore file hides those it names.
const PI_FILES: &[&str] = &[
    "extensions/interlock.ts",
    "settings.json",
    "trust.json",
    "extensions/index.ts",
    "extensions/index.js",
    "extensions/package.json",
    "extensions/.gitignore",
    "extensions/.ignore",
    "extensions/.fdignore",
];

const CURSOR: UserFolder =
    UserFolder { usual: ".cursor", moved_by: ("CURSOR_CONFIG_DIR", ""), files: &["hooks.json", "cli-config.json"] };

const USER_FOLDERS: [&UserFolder; 8] =
    [&CLAUDE_CODE, &CODEX, &GEMINI, &COPILOT, &OPENCODE, &OPENCODE_EXTRA, &PI, &CURSOR];

/// Each folder with its files, in any project. Claude Code's are in `protected.rs`, since they count as present.
const PROJECT_FOLDERS: [(&str, &[&str]); 7] = [
    (".codex", &["hooks.json", "config.toml"]),
    (".gemini", &["settings.json", ".env"]),
    (".github", &["hooks/interlock.json", "copilot/settings.json", "copilot/settings.local.json"]),
    (".opencode", &["plugins/interlock.ts", "opencode.json", "opencode.jsonc"]),
    ("", &["opencode.json", "opencode.jsonc"]),
    (".pi", PI_FILES),
    (".cursor", &["hooks.json", "cli.json"]),
];

/// The variables whose value is a file of settings or of trust.
pub(crate) const GEMINI_FILE_VARIABLES: [&str; 3] =
    ["GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GEMINI_CLI_SYSTEM_DEFAULTS_PATH", "GEMINI_CLI_TRUSTED_FOLDERS_PATH"];

/// An administrator's, on macOS. On Linux they are in `/etc`, which has a rule of its own.
const MACHINE_FILES: [&str; 3] = [
    "/library/application support/geminicli/settings.json",
    "/library/application support/geminicli/system-defaults.json",
    "/library/application support/cursor/hooks.json",
];

impl UserFolder {
    pub fn usual(&self, machine: &Machine) -> Option<PathBuf> {
        Some(machine.home()?.join(self.usual))
    }

    pub fn moved(&self, machine: &Machine) -> Option<PathBuf> {
        let (variable, inside) = self.moved_by;
        Some(machine.path_variable(variable)?.join(inside))
    }

    /// The usual one counts even when it is moved, since another session may lack the variable.
    pub(super) fn places(&self, machine: &Machine) -> impl Iterator<Item = PathBuf> {
        self.usual(machine).into_iter().chain(self.moved(machine))
    }
}

pub(crate) fn is_folder_variable(name: &str) -> bool {
    USER_FOLDERS.iter().any(|folder| folder.moved_by.0 == name)
}

pub(super) fn changes_settings(machine: &Machine, access: &Access) -> bool {
    let target = &access.target;
    if is_settings_file(machine, target) {
        return true;
    }
    // A wildcard matches, and a folder takes along, only the files that are there.
    let takes_folder = takes_folder(machine, access);
    let reaches = |file: &PathBuf| could_be(target, file) || (takes_folder && could_hold(target, file));
    (takes_folder || matches!(target, Target::Within { .. }))
        && files_near(machine, target).iter().any(|file| reaches(file) && machine.entry(file) != Entry::Missing)
}

fn is_settings_file(machine: &Machine, target: &Target) -> bool {
    let path = in_lower_case(&target.spelled());
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let mut of_projects = PROJECT_FOLDERS.iter().flat_map(|(folder, files)| files.iter().map(move |it| (folder, it)));
    let is_in_project =
        of_projects.any(|(folder, file)| ends_alike(name, file) && path.ends_with(Path::new(folder).join(file)));
    let named = GEMINI_FILE_VARIABLES.iter().chain(&["OPENCODE_CONFIG"]).filter_map(|it| machine.path_variable(it));
    let mut single_files = named.chain(machine.home().map(|home| home.join(".claude.json")));
    (is_in_project && machine.zone(target) != Zone::Temp)
        || USER_FOLDERS.iter().any(|folder| is_in_user_folder(machine, folder, &path, name))
        || single_files.any(|file| in_lower_case(&file) == path)
        || MACHINE_FILES.iter().any(|file| path == Path::new(file))
}

/// A quick first test of a file's name against a listed path. Every write meets each list, and comparing paths is slow.
fn ends_alike(name: &[u8], listed: &str) -> bool {
    let mut backwards = name.iter().rev().zip(listed.bytes().rev().take_while(|byte| *byte != b'*'));
    backwards.all(|(own, listed)| own.eq_ignore_ascii_case(&listed))
}

fn is_in_user_folder(machine: &Machine, folder: &UserFolder, path: &Path, name: &[u8]) -> bool {
    folder.files.iter().filter(|file| ends_alike(name, file)).any(|file| {
        let Some(parent) = path.ancestors().nth(file.split('/').count()) else { return false };
        let matches = |end: &Path| match file.strip_prefix('*') {
            Some(ending) => end.to_string_lossy().ends_with(ending),
            None => end.as_os_str().eq_ignore_ascii_case(file),
        };
        // The name comes first, since following the folder's links asks the disk.
        path.strip_prefix(parent).is_ok_and(matches)
            && folder.places(machine).flat_map(|it| with_real_path(machine, it)).any(|it| in_lower_case(&it) == parent)
    })
}

/// Dotfiles are often links into a repository.
fn with_real_path(machine: &Machine, folder: PathBuf) -> [PathBuf; 2] {
    [machine.locate(&folder.to_string_lossy(), LastLink::Follow).spelled(), folder]
}

/// The whole project and the home folder have rules of their own.
fn takes_folder(machine: &Machine, access: &Access) -> bool {
    let is_link = || access.target.base().is_some_and(|path| matches!(machine.entry(path), Entry::Link(_)));
    let takes =
        access.action == Action::MoveAway || (access.action == Action::Delete && (access.recursive || is_link()));
    takes && ![machine.project(), machine.home()].into_iter().flatten().any(|root| could_hold(&access.target, root))
}

/// The files of the user, of this project, and of the project whose agent's folder `target` lies in.
fn files_near(machine: &Machine, target: &Target) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for folder in USER_FOLDERS {
        for place in folder.places(machine).flat_map(|place| with_real_path(machine, place)) {
            found.extend(folder.files.iter().map(|file| place.join(file)));
        }
    }
    let named = target.base().filter(|_| machine.zone(target) != Zone::Temp);
    for (folder, files) in PROJECT_FOLDERS {
        let other = named.and_then(|path| path.ancestors().find(|it| it.file_name().is_some_and(|it| it == folder)));
        for place in machine.project().map(|root| root.join(folder)).into_iter().chain(other.map(Path::to_owned)) {
            found.extend(files.iter().map(|file| place.join(file)));
        }
    }
    found
}
