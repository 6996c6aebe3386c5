//! Reading small files, and writing them so that a reader sees the old one or the new.

use model::text::{one_line, without_bom};
use model::{Problem, Result};
use std::fs::{self, DirBuilder, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};

pub const LARGEST_FILE: u64 = 2 << 20;

/// For `map_err`: `cannot read /some/file: Permission denied`.
pub fn cannot<E: std::fmt::Display>(verb: &str, path: &Path) -> impl FnOnce(E) -> Problem {
    move |error| Problem::new(format!("cannot {verb} {}: {error}", one_line(&path.to_string_lossy(), 300)))
}

fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}

/// The file exactly as it is stored; None if there is none.
pub fn read_exact(path: &Path) -> Result<Option<String>> {
    read_small(path, |path| fs::read_to_string(path))
}

/// As [`read`], for a file that is never written back: bytes that aren't UTF-8 are replaced.
pub fn read_lossy(path: &Path) -> Result<Option<String>> {
    read_small(path, |path| Ok(decode(fs::read(path)?)))
}

/// Windows PowerShell and SQL Server's tools save their scripts as UTF-16.
fn decode(bytes: Vec<u8>) -> String {
    let wide = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] => String::from_utf8_lossy(rest).into_owned(),
        _ => String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()),
    }
}

fn read_small(path: &Path, read: fn(&Path) -> io::Result<String>) -> Result<Option<String>> {
    // Looked at first, since opening a pipe would hang the hook.
    match unless_missing(fs::metadata(path)).map_err(cannot("read", path))? {
        None => Ok(None),
        Some(file) if !file.is_file() => Err(cannot("read", path)("it is not a regular file")),
        Some(file) if file.len() > LARGEST_FILE => Err(cannot("read", path)("it is larger than 2 MiB")),
        Some(_) => unless_missing(read(path)).map_err(cannot("read", path)),
    }
}

/// The file's text without a byte order mark; None if there is no file.
pub fn read(path: &Path) -> Result<Option<String>> {
    Ok(read_exact(path)?.map(|text| without_bom(&text).to_owned()))
}

/// Opens a regular file of any size; None if there is none.
pub fn open(path: &Path) -> Result<Option<fs::File>> {
    match unless_missing(fs::metadata(path)).map_err(cannot("read", path))? {
        Some(file) if !file.is_file() => Err(cannot("read", path)("it is not a regular file")),
        _ => unless_missing(fs::File::open(path)).map_err(cannot("read", path)),
    }
}

/// Writes by temp file and rename, making the folder if needed. An existing file keeps its permissions.
pub fn write(path: &Path, text: &str) -> Result<()> {
    write_with_mode(path, text, 0o666)
}

/// As [`write()`], but a new file is for this user alone.
pub fn write_private(path: &Path, text: &str) -> Result<()> {
    write_with_mode(path, text, 0o600)
}

/// As [`write()`], but a symlinked file is written where it really is.
pub fn write_through_link(path: &Path, text: &str) -> Result<()> {
    let real = path.read_link().map_or(path.to_owned(), |target| path.with_file_name("").join(target));
    write(&real_path(&real), text)
}

fn write_with_mode(path: &Path, text: &str, mode: u32) -> Result<()> {
    let replace = || {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().permissions(Permissions::from_mode(mode)).tempfile_in(folder)?;
        if let Ok(existing) = fs::metadata(path) {
            file.as_file().set_permissions(existing.permissions())?;
        }
        file.write_all(text.as_bytes())?;
        file.persist(path).map(drop).map_err(io::Error::from)
    };
    replace().map_err(cannot("write", path))
}

/// Adds a line with one write. A line that a full disk tore doesn't take the next one with it.
pub fn append_line(path: &Path, line: &str) -> Result<()> {
    let append = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut file = fs::File::options().create(true).read(true).append(true).open(path)?;
        let mut last = *b"\n";
        file.read_at(&mut last, file.metadata()?.len().saturating_sub(1))?;
        file.write_all(format!("{}{line}\n", if last == *b"\n" { "" } else { "\n" }).as_bytes())
    };
    append().map_err(cannot("write", path))
}

pub fn remove(path: &Path) -> Result<()> {
    unless_missing(fs::remove_file(path)).map(drop).map_err(cannot("remove", path))
}

/// The paths in a folder; none if there is no folder.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = unless_missing(fs::read_dir(folder)).map_err(cannot("list", folder))?;
    Ok(entries.into_iter().flatten().flatten().map(|entry| entry.path()).collect())
}

/// Makes a folder, and any above it, that only this user can enter.
pub fn make_private_folder(folder: &Path) -> Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder).map_err(cannot("create", folder))
}

/// How long ago the file was last written.
pub fn age(path: &Path) -> Option<std::time::Duration> {
    path.metadata().ok()?.modified().ok()?.elapsed().ok()
}

pub fn modified(path: &Path) -> Option<model::Timestamp> {
    let since_epoch = path.metadata().ok()?.modified().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?;
    Some(model::Timestamp(since_epoch.as_millis() as u64))
}

pub fn user_id() -> u32 {
    rustix::process::getuid().as_raw()
}

/// In a shared temp folder, somebody else may have made the path first.
pub fn is_own(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|entry| entry.uid() == user_id())
}

/// As [`real_path`] of `folder.join(rest)`, for a `folder` that is resolved already and needn't be asked about again.
pub fn real_path_below(folder: &Path, rest: &Path) -> PathBuf {
    let (mut path, mut is_missing) = (folder.to_owned(), false);
    for component in rest.components() {
        let Component::Normal(name) = component else { return real_path(&folder.join(rest)) };
        path.push(name);
        if is_missing {
            continue;
        }
        match fs::symlink_metadata(&path) {
            Ok(found) if !found.is_symlink() => {}
            Err(error) if error.kind() == ErrorKind::NotFound => is_missing = true,
            _ => return real_path(&folder.join(rest)),
        }
    }
    path
}

/// The path with its symlinks resolved, as far as it exists.
pub fn real_path(path: &Path) -> PathBuf {
    match (fs::canonicalize(path), path.parent(), path.file_name()) {
        (Ok(real), _, _) => real,
        (_, Some(parent), Some(name)) => real_path(parent).join(name),
        _ => model::paths::fold(path),
    }
}

/// The file that this process's standard output goes to.
#[cfg(not(target_vendor = "apple"))]
pub fn of_stdout() -> Option<PathBuf> {
    fs::read_link("/proc/self/fd/1").ok()
}

/// The file that this process's standard output goes to.
#[cfg(target_vendor = "apple")]
pub fn of_stdout() -> Option<PathBuf> {
    rustix::fs::getpath(io::stdout()).ok()?.into_string().ok().map(PathBuf::from)
}
