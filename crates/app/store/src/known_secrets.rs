//! Gathers a checkout's secrets anew for each call. No value is ever stored.

use model::{Fingerprint, Result, Timestamp, World};
use secrets::Known;
use secrets::files::Format;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;
use system::{Deadline, Environment, Machine, files, git, records};
use walkdir::{DirEntry, WalkDir};

pub(crate) const FOLDER: &str = "secret-files";

const DEEPEST_FILE: usize = 5;
const MOST_ENTRIES: usize = 200_000;
/// Every call reads them all.
const MOST_LISTED: usize = 32;
const MOST_MENTIONS: usize = 200;
const OTHERS_FOLDERS: [&str; 9] =
    ["node_modules", "target", "vendor", "venv", "dist", "build", "fixtures", "testdata", "__pycache__"];
/// Of the spellings that one call finds, those past this count as secrets without a question.
const MOST_ASKED_OF_GIT: usize = 200;
/// Well within a hook's time-out, after which the client would go on unmasked.
const LONGEST_WAIT_FOR_GIT: Duration = Duration::from_secs(2);

/// The secret files in a checkout's subfolders, which would take too long to look for after each call.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct FileList {
    paths: Vec<PathBuf>,
}

fn list_path(machine: &Machine) -> Result<PathBuf> {
    let name = Fingerprint::of([machine.project.root.as_os_str().as_encoded_bytes()]);
    Ok(machine.environment.state_folder()?.join(FOLDER).join(format!("{name}.json")))
}

/// Looks through the checkout for secret files. For a hook that nobody waits for.
pub fn refresh_list(machine: &Machine) -> Result<()> {
    let Some(root) = &machine.places().project else { return Ok(()) };
    let is_own = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_others = || name.starts_with('.') || OTHERS_FOLDERS.contains(&&*name);
        entry.depth() == 0 || !entry.file_type().is_dir() || !is_others()
    };
    let entries = WalkDir::new(root).max_depth(DEEPEST_FILE).into_iter().filter_entry(is_own).take(MOST_ENTRIES);
    let nested = entries.flatten().filter(|entry| entry.depth() > 1 && format_of(entry.path()).is_some());
    let mut paths: Vec<PathBuf> = nested.map(DirEntry::into_path).filter(|path| path.to_str().is_some()).collect();
    paths.sort_by_key(|path| (path.components().count(), path.clone()));
    paths.truncate(MOST_LISTED);
    let (list, path) = (FileList { paths }, list_path(machine)?);
    if list == records::read_or_default(&path)? {
        return Ok(());
    }
    files::make_private_folder(path.parent().unwrap_or(&path))?;
    records::write(&path, &list)
}

/// The secrets of the project, and those in the user's own files of credentials.
pub fn gather(machine: &Machine) -> Known {
    let mut known = of_project(machine);
    let Some(home) = &machine.environment.home else { return known };
    for (name, format) in secrets::files::AT_HOME {
        if let Ok(Some(text)) = files::read_lossy(&home.join(name)) {
            known.add_file(name, format, &text);
        }
    }
    known
}

/// The secrets of the project's files and of the environment.
fn of_project(machine: &Machine) -> Known {
    let root = &machine.project.root;
    let here = machine.folder.ancestors().take_while(|folder| folder.starts_with(root));
    let folders: BTreeSet<&Path> = here.chain(machine.environment.session_project.as_deref()).collect();
    let mut paths = BTreeSet::new();
    for folder in folders {
        let names = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
        paths.extend(names.filter(|name| name.to_str().and_then(Format::of).is_some()).map(|name| folder.join(name)));
    }
    let listed = list_path(machine).and_then(|path| records::read_or_default::<FileList>(&path));
    paths.extend(listed.unwrap_or_default().paths);
    let mut known = Known::default();
    paths.iter().for_each(|path| add_file(&mut known, path));
    Environment::variables().for_each(|(name, value)| known.add_variable(&name, &value));
    known
}

/// Adds the dotenv files that the texts name, as the lines of `grep -r` do.
pub fn add_mentioned(known: &mut Known, texts: &[&str], machine: &Machine) {
    let mentions = texts.iter().flat_map(|text| secrets::files::nested_dotenv_paths(text).take(MOST_MENTIONS));
    let paths: BTreeSet<&str> = mentions.collect();
    paths.iter().take(MOST_LISTED).for_each(|path| add_file(known, &machine.folder.join(path)));
}

fn format_of(path: &Path) -> Option<Format> {
    Format::of(path.file_name()?.to_str()?)
}

/// A file that isn't one of secrets, or can't be read, adds nothing.
pub fn add_file(known: &mut Known, path: &Path) {
    if let Some(format) = format_of(path)
        && let Ok(Some(text)) = files::read_lossy(path)
    {
        known.add_file(&path.file_name().unwrap_or_default().to_string_lossy(), format, &text);
    }
}

/// The values that git didn't find in the last commit, so that it is asked about each only once.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Uncommitted {
    /// When git's index was written, which every commit does.
    index: Option<Timestamp>,
    /// 16 bits of each value's hash: too few to guess it by, and a collision only masks one value more.
    digests: BTreeSet<String>,
}

impl Uncommitted {
    /// Those of `spellings` that are committed. The others are remembered.
    fn sift(&mut self, root: &Path, spellings: &[&str]) -> Vec<String> {
        let index = git::index_file(root).and_then(|file| files::modified(&file));
        if index != self.index || self.digests.len() > MOST_ASKED_OF_GIT {
            *self = Self { index, ..Self::default() };
        }
        let digest = |spelling: &str| format!("{:.4}", Fingerprint::of([spelling]).to_string());
        let new: Vec<&str> = spellings.iter().copied().filter(|it| !self.digests.contains(&digest(it))).collect();
        if new.is_empty() {
            return Vec::new();
        }
        let committed = git::committed(root, &new, Deadline::after(LONGEST_WAIT_FOR_GIT));
        self.digests.extend(new.into_iter().filter(|it| !committed.iter().any(|found| found == it)).map(digest));
        committed
    }

    /// The labels of the secrets in `texts`. What is already committed is no secret, and `known` stops finding it.
    /// Git starts only if something new is found.
    pub fn confirm<'a>(
        &mut self,
        known: &mut Known,
        texts: impl IntoIterator<Item = &'a str>,
        machine: &Machine,
    ) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        for text in texts {
            found.extend(known.find(text).iter().map(|found| (found.spelling.to_owned(), found.label.to_owned())));
        }
        if let Some(root) = git::root(&machine.project.root).filter(|_| !found.is_empty()) {
            let spellings = found.iter().map(|(spelling, _)| spelling.as_str()).take(MOST_ASKED_OF_GIT);
            let committed = self.sift(root, &Vec::from_iter(spellings));
            found.retain(|(spelling, _)| !committed.contains(spelling));
            known.spare(committed);
        }
        found.into_iter().map(|(_, label)| label).collect()
    }
}

/// As [`Uncommitted::confirm`], for one text and with nothing remembered.
pub fn confirm(known: &mut Known, text: &str, machine: &Machine) -> BTreeSet<String> {
    Uncommitted::default().confirm(known, [text], machine)
}
