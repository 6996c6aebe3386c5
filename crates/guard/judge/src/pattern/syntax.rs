//! Whether a pattern is well formed. All of it is `const`, so that the compiler checks the tables.

pub(super) const fn is_word_list(text: &str) -> bool {
    are_all(text.as_bytes(), Item::Word)
}

pub(super) const fn is_flag_list(text: &str) -> bool {
    are_all(text.as_bytes(), Item::Flag)
}

pub(super) const fn is_verb_pattern(text: &str) -> bool {
    let mut rest = text.as_bytes();
    while !rest.is_empty() {
        let (sequence, later) = split_once(rest, b',');
        if sequence.trim_ascii().is_empty() || !are_all(sequence, Item::Verb) {
            return false;
        }
        match later {
            None => break,
            // A comma stands between two sequences, with a blank after it and none before.
            Some(later @ [b' ', ..]) if !matches!(sequence, [.., b' ']) => rest = later,
            Some(_) => return false,
        }
    }
    true
}

/// What stands between the blanks.
#[derive(Clone, Copy)]
enum Item {
    Word,
    Flag,
    Verb,
}

const fn are_all(text: &[u8], kind: Item) -> bool {
    let mut rest = Some(text);
    while let Some(text) = rest {
        let (item, later) = split_once(text, b' ');
        let is_valid = match (kind, item) {
            (_, []) | (Item::Verb, b"..") => true,
            (Item::Word | Item::Verb, _) => is_word_pattern(item, kind),
            (Item::Flag, _) => match split_once(item, b'=') {
                (name, None) => is_word_pattern(name, kind),
                (name, Some(values)) => is_word_pattern(name, kind) && is_word_pattern(values, Item::Word),
            },
        };
        if !is_valid {
            return false;
        }
        rest = later;
    }
    true
}

const fn is_word_pattern(pattern: &[u8], kind: Item) -> bool {
    let mut rest = Some(pattern);
    while let Some(pattern) = rest {
        let (choice, later) = split_once(pattern, b'|');
        if !is_choice(choice) || !suits(choice, kind) {
            return false;
        }
        rest = later;
    }
    true
}

const fn is_choice(choice: &[u8]) -> bool {
    let ([b'*', text @ .., b'*'] | [b'*', text @ ..] | [text @ .., b'*'] | text) = choice;
    // Any other star matches only itself, which is meant in a query such as `parameters[*]`.
    let has_stray_star = has(text, b'*') && !matches!(text, [.., b'[', b'*', b']']);
    !choice.is_empty() && !has_stray_star && !has(text, b',') && !has(text, b'\n')
}

const fn suits(choice: &[u8], kind: Item) -> bool {
    match (kind, choice) {
        (Item::Word, _) | (Item::Flag, [b'-', _, b'?'] | b"-?") => true,
        (Item::Flag, _) => matches!(choice, [b'-', _, ..] | [b'*', ..]) && !has(choice, b'?'),
        // `..` needs blanks around it.
        (Item::Verb, _) => !matches!(choice, [b'.', b'.', ..] | [.., b'.', b'.']),
    }
}

const fn has(text: &[u8], byte: u8) -> bool {
    split_once(text, byte).1.is_some()
}

/// What comes before the first separator, and what comes after it if there is one.
pub(super) const fn split_once(text: &[u8], separator: u8) -> (&[u8], Option<&[u8]>) {
    let mut rest = text;
    while let [first, later @ ..] = rest {
        if *first == separator {
            return (text.split_at(text.len() - rest.len()).0, Some(later));
        }
        rest = later;
    }
    (text, None)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(is_valid: fn(&str) -> bool, good: &[&str], bad: &[&str]) {
        good.iter().for_each(|text| assert!(is_valid(text), "{text}"));
        bad.iter().for_each(|text| assert!(!is_valid(text), "{text}"));
    }

    #[test]
    fn a_word_list_has_no_comma_and_no_inner_star() {
        check(is_word_list, &["", "*", "git gh|glab *.pem *key*"], &["git, gh", "a*b", "gh| glab", "gh||glab"]);
    }

    #[test]
    fn a_flag_list_holds_only_flags() {
        let bad = ["-f, --force", "-f force", "--port?", "--output=", "-f|force", "-"];
        check(is_flag_list, &["", "-p? -? --force* --output=json|yaml"], &bad);
    }

    #[test]
    fn a_verb_pattern_has_commas_only_between_its_sequences() {
        let bad = ["rm,", "rm, ", ", rm", "rm,, mv", "rm,mv", "rm , mv", "rm|, mv", "..rm", "rm|.."];
        check(is_verb_pattern, &["", "..", "delete, state rm|mv, .. destroy"], &bad);
    }
}
