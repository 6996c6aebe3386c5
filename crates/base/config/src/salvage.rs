//! Reads what can be read of a file that isn't valid TOML, one statement at a time.

use crate::entry::{self, PolicyEntry, PolicyValue};

/// How far a list or a text is followed to its end.
const LONGEST_STATEMENT: usize = 200;

/// The top-level entries. A key may come twice, and what isn't TOML is an unreadable entry of its section.
pub(crate) fn entries(text: &str) -> Vec<PolicyEntry> {
    let lines: Vec<&str> = text.lines().collect();
    let mut top_level = Vec::new();
    let mut sections: Vec<PolicyEntry> = Vec::new();
    let mut rest = lines.as_slice();
    while let Some(line) = rest.first() {
        let lines_before = lines.len() - rest.len();
        let (mut found, length) = statement(rest);
        found.iter_mut().for_each(|entry| move_down(entry, lines_before));
        if let Some(mut section) = section_of(line) {
            move_down(&mut section, lines_before);
            sections.push(section);
            // A mended heading is a mistake still, but none of its section's.
            top_level.extend(found.into_iter().filter(|entry| matches!(entry.value, PolicyValue::Unreadable(_))));
        } else {
            sections.last_mut().and_then(fields_of).unwrap_or(&mut top_level).extend(found);
        }
        rest = rest.get(length..).unwrap_or_default();
    }
    merged(top_level.into_iter().chain(sections))
}

/// Puts together the tables, and the lists of tables, that have one name. Half of one could mean something else.
fn merged(entries: impl IntoIterator<Item = PolicyEntry>) -> Vec<PolicyEntry> {
    let mut whole: Vec<PolicyEntry> = Vec::new();
    for mut entry in entries {
        let is_table = |item: &PolicyEntry| matches!(item.value, PolicyValue::Table(_));
        let earlier = whole.iter_mut().find(|known| known.key == entry.key).map(|known| &mut known.value);
        match (earlier, &mut entry.value) {
            (Some(PolicyValue::Table(known)), PolicyValue::Table(more)) => known.append(more),
            (Some(PolicyValue::List(known)), PolicyValue::List(more)) if more.iter().all(is_table) => {
                known.append(more)
            }
            _ => whole.push(entry),
        }
    }
    for entry in &mut whole {
        if let PolicyValue::Table(fields) = &mut entry.value {
            *fields = merged(std::mem::take(fields));
        }
    }
    whole
}

/// The statement that starts on the first line, and how many lines it has.
fn statement(lines: &[&str]) -> (Vec<PolicyEntry>, usize) {
    let may_go_on = lines.first().and_then(|line| line.split_once('=')).is_some_and(|(_, value)| {
        ["[", "{", "\"\"\"", "'''"].iter().any(|opening| value.trim_start().starts_with(opening))
    });
    let (mut text, mut first_cause) = (String::new(), None);
    for (line, length) in lines.iter().zip(1..=if may_go_on { LONGEST_STATEMENT } else { 1 }) {
        text.extend([line, "\n"]);
        match entry::parse(&text) {
            Ok(entries) => return (entries, length),
            Err((_, cause)) => first_cause = first_cause.or(Some(cause)),
        }
    }
    let mistake = format!("this line isn't TOML: {}", first_cause.unwrap_or_default());
    (vec![PolicyEntry { key: String::new(), line: 1, value: PolicyValue::Unreadable(mistake) }], 1)
}

/// The empty section that a heading opens, even if it lacks a bracket. Its keys would otherwise join the one above.
fn section_of(line: &str) -> Option<PolicyEntry> {
    let parsed = |heading: &str| entry::parse(heading).ok()?.pop();
    if let Some(section) = parsed(line).filter(|_| line.trim_start().starts_with('[')) {
        return Some(section);
    }
    let heading = line.split('#').next()?.trim();
    let name = heading.trim_matches(['[', ']']);
    let is_bare = name.trim().chars().all(|it| it.is_ascii_alphanumeric() || "._-".contains(it));
    match heading.starts_with("[[") || heading.ends_with("]]") {
        _ if name == heading || !is_bare => None,
        true => parsed(&format!("[[{name}]]")),
        false => parsed(&format!("[{name}]")),
    }
}

/// The fields of the table that a heading names. That is the innermost one which stands on the heading's line.
fn fields_of(section: &mut PolicyEntry) -> Option<&mut Vec<PolicyEntry>> {
    let (PolicyValue::Table(inner) | PolicyValue::List(inner)) = &mut section.value else { return None };
    if inner.first().is_some_and(|first| first.line == section.line) {
        return fields_of(inner.first_mut()?);
    }
    Some(inner)
}

fn move_down(entry: &mut PolicyEntry, lines: usize) {
    entry.line += lines;
    if let PolicyValue::Table(inner) | PolicyValue::List(inner) = &mut entry.value {
        inner.iter_mut().for_each(|entry| move_down(entry, lines));
    }
}
