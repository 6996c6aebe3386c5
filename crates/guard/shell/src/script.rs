//! Reads a script, in which one command that can't be read must not hide the others.

use crate::reader::{Limits, Reader};
use crate::{Dialect, Node, ReadResult};

const MOST_LINES_LEFT_OUT: usize = 8;
const MOST_LINES_SEARCHED: usize = 200;
const KEYWORDS: &str = "if then elif else fi for select while until do done case esac function { } [[ ]]";
const UNKNOWN_COMMAND: &str = "$_";

/// The tree, and whether it has every command. One that is left out stands there as a command of an unknown name.
pub fn read_script(text: &str, dialect: Dialect) -> ReadResult<(Node, bool)> {
    let limits = Limits::of(text, dialect, true)?;
    let mut text = std::borrow::Cow::Borrowed(text);
    let mut lines_left_out = 0;
    loop {
        match limits.parse(&text)? {
            Ok(file) => {
                let (tree, _) = Reader::read(&text, 0, &file, &limits)?;
                return Ok((tree, lines_left_out == 0 && !limits.has_left_out.get()));
            }
            Err(cause) if lines_left_out == MOST_LINES_LEFT_OUT => return Err(cause),
            Err(cause) => text = without_rejected_line(&text, cause.line, &limits).ok_or(cause)?.into(),
        }
        lines_left_out += 1;
    }
}

/// Of the same length, so that offsets stay true. The line is the last up to `noticed_at` that the parser rejects by
/// itself, though it is a plain command. Any other may hold a true syntax error, after which a shell runs nothing.
fn without_rejected_line(text: &str, noticed_at: usize, limits: &Limits) -> Option<String> {
    let is_rejected = |line: &str| is_plain_command(line) && matches!(limits.parse(line), Ok(Err(_)));
    let mut lines: Vec<&str> = text.split('\n').collect();
    let line = lines.iter_mut().take(noticed_at).rev().take(MOST_LINES_SEARCHED).find(|line| is_rejected(line))?;
    let replacement = format!("{UNKNOWN_COMMAND}{}", " ".repeat(line.len().checked_sub(UNKNOWN_COMMAND.len())?));
    *line = &replacement;
    Some(lines.join("\n"))
}

/// Whether the line opens and closes nothing, and doesn't go on from another or to one.
fn is_plain_command(line: &str) -> bool {
    let has_keyword = line.split([' ', '\t', ';']).any(|word| KEYWORDS.split(' ').any(|keyword| keyword == word));
    let has_open_quote = ['"', '\''].iter().any(|quote| line.matches(*quote).count() % 2 == 1);
    let goes_on = line.trim().starts_with(['&', '|', ';']) || line.trim().ends_with(['&', '|', '<', '>', '\\']);
    !has_keyword && !has_open_quote && !goes_on && !["(", ")", "`", "<<", ";;"].iter().any(|sign| line.contains(sign))
}
