//! `interlock trust`: a person lets entries of the project's policy loosen the guard.

use crate::person;
use crate::report::Report;
use config::{Note, NoteStatus};
use model::text::{counted, visible};
use model::{Problem, Result};
use policies::{FileLimits, Policies, PolicyFile};
use serde_json::json;
use store::trust::{self, Limits, Trusted};
use system::{Machine, files};

pub(crate) fn run(machine: &Machine) -> Result<Report> {
    person::require("trust a policy", machine).map_err(|problem| {
        problem.help("run `interlock trust` in a terminal of your own; in CI, name the file in INTERLOCK_POLICY")
    })?;
    let file = PolicyFile::of_project(machine);
    let path = file.path.display().to_string();
    // What is trusted is what is shown, even if the file changes while the person reads.
    let text = files::read(&file.path)?
        .ok_or_else(|| Problem::new(format!("there is no {path}")).help("`interlock policy init` writes one"))?;
    // Whether an entry loosens may depend on the other files.
    let mut policies = Policies::load_files(PolicyFile::all(machine).filter(|it| it.path != file.path), machine);
    policies.read(&file, &text, &|| Trusted::read(machine));
    if let Some(mistake) =
        policies.notes.iter().find(|it| it.file == file.path && it.text.starts_with("not valid TOML"))
    {
        return Err(Problem::new(mistake.to_string()).help("correct it, and run `interlock trust` again"));
    }

    let (loosening, record) = (policies.loosening(machine), Trusted::read(machine));
    let before = record.entries.as_slice();
    let entries: Vec<&str> = loosening.iter().map(|(_, entry)| *entry).collect();
    let new: Vec<_> = loosening.into_iter().filter(|(note, _)| note.status == NoteStatus::Untrusted).collect();
    let gone: Vec<&str> = before.iter().map(String::as_str).filter(|entry| !entries.contains(entry)).collect();
    let unchanged = entries.len() - new.len();
    let limits = FileLimits::read(&file, &text).of(&new);
    let changes = changes(&new, &gone, unchanged) + &lost_limits(&record, &limits);

    let text = if new.is_empty() {
        let since = if gone.is_empty() { String::new() } else { format!("\n{SINCE}\n{changes}") };
        format!("Nothing in {path} is waiting for your trust.{since}")
    } else {
        let heading = if before.is_empty() && unchanged == 0 { "" } else { SINCE };
        let question = format!("These entries of {path} loosen the guard. {heading}");
        if !person::confirms(&format!("{}\n{changes}Trust those marked with +?", question.trim_end()))? {
            return Err(Problem::new("not trusted; nothing was changed"));
        }
        format!("Trusted {path}. An entry that loosens needs your trust again if it changes.")
    };
    if entries != before || !new.is_empty() {
        trust::add(&entries, limits, machine)?;
    }
    let trusted: Vec<&Note> = new.iter().map(|(note, _)| *note).collect();
    Ok(Report::new(text, json!({ "file": path, "trusted": trusted, "removed": gone, "unchanged": unchanged })))
}

const SINCE: &str = "Since you last trusted it:";

/// As a diff. An entry that has changed is gone in its old form, and new in its present one.
fn changes(new: &[(&Note, &str)], gone: &[&str], unchanged: usize) -> String {
    let gone = gone.iter().map(|entry| format!("  - {entry}\n"));
    let new = new.iter().map(|(note, entry)| format!("  + {entry}  (line {})\n", note.line.unwrap_or_default()));
    let rest = (unchanged > 0).then(|| format!("    {} unchanged, and still trusted\n", counted(unchanged, "setting")));
    gone.chain(new).chain(rest).collect()
}

/// Why an entry that was trusted, and hasn't changed, waits again.
fn lost_limits(record: &Trusted, now: &Limits) -> String {
    let line = |(entry, limits): (&String, &Vec<String>)| {
        let lost: Vec<&str> =
            record.limits_of(entry).iter().filter(|limit| !limits.contains(limit)).map(String::as_str).collect();
        let lost = visible(&lost.join(", "));
        (!lost.is_empty()).then(|| format!("  {entry} now passes more: the file no longer holds or denies {lost}\n"))
    };
    now.iter().filter_map(line).collect()
}
