//! The passwords in the files of logins that curl and PostgreSQL read.

/// Each password of a `.netrc`, with its escapes, after its user and the text that leads up to it.
pub(crate) fn of_netrc(text: &str) -> Vec<(&str, String, &str)> {
    let (mut logins, mut user, mut rest) = (Vec::new(), "", text);
    while let Some((key, after_key)) = first_word(rest) {
        let (line, next_lines) = after_key.split_once('\n').unwrap_or((after_key, ""));
        // A comment may speak of passwords, but an entry that is only switched off still has one.
        if key.starts_with('#') && !line.contains("login ") {
            rest = next_lines;
            continue;
        }
        let Some((value, after_value)) = first_word(after_key) else { break };
        match key {
            "login" => user = value,
            "password" => {
                let gap = after_key.split_once(value).map_or("", |(gap, _)| gap);
                logins.push((std::mem::take(&mut user), format!("{key}{gap}"), value));
            }
            _ => {
                rest = after_key;
                continue;
            }
        }
        rest = after_value;
    }
    logins
}

/// With the text after it. A word in double quotes may hold blanks.
fn first_word(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    let quoted = text.strip_prefix('"').and_then(|inside| inside.split_once(unescaped('"')));
    let end = text.find(char::is_whitespace).unwrap_or(text.len());
    quoted.or((end > 0).then(|| text.split_at(end)))
}

/// The user and the password of one line of a `.pgpass`, with their escapes.
pub(crate) fn of_pgpass(line: &str) -> Option<(&str, &str)> {
    let mut fields = line.trim_end().splitn(5, unescaped(':')).skip(2);
    let (database, user, password) = (fields.next()?, fields.next()?, fields.next()?);
    // Masking such a password would hide the database's name everywhere.
    (password != database).then_some((user, password))
}

/// A pattern for the character where no backslash escapes it.
fn unescaped(wanted: char) -> impl FnMut(char) -> bool {
    let mut is_escaped = false;
    move |character| {
        let is_match = character == wanted && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        is_match
    }
}
