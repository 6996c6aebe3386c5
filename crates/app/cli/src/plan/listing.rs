//! `interlock plan list`

use crate::report::Report;
use model::Result;
use model::text::one_line;
use planning::artifact::{ArtifactKind, Progress};
use planning::tier::Tier;
use serde_json::json;
use std::cmp::Reverse;
use store::Plans;
use system::Machine;
use unicode_width::UnicodeWidthStr;

const HEADINGS: [&str; 5] = ["id", "status", "tier", "title", "path"];

pub(super) fn run(only: Option<ArtifactKind>, machine: &Machine) -> Result<Report> {
    let plans = Plans { root: machine.require_project()? };
    let mut found = Vec::new();
    for &kind in ArtifactKind::ALL.iter().filter(|kind| only.is_none_or(|only| only == **kind)) {
        found.extend(plans.list(kind)?);
    }
    found.sort_by_key(|(id, path)| (Reverse(id.clone()), path.clone()));

    let (mut rows, mut described, mut warnings) = (vec![HEADINGS.map(String::from)], Vec::new(), Vec::new());
    for (id, path) in found {
        let artifact = plans.read(&path).inspect_err(|problem| warnings.push(problem.message.clone())).ok();
        let status = artifact.as_ref().map_or(Some("unreadable"), |it| it.progress.map(Progress::name));
        let tier = artifact.as_ref().and_then(|it| it.tier.map(Tier::name));
        let (title, name) = (artifact.as_ref().and_then(|it| it.title.as_deref()), plans.name(&path));
        let [shown_status, shown_tier, shown_title] = [status, tier, title].map(|it| one_line(it.unwrap_or("-"), 50));
        rows.push([id.to_string(), shown_status, shown_tier, shown_title, one_line(&name, 300)]);
        described.push(json!({
            "id": id.to_string(), "kind": id.kind, "status": status, "tier": tier, "title": title,
            "path": path.to_string_lossy(), "phase": artifact.as_ref().and_then(|it| it.phase.as_ref()),
        }));
    }
    let text = if described.is_empty() { "No plans; `/plan-work` makes one.".into() } else { table(&rows) };
    Ok(Report::new(text, json!({ "plans": described })).warning_of(warnings))
}

fn table(rows: &[[String; 5]]) -> String {
    let widths: Vec<usize> = (0..HEADINGS.len())
        .map(|column| rows.iter().filter_map(|row| Some(row.get(column)?.width())).max().unwrap_or(0))
        .collect();
    let padded = |(cell, width): (&String, &usize)| format!("{cell}{}  ", " ".repeat(width - cell.width()));
    let line = |row: &[String; 5]| row.iter().zip(&widths).map(padded).collect::<String>().trim_end().to_owned();
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
