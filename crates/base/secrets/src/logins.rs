//! The passwords in the files of logins that curl and PostgreSQL read.

use crate::values::{SecretPart, part};

/// Of a `.netrc`. A value in double quotes may hold blanks.
pub(crate) fn of_netrc(text: &str) -> Vec<SecretPart<'_>> {
    let mut parts = Vec::new();
    for (start, key) in text.match_indices("password") {
        let rest = text.get(start + key.len()..).filter(|rest| rest.starts_with(char::is_whitespace));
        let written = rest.unwrap_or_default().trim_start();
        let quoted = written.strip_prefix('"').and_then(|inside| Some(inside.split_once('"')?.0));
        let lead = text.get(start..text.len() - written.len() + usize::from(quoted.is_some())).unwrap_or(key);
        parts.extend(quoted.or(written.split_whitespace().next()).and_then(|value| part(lead, value)));
    }
    parts
}

/// Of one line of a `.pgpass`.
pub(crate) fn of_pgpass(line: &str) -> Vec<SecretPart<'_>> {
    let mut fields = line.trim_end().splitn(5, ':').skip(3);
    let login = fields.next().zip(fields.next());
    Vec::from_iter(login.and_then(|(user, password)| part(&format!("{user}:"), password)))
}
