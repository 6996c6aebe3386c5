//! Whether a change to a Rust file is to its code or to the tests in it.

use judge::{Content as Written, Part};
use model::{Access, Action, Call, FileUse, Intent, Target, World, Writing};
use std::path::Path;
use validate::source::SourceFile;
use workflow::Content;

/// A change whose text isn't known may be to all that the file has.
pub(crate) fn changed(call: &Call, part: &Part, access: &Access, world: &dyn World) -> Vec<Content> {
    let Target::Path(path) = &access.target else { return vec![Content::Code] };
    let before = world.text(path).unwrap_or_default();
    let after = match access.action {
        Action::Write => text_after(call, part, access, path, &before),
        Action::Delete => Some(String::new()),
        _ => Some(before.clone()),
    };
    let (old_code, old_tests) = split(&before);
    let (changes_code, changes_tests) = match after.as_deref().map(split) {
        Some((code, tests)) => (code != old_code, tests != old_tests),
        None => (true, !old_tests.is_empty()),
    };
    match (changes_code, changes_tests) {
        (_, false) => vec![Content::Code],
        (false, true) => vec![Content::Tests],
        (true, true) => vec![Content::Code, Content::Tests],
    }
}

fn text_after(call: &Call, part: &Part, access: &Access, path: &Path, before: &str) -> Option<String> {
    if let Intent::Files(files) = &call.intent {
        let is_it = |file: &&FileUse| files.len() == 1 || call.folder.join(file.path()) == path;
        let FileUse::Write { text, .. } = files.iter().find(is_it)? else { return None };
        return text.after(|| before.into());
    }
    let written: Vec<&Written> =
        part.contents.iter().filter(|(target, _)| *target == access.target).map(|(_, content)| content).collect();
    match (written.as_slice(), part.writing(&access.target)) {
        ([Written::Text(text)], _) if text.contains(Target::GAP) => None,
        ([Written::Text(text)], Writing::Adds) => Some(format!("{before}{text}")),
        ([Written::Text(text)], Writing::Replaces) => Some(text.clone()),
        _ => None,
    }
}

/// The lines of code without their comments, and the lines of tests.
fn split(text: &str) -> (Vec<String>, Vec<String>) {
    SourceFile::new("lib.rs", text).code_and_tests()
}
