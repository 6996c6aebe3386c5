//! SQL that is put together from text and values.

use super::{compile, unless_in_test};
use crate::source::{Language, Source, is_word_part};
use crate::{Finding, Severity};
use regex::bytes::Regex;
use std::ops::Range;
use std::sync::LazyLock;

const VERBS: [&str; 5] = ["select", "insert", "update", "delete", "drop"];
/// Tight enough to leave out "Select a file from the list".
static STATEMENT: LazyLock<Option<Regex>> = LazyLock::new(|| {
    compile(concat!(
        r"(?s)\A[\s(]*(?:SELECT\s.*\sFROM\b|(?i:select\s+(?:distinct\s+)?[^\s,]+(?:\s+as\s+\w+)?(?:\s*,\s*[^\s,]+(?:\s+as\s+\w+)?)*\s+from",
        r"\s*(?:\z|[{$%]|\S+\s*(?:\z|;|(?:\w+\s+)?(?:where|join|left|inner|order|group|limit)\b))",
        r"|insert\s+into\s*(?:\z|\S+\s*(?:\(|values|select))|update\s+\S+\s+set\s|delete\s+from\s*(?:\z|\S+\s*(?:\z|;|where))|drop\s+table\s))"
    ))
});

pub(super) fn findings(source: &Source) -> Vec<Finding> {
    let (code, Some(language)) = (source.code(), source.language.filter(|language| language.is_program())) else {
        return Vec::new();
    };
    let finding = |line| Finding {
        severity: unless_in_test(Severity::High, source, line),
        rule: "sql-injection",
        path: source.path.clone(),
        line,
        issue: "SQL injection: a query is built from values".into(),
        fix: "pass the values as the query's parameters",
    };
    let strings = code.strings.iter().enumerate().filter(|(_, string)| is_sql(code.text.get((*string).clone())));
    let built = strings.filter(|(index, _)| is_built(&code.text, code.strings.split_at(*index).1, language));
    built.map(|(_, string)| finding(code.line_at(string.start))).collect()
}

fn is_sql(string: Option<&str>) -> bool {
    let inside = string.unwrap_or_default().trim_start_matches(['r', '#']).trim_matches(['"', '\'', '`', '#']);
    let first = inside.trim_start_matches(['(', ' ', '\n', '\t']).split_whitespace().next().unwrap_or_default();
    VERBS.iter().any(|verb| verb.eq_ignore_ascii_case(first))
        && STATEMENT.as_ref().is_some_and(|statement| statement.is_match(inside.as_bytes()))
}

/// Looks at the first of `strings`, and at those that are joined to it.
fn is_built(text: &str, strings: &[Range<usize>], language: Language) -> bool {
    for (index, string) in strings.iter().enumerate() {
        let (before, after) = (text.split_at(string.start).0, text.split_at(string.end).1.trim_start());
        if interpolates(before, text.get(string.clone()).unwrap_or_default(), language) {
            return true;
        }
        let gap = strings.get(index + 1).and_then(|next| text.get(string.end..next.start));
        if !gap.is_some_and(|gap| ["", "+", ".", "f", "+ f"].contains(&gap.trim())) {
            let joins = after.starts_with(['+', '%']) || (language == Language::Php && after.starts_with('.'));
            return joins || after.trim_start_matches(')').starts_with(".format(");
        }
    }
    false
}

fn interpolates(before: &str, string: &str, language: Language) -> bool {
    let is_formatted =
        ["format!(", "Sprintf(", "String.format(", "sprintf("].iter().any(|call| before.trim_end().ends_with(call));
    let has_named_value = || string.split('$').skip(1).any(|rest| rest.starts_with(|it: char| !it.is_ascii_digit()));
    match language {
        _ if is_formatted => string.contains(['{', '%']),
        Language::Python => before.trim_end_matches(['r', 'R']).ends_with(['f', 'F']) && string.contains('{'),
        // A tag, as in sql`…`, turns the values into parameters.
        Language::JavaScript => string.starts_with('`') && string.contains("${") && !before.ends_with(is_word_part),
        Language::Ruby => string.contains("#{"),
        Language::Php => string.starts_with('"') && has_named_value(),
        Language::Braces => before.ends_with('$') && string.contains('{'),
        _ => false,
    }
}
