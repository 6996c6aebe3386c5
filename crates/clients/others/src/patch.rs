//! A patch in the `*** Begin Patch` form, which Codex, Copilot CLI and OpenCode all take.
//!
//! It is read more loosely than any of them reads it, so that no file which a client would change is overlooked.

use model::{FileUse, NewText, Problem, Replacement, Result};

pub(crate) fn files(patch: &str) -> Result<Vec<FileUse>> {
    let mut files = Vec::new();
    // What follows an update's header, and so may move its file.
    let mut moves = Vec::new();
    for line in patch.lines() {
        let is_context = line.starts_with(' ') && hunks_of(files.last_mut()).is_some_and(|hunks| !hunks.is_empty());
        let header = line.trim().strip_prefix("*** ").filter(|_| !is_context).and_then(|rest| rest.split_once(':'));
        match header.map(|(kind, path)| (kind, path.trim().to_owned())) {
            Some(("Add File", path)) => files.push(FileUse::Write { path, text: NewText::Whole(Some(String::new())) }),
            Some(("Update File", path)) => files.push(FileUse::Write { path, text: NewText::Edited(Vec::new()) }),
            Some(("Delete File", path)) => files.push(FileUse::Delete { path }),
            Some(("Move to", path)) => moves.extend(files.len().checked_sub(1).map(|position| (position, path))),
            _ => add_line(files.last_mut(), line),
        }
    }
    for (position, path) in moves {
        let Some(old) = files.get(position).cloned() else { continue };
        // The new name may be that of a file which is then lost.
        files.push(FileUse::Write { path: path.clone(), text: NewText::Whole(None) });
        files.push(FileUse::Delete { path: old.path().to_owned() });
        files.push(old.at(path));
    }
    if files.is_empty() {
        return Err(Problem::new("the patch names no file")
            .help("start each file with `*** Add File:`, `*** Update File:` or `*** Delete File:`"));
    }
    Ok(files)
}

fn hunks_of(file: Option<&mut FileUse>) -> Option<&mut Vec<Replacement>> {
    match file {
        Some(FileUse::Write { text: NewText::Edited(hunks), .. }) => Some(hunks),
        _ => None,
    }
}

fn add_line(file: Option<&mut FileUse>, line: &str) {
    if let Some(FileUse::Write { text: NewText::Whole(Some(text)), .. }) = file {
        text.extend(line.strip_prefix('+').into_iter().flat_map(|added| [added, "\n"]));
        return;
    }
    let Some(hunks) = hunks_of(file) else { return };
    if line.starts_with("@@") || hunks.is_empty() {
        hunks.push(Replacement { old: String::new(), new: String::new(), is_everywhere: false });
    }
    let (Some(hunk), Some((sign, text))) = (hunks.last_mut(), line.split_at_checked(line.len().min(1))) else { return };
    if matches!(sign, "" | " " | "-") {
        hunk.old.extend([text, "\n"]);
    }
    if matches!(sign, "" | " " | "+") {
        hunk.new.extend([text, "\n"]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(body: &str) -> String {
        let of_file = |file: &FileUse| match file {
            FileUse::Write { path, text: NewText::Whole(text) } => format!("{path} = {:?}", text.as_deref()),
            FileUse::Write { path, text } => format!("{path} ~ {:?}", text.after(|| "a\nb\n\nc\n".into())),
            file => format!("{} gone", file.path()),
        };
        let files = files(&format!("*** Begin Patch\n{body}\n*** End Patch\n")).unwrap();
        files.iter().map(of_file).collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn every_file_is_found_with_its_text() {
        for (body, expected) in [
            ("*** Add File: a b.txt\n+one\n+*** Delete File: x", r#"a b.txt = Some("one\n*** Delete File: x\n")"#),
            ("*** Delete File: x\r\n*** Delete File:y  ", "x gone; y gone"),
            ("*** Add File: n\n+1\n  *** Delete File: x", r#"n = Some("1\n"); x gone"#),
            ("*** Update File: f\n@@\n a\n-b\n+é\n\n@@ c\n-c\n*** End of File", r#"f ~ Some("a\né\n\n")"#),
            ("*** Update File: f\n-a\n+z", r#"f ~ Some("z\nb\n\nc\n")"#),
            ("*** Update File: f\n@@\n *** Delete File: x\n+z", "f ~ None"),
            (
                "*** Update File: f\n*** Move to: g\n@@\n-a",
                r#"f ~ Some("b\n\nc\n"); g = None; f gone; g ~ Some("b\n\nc\n")"#,
            ),
        ] {
            assert_eq!(summary(body), expected);
        }
    }

    #[test]
    fn a_text_with_no_file_is_refused() {
        assert!(files("--- a/x\n+++ b/x\n").unwrap_err().message.contains("names no file"));
    }
}
