//! Writes the script that an agent loads in place of a list of hooks, and removes it.

use crate::hook_table::{AFTER_CALL, GUARD, PROMPT, SESSION_START, STOP};
use crate::registration::Registration;
use installer::Changes;
use model::{Fingerprint, Problem, Result};
use serde_json::Value;
use std::path::{Path, PathBuf};
use system::files;

/// What a shim sends, each with its binary.
pub(crate) const EVENTS: [(&str, &str); 5] = [
    ("PreToolUse", GUARD),
    ("PostToolUse", AFTER_CALL),
    ("SessionStart", SESSION_START),
    ("UserPromptSubmit", PROMPT),
    ("Stop", STOP),
];
const FOLDER_LINE: &str = "const BINARIES: string = ";
/// Starts the last line, whose hash tells an earlier version's file from one that somebody edited.
const SEAL: &str = "// interlock ";

pub(crate) fn is_ours(text: &str) -> bool {
    text.contains("`interlock install`") || text.lines().any(|line| line.starts_with(SEAL))
}

/// By lines, since git may check the file out with either line ending.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim_end).filter(|line| !line.is_empty())
}

fn seal(text: &str) -> String {
    format!("{SEAL}{}", Fingerprint::of(lines(text).filter(|line| !line.starts_with(SEAL))))
}

pub(crate) fn is_unedited(text: &str) -> bool {
    lines(text).last() == Some(&seal(text))
}

/// Without a folder it holds no machine's path, and so can be committed.
pub(crate) fn filled(shim: &str, folder: Option<&Path>) -> String {
    let folder = Value::from(folder.unwrap_or(Path::new("")).to_string_lossy());
    let text = shim.replacen(&format!("{FOLDER_LINE}\"\";"), &format!("{FOLDER_LINE}{folder};"), 1);
    format!("{text}\n{}\n", seal(&text))
}

/// The folder of the programs, unless the script looks for them on PATH.
pub(crate) fn folder_in(text: &str) -> Option<PathBuf> {
    let literal = lines(text).find_map(|line| line.strip_prefix(FOLDER_LINE)?.strip_suffix(';'))?;
    serde_json::from_str::<String>(literal).ok().filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

pub(crate) fn is_current(text: &str, shim: &str) -> bool {
    lines(text).eq(lines(&filled(shim, folder_in(text).as_deref())))
}

pub(crate) fn install(shim: &str, folder: Option<&Path>, place: &Registration, changes: &mut Changes) -> Result<()> {
    let wanted = filled(shim, folder);
    match files::read(&place.file)? {
        Some(stored) if lines(&stored).eq(lines(&wanted)) => return Ok(()),
        Some(stored) if !is_ours(&stored) => {
            let problem = Problem::new(format!("{} is there already, and isn't Interlock's", place.file.display()));
            return Err(problem.help("give it another name and run this again; nothing was changed"));
        }
        Some(stored) => keep_edits(&stored, place, changes)?,
        None => {}
    }
    files::write_through_link(&place.file, &wanted)?;
    changes.written.push(place.file.clone());
    Ok(())
}

pub(crate) fn uninstall(place: &Registration, changes: &mut Changes) -> Result<()> {
    keep_edits(&files::read(&place.file)?.unwrap_or_default(), place, changes)?;
    files::remove(&place.file)?;
    changes.removed.push(place.file.clone());
    changes.left.extend(place.backup().exists().then(|| (place.backup(), "it has your edits")));
    Ok(())
}

/// The agent doesn't load the copy, since its name has another ending.
fn keep_edits(stored: &str, place: &Registration, changes: &mut Changes) -> Result<()> {
    if !is_unedited(stored) {
        files::write(&place.backup(), stored)?;
        changes.warnings.push(format!(
            "{} had been edited; that text is in {}",
            place.file.display(),
            place.backup().display()
        ));
    }
    Ok(())
}
