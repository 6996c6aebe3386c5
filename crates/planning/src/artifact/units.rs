//! The pieces of work in a plan.

use super::Artifact;
use super::outline::UNITS;
use crate::markdown::{Section, sections, without_comments};
use model::markdown::prose;

#[derive(Debug, PartialEq, Eq)]
pub struct Unit {
    pub title: String,
    pub body: String,
}

impl Artifact {
    pub fn units(&self) -> Vec<Unit> {
        let body = without_comments(&self.body).replace("\r\n", "\n");
        UNITS.find(&sections(&body)).map(|section| units(section.content)).unwrap_or_default()
    }
}

pub(super) fn is_phase(section: &Section) -> bool {
    numbered(section.heading.title, "phase").is_some()
}

/// The outermost headings that are no phases; without any, the items of a list.
pub(super) fn units(text: &str) -> Vec<Unit> {
    let (mut units, mut end) = (Vec::new(), 0);
    for section in sections(text).iter().filter(|section| !is_phase(section)) {
        if section.start >= end {
            units.push(unit(section.heading.title, section.content));
            end = section.range.end;
        }
    }
    if units.is_empty() { list_items(text).map(|item| unit(item, "")).collect() } else { units }
}

pub(super) fn list_items(text: &str) -> impl Iterator<Item = &str> {
    prose(text).filter_map(|(_, line)| {
        let (mark, item) = line.split_once(' ')?;
        let is_number = mark.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u32>().is_ok());
        (is_number || ["-", "*", "+"].contains(&mark)).then(|| item.trim().trim_start_matches("[ ] "))
    })
}

fn unit(heading: &str, body: &str) -> Unit {
    let title = numbered(heading, "unit").filter(|title| !title.is_empty()).unwrap_or(heading);
    Unit { title: title.into(), body: body.trim().into() }
}

/// What follows a label such as `Unit 2:`.
fn numbered<'a>(heading: &'a str, label: &str) -> Option<&'a str> {
    let (start, rest) = heading.split_at_checked(label.len())?;
    let rest = Some(rest.trim_start())
        .filter(|rest| start.eq_ignore_ascii_case(label) && rest.starts_with(char::is_numeric))?;
    let rest = rest.trim_start_matches(|it: char| it.is_numeric() || it == '.');
    Some(rest.trim_start_matches([':', ' ', '-', '–', '—']))
}
