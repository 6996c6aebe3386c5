//! The tools that aren't a shell.

use crate::tools::guard::SCHEDULES_APPROVAL;
use crate::tools::{git, mcp};
use crate::value::{self, Value};
use crate::walk::rules::UNREADABLE;
use crate::walk::{Change, Scope, Walker};
use model::{Action, Category, Entry, FileUse, Intent, NewText, Writing};

pub(crate) fn judge(walker: &mut Walker, tool: &str, intent: &Intent, scope: &Scope) {
    walker.set_words(tool, &[]);
    match intent {
        Intent::Files(files) => {
            walker.set_words(tool, &files.iter().map(|file| Value::from_outside(file.path())).collect::<Vec<_>>());
            files.iter().for_each(|file| use_file(walker, file, scope));
        }
        Intent::PowerShell { .. } => {
            walker.part().may_do_more = true;
            walker.report(&UNREADABLE, Some("Interlock doesn't read PowerShell"), scope);
        }
        Intent::Schedule { prompt } if is_approval(prompt) => walker.report(&SCHEDULES_APPROVAL, None, scope),
        Intent::Mcp { arguments } => {
            walker.part().category = Category::Unknown;
            if let Some(rule) = mcp::rule_against(tool, arguments) {
                walker.report(rule, None, scope);
            }
        }
        Intent::DiscardWorktree => git::discard_worktree(walker, scope),
        _ => walker.part().category = Category::Unknown,
    }
}

fn use_file(walker: &mut Walker, file: &FileUse, scope: &Scope) {
    // The file tools expand a leading tilde too.
    let path = match (file.path().strip_prefix("~/"), scope.value("HOME")) {
        (Some(rest), Some(home)) => format!("{home}/{rest}"),
        _ => file.path().to_owned(),
    };
    match file {
        FileUse::Read { .. } => {
            let contents = walker.read(&path, scope);
            walker.expose(&contents);
        }
        FileUse::Delete { .. } => {
            let is_folder = walker.world.entry(scope.absolute(&path).as_ref()) == Entry::Folder;
            walker.change(Change::new(Action::Delete, is_folder), &path, scope);
        }
        FileUse::Write { text, .. } => {
            let writing = if matches!(text, NewText::Whole(_)) { Writing::Replaces } else { Writing::Edits };
            walker.change(Change::write(writing, false), &path, scope);
            let before = || walker.world.text(scope.absolute(&path).as_ref()).unwrap_or_default();
            text.pieces().for_each(|piece| walker.note_text_written(&path, &value::outside_text(piece), scope));
            if let Some(text) = path.ends_with(".json").then(|| text.after(before)).flatten() {
                walker.note_json(&path, &value::outside_text(&text), scope);
            }
        }
    }
}

/// `/approve`, also under a plugin's name.
fn is_approval(prompt: &str) -> bool {
    let command = prompt.split_whitespace().next().and_then(|word| word.strip_prefix('/'));
    command.and_then(|name| name.rsplit(':').next()).is_some_and(|name| name.eq_ignore_ascii_case("approve"))
}
