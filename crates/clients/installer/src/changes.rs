use std::path::{Path, PathBuf};

/// What a run did to the user's files, and what it left alone.
#[derive(Default)]
pub struct Changes {
    /// The outcome, in a sentence.
    pub headline: String,
    /// The file that registers the scope's hooks.
    pub settings: PathBuf,
    pub written: Vec<PathBuf>,
    pub removed: Vec<PathBuf>,
    /// Each with the reason.
    pub left: Vec<(PathBuf, &'static str)>,
    pub warnings: Vec<String>,
}

/// Removes the folders above `file` that are now empty, up to and including `top`.
pub fn remove_empty_folders(file: &Path, top: &Path) {
    for folder in file.ancestors().skip(1).take_while(|folder| folder.starts_with(top)) {
        if std::fs::remove_dir(folder).is_err() {
            break;
        }
    }
}
