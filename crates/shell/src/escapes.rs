//! The backslash escapes of `$'…'`.

use crate::words::Scanner;

/// Reads up to and including the closing quote, if there is one.
pub(crate) fn read_ansi_c(scanner: &mut Scanner<'_>) -> Option<String> {
    let mut text = String::new();
    loop {
        text.push_str(scanner.take_while(|character| character != '\\' && character != '\''));
        if scanner.eat("'") {
            // Bash drops whatever follows a NUL.
            return text.split('\0').next().map(str::to_owned);
        }
        if !scanner.eat("\\") {
            return None;
        }
        if let Some(character) = read_code_point(scanner) {
            text.push(character);
            continue;
        }
        match scanner.take_character() {
            "a" => text.push('\x07'),
            "b" => text.push('\x08'),
            "e" | "E" => text.push('\x1b'),
            "f" => text.push('\x0c'),
            "n" => text.push('\n'),
            "r" => text.push('\r'),
            "t" => text.push('\t'),
            "v" => text.push('\x0b'),
            itself @ ("\\" | "'" | "\"" | "?") => text.push_str(itself),
            other => text.extend(["\\", other]),
        }
    }
}

fn read_code_point(scanner: &mut Scanner<'_>) -> Option<char> {
    let (marker, radix, most_digits) = match scanner.rest.chars().next()? {
        'x' => (1, 16, 2),
        'u' => (1, 16, 4),
        'U' => (1, 16, 8),
        _ => (0, 8, 3),
    };
    let digits = scanner.rest.get(marker..)?;
    let length = digits.chars().take(most_digits).take_while(|digit| digit.is_digit(radix)).count();
    let character = char::from_u32(u32::from_str_radix(digits.get(..length)?, radix).ok()?)?;
    scanner.take(marker + length);
    Some(character)
}
