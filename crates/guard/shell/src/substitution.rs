//! Finds where `$(…)`, `<(…)`, `$((…))` and backticks end, and reads the commands inside.

use crate::reader::Reader;
use crate::words::{Scanner, unclosed};
use crate::{Node, ReadResult, Unreadable};
use shuck_ast::{Command, CompoundCommand, File};

impl Scanner<'_> {
    /// Reads `(…)`. Its end is the `)` at which the text parses as one subshell, since quotes, comments, heredocs
    /// and `case` patterns can all hold a `)` that closes nothing.
    pub fn read_parenthesised(&mut self) -> ReadResult<Node> {
        self.eat("(");
        let mut ends: Vec<usize> = self.rest.match_indices(')').map(|(end, _)| end).collect();
        // Nearly always it is the first or, around a heredoc of prose, the last.
        if let Some(later) = ends.get_mut(1..).filter(|later| !later.is_empty()) {
            later.rotate_right(1);
        }
        for end in ends {
            let inner = self.rest.get(..end).unwrap_or_default();
            if inner.trim().is_empty() {
                self.take(end + 1);
                return Ok(Node::Sequence(Vec::new()));
            }
            // The blank keeps `<((a) | b)` from being read as arithmetic.
            let text = format!("( {inner})");
            if let Ok(file) = self.limits.parse(&text)?
                && is_one_subshell(&file)
            {
                let offset = self.offset().saturating_sub(2);
                self.take(end + 1);
                return self.limits.nested(|| Ok(Reader::read(&text, offset, &file, self.limits)?.0));
            }
        }
        Err(Unreadable::new("a substitution in it doesn't parse"))
    }

    /// Reads what follows an opening backtick.
    pub fn read_backticks(&mut self, is_quoted: bool) -> ReadResult<Node> {
        if self.limits.is_script {
            return self.read_escaped_backticks(is_quoted);
        }
        let length = self.rest.find('`').ok_or_else(|| unclosed("`"))?;
        let inner = self.split_off(length, "`");
        // These are removed once for each level of backticks and quotes around them.
        if inner.rest.ends_with('\\') || [r"\\", r"\$", "\\\"", "\\\n"].iter().any(|escape| inner.rest.contains(escape))
        {
            return Err(Unreadable::new("it has escapes inside backticks"));
        }
        let file = self.limits.parse_script(inner.rest)?;
        self.limits.nested(|| Ok(Reader::read(inner.rest, inner.offset(), &file, self.limits)?.0))
    }

    /// Old scripts are full of these. The offsets inside are off by the escapes, which matters little in a file.
    fn read_escaped_backticks(&mut self, is_quoted: bool) -> ReadResult<Node> {
        let (offset, mut text) = (self.offset(), String::new());
        loop {
            match self.take_character() {
                "" => return Err(unclosed("`")),
                "`" => break,
                "\\" => {
                    let escaped = self.take_character();
                    let is_removed = matches!(escaped, "\\" | "$" | "`") || (is_quoted && escaped == "\"");
                    text.extend([if is_removed { "" } else { "\\" }, escaped]);
                }
                other => text += other,
            }
        }
        let file = self.limits.parse_script(&text)?;
        self.limits.nested(|| Ok(Reader::read(&text, offset, &file, self.limits)?.0))
    }

    /// Takes `((…))` if it is arithmetic, which `((a); b)` is not.
    pub fn take_arithmetic(&mut self) -> Option<Self> {
        let inner = self.rest.strip_prefix("((")?;
        let mut depth = 0_usize;
        let length = inner.find(|character| {
            let closes = character == ')' && depth == 0;
            match character {
                '(' => depth += 1,
                ')' => depth = depth.saturating_sub(1),
                _ => {}
            }
            closes
        })?;
        inner.get(length..)?.starts_with("))").then(|| {
            self.eat("((");
            self.split_off(length, "))")
        })
    }
}

fn is_one_subshell(file: &File) -> bool {
    matches!(file.body.stmts.as_slice(), [only]
        if matches!(only.command, Command::Compound(CompoundCommand::Subshell(_)))
            && only.redirects.is_empty()
            && only.terminator.is_none()
            && only.inline_comment.is_none()
            && file.body.trailing_comments.is_empty())
}
