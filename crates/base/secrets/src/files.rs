//! The files of secrets whose values can be read out.

use crate::dotenv;
use crate::harmless::is_among;
use crate::values::is_sensitive;

/// Words that show a file to hold no real secret, or none that is readable.
const OTHER_WORDS: &str = "example examples sample samples template tmpl tpl dist default defaults schema pub public \
    enc encrypted gpg age vault sops md ts js mjs py rb go rs sh swp";
const LONGEST_PATH: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `NAME=value` or `name: value` on each line.
    Assignments,
    Json,
    /// The file is one key.
    Key,
    /// `password VALUE` among other words.
    Netrc,
    /// A URL with its login on each line.
    Addresses,
    /// `host:port:database:user:password` on each line.
    Pgpass,
}

/// The user's own, from the home folder. Each is looked for after every call, so they are few.
pub const AT_HOME: [(&str, Format); 8] = [
    (".aws/credentials", Format::Assignments),
    (".config/gh/hosts.yml", Format::Assignments),
    (".docker/config.json", Format::Json),
    (".git-credentials", Format::Addresses),
    (".netrc", Format::Netrc),
    (".npmrc", Format::Assignments),
    (".pgpass", Format::Pgpass),
    (".pypirc", Format::Assignments),
];

impl Format {
    /// By the file's name. Every entry of a project's root is asked after every call, so most must fail at once.
    pub fn of(name: &str) -> Option<Self> {
        let lower = name.to_ascii_lowercase();
        let (stem, extension) = lower.rsplit_once('.')?;
        let is_dotenv = lower.strip_prefix(".env").is_some_and(|rest| rest.starts_with(['.', '-', '_']));
        let format = match (stem, extension) {
            (_, "env") | ("", "envrc" | "secrets" | "flaskenv" | "npmrc" | "pypirc") => Self::Assignments,
            _ if is_dotenv || lower.starts_with(".dev.vars") => Self::Assignments,
            ("secrets" | "secrets.auto", "toml" | "tfvars" | "yml" | "yaml") => Self::Assignments,
            (_, "json") if is_credentials(stem) => Self::Json,
            (_, "key") => Self::Key,
            _ => return None,
        };
        (!lower.split(['.', '-', '_']).any(|word| is_among(word, OTHER_WORDS))).then_some(format)
    }
}

fn is_credentials(stem: &str) -> bool {
    let starts = ["client_secret", "service-account", "service_account", "serviceaccount"];
    stem == "secrets"
        || stem == "sa-key"
        || stem.ends_with("credentials")
        || starts.iter().any(|it| stem.starts_with(it))
}

/// The lines that are comments, without their sign, since a key that is commented out still works.
pub(crate) fn comments(text: &str) -> String {
    let comments = text.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
    comments.flat_map(|comment| [comment.trim_start_matches('#'), "\n"]).collect()
}

/// Each line of a dotenv file, and whether showing it could give a secret away.
pub fn lines(text: &str) -> Vec<(&str, bool)> {
    let mut assignments = dotenv::parse(text).peekable();
    let mut start = 0;
    let mut lines = Vec::new();
    for line in text.split_inclusive('\n') {
        let end = start + line.len();
        while assignments.next_if(|found| found.span.end < start).is_some() {}
        let is_secret = match assignments.peek().filter(|found| found.span.start < end || end == text.len()) {
            Some(found) => is_sensitive(found.name, &found.value) || has_secret_comment(line),
            None => has_secret_comment(line) || !(line.trim().is_empty() || line.trim_start().starts_with('#')),
        };
        // To grep, a file whose lines end in a bare CR is one line.
        let holds_more = line.trim_end().contains('\r');
        lines.push((line.strip_suffix('\n').unwrap_or(line), is_secret || holds_more));
        start = end;
    }
    lines
}

fn has_secret_comment(line: &str) -> bool {
    let comment = line.split_once('#').map_or("", |(_, comment)| comment.trim_start_matches('#'));
    dotenv::parse(comment).any(|found| is_sensitive(found.name, &found.value))
        || comment.split_whitespace().any(|word| is_sensitive("", word))
}

/// The words of a text that name a dotenv file in some folder, such as `apps/api/.env`. The text may be JSON.
pub fn nested_dotenv_paths(text: &str) -> impl Iterator<Item = &str> {
    let ends_path = |it: char| it.is_whitespace() || ":\"'\\=;|&<>()".contains(it);
    memchr::memmem::find_iter(text.as_bytes(), "/.env").filter_map(move |middle| {
        let near = text.floor_char_boundary(middle.saturating_sub(LONGEST_PATH));
        let before = text.get(near..middle)?;
        let folder = before.rsplit(ends_path).next()?;
        // The `n` of an escaped line end.
        let is_escaped = before.strip_suffix(folder)?.ends_with('\\') && folder.starts_with('n');
        let name = text.get(middle..text.floor_char_boundary(middle + LONGEST_PATH))?.split(ends_path).next()?;
        text.get(middle - folder.len() + usize::from(is_escaped)..middle + name.len())
    })
}
