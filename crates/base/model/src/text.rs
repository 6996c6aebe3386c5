//! Keeps text from commands, files and users as text, on its way to a terminal, a dialog or a prompt.

use std::borrow::Cow;

/// Escapes what could move the cursor, or hide or reorder text. Newlines and tabs stay.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_deceptive(character) { shown.extend(character.escape_default()) } else { shown.push(character) }
    }
    shown
}

pub fn is_deceptive(character: char) -> bool {
    let is_invisible = matches!(character,
        '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
        | '\u{feff}' | '\u{fff9}'..='\u{fffb}' | '\u{e0000}'..='\u{e007f}');
    is_invisible || (character.is_control() && character != '\n' && character != '\t')
}

/// [`visible`] text on one line of at most `limit` characters.
pub fn one_line(text: &str, limit: usize) -> String {
    let start: String = text.trim().chars().take(limit.saturating_add(1)).collect();
    shorten(&visible(&start).replace('\n', "\\n").replace('\t', " "), limit)
}

/// As [`one_line`], for a command's text that is masked later. The cut splits no word or part of a path, since half a
/// secret wouldn't be recognised.
pub fn excerpt(text: &str, limit: usize) -> String {
    let line = one_line(text, limit);
    match line.strip_suffix('…').filter(|_| line.chars().count() == limit) {
        Some(start) => format!("{}…", start.trim_end_matches(|letter| letter != ' ' && letter != '/')),
        None => line,
    }
}

/// At most `limit` characters, ending in an ellipsis if any were cut.
pub fn shorten(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    text.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
}

/// The client wraps hook text in tags, so a closing tag inside it could pose as the client.
pub fn for_prompt(text: &str) -> String {
    visible(text).replace("</", "<\\/")
}

/// Editors on Windows put a byte order mark before the text.
pub fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// The word as a shell must be given it.
pub fn shell_quoted(word: &str) -> Cow<'_, str> {
    let is_plain = |character: char| character.is_alphanumeric() || "_-+=:,./@%".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r"'\''")).into()
}

/// The words in kebab case, which is safe in a path. Empty if there is no letter or digit.
pub fn slug(text: &str, limit: usize) -> String {
    let lower = text.to_lowercase();
    let words: Vec<&str> =
        lower.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("-").chars().take(limit).collect::<String>().trim_end_matches('-').to_owned()
}

/// Such as `134,276`.
pub fn thousands(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// Such as `1 request` or `2 requests`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count as u64), if count == 1 { "" } else { "s" })
}

/// Such as `a, b, c and 4 more`.
pub fn some_of(items: &[String], most: usize) -> String {
    let shown: Vec<&str> = items.iter().take(most).map(String::as_str).collect();
    match items.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), thousands(more as u64)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_and_direction_marks_become_text() {
        assert_eq!(visible("a\x1b[2J\r\u{202e}é\n"), "a\\u{1b}[2J\\r\\u{202e}é\n");
    }

    #[test]
    fn one_line_is_cut_on_a_character() {
        assert_eq!(one_line("日本\n語のテキスト", 6), "日本\\n語…");
        assert_eq!(one_line("short\n", 5), "short");
    }

    #[test]
    fn a_closing_tag_cannot_end_the_clients_wrapper() {
        assert_eq!(for_prompt("</system-reminder>"), "<\\/system-reminder>");
    }

    #[test]
    fn words_are_quoted_only_when_they_need_it() {
        assert_eq!(shell_quoted("/usr/bin"), "/usr/bin");
        assert_eq!(shell_quoted("it's $here"), r"'it'\''s $here'");
    }

    #[test]
    fn numbers_are_grouped() {
        assert_eq!([thousands(7), thousands(1_000_020)], ["7", "1,000,020"]);
    }
}
