//! Globs for a project's files, spelled as in the policy's `path` rules.

use config::Mistake;
use model::paths::matches_glob;
use model::text::{is_deceptive, one_line};
use std::path::Path;

/// Whether the glob matches a path from the project's root, or a folder above it.
pub(crate) fn covers(glob: &str, path: &Path) -> bool {
    let glob = glob.trim_end_matches('/');
    let is_for_any_folder = !glob.contains('/') && glob.contains(['*', '?', '[']);
    let glob = glob.trim_start_matches("./").trim_start_matches('/');
    let mut paths = path.ancestors().filter(|path| !path.as_os_str().is_empty());
    paths.any(|path| match path.file_name() {
        Some(name) if is_for_any_folder => matches_glob(glob, name.as_ref()),
        _ => matches_glob(glob, path),
    })
}

pub(crate) fn validate(glob: &str) -> Result<(), Mistake> {
    let mut names = glob.split('/');
    let fault = match fast_glob::validate(glob) {
        Err(error) => error.to_string(),
        _ if names.clone().all(|name| matches!(name, "" | ".")) => "it names no file; \"code\" stands for all".into(),
        _ if glob.starts_with(['~', '$']) || names.any(|name| name == "..") => "it leads out of the project".into(),
        _ if glob.starts_with('!') => "it has a `!` too many".into(),
        _ if glob.contains(is_deceptive) || glob.contains('\n') => "it has a control character".into(),
        Ok(()) => return Ok(()),
    };
    Err(format!("`{}` is a bad glob: {fault}", one_line(glob, 60)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glob_starts_at_the_root_unless_it_is_a_name_with_a_wildcard() {
        for (glob, covered, other) in [
            ("docs/**", "docs/a/b.md", "src/docs/b.md"),
            ("docs/", "docs/a/b.md", "docs.md"),
            ("/docs", "docs/b.md", "src/docs/b.md"),
            ("README.md", "README.md", "src/README.md"),
            ("*.md", "src/a.md", "src/a.rs"),
            ("./*.md", "a.md", "src/a.md"),
            ("src/*.{ts,tsx}", "src/a.tsx", "src/a.js"),
        ] {
            assert_eq!(validate(glob), Ok(()));
            assert!(covers(glob, covered.as_ref()) && !covers(glob, other.as_ref()), "{glob}");
        }
    }
}
